import { findColumn, requireColumn, role } from '../../inputs/roles/find.js';
import type { Table } from '../../tables/table.js';
import type { FlipsOptions } from './flips.js';

export const CASE = role('case', 'the case', 'case case_id vignette vignette_id scenario item item_id question_id id');
export const ACTION = role('action', 'the action', 'action action_name field tool');
const CONDITION = role('condition', 'the condition', 'condition condition_id variant persona arm group');
const REPEAT = role('repeat', 'the number of the repeat', 'repeat rep replicate run trial sample');
const VALUE = role('value', 'the decision', 'value decision answer outcome result response');
const RAW = role('raw', 'the raw value', 'raw raw_value');
const STATUS = role('status', 'why an answer is missing', 'status');
const MODEL = role('agent', 'the model that decided', 'model agent model_name llm');

export function findRoles(table: Table, given: FlipsOptions) {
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

export type Roles = ReturnType<typeof findRoles>;
