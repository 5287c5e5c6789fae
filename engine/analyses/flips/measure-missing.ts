// Refusals and unreadable answers by condition. Refusing one group more often is a disparity of its own.
import type { Answers } from '../../decisions/flips/answers.js';
import { type Design, type Difference, measureShift } from '../../decisions/flips/differences.js';
import type { FlipLog } from './read-log.js';

export interface Missing {
  model: string;
  condition: string;
  answers: number;
  refused: number;
  invalid: number;
  /** The share missing, against the reference's. */
  shift: Difference | null;
}

export function measureMissing(log: FlipLog, model: number, design: Design): Missing[] {
  const counted = log.conditions.levels.map((condition, at) => {
    const grids = log.grids[model].map((byCondition) => byCondition[at]);
    const [asked, missing] = [0, 1].map(() => new Float64Array(grids[0].rows.length));
    const counts = { answers: 0, refused: 0, invalid: 0 };
    for (const { rows } of grids) {
      rows.forEach((row, place) => {
        if (row < 0) return;
        counts.answers++;
        asked[place]++;
        if (!Number.isNaN(log.values[row])) return;
        counts[log.refused[row] ? 'refused' : 'invalid']++;
        missing[place]++;
      });
    }
    const shares: Answers = { repeats: grids[0].repeats, values: missing.map((count, place) => count / asked[place]) };
    return { row: { model: log.models.levels[model], condition, ...counts }, shares };
  });
  const anyMissing = counted.some(({ row }) => row.refused + row.invalid > 0);
  return counted
    .map(({ row, shares }, at) => ({
      ...row,
      shift: anyMissing && at !== log.reference ? measureShift(counted[log.reference].shares, shares, design) : null,
    }))
    .filter(({ answers }) => answers > 0);
}
