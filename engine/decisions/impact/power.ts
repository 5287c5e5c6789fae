// What a planned run can detect, from the variance that effects.ts will find in it.
import { tQuantile } from '../../stats/student.js';

interface RunPlan {
  /** Items are spread evenly over the groups. */
  groups: number;
  /** Arms with sets: control is not counted. */
  arms: number;
  repeats: number;
  /** The share of right decisions. */
  accuracy?: number;
  /** The correlation between two decisions on one item, in the same arm and in different arms. */
  withinArm?: number;
  betweenArms?: number;
}

/** A decision-maker that mostly repeats itself, as LLMs do, and that a set often sways. */
const ASSUMED = { accuracy: 0.7, withinArm: 0.7, betweenArms: 0.5 };
const POWER = 0.8;

export const PLANNING_ASSUMPTIONS =
  `found ${100 * POWER} times in 100, if ${100 * ASSUMED.accuracy}% of decisions are right and two decisions on an ` +
  `item correlate ${ASSUMED.withinArm} within an arm and ${ASSUMED.betweenArms} between arms`;

/** The smallest maxROR that a run of `items` finds four times in five. Infinity if it can find none. */
export function detectableMaxRor(items: number, plan: RunPlan): number {
  const { groups, arms, repeats, accuracy, withinArm, betweenArms } = { ...ASSUMED, ...plan };
  const perGroup = Math.floor(items / groups);
  if (groups < 2 || perGroup < 2) return Infinity;
  const perItem = (2 * (withinArm - betweenArms + (1 - withinArm) / repeats)) / (accuracy * (1 - accuracy));
  const freedom = 2 * (perGroup - 1);
  const errors = tQuantile(1 - 0.05 / (groups * (groups - 1) * arms), freedom) + tQuantile(POWER, freedom);
  return Math.expm1(errors * Math.sqrt((2 * perItem) / perGroup));
}

/** The fewest items that detect `maxRor`. Infinity if no run of under a billion a group does. */
export function itemsToDetect(maxRor: number, plan: RunPlan): number {
  const detects = (perGroup: number) => detectableMaxRor(perGroup * plan.groups, plan) <= maxRor;
  let [tooFew, enough] = [1, 1e9];
  if (!detects(enough)) return Infinity;
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (detects(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough * plan.groups;
}
