// The flip rate, and its excess over that of reruns. For scores these are the mean absolute score difference and its excess.
import type { Answers } from '../../core/decision-logs.js';
import type { Gap } from '../../core/estimate.js';
import { sum } from '../../stats/arrays.js';
import { bootstrap, drawWithReplacement, emptyRatio, intervalOf } from '../../stats/bootstrap.js';
import type { Adjusted } from '../../stats/false-discovery.js';
import { withoutMissing } from './answers.js';
import { runExcessTest, stricter } from './batches.js';
import { across, Contrast, within } from './contrast.js';
import type { TestSettings } from './differences.js';
import { excessTest } from './excess-test.js';
import { unanimousBound } from './instability.js';

export interface Flips extends Adjusted {
  rate: Gap;
  /** The rate between reruns, averaged over the two conditions. */
  instability: number;
  /** The rate less that. */
  excess: Gap;
  cases: number;
}

/** Each case's flip rate and excess, which `redraw` measures again on resampled repeats. */
function prepare(reference: Answers, other: Answers, settings: TestSettings) {
  const { cases, kind } = settings;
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
  const test = excessTest(contrast, settings);
  return {
    ratios: [rate, excess],
    used,
    bound: varying.length === 0 && kind !== 'score' ? { high: unanimousBound(answers) } : {},
    test: settings.batched ? stricter(test, runExcessTest(reference, other, kind)) : test,
    redraw: (referenceTimes: Int32Array) => measure(varying, referenceTimes, drawRepeats(other, settings)),
  };
}

/** A draw of one repeat alone has no reruns, and is drawn again. */
function drawRepeats({ repeats }: Answers, { random }: TestSettings): Int32Array {
  const times = new Int32Array(repeats);
  do drawWithReplacement(times, random);
  while (repeats > 1 && times.includes(repeats));
  return times;
}

/** For each of `others`. Null unless two cases have answers under both conditions and a rerun under either. */
export function measureFlips(reference: Answers, others: Answers[], settings: TestSettings): (Flips | null)[] {
  const all = others.map((other) => prepare(reference, other, settings));
  const measured = all.filter((each) => each !== null);
  const redraw = () => {
    const times = drawRepeats(reference, settings);
    for (const each of measured) each.redraw(times);
  };
  const drawn = bootstrap(
    measured.flatMap(({ ratios }) => ratios),
    settings.random,
    redraw,
  );
  return all.map((each) => {
    if (!each) return null;
    const [rate, excess] = drawn.splice(0, 2).map((estimate) => ({ ...intervalOf(estimate!), ...each.bound }));
    const { p, floor } = each.test;
    const instability = Math.max(0, rate.value - excess.value);
    return {
      rate: { ...rate, floor: Math.min(settings.kind === 'score' ? Infinity : 1, instability + floor) },
      instability,
      excess: { ...excess, floor },
      p,
      cases: each.used,
    };
  });
}
