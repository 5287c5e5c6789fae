import { isReal } from '../../core/estimate.js';
import { percent } from '../../core/words.js';
import { METHOD_NAMES, METHODS } from '../../conformal/methods/index.js';
import { isShortOverall } from '../../stats/shortfall.js';
import { rowsBehind } from '../../conformal/threshold.js';
import { describeGap } from '../../report/format.js';
import type { MeasuredFit } from '../../conformal/sets/experiment.js';
import { hasShortGroup } from './coverage-findings.js';

const SIZE_ALLOWANCE = 0.1;
const WORST_GROUP_ALLOWANCE = 0.03;

const meanSize = ({ size, counts }: MeasuredFit) => size?.value ?? counts.sizes[0];
export const isCovering = ({ coverageOverall, training, fitted }: MeasuredFit, alpha: number) =>
  !isShortOverall(
    { summary: coverageOverall, calibrated: rowsBehind(training.calibration, fitted.threshold) },
    1 - alpha,
  );

function isAffordable(method: MeasuredFit, marginal: MeasuredFit, alpha: number): boolean {
  return (
    isCovering(method, alpha) &&
    meanSize(method) <= (1 + SIZE_ALLOWANCE) * meanSize(marginal) &&
    (method.worst?.coverage.value ?? 0) >= (marginal.worst?.coverage.value ?? 0) - WORST_GROUP_ALLOWANCE
  );
}

export function sizeCost(method: MeasuredFit, marginal: MeasuredFit): string {
  const change = meanSize(method) / meanSize(marginal) - 1;
  if (!(Math.abs(change) >= 0.0005)) return 'sets of the same mean size';
  return `${percent(Math.abs(change))} ${change > 0 ? 'larger' : 'smaller'} sets`;
}

function cost(method: MeasuredFit, marginal: MeasuredFit): string {
  const [from, to] = [marginal, method].map(({ worst }) => percent(worst?.coverage.value ?? 0));
  return `${sizeCost(method, marginal)}, and the worst group's coverage goes from ${from} to ${to}`;
}

/** Sets of nearly every label have no gap, and no use. */
const isInformative = (method: MeasuredFit) => meanSize(method) < 0.99 * method.training.scorer.classes;
const gapOf = ({ sizeGap }: MeasuredFit) => sizeGap!.gap;
const narrowest = (methods: MeasuredFit[]) => methods.reduce((a, b) => (gapOf(b).value < gapOf(a).value ? b : a));
const simplicity = ({ name }: MeasuredFit) =>
  (METHODS[name].needsGroup ? METHOD_NAMES.length : 0) + METHOD_NAMES.indexOf(name);

/** Why marginal sets stay when there is no real size gap to close. Undefined when there is one. */
function withoutGap(audited: MeasuredFit[], marginal: MeasuredFit, alpha: number): string | undefined {
  if (!isCovering(marginal, alpha)) {
    return 'No method can be relied on yet: coverage is well below target, so the calibration rows are not like the test rows. Recalibrate on rows like them, starting from marginal sets.';
  }
  if (!isInformative(marginal)) {
    return 'No method is of use yet: the sets hold nearly every label. Raise α, collect more calibration rows, or break ties with --score aps.';
  }
  if (!marginal.sizeGap) return 'Use marginal sets: they are the simplest, and there is no size gap to measure.';
  if (isReal(gapOf(marginal))) return undefined;
  const advice =
    'Use marginal sets: they are the simplest, need no group, and their size gap is not distinguishable from noise.';
  if (!hasShortGroup(marginal, alpha)) return advice;
  const mondrian = audited.find(({ name }) => name === 'mondrian');
  const price = mondrian ? `, at a size gap of ${describeGap(gapOf(mondrian), 'labels')}` : '';
  return `${advice} But they leave a group under-covered: if every group must reach the target, use mondrian${price}.`;
}

/** Why marginal sets stay although their gap is real. `best` has the narrowest gap that is affordable. */
function despiteGap(others: MeasuredFit[], best: MeasuredFit, marginal: MeasuredFit): string {
  const reaches = (method: MeasuredFit) =>
    `${method.name} reaches ${describeGap(gapOf(method), 'labels')} with ${cost(method, marginal)}`;
  const narrower = others.filter((method) => gapOf(method).value < gapOf(best).value);
  const costly =
    narrower.find(({ name }) => name === 'equal-size') ?? (narrower.length > 0 ? narrowest(narrower) : undefined);
  const limits = 'the target coverage, sets within 10% and the worst group within 3 points';
  const opening =
    best !== marginal
      ? `Keep marginal sets until there are more rows: no affordable method is clearly narrower, though ${reaches(best)}.`
      : costly
        ? `Keep marginal sets unless you accept a cost: no method narrows the gap while keeping ${limits}.`
        : 'Keep marginal sets: the gap is real, but no method that was tried narrows it.';
  const passedOver = costly && `${best === marginal ? '' : 'At too high a cost, '}${reaches(costly)}.`;
  const frontier = others.some(({ name }) => name === 'equal-size')
    ? 'The frontier shows what each --strength of equal-size costs.'
    : 'Add equal-size to --methods to see what closing the gap costs.';
  return [opening, passedOver, frontier].filter(Boolean).join(' ');
}

/** The narrowest size gap that is affordable; between gaps that overlap, the method that needs no group, then the simplest. */
export function recommend(
  audited: MeasuredFit[],
  marginal: MeasuredFit,
  alpha: number,
): { choice: MeasuredFit; text: string } {
  const settled = withoutGap(audited, marginal, alpha);
  if (settled) return { choice: marginal, text: settled };

  const others = audited.filter((method) => method !== marginal && isInformative(method));
  const affordable = [marginal, ...others.filter((method) => isAffordable(method, marginal, alpha))];
  const best = narrowest(affordable);
  const choice = affordable
    .filter((method) => gapOf(method).low <= gapOf(best).high)
    .reduce((a, b) => (simplicity(b) < simplicity(a) ? b : a));
  if (choice === marginal) return { choice, text: despiteGap(others, best, marginal) };

  const merit = METHODS[best.name].needsGroup && !METHODS[choice.name].needsGroup ? 'needs no group' : 'is simpler';
  const why =
    choice === best
      ? 'it has the smallest size gap of the methods that keep coverage and size'
      : `its size gap is within noise of the smallest (${best.name}), and it ${merit}`;
  const caveat =
    METHODS[choice.name].covers === 'nothing' ? ' It reached the target here, but does not promise to.' : '';
  return { choice, text: `Use ${choice.name}: ${why}. It gives ${cost(choice, marginal)}.${caveat}` };
}
