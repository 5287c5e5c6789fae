// Which method to recommend. First it must do no harm; then the simplest will do. docs/methods.md gives the rule.
import { isReal } from '../../../core/estimate.js';
import type { Method } from '../../../conformal/method.js';
import { mean } from '../../../stats/arrays.js';
import { LEFT_BEHIND } from '../../../stats/shortfall.js';
import { effectiveCount } from '../../../stats/summary.js';
import {
  FEWEST_ROWS,
  type Judged,
  leftBehind,
  looksLeftBehind,
  meanSize,
  shortOnes,
  type Standing,
} from './standing.js';

export type Cover = 'overall' | 'classes' | 'groups' | 'both';

/** Sets may be this much larger than the smallest, and no group's may grow by more. */
const SIZE_ALLOWANCE = 0.1;
const WORST_GROUP_ALLOWANCE = 0.03;
/** A move must take at least this share off the gap. */
const NARROWING = 0.1;
/** A call is close when the sizes are this near their limit. */
const CLOSE_SIZES = 0.05;
/** A close call stands if it holds on this share of redrawn splits. */
const STEADY = 0.9;

const KEEPS: Record<Exclude<Cover, 'overall'>, Method['covers'][]> = {
  classes: ['class', 'cell'],
  groups: ['group', 'cell'],
  both: ['cell'],
};

export interface Aim {
  alpha: number;
  cover?: Cover;
  /** The gap that is worth closing, where it costs little: in the size of sets, or in the coverage of intervals. */
  evens: 'size' | 'coverage';
  /** Some method at hand guards the classes, and needs no group. */
  canGuard?: boolean;
}

export interface Fault {
  kind: 'no promise' | 'wrong promise' | 'short' | 'full' | 'left behind' | 'unproven';
  /** Who is left behind, or looks it. */
  part?: Standing;
  /** It was found on other splits than the report's. */
  elsewhere?: true;
}

export interface Choice {
  method: Judged | null;
  reason?: 'simplest' | 'even' | 'narrower';
  /** Why each method that is not admissible is not. */
  faults: Map<Judged, Fault>;
}

/** The same method on other splits of the same rows, which no seed changes. None, where the split is given. */
export type Redraw = (name: string) => Judged[];

const partsOf = ({ groups, classes }: Judged) => (groups.length > 1 ? [...classes, ...groups] : classes);

/** With one group, every promise is one for that group. */
function keeps({ promises: { covers }, groups }: Judged, cover: Exclude<Cover, 'overall'>): boolean {
  if (groups.length > 1) return KEEPS[cover].includes(covers);
  return cover === 'groups' || KEEPS.classes.includes(covers);
}

function faultOf(method: Judged, lead: Judged, { alpha, cover, canGuard }: Aim): Fault | undefined {
  const { covers } = method.promises;
  const parts = partsOf(method);
  if (covers === 'nothing') return { kind: 'no promise' };
  // Once the rows are known to have shifted, only a promise that survives a shift in the mix of its parts is one.
  const promised = covers === 'overall' ? [] : parts.filter(({ isPromised }) => isPromised);
  const survivesShift = promised.length > 0 && shortOnes(promised).length === 0;
  const hasShifted = lead.isShort && lead.promises.covers === 'overall';
  if (method.isShort || (hasShifted && !survivesShift)) return { kind: 'short' };
  if (method.isFull) return { kind: 'full' };
  if (cover === 'overall') return undefined;
  if (cover && !keeps(method, cover)) return { kind: 'wrong promise' };
  const [behind] = leftBehind(parts);
  if (behind) return { kind: 'left behind', part: behind };
  // Too few rows are no proof of safety. A part that looks left behind gets no benefit of the doubt if the usual
  // method surely leaves it so, or if it is a class that is surely short and could be guarded.
  const usual = partsOf(lead);
  const part = parts.find(
    (own, i) =>
      !own.isPromised &&
      looksLeftBehind(own, alpha) &&
      (usual[i].shortfall === 'left behind' ||
        (canGuard && own.label !== undefined && (own.shortfall ?? usual[i].shortfall))),
  );
  return part && { kind: 'unproven', part };
}

/** Whether another split might well find a part left behind, or the sets full. */
function isCloseCall(method: Judged, lead: Judged, { alpha, cover }: Aim): boolean {
  const line = 1 - alpha - LEFT_BEHIND;
  const isNear = ({ summary, isPromised }: Standing) =>
    !isPromised &&
    summary.n >= FEWEST_ROWS &&
    summary.mean < line + 2 * Math.sqrt((line * (1 - line)) / effectiveCount(summary));
  return lead.isFull || (cover !== 'overall' && partsOf(method).some(isNear));
}

