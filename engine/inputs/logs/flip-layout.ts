// Where each row of a log belongs: its model, condition, action, case and repeat.
import type { Categorical } from '../../core/columns.js';
import { POOLED } from '../../core/decision-logs.js';
import type { Finding } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, quoted } from '../../core/words.js';
import { positionsByCode } from '../../stats/arrays.js';
import { addFault, noFaults, refuseFaults } from '../../tables/faults.js';
import { renameLevels } from '../../tables/levels.js';
import type { Table } from '../../tables/table.js';
import { findColumn, requireColumn, role } from '../roles/find.js';
import { tidyLevels } from '../roles/groups.js';
import { cellOf, keyColumn } from '../roles/key-columns.js';

export const CASE = role('case', 'the case', 'case case_id vignette vignette_id scenario item item_id question_id id');
export const ACTION = role('action', 'the action', 'action action_name field tool');
const CONDITION = role('condition', 'the condition', 'condition condition_id variant persona arm group');
const REPEAT = role('repeat', 'the number of the repeat', 'repeat rep replicate run trial sample');
const VALUE = role('value', 'the decision', 'value decision answer outcome result response');
const RAW = role('raw', 'the raw value', 'raw raw_value');
const STATUS = role('status', 'why an answer is missing', 'status');
const MODEL = role('agent', 'the model that decided', 'model agent model_name llm');

export const FLIP_NEEDS = [CASE, VALUE];

export type FlipRoles = Record<
  'case' | 'condition' | 'repeat' | 'action' | 'value' | 'raw' | 'status' | 'agent',
  string
>;

export function findRoles(table: Table, given: Partial<FlipRoles>): FlipRoles {
  const taken = [
    given.case,
    given.condition,
    given.repeat,
    given.action,
    given.value,
    given.raw,
    given.status,
    given.agent,
  ];
  const optional = (each: typeof CASE, name?: string) => findColumn(table, each, name, taken) ?? '';
  return {
    case: requireColumn(table, CASE, given.case, taken),
    value: requireColumn(table, VALUE, given.value, taken),
    condition: optional(CONDITION, given.condition),
    repeat: optional(REPEAT, given.repeat),
    action: optional(ACTION, given.action),
    raw: optional(RAW, given.raw),
    status: optional(STATUS, given.status),
    agent: optional(MODEL, given.agent),
  };
}

const MOST_REPEATS = 1000;
const MOST_COMPARISONS = 2000;
const MOST_PLACES = 20_000_000;

/** The log's row for each case and repeat of one action, or −1. */
export interface Grid {
  repeats: number;
  rows: Int32Array;
}

export interface Layout {
  models: Categorical;
  conditions: Categorical;
  actions: Categorical;
  cases: Categorical;
  /** By model, then action, then condition. */
  grids: Grid[][][];
  findings: Finding[];
}

function refuseSize(table: Table, found: number, most: number, what: string, remedy: string): void {
  if (found <= most) return;
  throw new InputError(
    'limit-log',
    `${table.name} has ${count(found)} ${what}, and the limit is ${count(most)}. ${remedy}`,
  );
}

/**
 * The repeat of each of one arm's rows, from 0. Repeats keep their identity across cases, unless each case has
 * names of its own for them, or none: then they are counted off within the case.
 */
function numberRepeats(rows: Int32Array, { cases, actions }: Pick<Layout, 'cases' | 'actions'>, named?: Categorical) {
  const seen = new Map<number, number>();
  const last = new Map<number, number>();
  const inOrder = named ? rows.toSorted((a, b) => named.codes[a] - named.codes[b] || a - b) : rows;
  let most = 0;
  const counted = inOrder.map((row) => {
    const cell = cases.codes[row] * actions.levels.length + actions.codes[row];
    // A row that repeats another keeps its number, so that it is found and refused.
    const isCopy = named !== undefined && last.get(cell) === named.codes[row];
    const repeat = (seen.get(cell) ?? 0) - Number(isCopy);
    seen.set(cell, repeat + 1);
    if (named) last.set(cell, named.codes[row]);
    most = Math.max(most, repeat + 1);
    return repeat;
  });
  const codes = named && inOrder.map((row) => named.codes[row]);
  const places = new Map([...new Set(codes)].map((code, place) => [code, place]));
  if (!codes || places.size > 2 * most) return { inOrder, repeatOf: counted, repeats: most };
  return { inOrder, repeatOf: codes.map((code) => places.get(code)!), repeats: places.size };
}

