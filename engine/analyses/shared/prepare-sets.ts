import { type Finding, info } from '../../core/finding.js';
import { DEFAULT_PENALTY } from '../../conformal/apply/scores.js';
import { type Classified, type ScoredSettings, SetExperiment } from '../../conformal/sets/experiment.js';
import { TUNING_TRIALS } from '../../conformal/sets/tune.js';
import type { Grouping } from '../../stats/summary.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import { remember } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { CodedFeatures } from './coded-features.js';
import type { SetOptions } from './set-options.js';
import { datasetOf, requireRows } from './splitting.js';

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

/** A changed α or method splits and scores no row again. */
async function keptExperiment({ table }: ReadPredictions, data: Classified, settings: ScoredSettings) {
  const key = [
    data.probabilities,
    data.labels,
    data.groups,
    data.parts,
    data.units,
    settings.seed,
    JSON.stringify(settings.score),
  ];
  return (await remember(table, 'experiment', key, () => Promise.resolve(new SetExperiment(data, settings)))).with(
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
  const { probabilities, labels } = predictions;
  const options = { ...given, ...predictions.roles, penalty: given.penalty ?? DEFAULT_PENALTY[given.score] };
  const findings = [...predictions.findings];
  const data: Classified = { ...datasetOf(predictions), probabilities, labels };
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
    options.tune || withFeatures
      ? new SetExperiment(data, settings)
      : await keptExperiment(predictions, data, settings);
  requireRows(experiment, predictions.table.name, options.split);
  if (options.tune) findings.push(tuningFinding(experiment));
  return { predictions, experiment, grouping: experiment.grouping, options, findings, features };
}
