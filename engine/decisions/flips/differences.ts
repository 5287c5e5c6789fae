// Signed differences between two conditions, case by case: in how often an action is taken, or in how often it flips.
// The second is the paraphrase baseline of Yang, Levy, Goldberg and Wallace 2026, arXiv 2605.01048.
import type { Gap } from '../../core/estimate.js';
import { unseenBound } from '../../stats/bootstrap.js';
import { type Chance, signFlipTest } from '../../stats/chance-test.js';
import type { Adjusted } from '../../stats/false-discovery.js';
import { meanEstimate, summarise } from '../../stats/summary.js';
import { type Answers, caseMeans, type Kind, meanOfPresent, withoutMissing } from './answers.js';
import { Contrast } from './contrast.js';
import { runDifference, runMeansTest, runsOf } from './whole-repeats.js';

export interface Design extends Chance {
  cases: number;
  kind: Kind;
  /** One call answered many cases. */
  batched: boolean;
}

export interface Difference extends Adjusted {
  gap: Gap;
  /** The two figures, over the cases that have both. */
  from: number;
  to: number;
}

/** A condition's figure for each case and, only when asked, for each run. */
interface Side {
  byCase: Float64Array;
  byRun: () => number[];
}

function difference(from: Side, to: Side, design: Design): Difference | null {
  const all = to.byCase.map((value, index) => value - from.byCase[index]);
  const differences = withoutMissing(all);
  const summary = summarise(differences);
  const estimate = meanEstimate(summary);
  if (!estimate) return null;
  const { p, floor } = design.batched
    ? runMeansTest(from.byRun(), to.byRun(), design)
    : signFlipTest(differences, differences.length, design);
  let reach = Math.max(estimate.high - estimate.value, design.batched ? floor : 0);
  // Cases that all agree do not show that every other case would.
  if (design.kind !== 'score' && summary.variance < 1e-20) reach = Math.max(reach, unseenBound(summary.n));
  const limit = design.kind === 'score' ? Infinity : 1;
  const [low, high] = [Math.max(-limit, estimate.value - reach), Math.min(limit, estimate.value + reach)];
  const shared = ({ byCase }: Side) => meanOfPresent(byCase.filter((_, index) => !Number.isNaN(all[index])));
  return { gap: { value: estimate.value, low, high, floor }, p, from: shared(from), to: shared(to) };
}

/** The mean answer under `other`, minus that under `reference`. Null with fewer than two cases. */
export function measureShift(reference: Answers, other: Answers, design: Design): Difference | null {
  const side = (answers: Answers): Side => ({
    byCase: caseMeans(answers, design.cases),
    byRun: () => runsOf(answers).map(meanOfPresent),
  });
  return difference(side(reference), side(other), design);
}

/** The flip rate under each of `others`, minus that under the control that flips most, whose place is `control`. */
export function measureBaselines(reference: Answers, others: Answers[], controls: Answers[], design: Design) {
  const { cases, kind } = design;
  const fromReference = (run: Float64Array) => meanOfPresent(runsOf(reference).map((x) => runDifference(x, run, kind)));
  const side = (answers: Answers): Side => ({
    byCase: new Contrast(reference, answers, cases, kind).flipRates(),
    byRun: () => runsOf(answers).map(fromReference),
  });
  const sides = controls.map(side);
  const rates = sides.map(({ byCase }) => meanOfPresent(byCase) || 0);
  const control = rates.indexOf(Math.max(...rates));
  return { control, beyond: others.map((answers) => difference(sides[control], side(answers), design)) };
}
