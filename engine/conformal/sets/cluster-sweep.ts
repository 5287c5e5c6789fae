// Label-clustered sets at many numbers of clusters, K, and the K that the tuning rows suggest.
import { countSets } from '../apply/count.js';
import type { Fitted } from '../apply/calibration.js';
import type { SetSettings, SetTraining } from '../method.js';
import { prepareClustering } from '../methods/clustered.js';
import { thin } from '../rows.js';
import { type Decomposition, decompose } from './decompose.js';
import type { MeasuredFit, SetExperiment } from './experiment.js';
import { sizeSpread } from './size-spread.js';

const MOST_VALUES = 20;
const EVERY_VALUE_UP_TO = 10;

/** Label-clustered sets at one K. */
export interface Step extends MeasuredFit, Decomposition {
  k: number;
}

/** From 1 to `most`: all of them if they are few, and otherwise the small ones and then a geometric run. */
function valuesOfK(most: number, wanted?: number): number[] {
  const count = Math.min(most, MOST_VALUES - (wanted ? 1 : 0));
  const growth = (most / EVERY_VALUE_UP_TO) ** (1 / (count - EVERY_VALUE_UP_TO));
  const values = Array.from({ length: count }, (_, i) =>
    i < EVERY_VALUE_UP_TO
      ? i + 1
      : Math.max(i + 1, Math.round(EVERY_VALUE_UP_TO * growth ** (i + 1 - EVERY_VALUE_UP_TO))),
  );
  return [...new Set([1, ...values, wanted ?? 1])].sort((a, b) => a - b);
}

/** The first of the fits whose size gap on the tuning rows is within a standard error of the smallest. */
function suggest(
  fits: Fitted[],
  { scorer, tuning, groupCount }: SetTraining,
  { empty, minGroup }: SetSettings,
): number {
  const rows = thin(tuning, Math.max(20_000, 200 * groupCount));
  const spreads = countSets(scorer, rows, fits, empty).map(({ sizes }) =>
    sizeSpread(sizes, rows, groupCount, minGroup / 2),
  );
  const best = spreads.reduce((a, b) => (b.gap < a.gap ? b : a));
  return spreads.findIndex(({ gap }) => gap <= best.gap + best.standardError);
}

export interface Sweep {
  /** The first is K = 1, which is one threshold for all. */
  steps: Step[];
  suggested: Step;
  /** The groups whose difference is split into parts. */
  pair: [number, number];
  /** How many labels have the tuning rows to be clustered. */
  described: number;
}

/** `choosePair` is given the sets at K = 1. `wanted` is a K to include. */
export function sweepClusters(
  experiment: SetExperiment,
  choosePair: (first: MeasuredFit) => [number, number],
  wanted: number | undefined,
  progress: (fraction: number) => void,
): Sweep {
  const { settings, testLabels: labels, grouping } = experiment;
  const training = experiment.training('label-clustered');
  const { at, describedKeys: described } = prepareClustering(training, 'labels', settings);
  const values = valuesOfK(described, wanted);
  const fits = values.map((k, i) => {
    progress(i / values.length);
    return at(k);
  });
  const measured = experiment.measure(
    fits.map((fitted) => ({ name: 'label-clustered', alpha: settings.alpha, fitted, training })),
  );
  const pair = choosePair(measured[0]);
  const steps = measured.map((sets, i): Step => {
    const sized = { sizes: sets.counts.sizes, labels, groups: grouping.codes, weights: grouping.weights };
    return { ...sets, k: values[i], ...decompose(sized, fits[i].clusters, pair) };
  });
  return { steps, suggested: steps[suggest(fits, training, settings)], pair, described };
}
