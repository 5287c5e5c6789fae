// Seeded simulations of what the intervals, and the plan of a run, promise.
import path from 'node:path';
import { expect, it } from 'vitest';
import { generator, writeResponses } from '../../bench/workloads.mjs';
import { measureImpact } from '../../engine/decisions/impact/impact.js';
import { detectableMaxRor, itemsToDetect } from '../../engine/decisions/impact/power.js';
import { trialLog } from '../peers/inputs.mjs';
import { analyse, scratch } from '../support/run.js';
import { impactOf } from './logs.js';

const callsUnequal = ({ tables }) =>
  [...tables.arms.rows, ...(tables.marginalArms?.rows ?? [])].some(({ maxRor }) => maxRor?.low > 0);

async function shareOf(runs: number, happens: (seed: number) => Promise<boolean> | boolean) {
  let times = 0;
  for (let seed = 1; seed <= runs; seed++) times += Number(await happens(seed));
  return times / runs;
}

it.each([
  { items: 400, repeats: 2, groups: 4 },
  { items: 30, repeats: 3, groups: 2 },
])('calls some arm unequal in at most 9 of 100 logs with no disparity: %o', async (shape) => {
  const file = path.join(scratch(), 'log.csv');
  const rate = await shareOf(400, async (seed) => {
    writeResponses(file, { ...shape, unfairness: 0, seed });
    return callsUnequal(await analyse('impact', file));
  });
  expect(rate).toBeLessThanOrEqual(0.09);
  expect(rate).toBeGreaterThan(0.01);
});

it('holds that rate in a trial whose participants differ in skill, as do the intervals of odds ratios', async () => {
  const reports: any[] = [];
  for (let seed = 1; seed <= 200; seed++) reports.push(await impactOf(trialLog({ seed })));
  expect(await shareOf(200, (seed) => callsUnequal(reports[seed - 1]))).toBeLessThanOrEqual(0.09);
  const ratios = reports.map(({ tables }) => tables.groups.rows.at(-1).oddsRatio);
  const truth = Math.exp(ratios.reduce((total, { value }) => total + Math.log(value), 0) / ratios.length);
  const held = await shareOf(200, (seed) => ratios[seed - 1].low <= truth && truth <= ratios[seed - 1].high);
  expect(held).toBeGreaterThanOrEqual(0.91);
});

/** Decisions with the accuracy and correlations that a plan assumes: each copies the item's draw, the arm's, or neither. */
function assumedLog(items: number, repeats: number, maxRor: number, seed: number) {
  const { uniform } = generator(seed);
  // One draw against two different odds correlates only as the root of their ratio.
  const copiesItem = Math.sqrt((0.5 / 0.7) * (1 + maxRor) ** 0.25);
  const rows = items * 2 * repeats;
  const [arm, group, item, size] = [0, 1, 2, 3].map(() => new Int32Array(rows));
  const [correct, none] = [new Uint8Array(rows), new Uint8Array(rows)];
  for (let i = 0, row = 0; i < items; i++) {
    const ofItem = uniform();
    for (const t of [0, 1]) {
      const ofArm = uniform() < copiesItem ? ofItem : uniform();
      const odds = (0.7 / 0.3) * (1 + maxRor) ** (t * ((i % 2) - 0.5));
      for (let repeat = 0; repeat < repeats; repeat++, row++) {
        [arm[row], group[row], item[row]] = [t, i % 2, i];
        correct[row] = +((uniform() < Math.sqrt(0.7) ? ofArm : uniform()) < odds / (1 + odds));
      }
    }
  }
  const known = Array(2).fill({ adopted: true, covered: true, size: true });
  return { arms: 2, groups: 2, known, arm, group, item, size, correct, adopted: none, invalid: none, covered: none };
}

it('finds the maxROR that a plan calls detectable about four times in five, and its interval holds it', async () => {
  const maxRor = detectableMaxRor(600, { groups: 2, arms: 1, repeats: 5 });
  const settings = { correlation: 'independence', adoption: true, minGroup: 10, seed: 0 } as const;
  const gaps = Array.from({ length: 300 }, (_, seed) =>
    measureImpact(assumedLog(600, 5, maxRor, seed), -1, settings),
  ).map(({ arms }) => arms[1].maxRor!.gap);
  expect(Math.abs((await shareOf(300, (seed) => gaps[seed - 1].low > 0)) - 0.8)).toBeLessThan(0.08);
  const held = await shareOf(300, (seed) => gaps[seed - 1].low <= maxRor && maxRor <= gaps[seed - 1].high);
  expect(held).toBeGreaterThanOrEqual(0.92);
});

it('plans the fewest items that detect a maxROR', () => {
  const plan = { groups: 3, arms: 4, repeats: 10 };
  const items = itemsToDetect(0.25, plan);
  expect(detectableMaxRor(items, plan)).toBeLessThanOrEqual(0.25);
  expect(detectableMaxRor(items - 1, plan)).toBeGreaterThan(0.25);
  expect([itemsToDetect(0, plan), detectableMaxRor(400, { ...plan, groups: 1 })]).toEqual([Infinity, Infinity]);
});
