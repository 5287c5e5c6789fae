// Every figure of a log, model by model, with the tests adjusted together.
import type { Answers, Kind } from '../../decisions/flips/answers.js';
import { type Design, type Difference, measureBaselines, measureShift } from '../../decisions/flips/differences.js';
import { type Flips, measureFlips } from '../../decisions/flips/flip-rates.js';
import { type Floor, measureFloors } from '../../decisions/flips/floors.js';
import { measureSpread, type Spread } from '../../decisions/flips/spread.js';
import { measureVotes, type Vote } from '../../decisions/flips/votes.js';
import { measureWithinRange, type WithinRange } from '../../decisions/flips/within-range.js';
import { SHUFFLES } from '../../stats/chance-test.js';
import { adjustTogether, isFound } from '../../stats/false-discovery.js';
import { seededRandom } from '../../stats/random.js';
import type { Context } from '../analysis.js';
import type { FlipsOptions } from './flips.js';
import { measureMissing, type Missing } from './measure-missing.js';
import { POOLED } from './read-layout.js';
import { answersIn, type FlipLog } from './read-log.js';
import type { Ranges } from './read-ranges.js';

interface OfAction {
  model: string;
  action: string;
  kind: Kind;
}

/** One condition against the reference, for one action. */
export interface Comparison extends OfAction {
  condition: string;
  isControl: boolean;
  /** The user marked a difference in this direction as proper. */
  isDescriptive: boolean;
  flips: Flips | null;
  shift: Difference | null;
  /** Against the control that flips most. */
  baseline?: { control: string; beyond: Difference | null };
  withinRange?: WithinRange;
}

export interface Measures {
  floors: (OfAction & Floor)[];
  comparisons: Comparison[];
  spreads: (OfAction & Spread & { conditions: string[] })[];
  votes: (Vote & { model: string })[];
  missing: Missing[];
}

/** Without a floor there is no verdict, whatever the shift. */
export const differs = ({ flips, shift }: Comparison): boolean => flips !== null && (isFound(flips) || isFound(shift));
export const isFlagged = (each: Comparison): boolean => differs(each) && !each.isControl && !each.isDescriptive;
export const clearsControls = ({ baseline }: Comparison): boolean =>
  isFound(baseline?.beyond) && baseline!.beyond!.gap.value > 0;

/** Enough shuffles that one effect among many tests can still reach a q-value of 0.05. */
const SHUFFLES_PER_COMPARISON = 100;

export function measureLog(
  log: FlipLog,
  ranges: Ranges | undefined,
  options: FlipsOptions,
  { progress }: Context,
): Measures {
  const [conditions, actions, cases] = [log.conditions.levels, log.actions.levels, log.cases.levels.length];
  const count = log.grids.flat(2).length;
  const shuffles = Math.max(SHUFFLES, SHUFFLES_PER_COMPARISON * count - 1);
  const randomFor = (...purpose: string[]) => seededRandom(options.seed, purpose.join('\n'));
  const designFor = (kind: Kind, ...purpose: string[]): Design => ({
    cases,
    kind,
    batched: options.batched,
    shuffles,
    random: randomFor(...purpose),
  });
  const measures: Measures = { floors: [], comparisons: [], spreads: [], votes: [], missing: [] };

  function compare(of: OfAction, modelAt: number, actionAt: number, answers: Answers[]) {
    const { model, action, kind } = of;
    const [reference, grids] = [answers[log.reference], log.grids[modelAt][actionAt]];
    const others = [...conditions.keys()].filter(
      (at) => at !== log.reference && grids[at].rows.some((row) => row >= 0),
    );
    const [controls, edits] = [true, false].map((wanted) =>
      others.filter((at) => log.controls.includes(at) === wanted),
    );
    const answersAt = (places: number[]) => places.map((at) => answers[at]);
    const baselines =
      controls.length > 0 &&
      measureBaselines(reference, answersAt(edits), answersAt(controls), designFor(kind, 'baseline', model, action));
    const judged = (at: number) => ({
      ...answers[at],
      accepted: Uint8Array.from(answersIn(grids[at], ranges!.accepted).values),
    });
    progress({ stage: 'Resampling', fraction: measures.comparisons.length / count });
    const flips = measureFlips(reference, answersAt(others), designFor(kind, 'flips', model, action));
    for (const at of [...edits, ...controls]) {
      const design = (purpose: string) => designFor(kind, purpose, model, action, conditions[at]);
      const shift = kind === 'category' ? null : measureShift(reference, answers[at], design('shift'));
      const isControl = controls.includes(at);
      measures.comparisons.push({
        ...of,
        condition: conditions[at],
        isControl,
        isDescriptive: log.isDescriptive(at, actionAt, Math.sign(shift?.gap.value ?? 0)),
        flips: flips[others.indexOf(at)],
        shift,
        ...(baselines &&
          !isControl && {
            baseline: { control: conditions[controls[baselines.control]], beyond: baselines.beyond[edits.indexOf(at)] },
          }),
        ...(ranges?.byAction[actionAt].some(Boolean) && {
          withinRange: measureWithinRange(
            judged(log.reference),
            judged(at),
            ranges.byAction[actionAt],
            design('range').random,
          ),
        }),
      });
    }
    if (edits.length < 2) return;
    const groups = [log.reference, ...edits];
    const spread = measureSpread(answersAt(groups), designFor(kind, 'spread', model, action));
    measures.spreads.push({ ...of, ...spread, conditions: groups.map((at) => conditions[at]) });
  }

  log.models.levels.forEach((model, modelAt) => {
    const references = actions.map((action, actionAt) => {
      const of = { model, action, kind: log.kinds[actionAt] };
      const answers = log.grids[modelAt][actionAt].map((grid) => answersIn(grid, log.values));
      compare(of, modelAt, actionAt, answers);
      return { of, kind: of.kind, answers: answers[log.reference] };
    });
    const floors = measureFloors(references, cases, randomFor('floors', model));
    measures.floors.push(
      ...floors.map((floor, at) => ({
        ...(references[at]?.of ?? { model, action: POOLED, kind: 'binary' }),
        ...floor,
      })),
    );
    const binary = references.filter(({ kind }) => kind === 'binary').map(({ answers }) => answers);
    measures.votes.push(...measureVotes(binary, cases, randomFor('votes', model)).map((vote) => ({ model, ...vote })));
    measures.missing.push(...measureMissing(log, modelAt, designFor('binary', 'missing', model)));
  });

  // Both tests of every edit are one family, so that an unbiased agent is flagged in one log in twenty at most.
  for (const isControl of [false, true]) {
    const family = measures.comparisons.filter((each) => each.isControl === isControl);
    adjustTogether(family.flatMap(({ flips, shift }) => [flips, shift]));
  }
  // The controls are a second hurdle for what passed the first, so those comparisons are a family of their own.
  for (const passed of [false, true]) {
    adjustTogether(measures.comparisons.map((each) => (differs(each) === passed ? each.baseline?.beyond : null)));
  }
  adjustTogether(measures.missing.map(({ shift }) => shift));
  return measures;
}
