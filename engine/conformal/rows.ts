import { forEachRun } from './apply/blocks.js';
import type { Scorer } from './apply/scorer.js';
import { hinge } from './apply/scores.js';
import { type Codes, pick, range, sum } from '../stats/arrays.js';

/** Some rows of an input, with no labels. Every array has one entry a row. */
export interface Rows {
  index: Int32Array;
  groups: Codes;
  units?: Int32Array;
  weights?: Float64Array;
}

/** Rows that a method may learn from, with the score of each true label or value. */
export interface ScoredRows extends Rows {
  scores: Float64Array;
}

/** Those of a classifier, with each true label. */
export interface LabelledRows extends ScoredRows {
  labels: Codes;
  /** Each true label's rank from 1. Only a method that `needsRanks` can count on them. */
  ranks?: Uint16Array;
}

/** The hinge score of one label takes one probability, and its rank takes the whole row. */
export function scoreLabels(index: Int32Array, labels: Codes, scorer: Scorer, withRanks = false) {
  const scores = new Float64Array(index.length);
  const ranks = withRanks || scorer.walksToScore ? new Uint16Array(index.length) : undefined;
  const scored: Pick<LabelledRows, 'scores' | 'ranks'> = { scores, ranks };
  forEachRun(scorer, index, (from, to) => {
    for (let i = from; !ranks && i < to; i++) scores[i] = hinge(scorer.probabilityOf(index[i], labels[i]));
    for (let i = from; ranks && i < to; i++) {
      scorer.seek(index[i], labels[i]);
      scores[i] = scorer.score;
      ranks[i] = scorer.rank;
    }
  });
  return scored;
}

export const labelRows = (rows: Rows, labels: Codes, scorer: Scorer): LabelledRows => ({
  ...rows,
  labels,
  ...scoreLabels(rows.index, labels, scorer),
});

/** Results for several parts of `rows` as one: their counts added up, and each part's columns where `put` places them. */
export function joinParts<Columns extends object>(
  parts: Columns[],
  rows: number,
  put: (own: Float64Array, part: number, all: Float64Array) => void,
): Columns {
  const columns = Object.entries(parts[0]).map(([name, first]: [string, unknown]) => {
    const own = parts.map((part) => part[name as keyof Columns]);
    if (typeof first === 'number') return [name, sum(own as number[])];
    if (!first) return [name, first];
    const all = new (first.constructor as Float64ArrayConstructor)(rows);
    own.forEach((column, part) => put(column as Float64Array, part, all));
    return [name, all];
  });
  return Object.fromEntries(columns) as Columns;
}

/** The rows at these positions. */
export function rowsAt<Some extends Rows>(rows: Some, positions: Int32Array): Some {
  const columns = Object.entries(rows) as [string, Int32Array | undefined][];
  return Object.fromEntries(
    columns.map(([name, values]) => [name, values && pick(values, positions)]),
  ) as unknown as Some;
}

/** At most `most` of `length` positions, spread over all of them. The golden-ratio offset avoids any period in the file. */
export function spread(length: number, most: number): Int32Array {
  if (length <= most) return range(length);
  const positions = new Int32Array(most);
  for (let i = 0; i < most; i++) {
    const start = Math.floor((i * length) / most);
    const end = Math.floor(((i + 1) * length) / most);
    positions[i] = start + Math.floor(((i * 0.618033988749895) % 1) * (end - start));
  }
  return positions;
}

/** For choices that more rows would not improve. No guarantee depends on how many rows a choice saw. */
export const thin = <Some extends Rows>(rows: Some, most: number): Some =>
  rows.index.length <= most ? rows : rowsAt(rows, spread(rows.index.length, most));

/** The scores with a penalty for each step of rank. */
export function raisedScores({ scores, ranks }: LabelledRows, rankPenalty: number): Float64Array {
  const raised = new Float64Array(scores.length);
  for (let i = 0; i < raised.length; i++) raised[i] = scores[i] + rankPenalty * ranks![i];
  return raised;
}
