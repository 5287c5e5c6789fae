// Every figure of `parity`, from the rows as read.
import type { Estimate } from '../../core/estimate.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { decidedRows, type ReadDecisions } from '../../inputs/read-decisions.js';
import { pick } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import type { GroupGap } from '../../stats/gap.js';
import {
  BINS,
  binsOf,
  impactRatio,
  type Measure,
  measureAuc,
  measureCalibration,
  measureRate,
  type ParitySettings,
  summariseWithin,
  topClasses,
} from '../../stats/parity.js';
import { type Grouping, rateEstimate, summariseByGroup, type Summary } from '../../stats/summary.js';
import { selectedAt } from '../shared/decisions.js';
import type { ParityOptions } from './options.js';

export const MEASURES = [
  'selectionRate',
  'truePositiveRate',
  'falsePositiveRate',
  'precision',
  'accuracy',
  'auc',
  'calibrationError',
] as const;
export type MeasureName = (typeof MEASURES)[number];
export type Measures = Partial<Record<MeasureName, Measure>>;

/** Past this many classes times groups, recall by class is left out. */
export const MOST_CELLS = 20_000;

/** The rows that count, with a 1 where each thing holds. What the file cannot tell is missing. */
interface Outcomes {
  selected?: Uint8Array;
  isPositive?: Uint8Array;
  correct?: Uint8Array;
  /** The probability of the positive class, or else of the likeliest, and whether that class was the label. */
  chances?: Float64Array;
  happened?: Uint8Array;
}

export interface Parity {
  read: ReadDecisions;
  options: ParityOptions;
  /** Of each group's rows. */
  sizes: Summary[];
  measures: Measures;
  overall: Measures;
  baseRate?: Measure;
  /** For being selected, and for not being. */
  ratios: (GroupGap | null)[];
  /** For each class, where none is positive. Without labels, how often it is chosen. */
  byClass?: (Measure & { summaries: Summary[] })[];
  reliability?: { bin: number; group: number; rows: number; predicted: number; observed: Estimate | null }[];
  thresholds?: { threshold: number; selected: number; measures: Measures }[];
}

const flags = (length: number, holds: (row: number) => boolean) => new Uint8Array(length).map((_, row) => +holds(row));

function outcomesOf(
  read: ReadDecisions,
  rows: Int32Array,
  threshold: number | undefined,
): Outcomes & { decisions: Int32Array } {
  const { probabilities, positive } = read;
  const { length } = rows;
  const labels = read.labels && pick(read.labels, rows);
  const tops = probabilities && topClasses(probabilities, rows);
  const decisions = read.decisions ? pick(read.decisions, rows) : tops!;
  const classAt = (row: number) => positive ?? tops![row];
  const chances =
    probabilities &&
    Float64Array.from(rows, (row, at) => probabilities.values[row * probabilities.columns + classAt(at)]);
  const happened = labels && chances && flags(length, (row) => labels[row] === classAt(row));
  const isPositive = positive === undefined ? undefined : labels && flags(length, (row) => labels[row] === positive);
  const outcomes = { decisions, chances, happened, isPositive };
  if (threshold !== undefined) {
    const selected = selectedAt(probabilities!, rows, positive, threshold);
    return { ...outcomes, selected, correct: isPositive && flags(length, (row) => selected[row] === isPositive[row]) };
  }
  const selected = positive === undefined ? undefined : flags(length, (row) => decisions[row] === positive);
  return { ...outcomes, selected, correct: labels && flags(length, (row) => labels[row] === decisions[row]) };
}

function selectionMeasures({ selected, isPositive }: Outcomes, grouping: Grouping, settings: ParitySettings): Measures {
  if (!selected) return {};
  const selectionRate = measureRate(summariseByGroup(selected, grouping), settings);
  if (!isPositive) return { selectionRate };
  const [falsePositiveRate, truePositiveRate] = summariseWithin(selected, grouping, isPositive, 2).map((rates) =>
    measureRate(rates, settings),
  );
  return { selectionRate, truePositiveRate, falsePositiveRate };
}

function measuresOf(outcomes: Outcomes, grouping: Grouping, settings: ParitySettings): Measures {
  const { selected, isPositive, correct, chances, happened } = outcomes;
  return {
    ...selectionMeasures(outcomes, grouping, settings),
    precision: selected && isPositive && measureRate(summariseWithin(isPositive, grouping, selected, 2)[1], settings),
    accuracy: correct && measureRate(summariseByGroup(correct, grouping), settings),
    auc: chances && isPositive && measureAuc(chances, isPositive, grouping, settings),
    calibrationError: chances && happened && measureCalibration(chances, happened, grouping, settings),
  };
}

