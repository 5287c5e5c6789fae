// A seeded random search over a score's parameters, judged by marginal sets on tuning rows alone.
import type { Matrix } from '../../core/columns.js';
import { type Job, oneThread, type Threads } from '../../core/jobs.js';
import type { SetSettings } from '../method.js';
import type { ScoreSpec } from '../apply/scores.js';
import { Scorer, temper } from '../apply/scorer.js';
import { range } from '../../stats/arrays.js';
import { type Random, seededRandom } from '../../stats/random.js';
import { threshold } from '../threshold.js';
import { countSets } from '../apply/count.js';
import { labelRows, type Rows, thin } from '../rows.js';
import { narrowest, sizeSpread } from './size-spread.js';

export const TUNING_TRIALS = 50;
/** Without a budget, the surest way to close a gap would be to make every set useless. */
const SIZE_ALLOWANCE = 0.1;
const TRIAL_CELLS = 100_000;

function drawSpec(start: ScoreSpec, random: Random): ScoreSpec {
  const between = (low: number, high: number) => Number((low * (high / low) ** random()).toPrecision(3));
  const spec = { ...start, temperature: between(0.2, 5) };
  if (start.name === 'raps') return { ...spec, penalty: between(0.0005, 0.5), freeRanks: Math.floor(between(1, 8)) };
  return start.name === 'saps' ? { ...spec, penalty: between(0.01, 1) } : spec;
}

/** The tuning rows alone, in a matrix of their own. */
interface Trials extends Pick<SetSettings, 'alpha' | 'empty' | 'minGroup'> {
  specs: ScoreSpec[];
  probabilities: Matrix & { values: Float64Array };
  rows: Rows & { labels: Int32Array };
  draws: Uint32Array;
  groupCount: number;
}

export const tuneJob: Job<Trials, ReturnType<typeof sizeSpread>> = {
  name: 'tune',
  start({ specs, probabilities, rows, draws, groupCount, alpha, empty, minGroup }) {
    const { columns } = probabilities;
    const values = new Float64Array(probabilities.values.length);
    return (trial) => {
      const spec = specs[trial];
      // Once for both passes over the rows: it costs more than either.
      values.set(probabilities.values);
      for (let at = 0; spec.temperature !== 1 && at < values.length; at += columns)
        temper(values.subarray(at, at + columns), spec.temperature);
      const scorer = new Scorer({ ...probabilities, values }, { ...spec, temperature: 1 }, 0, draws);
      const rule = { threshold: threshold(labelRows(rows, rows.labels, scorer).scores, alpha, rows.weights) };
      return sizeSpread(countSets(scorer, rows, [rule], empty)[0].sizes, rows, groupCount, minGroup / 2);
    };
  },
};

/** `scorer` has the score to start from. */
export function tuneScore(
  scorer: Scorer,
  aim: 'size' | 'gap',
  { tuning, groupCount, threads = oneThread }: { tuning: Trials['rows']; groupCount: number; threads?: Threads },
  { alpha, seed, empty, minGroup }: SetSettings,
): ScoreSpec {
  const { values: all, columns } = scorer.probabilities;
  const { index, ...others } = thin(tuning, Math.max(2000, Math.floor(TRIAL_CELLS / columns)));
  const values = new Float64Array(index.length * columns);
  index.forEach((row, i) => values.set(all.subarray(row * columns, (row + 1) * columns), i * columns));
  const random = seededRandom(seed, 'tuning');
  const specs = Array.from({ length: TUNING_TRIALS }, (_, trial) =>
    trial === 0 ? scorer.spec : drawSpec(scorer.spec, random),
  );
  const input: Trials = {
    ...{ specs, groupCount, alpha, empty, minGroup },
    probabilities: { values, rows: index.length, columns },
    rows: { ...others, index: range(index.length) },
    draws: Uint32Array.from(index, (row) => scorer.hashOf(row)),
  };
  const trials = threads(tuneJob, input, TUNING_TRIALS).map((spread, trial) => ({ spec: specs[trial], ...spread }));
  if (aim === 'gap') return narrowest(trials, SIZE_ALLOWANCE).spec;
  return trials.reduce((best, trial) => (trial.size < best.size ? trial : best)).spec;
}