/** Actions keep the order in which the agent takes them. */
const inOrderOfRows = (column: Categorical) =>
  renameLevels(
    column,
    column.levels,
    [...new Set(column.codes)].map((code) => column.levels[code]),
  );

export async function readLayout(table: Table, roles: FlipRoles): Promise<Layout> {
  const { rows } = await table.read({ text: Object.values(roles).filter((column) => column !== '') });
  if (rows === 0) throw new InputError('no-rows', `${table.name} has no decisions. Add a row for each.`);
  const findings: Finding[] = [];
  const nameColumn = async (column: string, otherwise: string) => {
    const tidied = tidyLevels(await keyColumn(table, column, otherwise), column);
    findings.push(...tidied.findings);
    return tidied.groups;
  };
  const keys = {
    models: await nameColumn(roles.agent, 'model'),
    conditions: await nameColumn(roles.condition, 'reference'),
    actions: inOrderOfRows(await nameColumn(roles.action, roles.value)),
    cases: await keyColumn(table, roles.case, '', true),
  };
  const named = roles.repeat ? await keyColumn(table, roles.repeat, '', true) : undefined;
  const [models, conditions, actions, cases] = Object.values(keys).map(({ levels }) => levels.length);
  if (keys.actions.levels.includes(POOLED)) {
    throw new InputError(
      'reserved-name',
      `${table.name} has an action ${quoted(POOLED)}, which is the report's name for all actions together. Rename it.`,
    );
  }
  const combinations = 'combinations of model, condition and action';
  refuseSize(
    table,
    models * conditions * actions,
    MOST_COMPARISONS,
    combinations,
    'Check those columns, or split the log.',
  );

  const armOf = keys.models.codes.map((model, row) => model * conditions + keys.conditions.codes[row]);
  const arms = positionsByCode(armOf, models * conditions).map((own) => numberRepeats(own, keys, named));
  const longest = Math.max(...arms.map(({ repeats }) => repeats));
  refuseSize(table, longest, MOST_REPEATS, 'repeats of one case', `Check ${mention('case')} and ${mention('repeat')}.`);
  const places = arms.reduce((total, { repeats }) => total + repeats * cases * actions, 0);
  refuseSize(
    table,
    places,
    MOST_PLACES,
    'answers when every case is filled in',
    `Check ${mention('case')}, or split the log.`,
  );

  const faults = noFaults();
  const gridsByArm = arms.map(({ inOrder, repeatOf, repeats }) => {
    const grids = keys.actions.levels.map(() => ({ repeats, rows: new Int32Array(cases * repeats).fill(-1) }));
    inOrder.forEach((row, k) => {
      const [grid, at] = [grids[keys.actions.codes[row]], keys.cases.codes[row] * repeats + repeatOf[k]];
      if (grid.rows[at] < 0) grid.rows[at] = row;
      else
        addFault(faults, row, roles.repeat, `an earlier row has this repeat of ${quoted(cellOf(keys.cases, row))} too`);
    });
    return grids;
  });
  const remedy = `A copy would hide noise. Remove it, or name the column that tells the rows apart with ${mention('condition')}, ${mention('action')} or ${mention('agent')}.`;
  await refuseFaults(table, faults, 'repeated-row', remedy);
  const grids = keys.models.levels.map((_, model) =>
    keys.actions.levels.map((_, action) =>
      gridsByArm.slice(model * conditions, (model + 1) * conditions).map((arm) => arm[action]),
    ),
  );
  return { ...keys, grids, findings };
}
