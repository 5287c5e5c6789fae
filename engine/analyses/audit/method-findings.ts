// What a reader must know about how the methods were calibrated.
import { isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import { DEFAULT_MEAN_SIZE } from '../../conformal/methods/adaptive-level.js';
import { NULL_CLUSTER, ROWS_TO_CLUSTER } from '../../conformal/methods/clustered.js';
import { guardOf, guardThresholds } from '../../conformal/methods/guarded.js';
import { METHODS } from '../../conformal/methods/index.js';
import { NEIGHBOUR_ROWS } from '../../conformal/methods/localized.js';
import { tally } from '../../stats/arrays.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { describeGap } from '../../report/format.js';
import type { Prepared } from '../shared/prepare-sets.js';
import { infiniteThresholds, ties } from '../shared/threshold-findings.js';
import type { AuditOptions } from './options.js';
import type { MeasuredFit } from '../../conformal/sets/experiment.js';

/** No mistake in so many rows is more likely a wrong column than a perfect model. */
const FLAWLESS_ROWS = 100;

const namesWhere = <Value>(names: string[], values: ArrayLike<Value>, test: (value: Value) => boolean) =>
  names.filter((_, i) => test(values[i])).map(quoted);

function emptySets(audited: MeasuredFit[], { options }: Prepared): Finding | undefined {
  const counts = audited
    .filter(({ counts }) => counts.empty > 0)
    .map(({ name, counts }) => `${name} ${count(counts.empty)}`);
  if (counts.length === 0) return;
  const fate =
    options.empty === 'fill'
      ? `were given the likeliest label (${mention('empty', 'keep')} leaves them)`
      : 'were kept, and count as misses';
  return info(
    'empty-sets',
    `Of ${count(audited[0].counts.sizes.length)} test rows, some had empty sets, which ${fate}: ${counts.join(', ')}.`,
  );
}

function gapLeftOpen(
  { name, sizeGap }: MeasuredFit,
  marginal: MeasuredFit,
  { options }: Prepared,
): Finding | undefined {
  if (name !== 'equal-size' || options.strength !== 1 || !sizeGap || !marginal.sizeGap) return;
  if (!isReal(sizeGap.gap) || sizeGap.gap.value < marginal.sizeGap.gap.value / 2) return;
  const text = `equal-size leaves a size gap of ${describeGap(sizeGap.gap, 'labels')}. It needs enough tuning rows in each group, and scores that are not heavily tied: collect more rows${options.score === 'hinge' ? `, or try ${mention('score', 'aps')}` : ''}.`;
  return warning('gap-left-open', text);
}

function unguarded(
  { name, training }: MeasuredFit,
  { predictions: { classes }, options }: Prepared,
): Finding | undefined {
  if (!METHODS[name].guardsClasses) return;
  const guard = guardOf(options);
  const names = namesWhere(classes, guardThresholds(training, guard), (limit) => limit === Infinity);
  const text = `${name}: ${listOf(names, 10)} ${names.length > 1 ? 'are' : 'is'} unguarded, and ${names.length > 1 ? 'keep' : 'keeps'} the marginal threshold. A class needs at least ${plural(rowsNeeded(1 - guard), 'calibration row')}: collect more.`;
  return names.length > 0 ? warning('unguarded-class', text) : undefined;
}

function particulars({ name, fitted, training }: MeasuredFit, { predictions, options }: Prepared): Finding | undefined {
  const { clusters, byLabel, level, budget, bandwidth } = fitted;
  if (clusters?.includes(NULL_CLUSTER)) {
    const rare = namesWhere(
      byLabel ? predictions.classes : predictions.groups.levels,
      clusters,
      (cluster) => cluster === NULL_CLUSTER,
    );
    return info(
      'null-cluster',
      `${name}: with under ${ROWS_TO_CLUSTER} tuning rows, ${listOf(rare)} could not be clustered and took the marginal threshold.`,
    );
  }
  if (level !== undefined) {
    return info(
      'backward-level',
      `backward: every set has ${plural(fitted.atLeast ?? 0, 'label')}, at a mean level of ${percent(level)}, so it promises about ${percent(1 - level)} coverage.`,
    );
  }
  if (budget && budget.meanSize > (options.size ?? DEFAULT_MEAN_SIZE)) {
    return warning(
      'size-unreachable',
      `${name}: even its smallest valid sets average ${budget.meanSize.toFixed(2)} labels, more than the ${options.size ?? DEFAULT_MEAN_SIZE} asked for. Raise ${mention('size')}.`,
    );
  }
  if (bandwidth !== undefined && training.calibration.index.length > NEIGHBOUR_ROWS) {
    return info(
      'localized-rows',
      `${name} weighs ${count(NEIGHBOUR_ROWS)} of the calibration rows. Its guarantee holds for any number.`,
    );
  }
}

/** `marginal` is the reference, whether or not it is among `audited`. */
export function methodFindings(
  audited: MeasuredFit[],
  marginal: MeasuredFit,
  prepared: Prepared<AuditOptions>,
): Finding[] {
  const { predictions, options, experiment } = prepared;
  const { classes } = predictions;
  const { scorer, calibration } = marginal.training;
  const { index, labels } = calibration;
  const isFlawless =
    index.length >= FLAWLESS_ROWS && index.every((row, i) => (scorer.seek(row, labels[i]), scorer.rank === 1));
  const unbounded = (options.alphas ?? []).filter(
    (alpha) => alpha !== options.alpha && rowsNeeded(alpha) > index.length,
  );
  const uncalibrated = namesWhere(classes, tally(labels, classes.length), (rows) => rows === 0);
  const borrowers = audited.filter(({ name }) => METHODS[name].needsTuning).map(({ name }) => name);
  const borrower = experiment.split.tuning.length > 0 ? 'the score' : listOf(borrowers);
  return thoseFound([
    ...audited.flatMap((method) => infiniteThresholds(method, predictions)),
    ...audited.map((method) => unguarded(method, prepared)),
    ...ties(marginal),
    ...audited.map((method) => gapLeftOpen(method, marginal, prepared)),
    emptySets(audited, prepared),
    ...audited.map((method) => particulars(method, prepared)),
    isFlawless &&
      warning(
        'flawless-model',
        `${quoted(options.label ?? 'label')} is the likeliest class in every calibration row. If it holds the model's prediction, name the true label with ${mention('label')}; if the model was trained on these rows, audit others.`,
      ),
    unbounded.length > 0 &&
      warning(
        'infinite-threshold',
        `At α = ${listOf(unbounded.map(String))} every set holds every label: that takes up to ${count(rowsNeeded(Math.min(...unbounded)))} calibration rows.`,
      ),
    uncalibrated.length > 0 &&
      warning(
        'class-not-calibrated',
        `No calibration row has the class ${listOf(uncalibrated)}. It can still be in a set, but nothing is known of its coverage.`,
      ),
    experiment.borrowsTuningRows &&
      borrower !== '' &&
      info(
        'borrowed-tuning',
        `${options.folds === 1 ? 'The input has no tuning rows, so' : 'In each fold and in the stored fit,'} 30% of the calibration rows were set aside for ${borrower}.`,
      ),
  ]);
}
