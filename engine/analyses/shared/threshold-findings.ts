// What a reader must know about thresholds, whether they make sets or intervals.
import { type Finding, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import type { Outcomes } from '../../conformal/apply/apply.js';
import type { Fit } from '../../conformal/experiment.js';
import type { SetTraining } from '../../conformal/method.js';
import { conformalRank, rowsNeeded } from '../../conformal/threshold.js';
import { tally } from '../../stats/arrays.js';

/** Ties are reported when they lift coverage on the calibration rows by more than this. */
const TIE_LIFT = 0.01;

type Counted = Fit & { counts: Outcomes };

/** Intervals have no classes. */
interface Names {
  groups: { levels: string[] };
  classes?: string[];
}

function whereInfinite({ name, alpha, fitted, training, counts }: Counted, { groups, classes }: Names) {
  const { calibration } = training;
  const needed = `α = ${alpha} needs at least ${plural(rowsNeeded(alpha), 'calibration row')}`;
  const unbounded = (thresholds: number[], names: string[], codes: ArrayLike<number>) => {
    const rows = tally(codes, names.length);
    const found = names.flatMap((key, i) =>
      thresholds[i] === Infinity ? [`${quoted(key)} (${plural(rows[i], 'row')})`] : [],
    );
    return listOf(found, 10);
  };
  if (fitted.byGroup) {
    const who = unbounded(fitted.byGroup, groups.levels, calibration.groups);
    const what = classes ? 'every label is in the sets of' : 'the intervals are infinitely wide for';
    return who && `${what} ${who}. ${needed} for each threshold: collect more, or merge groups.`;
  }
  if (fitted.byCell && classes) {
    const cells = fitted.byCell.flatMap((own, g) =>
      classes.flatMap((label, k) => (own[k] === Infinity ? [`${quoted(label)} in ${quoted(groups.levels[g])}`] : [])),
    );
    return (
      cells.length > 0 &&
      `every set of a group holds a class that is too rare there: ${listOf(cells)}. ${needed} for each threshold: collect more, or merge groups.`
    );
  }
  if (fitted.byLabel && classes) {
    const what = unbounded(fitted.byLabel, classes, (training as SetTraining).calibration.labels);
    return what && `every set holds ${what}. ${needed} for each threshold: collect more, or use guarded.`;
  }
  if (counts.thresholds) {
    const full = counts.thresholds.filter((threshold) => threshold === Infinity).length / counts.thresholds.length;
    return (
      full > 0 &&
      `${percent(full)} of test rows have too few neighbours and get every label. Name fewer ${mention('features')}.`
    );
  }
  if (fitted.threshold !== Infinity || name === 'average-k') return false;
  const what = classes ? 'every set holds every label' : 'the intervals are infinitely wide for all rows';
  if (name === 'label-weighted')
    return `${what}, because some classes have too few calibration rows. Collect more, or raise α.`;
  const rows = calibration.index.length;
  return `${what}. ${needed}, and there ${rows === 1 ? 'is' : 'are'} ${count(rows)}.`;
}

export function infiniteThresholds(method: Counted, names: Names): Finding[] {
  const text = whereInfinite(method, names);
  return text ? [warning('infinite-threshold', `${method.name}: ${text}`)] : [];
}

/** The share of calibration rows that the threshold covers, if ties lift it well above the target. */
function liftedCoverage({ alpha, fitted, training }: Fit): number | undefined {
  const { scores, weights } = training.calibration;
  let [covered, tied, total] = [0, 0, 0];
  for (let i = 0; i < scores.length; i++) {
    const weight = weights ? weights[i] : 1;
    covered += weight * +(scores[i] <= fitted.threshold);
    tied += +(scores[i] === fitted.threshold);
    total += weight;
  }
  const lift = covered / total - conformalRank(scores.length, alpha) / scores.length;
  return tied > 1 && lift > TIE_LIFT ? covered / total : undefined;
}

/** What would break the ties at a threshold, if there are any. No random draw parts labels whose probability is 0. */
export function tieRemedy(fit: Fit): string | undefined {
  const { scorer, calibration } = fit.training as Partial<SetTraining>;
  if (!scorer || !calibration || liftedCoverage(fit) === undefined) return undefined;
  const { index, labels } = calibration;
  const ruledOut =
    index.filter((row, i) => (scorer.seek(row, labels[i]), scorer.probability === 0)).length / index.length;
  if (ruledOut > fit.alpha)
    return `The model gives the true label a probability of 0 in ${percent(ruledOut)} of calibration rows, and no score can tell such labels apart. Save its probabilities unrounded, or its logits, or raise ${mention('alpha')} above ${(Math.ceil(100 * ruledOut) / 100).toFixed(2)}.`;
  return ['hinge', 'pas'].includes(scorer.spec.name)
    ? `A randomised score, such as ${mention('score', 'aps')}, breaks ties.`
    : undefined;
}

export function ties(fit: Fit): Finding[] {
  const coverage = liftedCoverage(fit);
  if (coverage === undefined) return [];
  const text = `Many rows tie at the threshold, which lifts coverage on the calibration rows to ${percent(coverage)} and makes sets larger.`;
  return [warning('ties', [text, tieRemedy(fit) ?? []].flat().join(' '))];
}

/** For an analysis that rests on one threshold: sets that hold every label have no gap, and that is no good news. */
export const marginalFindings = (sets: Counted, names: Names): Finding[] => [
  ...infiniteThresholds({ ...sets, name: 'marginal', fitted: { threshold: sets.fitted.threshold } }, names),
  ...ties(sets),
];

/** Intervals that are endless or empty. */
export function shapeFindings(intervals: Counted, { groups }: Names): Finding[] {
  const { name, counts } = intervals;
  const text = `${name}: calibration narrows the bounds until they cross in ${plural(counts.empty, 'test row')}. Those intervals are empty: width 0, and a miss. Fit the quantiles at α/2 and 1 − α/2.`;
  return [
    ...infiniteThresholds(intervals, { groups }),
    ...(counts.empty > 0 ? [warning('empty-intervals', text)] : []),
  ];
}
