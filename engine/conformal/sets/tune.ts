// A seeded random search over a score's parameters, judged by marginal sets on tuning rows alone.
import type { Matrix } from '../../core/columns.js';
import type { SetSettings } from '../method.js';
import type { ScoreSpec } from '../apply/scores.js';
import { Scorer } from '../apply/scorer.js';
import { type Random, seededRandom } from '../../stats/random.js';
import { threshold } from '../threshold.js';
import type { Draws } from '../apply/draws.js';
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

export function tuneScore(
  start: ScoreSpec,
  aim: 'size' | 'gap',
  { probabilities, groupCount, draws }: { probabilities: Matrix; groupCount: number; draws?: Draws },
  tuning: Rows & { labels: Int32Array },
  { alpha, seed, empty, minGroup }: SetSettings,
): ScoreSpec {
  const rows = thin(tuning, Math.max(2000, Math.floor(TRIAL_CELLS / probabilities.columns)));
  const random = seededRandom(seed, 'tuning');
  const trials = Array.from({ length: TUNING_TRIALS }, (_, trial) => {
    const spec = trial === 0 ? start : drawSpec(start, random);
    const scorer = new Scorer(probabilities, spec, seed, draws);
    const rule = { threshold: threshold(labelRows(rows, rows.labels, scorer).scores, alpha, rows.weights) };
    return { spec, ...sizeSpread(countSets(scorer, rows, [rule], empty)[0].sizes, rows, groupCount, minGroup / 2) };
  });
  if (aim === 'gap') return narrowest(trials, SIZE_ALLOWANCE).spec;
  return trials.reduce((best, trial) => (trial.size < best.size ? trial : best)).spec;
}
