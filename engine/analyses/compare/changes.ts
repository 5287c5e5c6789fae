// Each model's figures, and how each differs between two models.
import type { Estimate } from '../../core/estimate.js';
import { besideLuck } from '../../conformal/luck.js';
import type { MethodName } from '../../conformal/methods/index.js';
import type { MeasuredFit, SetExperiment } from '../../conformal/sets/experiment.js';
import { modelValues, rowChange, setChange, type SetMeans, setMeans, subsample } from '../../conformal/sets/paired.js';
import { judgeMoves, type Move, type Outcome } from '../../report/change.js';
import { column, coverageColumn, coverageGapColumn, sizeColumn, sizeGapColumn } from '../../report/columns.js';
import { SCALES } from '../../stats/by-group.js';
import { summarise, summariseByGroup, type Summary } from '../../stats/summary.js';
import { holdNearlyAll } from '../shared/advice/standing.js';

export const measureColumns = (alpha: number) => ({
  accuracy: column('Accuracy', 'rate', 'The share of rows whose likeliest label is the true one.', 'higher'),
  logLoss: column(
    'Log loss',
    'number',
    "The mean of −ln of the true label's probability: how far the probabilities are from the truth.",
    'lower',
  ),
  coverage: coverageColumn(alpha),
  size: sizeColumn,
  sizeGap: sizeGapColumn,
  coverageGap: coverageGapColumn,
});

export type Measure = keyof ReturnType<typeof measureColumns>;

/** One measure of all rows, of a group or of a class. */
export interface Figure {
  measure: Measure;
  of: 'all' | 'group' | 'class';
  /** The number of the group or class. */
  code: number;
  /** How many rows it has, and how many independent observations they are. */
  rows: number;
  n: number;
  /** One for each model. */
  estimates: (Estimate | null)[];
}

export interface Change {
  figure: Figure;
  /** The numbers of the two models. */
  from: number;
  to: number;
  change: Estimate | null;
  outcome: Outcome;
  p: number;
}

const MOST_CLASSES = 100;

/** Every model's sets and figures, on the rows and folds that they share. */
export function measureModels(experiments: SetExperiment[], method: MethodName) {
  const [first] = experiments;
  const { grouping, settings } = first;
  const classes = { ...grouping, codes: first.testLabels, count: first.data.probabilities.columns };
  const sets: MeasuredFit[] = experiments.map((one) => one.measure([one.fit(method)], { lucky: true })[0]);
  const own = experiments.map(modelValues);
  const byClass = sets.map(({ counts }) => summariseByGroup(counts.covered, classes));
  const figures: Figure[] = [];
  const add = (
    measure: Measure,
    of: Figure['of'],
    code: number,
    { rows, n }: Summary,
    at: (model: number) => Estimate | null,
  ) => figures.push({ measure, of, code, rows, n, estimates: sets.map((_, model) => at(model)) });

  const [{ coverageOverall: all, coverageByGroup: groups }] = sets;
  const compared = groups.length > 1 ? [...groups.keys()].filter((group) => groups[group].rows > 0) : [];
  for (const [measure, scale] of [
    ['accuracy', SCALES.rate],
    ['logLoss', SCALES.size],
  ] as const) {
    const byGroup = own.map((values) => summariseByGroup(values[measure], grouping));
    add(measure, 'all', 0, all, (m) => scale.estimate(summarise(own[m][measure], grouping)));
    for (const g of compared) add(measure, 'group', g, groups[g], (m) => scale.estimate(byGroup[m][g]));
  }
  for (const [measure, scale] of [
    ['coverage', SCALES.rate],
    ['size', SCALES.size],
  ] as const) {
    add(measure, 'all', 0, all, (m) => sets[m][measure]);
    for (const g of compared) {
      add(measure, 'group', g, groups[g], (m) =>
        besideLuck(scale.estimate(sets[m][`${measure}ByGroup`][g]), sets[m][`${measure}Luck`]?.[g]),
      );
    }
  }
  const [smallest] = groups.filter(({ n }) => n >= settings.minGroup).sort((a, b) => a.n - b.n);
  for (const measure of ['sizeGap', 'coverageGap'] as const) {
    add(measure, 'all', 0, smallest ?? all, (m) => sets[m][measure]?.gap ?? null);
  }
  const largest = [...byClass[0].keys()].filter((k) => byClass[0][k].n >= settings.minGroup);
  for (const k of largest
    .sort((a, b) => byClass[0][b].n - byClass[0][a].n)
    .slice(0, MOST_CLASSES)
    .sort((a, b) => a - b)) {
    add('coverage', 'class', k, byClass[0][k], (m) => SCALES.rate.estimate(byClass[m][k]));
  }
  const isFull = sets.map(({ size }) => !!size && holdNearlyAll(size.value, byClass[0].length));
  return { sets, own, byClass, figures, isFull };
}