/** How many measures these outcomes give, since every gap's interval allows for them all. */
const countMeasures = ({ selected, isPositive, correct, chances, happened }: Outcomes) =>
  [selected, isPositive, isPositive, isPositive, correct, chances && isPositive, happened].filter(Boolean).length;

function reliabilityOf({ chances, happened }: Outcomes, grouping: Grouping): Parity['reliability'] {
  if (!chances || !happened) return undefined;
  const bins = binsOf(chances);
  const [predicted, observed] = [chances, happened].map((values) => summariseWithin(values, grouping, bins, BINS));
  return Array.from({ length: grouping.count }, (_, group) =>
    observed.flatMap(({ [group]: summary }, bin) =>
      summary.n > 0
        ? { bin, group, rows: summary.rows, predicted: predicted[bin][group].mean, observed: rateEstimate(summary) }
        : [],
    ),
  ).flat();
}

/** Round thresholds that select from 2% to 95% of the rows, and the one in use. */
function thresholdsOf(
  { chances, isPositive }: Outcomes,
  grouping: Grouping,
  settings: ParitySettings,
  select: (threshold: number) => Uint8Array,
  inUse = 0.5,
): Parity['thresholds'] {
  if (!chances || !isPositive || grouping.count < 2) return undefined;
  const sorted = chances.toSorted();
  const shares = [...Array.from({ length: 19 }, (_, k) => (k + 1) / 20), 0.98];
  const rounded = (chance: number) =>
    chance > 0.9 ? Number((1 - Number((1 - chance).toPrecision(2))).toFixed(12)) : Number(chance.toPrecision(2));
  const points = shares
    .map((share) => rounded(sorted[Math.floor(share * sorted.length)]))
    .filter((point) => point > sorted[0]);
  return [...new Set([...points, inUse])]
    .sort((a, b) => a - b)
    .map((threshold) => {
      const selected = select(threshold);
      const { mean } = summariseByGroup(selected, {
        codes: new Int32Array(selected.length),
        count: 1,
        weights: grouping.weights,
      })[0];
      return { threshold, selected: mean, measures: selectionMeasures({ selected, isPositive }, grouping, settings) };
    });
}

export function measureParity(read: ReadDecisions, options: ParityOptions, sweep = true): Parity {
  const { classes, positive } = read;
  if (options.threshold !== undefined && read.decisions) {
    const message = `${mention('threshold')} makes decisions from probabilities, and those of ${read.table.name} are read from a column. Give one or the other.`;
    throw new InputError('conflicting-options', message);
  }
  const rows = decidedRows(read);
  if (rows.length === 0)
    throw new InputError('too-few-rows', `${read.table.name} has no labelled rows but those for training.`);
  const grouping = groupingOf(read, rows);
  const outcomes = outcomesOf(read, rows, options.threshold);
  const { selected, isPositive, correct, decisions } = outcomes;
  const sizes = summariseByGroup(decisions, grouping);
  const hasClasses = positive === undefined && classes.length * grouping.count <= MOST_CELLS;
  const comparisons = countMeasures(outcomes) + +hasClasses;
  const settings = { ...options, comparisons, eligible: sizes.map(({ n }) => n >= options.minGroup) };

  const classSummaries = () =>
    correct
      ? summariseWithin(correct, grouping, pick(read.labels!, rows), classes.length)
      : classes.map((_, k) =>
          summariseByGroup(
            flags(rows.length, (row) => decisions[row] === k),
            grouping,
          ),
        );
  const forClasses = { ...settings, comparisons: comparisons * classes.length };
  return {
    read,
    options,
    sizes,
    measures: measuresOf(outcomes, grouping, settings),
    overall: measuresOf(outcomes, { ...grouping, codes: new Int32Array(rows.length), count: 1 }, settings),
    baseRate: isPositive && measureRate(summariseByGroup(isPositive, grouping), { ...settings, comparisons: 1 }),
    ratios: selected
      ? [selected, selected.map((flag) => 1 - flag)].map((values) =>
          impactRatio(summariseByGroup(values, grouping), settings),
        )
      : [],
    byClass: hasClasses
      ? classSummaries().map((summaries) => ({ summaries, ...measureRate(summaries, forClasses) }))
      : undefined,
    reliability: reliabilityOf(outcomes, grouping),
    thresholds: sweep
      ? thresholdsOf(
          outcomes,
          grouping,
          settings,
          (at) => selectedAt(read.probabilities!, rows, positive, at),
          options.threshold,
        )
      : undefined,
  };
}
