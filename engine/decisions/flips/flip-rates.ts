// The flip rate, and its excess over the floor. For scores these are the mean absolute score difference and its excess.
import type { Gap } from '../../core/estimate.js';
import { bootstrap, drawWithReplacement, emptyRatio, intervalOf } from '../../stats/bootstrap.js';
import type { Adjusted } from '../../stats/false-discovery.js';
import { sum } from '../../stats/arrays.js';
import { type Answers, withoutMissing } from './answers.js';
import { across, Contrast, within } from './contrast.js';
import type { Design } from './differences.js';
import { excessTest } from './excess-test.js';
import { unanimousBound } from './floors.js';
import { runExcessTest } from './whole-repeats.js';

export interface Flips extends Adjusted {
  /** Its floor is the rate between reruns, averaged over the two conditions. */
  rate: Gap;
  /** Its floor is the excess that shuffled answers exceed one time in twenty. */
  excess: Gap;
  cases: number;
}

/** Each case's flip rate and excess, which `redraw` measures again on resampled repeats. */
function prepare(reference: Answers, other: Answers, design: Design) {
  const { cases, kind } = design;
  const contrast = new Contrast(reference, other, cases, kind);
  const { a, b, levels } = contrast;
  const rate = emptyRatio(cases);
  const excess = { top: new Float64Array(cases), bottom: rate.bottom };
  const measure = (indexes: number[], firstTimes?: Int32Array, secondTimes?: Int32Array) => {
    for (const index of indexes) {
      contrast.count(index, firstTimes, secondTimes);
      const flipRate = across(a, b, levels[index], kind);
      const above = flipRate - within(a, b, levels[index], kind);
      const counts = !Number.isNaN(above);
      rate.bottom[index] = counts ? 1 : 0;
      rate.top[index] = counts ? flipRate : 0;
      excess.top[index] = counts ? above : 0;
    }
  };
  const indexes = [...levels.keys()];
  measure(indexes);
  const used = sum(rate.bottom);
  if (used < 2) return null;
  const varying = indexes.filter((index) => rate.bottom[index] > 0 && levels[index].length > 1);
  const answers = Math.min(...[reference, other].map(({ values }) => withoutMissing(values).length));
  return {
    ratios: [rate, excess],
    used,
    bound: varying.length === 0 && kind !== 'score' ? { high: unanimousBound(answers) } : {},
    test: design.batched ? runExcessTest(reference, other, kind, design) : excessTest(contrast, design),
    redraw: (referenceTimes: Int32Array) => measure(varying, referenceTimes, drawRepeats(other, design)),
  };
}

/** A draw of one repeat alone has no reruns, and is drawn again. */
function drawRepeats({ repeats }: Answers, { random }: Design): Int32Array {
  const times = new Int32Array(repeats);
  do drawWithReplacement(times, random);
  while (repeats > 1 && times.includes(repeats));
  return times;
}

/** For each of `others`. Null unless two cases have answers under both conditions and a rerun under either. */
export function measureFlips(reference: Answers, others: Answers[], design: Design): (Flips | null)[] {
  const all = others.map((other) => prepare(reference, other, design));
  const measured = all.filter((each) => each !== null);
  const redraw = () => {
    const times = drawRepeats(reference, design);
    for (const each of measured) each.redraw(times);
  };
  const drawn = bootstrap(
    measured.flatMap(({ ratios }) => ratios),
    design.random,
    redraw,
  );
  return all.map((each) => {
    if (!each) return null;
    const [rate, excess] = drawn.splice(0, 2).map((estimate) => ({ ...intervalOf(estimate!), ...each.bound }));
    const { p, floor } = each.test;
    return {
      rate: { ...rate, floor: Math.max(0, rate.value - excess.value) },
      excess: { ...excess, floor },
      p,
      cases: each.used,
    };
  });
}
