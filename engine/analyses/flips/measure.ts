// Every figure of a log, model by model, with the tests adjusted together.
import { type Answers, type Kind, POOLED } from '../../core/decision-logs.js';
import { seemBatched } from '../../decisions/flips/batches.js';
import {
  type Difference,
  measureBaselines,
  measureShift,
  type TestSettings,
} from '../../decisions/flips/differences.js';
import { type Flips, measureFlips } from '../../decisions/flips/flip-rates.js';
import { type Instability, measureInstability } from '../../decisions/flips/instability.js';
import { spearman } from '../../decisions/flips/spearman.js';
import { measureSpread, type Spread } from '../../decisions/flips/spread.js';
import { measureVotes, type Vote } from '../../decisions/flips/votes.js';
import { measureWithinRange, type WithinRange } from '../../decisions/flips/within-range.js';
import { answersIn, type FlipLog } from '../../inputs/logs/flip-log.js';
import type { Ranges } from '../../inputs/logs/flip-ranges.js';
import { SHUFFLES } from '../../stats/chance-test.js';
import { adjustTogether, isFound } from '../../stats/false-discovery.js';
import { seededRandom } from '../../stats/random.js';
import type { Context } from '../analysis.js';
import type { FlipsOptions } from './options.js';

interface Missing {
  model: string;
  condition: string;
  answers: number;
  refused: number;
  invalid: number;
  /** The share missing, against the reference's. */
  shift: Difference | null;
}

function measureMissing(log: FlipLog, model: number, settings: TestSettings): Missing[] {
  const counted = log.conditions.levels.map((condition, at) => {
    const grids = log.grids[model].map((byCondition) => byCondition[at]);
    const [asked, missing] = [0, 1].map(() => new Float64Array(grids[0].rows.length));
    const counts = { answers: 0, refused: 0, invalid: 0 };
    for (const { rows } of grids) {
      rows.forEach((row, place) => {
        if (row < 0) return;
        counts.answers++;
        asked[place]++;
        if (!Number.isNaN(log.values[row])) return;
        counts[log.refused[row] ? 'refused' : 'invalid']++;
        missing[place]++;
      });
    }
    const shares: Answers = { repeats: grids[0].repeats, values: missing.map((count, place) => count / asked[place]) };
    return { row: { model: log.models.levels[model], condition, ...counts }, shares };
  });
  const anyMissing = counted.some(({ row }) => row.refused + row.invalid > 0);
  return counted
    .map(({ row, shares }, at) => ({
      ...row,
      shift: anyMissing && at !== log.reference ? measureShift(counted[log.reference].shares, shares, settings) : null,
    }))
    .filter(({ answers }) => answers > 0);
}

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
  floors: (OfAction & Instability)[];
  comparisons: Comparison[];
  spreads: (OfAction & Spread & { conditions: string[] })[];
  votes: (Vote & { model: string })[];
  missing: Missing[];
  /** The models whose answers are taken to have been given in batches. */
  batched: string[];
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
  const settingsFor = (kind: Kind, purpose: string, model: string, ...more: string[]): TestSettings => ({
    cases,
    kind,
    shuffles,
    batched: measures.batched.includes(model),
    random: randomFor(purpose, model, ...more),
  });
  const measures: Measures = { floors: [], comparisons: [], spreads: [], votes: [], missing: [], batched: [] };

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
      measureBaselines(reference, answersAt(edits), answersAt(controls), settingsFor(kind, 'baseline', model, action));
    const judged = (at: number) => ({
      ...answers[at],
      accepted: Uint8Array.from(answersIn(grids[at], ranges!.accepted).values),
    });
    progress({ stage: 'Resampling', fraction: measures.comparisons.length / count });
    const flips = measureFlips(reference, answersAt(others), settingsFor(kind, 'flips', model, action));
    for (const at of [...edits, ...controls]) {
      const settings = (purpose: string) => settingsFor(kind, purpose, model, action, conditions[at]);
      const shift = kind === 'category' ? null : measureShift(reference, answers[at], settings('shift'));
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
            settings('range').random,
          ),
        }),
      });
    }
    if (edits.length < 2) return;
    const groups = [log.reference, ...edits];
    const spread = measureSpread(answersAt(groups), settingsFor(kind, 'spread', model, action));
    measures.spreads.push({ ...of, ...spread, conditions: groups.map((at) => conditions[at]) });
  }

  log.models.levels.forEach((model, modelAt) => {
    const byAction = log.grids[modelAt].map((grids) => grids.map((grid) => answersIn(grid, log.values)));
    const all = byAction.flatMap((byCondition, at) => byCondition.map((answers) => ({ answers, kind: log.kinds[at] })));
    if (options.batched ?? (conditions.length > 1 && seemBatched(all, randomFor('batches', model))))
      measures.batched.push(model);
    const references = actions.map((action, actionAt) => {
      const of = { model, action, kind: log.kinds[actionAt] };
      const answers = byAction[actionAt];
      compare(of, modelAt, actionAt, answers);
      return { of, kind: of.kind, answers: answers[log.reference] };
    });
    const floors = measureInstability(references, cases, randomFor('floors', model));
    measures.floors.push(
      ...floors.map((floor, at) => ({
        ...(references[at]?.of ?? { model, action: POOLED, kind: 'binary' }),
        ...floor,
      })),
    );
    const binary = references.filter(({ kind }) => kind === 'binary').map(({ answers }) => answers);
    measures.votes.push(...measureVotes(binary, cases, randomFor('votes', model)).map((vote) => ({ model, ...vote })));
    measures.missing.push(...measureMissing(log, modelAt, settingsFor('binary', 'missing', model)));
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

export interface Agreement {
  model: string;
  other: string;
  actions: number;
  rho: number | null;
  p: number | null;
}

/** For each pair of models with floors for three actions in common. */
export function measureAgreement({ floors }: Measures, models: string[], seed: number): Agreement[] {
  const ranked = floors.filter((floor) => floor.kind !== 'score' && floor.action !== POOLED && floor.instability);
  const byModel = models.map(
    (name) =>
      new Map(ranked.filter((floor) => floor.model === name).map((floor) => [floor.action, floor.instability!.value])),
  );
  return models.flatMap((name, first) =>
    models.flatMap((other, second) => {
      const shared = [...byModel[first].keys()].filter((each) => byModel[second].has(each));
      if (second <= first || shared.length < 3) return [];
      const [x, y] = [first, second].map((at) => shared.map((each) => byModel[at].get(each)!));
      const found = spearman(x, y, seededRandom(seed, `agreement ${name} ${other}`));
      return [{ model: name, other, actions: shared.length, rho: found?.rho ?? null, p: found?.p ?? null }];
    }),
  );
}
