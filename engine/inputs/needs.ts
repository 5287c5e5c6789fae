// What an analysis needs of a table, as data, and whether a table has it. Only names and the first rows are looked at.
import { InputError, type Problem } from '../core/problem.js';
import type { Table } from '../tables/table.js';
import type { PredictionRoles } from './predictions.js';
import { requireColumn, type Role } from './roles/find.js';
import { findForecasts, holdsForecasts } from './roles/forecasts.js';
import { DECISION, findDecision, LABEL } from './roles/kinds.js';
import { findLabel, firstLabels } from './roles/labels.js';
import { findScores } from './roles/score-columns.js';

type Given = PredictionRoles & Record<string, unknown>;

const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** Each kind of a model's output. Probabilities and forecasts need the truth beside them. */
const KINDS = {
  async probabilities(table: Table, given: Given) {
    const label = findLabel(table, given.label, given.group ?? []);
    const first = firstLabels(table, label);
    const free = holdsForecasts(table, given) ? [] : table.columns.filter((column) => column !== label);
    await findScores({ table, free, firstLabels: first, labels: () => Promise.resolve(first) }, given);
  },
  forecasts(table: Table, given: Given) {
    const own = Object.values(findForecasts(table, given));
    requireColumn(table, LABEL, given.label, own);
    if (!holdsForecasts(table, given)) findForecasts(table, { prediction: '', lower: '', upper: '' });
  },
  sets(table: Table, given: Given) {
    requireColumn(table, { option: 'sets', holds: 'finished sets', names: [] }, text(given.sets ?? given.count));
  },
  decisions(table: Table, given: Given) {
    requireColumn(table, { ...DECISION, names: [] }, text(given.decision) || findDecision(table, [given.label]));
  },
};

type Need = keyof typeof KINDS | Role;

/** All are needed, but of those in an inner list any one will do. */
export type Needs = readonly (Need | readonly Need[])[];

async function lacks(table: Table, need: Need, given: Given): Promise<Problem | null> {
  try {
    if (typeof need === 'string') await KINDS[need](table, given);
    else requireColumn(table, need, text(given[need.option]));
    return null;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Several columns that fit are a question to ask later, and no lack.
    return error.problem.code === 'ambiguous-role' ? null : error.problem;
  }
}

/** The first thing that the table lacks, under the roles that are `given`, or null if it has them all. */
export async function lacking(table: Table, needs: Needs, given: Given = {}): Promise<Problem | null> {
  for (const choices of needs) {
    const problems = await Promise.all([choices].flat().map((need) => lacks(table, need, given)));
    if (!problems.includes(null)) return problems[0];
  }
  return null;
}
