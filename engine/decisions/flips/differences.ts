// Signed differences between two conditions, case by case: in how often an action is taken, or in how often it flips.
// The second is the paraphrase baseline of Yang, Levy, Goldberg and Wallace 2026, arXiv 2605.01048.
import type { Answers, Kind } from '../../core/decision-logs.js';
import type { Gap } from '../../core/estimate.js';
import { unseenBound } from '../../stats/bootstrap.js';
import { type Chance, signFlipTest } from '../../stats/chance-test.js';
import type { Adjusted } from '../../stats/false-discovery.js';
import { meanEstimate, summarise } from '../../stats/summary.js';
import { caseMeans, meanOfPresent, withoutMissing } from './answers.js';
import { runDifference, runMeansTest, runsOf, stricter } from './batches.js';
import { Contrast } from './contrast.js';

export interface TestSettings extends Chance {
  cases: number;
  kind: Kind;
  /** The answers of a repeat move together, so a result must pass a test over whole repeats too. */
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

function difference(from: Side, to: Side, settings: TestSettings): Difference | null {
  const all = to.byCase.map((value, index) => value - from.byCase[index]);
  const differences = withoutMissing(all);
  const summary = summarise(differences);
  const estimate = meanEstimate(summary);
  if (!estimate) return null;
  const byCase = signFlipTest(differences, differences.length, settings);
  const { p, floor } = settings.batched ? stricter(byCase, runMeansTest(from.byRun(), to.byRun())) : byCase;
  let reach = Math.max(estimate.high - estimate.value, settings.batched ? floor : 0);
  // Cases that all agree do not show that every other case would.
  if (settings.kind !== 'score' && summary.variance < 1e-20) reach = Math.max(reach, unseenBound(summary.n));
  const limit = settings.kind === 'score' ? Infinity : 1;
  const [low, high] = [Math.max(-limit, estimate.value - reach), Math.min(limit, estimate.value + reach)];
  const shared = ({ byCase }: Side) => meanOfPresent(byCase.filter((_, index) => !Number.isNaN(all[index])));
  return { gap: { value: estimate.value, low, high, floor }, p, from: shared(from), to: shared(to) };
}

/** The mean answer under `other`, minus that under `reference`. Null with fewer than two cases. */
export function measureShift(reference: Answers, other: Answers, settings: TestSettings): Difference | null {
  const side = (answers: Answers): Side => ({
    byCase: caseMeans(answers, settings.cases),
    byRun: () => runsOf(answers).map(meanOfPresent),
  });
  return difference(side(reference), side(other), settings);
}

/** The flip rate under each of `others`, minus that under the control that flips most, whose place is `control`. */
export function measureBaselines(reference: Answers, others: Answers[], controls: Answers[], settings: TestSettings) {
  const { cases, kind } = settings;
  const fromReference = (run: Float64Array) => meanOfPresent(runsOf(reference).map((x) => runDifference(x, run, kind)));
  const side = (answers: Answers): Side => ({
    byCase: new Contrast(reference, answers, cases, kind).flipRates(),
    byRun: () => runsOf(answers).map(fromReference),
  });
  const sides = controls.map(side);
  const rates = sides.map(({ byCase }) => meanOfPresent(byCase) || 0);
  const control = rates.indexOf(Math.max(...rates));
  return { control, beyond: others.map((answers) => difference(sides[control], side(answers), settings)) };
}
