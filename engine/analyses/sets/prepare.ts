import { type Finding, info } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { RAPS_PENALTY } from '../../conformal/scores/raps.js';
import { SAPS_PENALTY } from '../../conformal/scores/saps.js';
import { type Dataset, Experiment, type ExperimentSettings } from '../../conformal/sets/experiment.js';
import { TUNING_TRIALS } from '../../conformal/sets/tune.js';
import type { Grouping } from '../../stats/summary.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import { remember } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { CodedFeatures } from './coded-features.js';
import type { SetOptions } from './set-options.js';

/** A predictions file, split and scored: where every analysis of prediction sets starts. */
export interface Prepared<Options extends SetOptions = SetOptions> {
  predictions: ReadPredictions;
  experiment: Experiment;
  /** The groups and people of the test rows. */
  grouping: Grouping;
  /** With every role and default resolved. */
  options: Options;
  findings: Finding[];
  features?: CodedFeatures;
}

export const testGrouping = ({ test, data }: Experiment): Grouping => ({
  codes: test.groups,
  count: data.groupCount,
  units: test.units,
});

export const DEFAULT_PENALTY: Record<string, number | undefined> = { raps: RAPS_PENALTY, saps: SAPS_PENALTY };

function tuningFinding({ scorer, settings }: Experiment): Finding {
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

function requireRows(experiment: Experiment, file: string, splitColumn?: string): void {
  for (const part of ['calibration', 'test'] as const) {
    if (experiment.split[part].length > 0) continue;
    const remedy = splitColumn
      ? `Mark some rows "${part}" in the column "${splitColumn}", or pass --split "" to split at random.`
      : 'An audit needs at least a few hundred labelled rows.';
    throw new InputError('too-few-rows', `${file} has no labelled ${part} rows. ${remedy}`);
  }
}

/** A changed α or method splits and scores no row again. */
async function keptExperiment({ table }: ReadPredictions, data: Dataset, settings: ExperimentSettings) {
  const key = [
    data.probabilities,
    data.labels,
    data.groups,
    data.parts,
    data.units,
    settings.seed,
    JSON.stringify(settings.score),
  ];
  return (await remember(table, 'experiment', key, () => Promise.resolve(new Experiment(data, settings)))).with(
    settings,
  );
}

export async function prepareSets<Options extends SetOptions>(
  inputs: Inputs,
  given: Options,
  needs?: { withFeatures: boolean },
) {
  return scoreSets(await readPredictions(inputs, given), given, needs);
}

/** The same, for an analysis that reads the predictions itself. */
export async function scoreSets<Options extends SetOptions>(
  predictions: ReadPredictions,
  given: Options,
  { withFeatures = false } = {},
): Promise<Prepared<Options>> {
  const { probabilities, labels, groups, units, parts } = predictions;
  const options = { ...given, ...predictions.roles, penalty: given.penalty ?? DEFAULT_PENALTY[given.score] };
  const findings = [...predictions.findings];
  const data: Dataset = { probabilities, labels, groups: groups.codes, groupCount: groups.levels.length, units, parts };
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
  const settings = { ...options, clusters, strength, score: { name, temperature, penalty, freeRanks } };
  const experiment =
    options.tune || withFeatures ? new Experiment(data, settings) : await keptExperiment(predictions, data, settings);
  requireRows(experiment, predictions.table.name, options.split);
  if (options.tune) findings.push(tuningFinding(experiment));
  return { predictions, experiment, grouping: testGrouping(experiment), options, findings, features };
}
