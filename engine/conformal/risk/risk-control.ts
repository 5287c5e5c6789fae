// Conformal risk control (Angelopoulos, Bates, Fisch, Lei and Schuster 2022), with the two losses that CARE (Bedi et al.
// 2026) uses for summaries. The unit is the document. A sentence is flagged when its alarm is at least a cut.
import { threshold } from '../threshold.js';

const GRID = 20;

/** The alarms of a document's sentences, and of those among them that are errors. */
export interface Document {
  alarms: number[];
  errors: number[];
}

export function countFlagged(alarms: number[], cut: number): number {
  let flagged = 0;
  for (const alarm of alarms) flagged += +(alarm >= cut);
  return flagged;
}

export interface Loss {
  /** It is 0 or 1, never between. */
  isBinary?: true;
  of(document: Document, cut: number): number;
  /** The highest cut whose expected loss on a new document is at most α; −∞ flags everything. */
  calibrate(documents: Document[], alpha: number): number;
}

/** 1 if any error is left unflagged. Its cut is the conformal threshold of each document's best hidden error. */
export const anyMissed: Loss = {
  isBinary: true,
  of: ({ errors }, cut) => +(countFlagged(errors, cut) < errors.length),
  calibrate: (documents, alpha) =>
    -threshold(
      Float64Array.from(
        documents.map(({ errors }) => errors.reduce((most, alarm) => Math.max(most, -alarm), -Infinity)),
      ),
      alpha,
    ),
};

/** The share of errors left unflagged, with cuts on a grid of twentieths. */
export const shareMissed: Loss = {
  of: ({ errors }, cut) => (errors.length === 0 ? 0 : 1 - countFlagged(errors, cut) / errors.length),
  calibrate(documents, alpha) {
    const flawed = documents.filter(({ errors }) => errors.length > 0);
    for (let step = GRID; step >= 0; step--) {
      const total = flawed.reduce((losses, document) => losses + shareMissed.of(document, step / GRID), 0);
      if ((total + 1) / (documents.length + 1) <= alpha + 1e-12) return step / GRID;
    }
    return -Infinity;
  },
};
