// A model's instability: how often two identical runs disagree. Bellibatlu and Singh 2026, arXiv 2609.03221.
import type { Answers, Kind } from '../../core/decision-logs.js';
import type { Estimate } from '../../core/estimate.js';
import { sum } from '../../stats/arrays.js';
import { bootstrap, drawWithReplacement, emptyRatio, intervalOf, unseenBound } from '../../stats/bootstrap.js';
import type { Random } from '../../stats/random.js';
import { answersOf, NO_ANSWERS } from './answers.js';
import { Contrast, totalDifference } from './contrast.js';

export interface Instability {
  instability: Estimate | null;
  /** Pairs of reruns, and the sum of their differences. */
  pairs: number;
  differing: number;
  /** Cases with reruns, and those of them whose answers ever varied. */
  cells: number;
  varying: number;
}

/** The 95% bound on the share of pairs that differ, when `answers` answers all agreed with their reruns. */
export function unanimousBound(answers: number): number {
  const dissent = Math.min(0.5, unseenBound(answers));
  return 2 * dissent * (1 - dissent);
}

/** Each action's instability, and last that pooled over those that are not scores. All have the same repeats. */
export function measureInstability(
  actions: { kind: Kind; answers: Answers }[],
  cases: number,
  random: Random,
): Instability[] {
  const contrasts = actions.map(({ answers, kind }) => new Contrast(answers, NO_ANSWERS, cases, kind));
  const [ratios, pooled] = [actions.map(() => emptyRatio(cases)), emptyRatio(cases)];
  const measure = (times?: Int32Array) => {
    pooled.top.fill(0);
    pooled.bottom.fill(0);
    contrasts.forEach((contrast, k) => {
      const { a, levels, kind } = contrast;
      for (let index = 0; index < cases; index++) {
        contrast.count(index, times);
        ratios[k].top[index] = totalDifference(a, a, levels[index], kind) / 2;
        ratios[k].bottom[index] = a.pairs;
        if (kind === 'score') continue;
        pooled.top[index] += ratios[k].top[index];
        pooled.bottom[index] += a.pairs;
      }
    });
  };
  measure();
  const counted = actions.map(({ answers }, k) => {
    const rerun = Array.from({ length: cases }, (_, index) => answersOf(answers, index).length).filter((n) => n > 1);
    const { top, bottom } = ratios[k];
    return [sum(bottom), sum(top), rerun.length, top.filter((total) => total > 0).length, sum(rerun)];
  });
  const poolable = counted.filter((_, k) => actions[k].kind !== 'score');
  counted.push(counted[0].map((_, field) => sum(poolable.map((counts) => counts[field]))));

  const times = new Int32Array(actions[0].answers.repeats);
  return bootstrap([...ratios, pooled], random, () => measure(drawWithReplacement(times, random))).map((drawn, k) => {
    const [pairs, differing, cells, varying, answers] = counted[k];
    const instability = drawn && intervalOf(drawn);
    if (instability && differing === 0 && actions[k]?.kind !== 'score') instability.high = unanimousBound(answers);
    return { instability, pairs, differing, cells, varying };
  });
}
