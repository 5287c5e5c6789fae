import { isReal } from '../../core/estimate.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted, targetOf } from '../../core/words.js';
import { labelClustered, prepareClustering, ROWS_TO_CLUSTER } from '../../conformal/methods/clustered.js';
import type { SetTraining } from '../../conformal/method.js';
import { countSets } from '../../conformal/apply/count.js';
import { type Decomposition, decompose, type Terms } from '../../conformal/sets/decompose.js';
import { thin } from '../../conformal/rows.js';
import type { Fitted } from '../../conformal/apply/calibration.js';
import { sizeSpread } from '../../conformal/sets/size-spread.js';
import { describeGap, formatNumber } from '../../report/format.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import type { MeasuredFit } from '../../conformal/sets/experiment.js';
import { marginalFindings } from '../shared/threshold-findings.js';
import { gapSentence, groupPhrase } from '../gap-words.js';
import { groupFindings } from '../group-findings.js';
import { PARTS } from '../shared/gap-parts.js';
import { type Prepared, prepareSets } from '../shared/prepare-sets.js';
import type { ClustersOptions } from './options.js';
import { pairGapOf, sweepTables } from './sweep-tables.js';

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
  { empty, minGroup }: ClustersOptions,
): number {
  const rows = thin(tuning, Math.max(20_000, 200 * groupCount));
  const spreads = countSets(scorer, rows, fits, empty).map(({ sizes }) =>
    sizeSpread(sizes, rows, groupCount, minGroup / 2),
  );
  const best = spreads.reduce((a, b) => (b.gap < a.gap ? b : a));
  return spreads.findIndex(({ gap }) => gap <= best.gap + best.standardError);
}

function choosePair(
  { sizeByGroup, sizeGap }: MeasuredFit,
  { predictions, options }: Prepared<ClustersOptions>,
): [number, number] {
  const names = predictions.groups.levels;
  if (options.pair) {
    const [a, b] = options.pair.map((name) => names.indexOf(name));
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

function verdict(
  [first, ...others]: Step[],
  suggested: Step,
  pair: [number, number],
  prepared: Prepared<ClustersOptions>,
): string {
  const { predictions, options } = prepared;
  const means = first.sizeByGroup.map(({ mean }) => mean);
  const who = (group: number) => groupPhrase(options.group, predictions.groups.levels[group]);
  const gap = pairGapOf(first, pair, options);
  const opening = gapSentence(
    gap,
    means,
    'labels',
    (higher, lower) =>
      `With one threshold, ${who(higher)} gets ${formatNumber(means[higher], 'labels')} labels a set and ${who(lower)} gets ${formatNumber(means[lower], 'labels')}`,
  );
  if (!isReal(gap.gap)) {
    if (!first.sizeGap || !isReal(first.sizeGap.gap)) return `${opening} Its parts may be noise too.`;
    const shown = first.sizeGap.pair.map((group) => predictions.groups.levels[group]);
    return `${opening} The gap between ${listOf(shown.map(quoted))} is real: explain it with ${mention('pair')}.`;
  }

  const direction = Math.sign(means[pair[0]] - means[pair[1]]);
  const share = (part: keyof Terms) => direction * suggested.signed[part];
  const largest = (Object.keys(PARTS) as (keyof Terms)[]).reduce((a, b) => (share(b) > share(a) ? b : a));
  const cause = `Its largest part is "${PARTS[largest].title.toLowerCase()}": ${PARTS[largest].help.replace(/^./, (c) => c.toLowerCase())}`;
  const after = suggested.sizeGap?.gap;
  if (suggested === first || !after || !first.sizeGap) {
    const tried =
      others.length > 0
        ? 'On the tuning rows no clustering of the labels narrows the gap'
        : 'Too few labels can be clustered';
    return `${opening} ${cause} ${tried}, so K = 1 is suggested; equal-size sets in the audit may narrow it.`;
  }
  const effect =
    after.high < first.sizeGap.gap.low
      ? 'narrows the size gap to'
      : 'does not narrow the size gap beyond noise on the test rows: it is';
  return `${opening} K = ${suggested.k}, suggested by the tuning rows, ${effect} ${describeGap(after, 'labels')}. ${cause}`;
}

function sweepFindings(
  [first]: Step[],
  pair: [number, number],
  described: number,
  { predictions }: Prepared,
): Finding[] {
  const { classes, groups } = predictions;
  const findings: Finding[] = [];
  if (first.borrowedLabels.length > 0) {
    const labels = listOf(first.borrowedLabels.map((label) => quoted(classes[label])));
    findings.push(
      info(
        'pooled-label',
        `${quoted(groups.levels[pair[0]])} has no test row labelled ${labels}, so the parts use the mean size over all groups there.`,
      ),
    );
  }
  if (described < classes.length) {
    findings.push(
      info(
        'null-cluster',
        `${classes.length - described} of ${classes.length} labels have under ${ROWS_TO_CLUSTER} tuning rows. Above K = 1 they form a further cluster, with the marginal threshold.`,
      ),
    );
  }
  return findings;
}

export async function sweepClusters(inputs: Inputs, given: ClustersOptions, { progress }: Context): Promise<Result> {
  const prepared = await prepareSets(inputs, given);
  const { experiment, predictions, options } = prepared;
  const training = experiment.training('label-clustered');
  const { at, describedKeys } = prepareClustering(training, 'labels', experiment.settings);
  const values = valuesOfK(describedKeys, options.clusters);
  const fits = values.map((k, i) => {
    progress({ stage: 'Clustering the labels', fraction: i / values.length });
    return at(k);
  });
  const audited = experiment.measure(
    fits.map((fitted) => ({ name: 'label-clustered', alpha: options.alpha, fitted, training })),
  );
  const pair = choosePair(audited[0], prepared);
  const steps = audited.map((sets, i): Step => {
    const sized = { sizes: sets.counts.sizes, labels: experiment.testLabels, groups: experiment.test.groups };
    return { ...sets, k: values[i], ...decompose(sized, fits[i].clusters, pair) };
  });
  const suggested = steps[suggest(fits, training, options)];
  return {
    verdict: verdict(steps, suggested, pair, prepared),
    options: { ...options, pair: pair.map((group) => predictions.groups.levels[group]) },
    findings: [
      ...prepared.findings,
      ...groupFindings(predictions.groups.levels, steps[0].sizeByGroup, options.minGroup),
      ...marginalFindings(steps[0], predictions),
      ...sweepFindings(steps, pair, describedKeys, prepared),
    ],
    guarantees: [{ method: 'label-clustered', text: labelClustered.guarantee(targetOf(options.alpha)) }],
    tables: sweepTables(steps, suggested, pair, prepared),
  };
}