export type MeasuredModels = ReturnType<typeof measureModels>;

/** Gives a function that judges every figure between some pairs of models, all together. */
export function comparer(
  experiments: SetExperiment[],
  { sets, own, figures, isFull }: MeasuredModels,
  tell: (fraction: number) => void,
) {
  const [first] = experiments;
  const { grouping, settings } = first;
  const columns = measureColumns(settings.alpha);
  const isJudged = ({ n, of }: Figure) => of === 'all' || n >= settings.minGroup;
  const fewest = Math.min(...figures.filter(isJudged).map(({ n }) => n));
  const subsamples = subsample(experiments, sets[0].name, fewest, tell);
  const whole = sets.map(({ counts }) => setMeans(counts, first.data, first.test.index));
  const large = [...sets[0].coverageByGroup.keys()].filter((g) => sets[0].coverageByGroup[g].n >= settings.minGroup);

  function figureOf({ measure, of, code }: Figure, { coverage, size }: SetMeans): number {
    const { all, byGroup } = measure.startsWith('size') ? size : coverage;
    if (!measure.endsWith('Gap')) return of === 'all' ? all : (of === 'group' ? byGroup : coverage.byClass)[code];
    const means = large.map((group) => byGroup[group]);
    return Math.max(...means) - Math.min(...means);
  }

  function changesBetween([from, to]: number[]): (Estimate | null)[] {
    const ofRows = (measure: 'accuracy' | 'logLoss') => {
      const [before, values] = [own[from][measure], new Float64Array(own[to][measure])];
      for (let i = 0; i < values.length; i++) values[i] -= before[i];
      return { all: summarise(values, grouping), byGroup: summariseByGroup(values, grouping) };
    };
    const summaries = { accuracy: ofRows('accuracy'), logLoss: ofRows('logLoss') };
    return figures.map((figure) => {
      const { measure, of, code, n } = figure;
      if (!isJudged(figure) || !figure.estimates[from]) return null;
      if (measure !== 'accuracy' && measure !== 'logLoss') {
        return setChange(subsamples, whole, [from, to], (means) => figureOf(figure, means), n);
      }
      return rowChange(of === 'all' ? summaries[measure].all : summaries[measure].byGroup[code]);
    });
  }

  return (pairs: number[][]): Change[] => {
    const found = pairs.flatMap(([from, to]) =>
      changesBetween([from, to]).flatMap((change, i) => {
        const figure = figures[i];
        const [before, after, described] = [figure.estimates[from], figure.estimates[to], columns[figure.measure]];
        const move: Move | null = change &&
          before &&
          after && { before, after, change, column: described, earlier: described };
        return before && after ? [{ figure, from, to, move, isSame: before.value === after.value }] : [];
      }),
    );
    const families = (['all', 'group', 'class'] as const).map((of) =>
      found.flatMap(({ figure, move }) => (move && figure.of === of ? [move] : [])),
    );
    const judged = judgeMoves(families);
    return found.map(({ move, isSame, ...named }) => {
      const { outcome = 'differs', change = null, p = 1 } = (move && judged.get(move)) ?? {};
      // Sets that rule nothing out cover everyone alike, which is no merit of a model.
      const isHollow =
        /^coverage|Gap$/.test(named.figure.measure) &&
        ((outcome === 'better' && isFull[named.to]) || (outcome === 'worse' && isFull[named.from]));
      return {
        ...named,
        change: change as Estimate | null,
        outcome: isSame ? 'same' : isHollow ? 'changed' : outcome,
        p,
      };
    });
  };
}
