import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted, targetOf } from '../../core/words.js';
import { labelClustered } from '../../conformal/methods/clustered.js';
import { sweepClusters } from '../../conformal/sets/cluster-sweep.js';
import type { MeasuredFit } from '../../conformal/sets/experiment.js';
import { speltAs } from '../../inputs/value-names.js';
import { answered } from '../../report/report.js';
import { defineAnalysis } from '../analysis.js';
import { groupFindings } from '../group-findings.js';
import { type Prepared, prepareSets } from '../shared/prepare-sets.js';
import { marginalFindings } from '../shared/threshold-findings.js';
import { type ClustersOptions, options } from './options.js';
import { sweepTables } from './tables.js';
import { sweepAnswer, sweepFindings } from './words.js';

function choosePair(
  { sizeByGroup, sizeGap }: MeasuredFit,
  { predictions, options }: Prepared<ClustersOptions>,
): [number, number] {
  const names = predictions.groups.levels;
  if (options.pair) {
    // The pair may be that of a saved report, which is being run again.
    const [a, b] = options.pair.map(speltAs(names, 'given')).map((name) => names.indexOf(name));
    if (a !== b && [a, b].every((group) => group >= 0 && sizeByGroup[group].n >= 2)) return [a, b];
    const known = listOf(names.filter((_, g) => sizeByGroup[g].n >= 2).map(quoted), 20);
    throw new InputError(
      'bad-pair',
      `${mention('pair')} must name two different groups that have test rows. The groups are ${known}.`,
    );
  }
  if (!sizeGap) {
    throw new InputError(
      'no-pair',
      `There is no gap to explain without two groups of at least ${options.minGroup} test rows. Name a group column with ${mention('group')}, or lower ${mention('minGroup')}.`,
    );
  }
  const bySize = [...names.keys()]
    .filter((g) => sizeByGroup[g].n >= options.minGroup)
    .sort((a, b) => sizeByGroup[b].mean - sizeByGroup[a].mean);
  return [bySize[0], bySize[bySize.length - 1]];
}

export default defineAnalysis({
  title: 'Explain the Set-Size Gap',
  question: 'Why do set sizes differ between groups, and does clustering the labels help?',
  input: 'table',
  needs: ['probabilities'],
  examples: [
    'clusters samples/wages.csv --group parttime',
    'clusters samples/wages.csv --group region --pair West,South',
  ],
  options,
  declines: { folds: 'its clusters come from one set of tuning rows, and would differ from fold to fold' },
  async run(inputs, given, { progress }) {
    const prepared = await prepareSets(inputs, { ...given, folds: 1 }, { sampling: true });
    const { experiment, predictions } = prepared;
    const names = predictions.groups.levels;
    const sweep = sweepClusters(
      experiment,
      (first) => choosePair(first, prepared),
      given.clusters,
      (fraction) => progress({ stage: 'Clustering the labels', fraction }),
    );
    const [first] = sweep.steps;
    return {
      ...answered(sweepAnswer(sweep, prepared)),
      options: { ...prepared.options, folds: undefined, pair: sweep.pair.map((group) => names[group]) },
      findings: [
        ...prepared.findings,
        ...groupFindings(names, first.sizeByGroup, given.minGroup),
        ...marginalFindings(first, predictions),
        ...sweepFindings(sweep, prepared),
      ],
      guarantees: [{ method: 'label-clustered', text: labelClustered.guarantee(targetOf(given.alpha)) }],
      tables: sweepTables(sweep, prepared),
    };
  },
});
