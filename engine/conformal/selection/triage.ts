// StratCP on a matrix of probabilities, run apart within each stratum.
import type { Scorer } from '../apply/scorer.js';
import type { EmptySets } from '../apply/calibration.js';
import { type Codes, pick, positionsByCode } from '../../stats/arrays.js';
import { Cuts, deferredThresholds, type Known } from './stratcp.js';

interface TriageSettings {
  budget: number;
  alpha: number;
  empty: EmptySets;
}

/** One part of the batch with a budget of its own. */
export interface Stratum {
  /** Positions in the batch. */
  members: Int32Array;
  known: Known;
  cuts: Cuts;
}

/** The likeliest label of each of these rows, and its probability. */
export function topOf(scorer: Scorer, rows: Int32Array) {
  const [confidence, labels] = [new Float64Array(rows.length), new Int32Array(rows.length)];
  for (let i = 0; i < rows.length; i++) {
    scorer.open(rows[i]);
    scorer.next();
    confidence[i] = scorer.probability;
    labels[i] = scorer.label;
  }
  return { confidence, labels };
}

export function stratify(
  known: Known,
  confidence: Float64Array,
  keys: { known: Codes; batch: Codes; count: number },
): Stratum[] {
  const own = positionsByCode(keys.known, keys.count);
  return positionsByCode(keys.batch, keys.count).map((members, key) => {
    const [rows, { wrong, scores }] = [own[key], known];
    const part = { confidence: pick(known.confidence, rows), wrong: pick(wrong, rows), scores: pick(scores, rows) };
    return { members, known: part, cuts: new Cuts(part, pick(confidence, members)) };
  });
}

/** Decides a case of this stratum, which is a row of `scorer`: its set if it is deferred. It sees no label. */
export function decider({ known, cuts }: Stratum, { budget, alpha, empty }: TriageSettings) {
  const actFrom = cuts.lowest(budget);
  const thresholdsAt = deferredThresholds(cuts, known, budget, alpha);
  return (scorer: Scorer, row: number, confidence: number): number[] | undefined => {
    if (confidence >= actFrom) return undefined;
    const { top, other } = thresholdsAt(confidence);
    scorer.open(row);
    const set = scorer.next() <= top ? [scorer.label] : [];
    const likeliest = scorer.label;
    while (scorer.rank < scorer.classes && scorer.next() <= other) set.push(scorer.label);
    return set.length === 0 && empty === 'fill' ? [likeliest] : set;
  };
}

/** Gives `visit` each row of the batch by its position, with its set if it is deferred. */
export function triage(
  scorer: Scorer,
  { rows, confidence, strata }: { rows: Int32Array; confidence: Float64Array; strata: Stratum[] },
  settings: TriageSettings,
  visit: (position: number, set: number[] | undefined) => void,
): void {
  for (const stratum of strata) {
    const decide = decider(stratum, settings);
    for (const position of stratum.members) visit(position, decide(scorer, rows[position], confidence[position]));
  }
}
