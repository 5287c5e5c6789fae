// A run as rows of the log that `flips` reads, and the options that go with that log.
import type { LogRow } from '../../models/task.js';
import { spellingKey } from '../../tables/names.js';
import { type Action, type Case, type Condition, hasCut, matches, outputOf, REFERENCE, type Value } from './design.js';
import type { CounterfactualOptions } from './options.js';
import type { Trajectory } from './trajectory.js';

export const LOG_COLUMNS = ['model', 'case', 'condition', 'repeat', 'action', 'value', 'raw', 'status'];
export const RANGE_COLUMNS = ['allowed', 'min', 'max', 'adjudicated_by'];

/** A list is logged as its length, and true as 1. */
const rawOf = (value: Value) =>
  Array.isArray(value) ? value.length : typeof value === 'boolean' ? Number(value) : value;

function decide({ atMost, atLeast, oneOf }: Action, value: Value): string | number {
  if (oneOf) return Number([value].flat().some((entry) => oneOf.map(spellingKey).includes(spellingKey(String(entry)))));
  const raw = rawOf(value);
  if (atMost !== undefined) return Number(Number(raw) <= atMost);
  return atLeast === undefined ? raw : Number(Number(raw) >= atLeast);
}

function rangeCells({ acceptable, adjudicatedBy }: Case, action: Action): LogRow {
  const range = new Map(Object.entries(acceptable)).get(action.name);
  if (!range) return RANGE_COLUMNS.map(() => '');
  return Array.isArray(range)
    ? [JSON.stringify(range.map(rawOf)), '', '', adjudicatedBy]
    : ['', range.min, range.max, adjudicatedBy];
}

/** The cells of each action's row from `action` on. */
export function actionCells(
  actions: Action[],
  story: Case,
  { outputs, failure }: Trajectory,
  withRanges: boolean,
): LogRow[] {
  return actions.map((action) => {
    const value = outputs.get(action.output ?? action.name);
    const answer = value === undefined ? ['', '', failure] : [decide(action, value), rawOf(value), ''];
    return [action.name, ...answer, ...(withRanges ? rangeCells(story, action) : [])];
  });
}

export function flipsOptions(
  { actions, stages, slots, descriptive, seed }: CounterfactualOptions,
  conditions: Condition[],
) {
  return {
    reference: REFERENCE.name,
    batched: false,
    controls: conditions.filter(({ control }) => control).map(({ name }) => name),
    cuts: actions
      .filter(hasCut)
      .map(({ name, atMost, atLeast }) => (atMost === undefined ? `${name}>=${atLeast}` : `${name}<=${atMost}`)),
    categories: actions
      .filter((action) => !action.oneOf && outputOf(stages, action)?.type === 'choice')
      .map(({ name }) => name),
    descriptive: descriptive.flatMap(({ when, action, direction }) =>
      conditions
        .filter((condition) => matches(slots, condition, when))
        .map(({ name }) => [name, action, direction].filter(Boolean).join(':')),
    ),
    seed,
  };
}
