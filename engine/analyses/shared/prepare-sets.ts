import { type Categorical, NO_LABEL } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import type { Threads } from '../../core/jobs.js';
import { mention } from '../../core/mention.js';
import { listOf, percent, quoted } from '../../core/words.js';
import { hashKeys } from '../../conformal/apply/draws.js';
import { DEFAULT_PENALTY, isRandomised } from '../../conformal/apply/scores.js';
import { type Classified, type ScoredSettings, SetExperiment } from '../../conformal/sets/experiment.js';
import { TUNING_TRIALS } from '../../conformal/sets/tune.js';
import { pick } from '../../stats/arrays.js';
import { type Grouping, summarise } from '../../stats/summary.js';
import type { Uses } from '../../inputs/predictions.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import { remember } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { CodedFeatures } from './coded-features.js';
import type { SetOptions } from './set-options.js';
import { chooseFolds, datasetOf, requireRows, samplingFindings } from './splitting.js';

/** A predictions file, split and scored: where every analysis of prediction sets starts. */
export interface Prepared<Options extends SetOptions = SetOptions> {
  predictions: ReadPredictions;
  experiment: SetExperiment;
  /** The groups and people of the test rows. */
  grouping: Grouping;
  /** With every role and default resolved. */
  options: Options;
  findings: Finding[];
  features?: CodedFeatures;
}

function tuningFinding({ scorer, settings }: SetExperiment): Finding {
  const { name, temperature, penalty, freeRanks } = scorer.spec;
  const chosen = [
    `temperature ${temperature}`,
    name in DEFAULT_PENALTY && `penalty ${penalty}`,
    name === 'raps' && `free ranks ${freeRanks}`,
  ];
  const aim = settings.tune === 'gap' ? 'the smallest size gap, at up to 10% larger sets' : 'the smallest sets';
  return info(
    'tuned',
    `Of ${TUNING_TRIALS} trials on the tuning rows, ${chosen.filter(Boolean).join(', ')} gave ${aim}.`,
  );
}

/** The order that was taken, and what ranges cost against sets that may have holes. */
function orderFinding(experiment: SetExperiment, classes: string[]): Finding {
  const { settings } = experiment;
  const free = experiment.redo({ ...settings, score: { ...settings.score, order: undefined } });
  const [ranges, holed] = [experiment, free].map(
    (own) => summarise(own.count([own.fit('marginal')])[0].sizes, own.grouping).mean,
  );
  const change =
    Math.abs(ranges / holed - 1) < 0.0005
      ? 'no larger'
      : `${percent(Math.abs(ranges / holed - 1))} ${ranges > holed ? 'larger' : 'smaller'}`;
  const order = listOf(
    settings.score.order!.map((label) => quoted(classes[label])),
    12,
  );
  return info(
    'ordered',
    `Every set is a range, in the order ${order}; for another, list them with ${mention('classes')}. Marginal sets average ${ranges.toFixed(2)} labels, ${change} than the ${holed.toFixed(2)} of sets that may have holes.`,
  );
}

/** What an analysis has a use for, beyond what all have. */
export interface Needs {
  withFeatures?: boolean;
  /** It takes `samplingOptions`, and infers those that are not set. */
  sampling?: boolean;
  /** It tests on later rows. */
  time?: boolean;
  threads?: Threads;
}

/** A key is read only where something draws, since a column of identifiers is slow to read. */
export const usesOf = ({ score, key, weight }: SetOptions, { withFeatures, sampling, time }: Needs = {}): Uses => ({
  key: key !== '' && (isRandomised(score) || !!withFeatures),
  weight: sampling || !!weight,
  time,
});

export function drawsOf(seed: number, { codes, levels }: Categorical): Uint32Array {
  return pick(hashKeys(seed, levels), codes);
}

function experimentOn(data: Classified, { keys }: ReadPredictions, settings: ScoredSettings): SetExperiment {
  return new SetExperiment({ ...data, draws: keys && drawsOf(settings.seed, keys) }, settings);
}

/** A changed α or method splits and scores no row again. */
async function keptExperiment(data: Classified, read: ReadPredictions, settings: ScoredSettings) {
  const { seed, folds, score } = settings;
  const key = [data.probabilities, data.labels, data.groups, data.parts, data.units, data.weights, read.keys];
  const make = () => Promise.resolve(experimentOn(data, read, settings));
  return (await remember(read.table, 'experiment', [...key, JSON.stringify([seed, folds, score])], make)).with(
    settings,
  );
}

export async function prepareSets<Options extends SetOptions>(inputs: Inputs, given: Options, needs?: Needs) {
  return scoreSets(await readPredictions(inputs, given, [], usesOf(given, needs)), given, needs);
}

/** The same, for an analysis that reads the predictions itself. */
export async function scoreSets<Options extends SetOptions>(
  predictions: ReadPredictions,
  given: Options,
  { withFeatures, sampling, threads }: Needs = {},
): Promise<Prepared<Options>> {
  const { probabilities, labels } = predictions;
  const options = { ...given, ...predictions.roles, penalty: given.penalty ?? DEFAULT_PENALTY[given.score] };
  if (sampling) options.folds = chooseFolds(predictions, (row) => labels[row] !== NO_LABEL, given.folds);
  const findings: Finding[] = [];
  const data: Classified = { ...datasetOf(predictions), probabilities, labels, threads };
  let features: CodedFeatures | undefined;
  if (withFeatures) {
    const { readFeatures } = await import('../../inputs/features.js');
    // A method that needs no group must not meet it as a feature, unless it is asked to.
    const read = await readFeatures(predictions.table, given.features, [
      ...predictions.taken,
      ...(options.group ?? []),
    ]);
    const coded = (features = new CodedFeatures(read.features, labels.length));
    data.features = (tuningRows) => coded.learn(tuningRows);
    options.features = read.columns;
    findings.push(...read.findings);
  }

  const { score: name, temperature, penalty = 0, freeRanks, clusters = 2, strength = 1 } = options;
  const order = options.ordered ? predictions.classOrder : undefined;
  const settings = { ...options, clusters, strength, score: { name, temperature, penalty, freeRanks, order } };
  const experiment = await (options.tune || withFeatures ? experimentOn : keptExperiment)(data, predictions, settings);
  requireRows(experiment, predictions.table.name, options.split);
  findings.unshift(...samplingFindings(predictions, experiment));
  if (options.tune) findings.push(tuningFinding(experiment));
  if (order) findings.push(orderFinding(experiment, predictions.classes));
  return { predictions, experiment, grouping: experiment.grouping, options, findings, features };
}
