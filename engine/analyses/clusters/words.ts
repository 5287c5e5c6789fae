import { isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { ROWS_TO_CLUSTER } from '../../conformal/methods/clustered.js';
import type { Sweep } from '../../conformal/sets/cluster-sweep.js';
import type { Terms } from '../../conformal/sets/decompose.js';
import { describeGap, formatNumber } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { gapSentence, groupAt } from '../gap-words.js';
import type { Prepared } from '../shared/prepare-sets.js';
import { pairGapOf } from './tables.js';

const CAUSES: Record<keyof Terms, string> = {
  withinClusters: 'the two have different labels',
  betweenClusters: 'the two fall into different clusters of labels',
  betweenGroups: 'rows with the same true label get different sets in the two',
};

export function sweepAnswer({ steps, suggested, pair }: Sweep, { predictions, options }: Prepared): Answer {
  const [first] = steps;
  const means = first.sizeByGroup.map(({ mean }) => mean);
  const who = (group: number) => groupAt(predictions, group);
  const gap = pairGapOf(first, pair, options);
  const sizes = gapSentence(
    gap,
    means,
    'labels',
    (higher, lower) =>
      `With one threshold, ${who(higher)} gets ${formatNumber(means[higher], 'labels')} labels a set and ${who(lower)} gets ${formatNumber(means[lower], 'labels')}`,
  );
  const widest = first.sizeGap;
  if (widest?.gap.high === 0) {
    return {
      headline: `Every set has ${plural(means[pair[0]], 'label')}, so there is no size gap to explain.`,
      evidence: [],
      action: 'Sets of one size may still leave a class or a group behind. The audit checks that.',
    };
  }
  if (!isReal(gap.gap)) {
    return {
      headline: `The size gap between ${who(pair[0])} and ${who(pair[1])} is not distinguishable from noise, and its parts may be noise too.`,
      evidence: [sizes],
      action:
        widest && isReal(widest.gap)
          ? `The gap between ${listOf(widest.pair.map(who))} is real: explain it with ${mention('pair')}.`
          : undefined,
    };
  }

  const direction = Math.sign(means[pair[0]] - means[pair[1]]);
  const share = (part: keyof Terms) => direction * suggested.signed[part];
  const largest = (Object.keys(CAUSES) as (keyof Terms)[]).reduce((a, b) => (share(b) > share(a) ? b : a));
  const after = suggested === first ? undefined : suggested.sizeGap?.gap;
  const helps = after && widest && after.high < widest.gap.low;
  const tried = after
    ? `K = ${suggested.k}, suggested by the tuning rows, ${helps ? 'narrows the size gap to' : 'does not narrow the size gap beyond noise on the test rows: it is'} ${describeGap(after, 'labels')}.`
    : `${steps.length > 1 ? 'On the tuning rows no clustering of the labels narrows the gap' : 'Too few labels can be clustered'}, so K = 1 is suggested.`;
  return {
    headline: `${who(gap.pair[0])} gets larger sets than ${who(gap.pair[1])}, above all because ${CAUSES[largest]}.`,
    evidence: [sizes, tried],
    action: helps
      ? `Audit with ${mention('clusters', suggested.k)}, to see what label-clustered sets cost each group and class.`
      : 'Clustering the labels is no remedy here. The audit says what would close the gap, and who would pay for it.',
  };
}

export function sweepFindings({ steps: [first], pair, described }: Sweep, { predictions }: Prepared): Finding[] {
  const { classes, groups } = predictions;
  const borrowed = first.borrowedLabels.map((label) => quoted(classes[label]));
  const pooled = `${quoted(groups.levels[pair[0]])} has no test row labelled ${listOf(borrowed)}, so the parts use the mean size over all groups there.`;
  const rare = `${classes.length - described} of ${classes.length} labels have under ${ROWS_TO_CLUSTER} tuning rows. Above K = 1 they form a further cluster, with the marginal threshold.`;
  return thoseFound([
    borrowed.length > 0 && info('pooled-label', pooled),
    described < classes.length && info('null-cluster', rare),
  ]);
}
