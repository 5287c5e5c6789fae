// Seeded simulations of logs with no effect: how often one is found, and how often a figure passes its floor.
import { expect, it } from 'vitest';
import { isFound } from '../../engine/core/estimate.js';
import { runExcessTest, seemBatched, stricter } from '../../engine/decisions/flips/batches.js';
import { Contrast } from '../../engine/decisions/flips/contrast.js';
import { measureShift } from '../../engine/decisions/flips/differences.js';
import { excessTest } from '../../engine/decisions/flips/excess-test.js';
import { measureSpread } from '../../engine/decisions/flips/spread.js';
import { againstReruns } from '../../engine/decisions/paired.js';
import { mean, range } from '../../engine/stats/arrays.js';
import { adjustTogether } from '../../engine/stats/false-discovery.js';
import { seededRandom } from '../../engine/stats/random.js';
import { count } from './support.js';

const [CASES, kind] = [30, 'binary' as const];

/** Each run adds a draw of size `shared` to every case's lean, or with `mixed` takes it from half of them. */
function conditions(seed: number, repeats: number, { shared = 0, mixed = false, effect = 0, number = 2 }) {
  const random = seededRandom(seed, 'log');
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const leans = count(CASES).map(normal);
  const all = count(number).map((condition) => {
    const runs = count(repeats).map(() => shared * normal());
    const answer = (lean, id, run) =>
      Number(lean + 0.5 * normal() + (mixed && id % 2 ? -run : run) + condition * effect > 0);
    return {
      repeats,
      values: Float64Array.from(leans.flatMap((lean, id) => runs.map((run) => answer(lean, id, run)))),
    };
  });
  return { all, random };
}

/** The tests of `flips`, without its intervals, which take most of its time. */
function finds({ all: [a, b], random }: ReturnType<typeof conditions>, told?: boolean): number {
  const batched =
    told ??
    seemBatched(
      [a, b].map((answers) => ({ answers, kind })),
      random,
    );
  const settings = { cases: CASES, kind, batched, random, shuffles: 999 };
  const excess = excessTest(new Contrast(a, b, CASES, kind), settings);
  const tests: any[] = [measureShift(a, b, settings), batched ? stricter(excess, runExcessTest(a, b, kind)) : excess];
  adjustTogether(tests);
  return Number(tests.some(isFound));
}

const shareOf = (runs: number, happens: (seed: number) => number | boolean) =>
  mean(count(runs).map((seed) => Number(happens(seed))));

it.each([
  [6, { shared: 0.2 }],
  [6, { shared: 0.35 }],
  [6, { shared: 1 }],
  [6, { shared: 0.8, mixed: true }],
  [3, { shared: 0.35 }],
])('raises at most 8 false alarms in 100 on answers given in batches, with %i repeats and %o', (repeats, shape) => {
  expect(shareOf(300, (seed) => finds(conditions(seed, repeats, shape)))).toBeLessThanOrEqual(0.08);
});

it('would raise far more if they were taken as independent, and loses little power where they are', () => {
  expect(shareOf(100, (seed) => finds(conditions(seed, 6, { shared: 0.35 }), false))).toBeGreaterThan(0.15);
  expect(shareOf(100, (seed) => finds(conditions(seed, 6, { effect: 0.5 })))).toBeGreaterThan(0.9);
});

it('has floors that chance passes about one time in twenty', () => {
  const ofRange = shareOf(300, (seed) => {
    const { all, random } = conditions(seed, 4, { number: 4 });
    const { value, floor } = measureSpread(all, { cases: CASES, kind, batched: true, random }).range!;
    return value > floor;
  });
  const ofReruns = shareOf(200, (seed) => {
    const random = seededRandom(seed, 'reruns');
    const [values, reruns] = [0, 1].map(() => Float64Array.from({ length: 40 }, random));
    const { value, floor } = againstReruns(values, [reruns], { codes: range(40), count: 40 }, random)!.gap;
    return value > floor;
  });
  for (const share of [ofRange, ofReruns]) expect(Math.abs(share - 0.05)).toBeLessThan(0.035);
});
