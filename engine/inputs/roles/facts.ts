import type { RowFacts, RowRoles } from '../predictions.js';
import type { ColumnRequest } from '../../tables/table.js';
import { MOST_CODES } from './bands.js';
import { askFor, givenColumn } from './find.js';
import { groupBy } from './groups.js';
import { isFreeText, isNamedGroup, profileOf, unclaimedColumns } from './kinds.js';
import { findSplit, readParts } from './parts.js';
import { type Rows, sharedColumns } from './rows.js';
import { refuseTotalRow } from './totals.js';
import { findUnit, readUnits } from './units.js';

export interface ResolvedFacts extends RowFacts {
  roles: RowRoles;
  /** Every column that has a role so far, but for the groups: what features and other groups may not be. */
  taken: string[];
}

function holdsCategories(rows: Rows, column: string): boolean {
  const { kind, distinct, numbers, cells } = profileOf(rows, column);
  if (kind !== 'number') return true;
  const whole = numbers.every((value) => Number.isNaN(value) || Number.isInteger(value));
  return whole && distinct <= MOST_CODES && (distinct < cells.length || distinct <= 2);
}

/** Every column that could be the group: categories first, then quantities, which `groupBy` cuts into bands. */
export function groupCandidates(rows: Rows, taken: readonly string[]): string[] {
  const columns = sharedColumns(rows, taken);
  const named = columns.filter((column) => isNamedGroup(column));
  const plain = (column: string) =>
    !['list', 'time'].includes(profileOf(rows, column).kind) && !isFreeText(rows, column);
  const all = [...new Set([...named, ...unclaimedColumns(rows, columns, []).filter(plain)])];
  return [...all.filter((name) => holdsCategories(rows, name)), ...all.filter((name) => !holdsCategories(rows, name))];
}

async function inferGroup(rows: Rows, taken: readonly string[]): Promise<string[]> {
  const candidates = groupCandidates(rows, taken);
  const named = candidates.filter((column) => isNamedGroup(column));
  if (named.length === 1) return named;
  const categories = candidates.filter((column) => holdsCategories(rows, column));
  // The first rows of a sorted file do not show whether a column ever changes.
  const flat = categories.length > 1 ? categories.filter((column) => profileOf(rows, column).distinct < 2) : [];
  const { text } = flat.length > 0 ? await rows.read({ text: flat }) : { text: [] };
  const varies = (column: string) => text[flat.indexOf(column)]?.levels.length !== 1;
  const choices = categories.some(varies) ? categories.filter(varies) : candidates.filter(varies);
  if (choices.length > 1) throw askFor(rows, { option: 'group', holds: 'the groups' }, candidates.filter(varies));
  return choices;
}

/**
 * Groups, split and unit, for any table of rows. `others` are the columns that the caller has taken for its own
 * roles; they are read in the same pass, so that the caller's own `read` of them then costs nothing.
 */
export async function readRowFacts(
  rows: Rows,
  given: RowRoles & { time?: string },
  others: ColumnRequest & { taken?: string[] } = {},
): Promise<ResolvedFacts> {
  const { text = [], numbers = [], matrix = [], list } = others;
  const time = given.time ? [givenColumn(rows, 'time', given.time)] : [];
  const own = [...text, ...numbers, ...matrix, ...(list === undefined ? [] : [list]), ...(others.taken ?? []), ...time];
  const chosen = given.group?.filter((name) => name !== '').map((name) => givenColumn(rows, 'group', name));
  const split = findSplit(rows, given.split, [...own, ...(chosen ?? [])]);
  const unit = findUnit(rows, given.unit, [...own, ...(chosen ?? []), split]);
  const marks = [split, unit].filter((column) => column !== undefined);
  const taken = [...own, ...marks];
  const group = chosen ?? (await inferGroup(rows, taken));
  const texts = [...text, ...group, ...marks];
  await rows.read({ ...others, text: texts });
  for (const file of rows.files ?? [rows]) await refuseTotalRow(file, texts);

  const grouping = await groupBy(rows, { ...given, group });
  const { parts, findings: partFindings } = await readParts(rows, split);
  const { units, findings: unitFindings } = await readUnits(rows, unit, parts);
  const roles: RowRoles = {
    ...grouping.roles,
    split: split ?? '',
    unit: units || given.unit ? unit : '',
    ...(given.calibration && { calibration: given.calibration }),
  };
  const findings = [...rows.findings, ...grouping.findings, ...partFindings, ...unitFindings];
  return { groups: grouping.groups, parts, units, findings, roles, taken };
}
