// Several models on the same cases, figure by figure. How far a difference could move, with other test rows and other
// calibration rows, is found by calibrating and testing every model again on the same random parts of the cases
// (Politis and Romano 1994, "Large sample confidence regions based on subsamples", Annals of Statistics 22).
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Estimate } from '../../core/estimate.js';
import { concatenated, mean, pick, placeOfLargest } from '../../stats/arrays.js';
import { quantile } from '../../stats/quantile.js';
import { streamKey, uniformAt } from '../../stats/random.js';
import { type Grouping, summarise, summariseByGroup, type Summary, Z95 } from '../../stats/summary.js';
import type { MethodName } from '../methods/index.js';
import { foldSplits } from '../split.js';
import type { Classified, SetExperiment } from './experiment.js';

/** Whether each test row's likeliest label is right, and its log loss. As in scikit-learn, a probability of 0 counts as the machine's epsilon. */
export function modelValues({ data: { probabilities }, test, testLabels }: SetExperiment) {
  const { values, columns } = probabilities;
  const [accuracy, logLoss] = [new Uint8Array(testLabels.length), new Float64Array(testLabels.length)];
  for (let i = 0; i < testLabels.length; i++) {
    const start = test.index[i] * columns;
    accuracy[i] = +(placeOfLargest(values, start, columns) === testLabels[i]);
    logLoss[i] = -Math.log(Math.max(values[start + testLabels[i]], Number.EPSILON));
  }
  return { accuracy, logLoss };
}

type Counts = Record<'covered' | 'sizes', ArrayLike<number>>;

/** The means of one model's sets on some rows. Classes are numbered as the first model numbers them. */
export interface SetMeans {
  coverage: { all: number; byGroup: number[]; byClass: number[] };
  size: { all: number; byGroup: number[] };
}

export function setMeans({ covered, sizes }: Counts, data: Classified, rows: Int32Array): SetMeans {
  const groups = {
    codes: pick(data.groups, rows),
    count: data.groupCount,
    weights: data.weights && pick(data.weights, rows),
  };
  const classes = { ...groups, codes: pick(data.labels, rows), count: data.probabilities.columns };
  const by = (values: ArrayLike<number>, codes: Grouping) => summariseByGroup(values, codes).map((one) => one.mean);
  const of = (values: ArrayLike<number>) => ({ all: summarise(values, groups).mean, byGroup: by(values, groups) });
  return { coverage: { ...of(covered), byClass: by(covered, classes) }, size: of(sizes) };
}

/** Each person, or row, is kept with the chance `share`. Every draw runs this, and `where` would be far slower. */
function someOf(rows: Int32Array, share: number, seed: number, units?: Int32Array): Int32Array {
  const key = streamKey(seed, 'part');
  const kept: number[] = [];
  for (let i = 0; i < rows.length; i++)
    if (uniformAt(key, units ? units[rows[i]] : rows[i]) < share) kept.push(rows[i]);
  return new Int32Array(kept);
}

/** A part holds about half the cases, or fewer of very many, but never too few of the smallest group or class to be judged. */
const PART_ROWS = 4000;
const FEWEST_IN_A_PART = 30;
/** The draws take about so many rows in all. */
const WORK = 400_000;
const [FEWEST_DRAWS, MOST_DRAWS] = [40, 100];
const FOLDS = 5;

export interface Subsamples {
  /** For each draw, each model's means. */
  draws: SetMeans[][];
  /** Turns a variance across draws into that of the figure on all the cases. */
  scale: number;
}

/** `fewest` is the number of rows in the smallest group or class that will be judged. */
export function subsample(
  models: SetExperiment[],
  method: MethodName,
  fewest: number,
  tell: (fraction: number) => void,
): Subsamples {
  const [{ test, data, settings }] = models;
  const share = Math.min(0.5, Math.max(PART_ROWS / test.index.length, FEWEST_IN_A_PART / fewest));
  const length = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, Math.round(WORK / (share * test.index.length))));
  const joined = (parts: ArrayLike<number>[]) => concatenated(parts, Int32Array);
  const draws = Array.from({ length }, (_, draw) => {
    tell(draw / length);
    const seed = settings.seed + 1 + draw;
    const splits = foldSplits(someOf(test.index, share, seed, data.units), FOLDS, seed, data.units);
    const rows = joined(splits.map((split) => split.test));
    return models.map((model) => {
      const folds = splits.map((split) => model.redo({ ...model.settings, seed }, split));
      const counts = folds.map((fold) => fold.count([fold.fit(method)])[0]);
      const covered = joined(counts.map((one) => one.covered));
      return setMeans({ covered, sizes: joined(counts.map((one) => one.sizes)) }, data, rows);
    });
  });
  return { draws, scale: share / (1 - share) };
}

/**
 * Rows on which two models happen to agree do not show that they always would, so a difference is never surer than if
 * one row had gone each way (Agresti and Min 2005, Statistics in Medicine 24).
 */
function around(value: number, variance: number, freedom: number, rows: number): Estimate {
  const reach = tQuantile(0.975, freedom) * Math.sqrt(variance + 2 / rows ** 2);
  return { value, low: value - reach, high: value + reach };
}

/** The change in a mean that no threshold moves, from the summary of each row's change. */
export const rowChange = ({ mean: value, variance, n }: Summary): Estimate => around(value, variance / n, n - 1, n);

/** The change in a figure of the sets, on `rows` rows, from one model to another. Null if too few draws had the figure. */
export function setChange(
  { draws, scale }: Subsamples,
  whole: SetMeans[],
  [from, to]: number[],
  figureOf: (means: SetMeans) => number,
  rows: number,
): Estimate | null {
  const changeIn = (models: SetMeans[]) => figureOf(models[to]) - figureOf(models[from]);
  const changes = draws.map(changeIn).filter(Number.isFinite);
  if (changes.length < draws.length / 2) return null;
  const centre = mean(changes);
  const variance = mean(changes.map((change) => (change - centre) ** 2)) / (1 - 1 / changes.length);
  // Among ties a threshold jumps. A change that some draws undo altogether is no surer than that, however few they are.
  const value = changeIn(whole);
  const undone = quantile(
    Float64Array.from(changes, (change) => Math.sign(value) * (value - change)),
    0.975,
  );
  return around(value, scale * Math.max(variance, (Math.max(0, undone) / Z95) ** 2), changes.length - 1, rows);
}