const isSteady = (passes: boolean[]) => passes.filter(Boolean).length >= STEADY * passes.length;

/** The fault of a method that passes here, but fails on too many other splits. */
function unsteadiness(method: Judged, lead: Judged, aim: Aim, redraw: Redraw): Fault | undefined {
  if (!isCloseCall(method, lead, aim)) return undefined;
  const found = redraw(method.name).map((again, i) => faultOf(again, redraw(lead.name)[i], aim));
  return isSteady(found.map((fault) => !fault)) ? undefined : { ...found.find(Boolean)!, elsewhere: true };
}

/** Those within the allowance of the smallest mean size. */
function smallOnes(methods: Judged[], redraw: Redraw): Judged[] {
  const excess = (sizes: number[]) => sizes.map((size) => size / Math.min(...sizes) - 1 || 0);
  let excesses = excess(methods.map(meanSize));
  if (excesses.some((over) => Math.abs(over - SIZE_ALLOWANCE) < CLOSE_SIZES)) {
    const redrawn = methods.map(({ name }) => redraw(name).map(meanSize));
    if (redrawn[0].length > 0) excesses = excess(redrawn.map(mean));
  }
  return methods.filter((_, i) => excesses[i] <= SIZE_ALLOWANCE);
}

/** How much each group's mean size grows, as a share. */
export const growthByGroup = (to: Judged, from: Judged): number[] =>
  to.sizeByGroup.map(({ mean: size }, group) => size / from.sizeByGroup[group].mean - 1);

/** Whether `to` really narrows the size gap, and at no group's expense. */
function narrows(to: Judged, from: Judged): boolean {
  if (!to.sizeGap || !from.sizeGap || !to.worst || !from.worst) return false;
  const [after, before] = [to.sizeGap.gap, from.sizeGap.gap];
  return (
    after.high < before.low &&
    after.value < (1 - NARROWING) * before.value &&
    !growthByGroup(to, from).some((growth) => growth > SIZE_ALLOWANCE) &&
    to.worst.coverage.value >= from.worst.coverage.value - WORST_GROUP_ALLOWANCE
  );
}

const holdsSteadily = (test: (to: Judged, from: Judged) => boolean, to: Judged, from: Judged, redraw: Redraw) =>
  test(to, from) && isSteady(redraw(to.name).map((again, i) => test(again, redraw(from.name)[i])));

/** Whether `to` really evens out coverage that is uneven under `from`. */
function evensCoverage(to: Judged, from: Judged): boolean {
  const [after, before] = [to.coverageGap?.gap, from.coverageGap?.gap];
  return isReal(before) && after!.value < before!.value / 2;
}

/** The best of some admissible methods. One that needs the group is a last resort. */
function prefer(
  admissible: Judged[],
  { evens }: Aim,
  redraw: Redraw,
): Required<Omit<Choice, 'faults'>> & { method: Judged } {
  const blind = admissible.filter(({ promises }) => !promises.needsGroup);
  const small = smallOnes(blind.length > 0 ? blind : admissible, redraw);
  const [start] = small;
  const better =
    evens === 'size'
      ? blind.find((method) => holdsSteadily(narrows, method, start, redraw))
      : small.find((method) => holdsSteadily(evensCoverage, method, start, redraw));
  return better
    ? { method: better, reason: evens === 'size' ? 'narrower' : 'even' }
    : { method: start, reason: 'simplest' };
}

const guardsClasses = ({ promises, classes, isFull }: Judged) =>
  !promises.needsGroup && !isFull && classes.some(({ isPromised }) => isPromised);

/** `methods` are simplest first. `lead` is the one that a person would use unadvised. */
export function choose(methods: Judged[], lead: Judged, given: Aim, redraw: Redraw): Choice {
  const aim = { ...given, canGuard: methods.some(guardsClasses) };
  const faults = new Map<Judged, Fault>();
  for (const method of methods) {
    const fault = faultOf(method, lead, aim);
    if (fault) faults.set(method, fault);
  }
  // Redrawing is slow, so only a method that is about to be chosen is tried on other splits.
  while (faults.size < methods.length) {
    const best = prefer(
      methods.filter((method) => !faults.has(method)),
      aim,
      redraw,
    );
    const fault = unsteadiness(best.method, lead, aim, redraw);
    if (!fault) return { ...best, faults };
    faults.set(best.method, fault);
  }
  return { method: null, faults };
}
