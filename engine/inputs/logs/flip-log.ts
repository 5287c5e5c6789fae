// A log of repeated decisions from any agent: one row for each model, case, condition, repeat and action.
import type { Categorical } from '../../core/columns.js';
import type { Answers, Kind } from '../../core/decision-logs.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { pick, positionsByCode, tally } from '../../stats/arrays.js';
import { parseNumber } from '../../tables/cells.js';
import { shown } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { cellOf, textColumn } from '../roles/key-columns.js';
import { findRoles, type FlipRoles, type Grid, type Layout, readLayout } from './flip-layout.js';
import {
  type Cut,
  isBlank,
  isNoAnswer,
  isRefusal,
  type PartOptions,
  type Parts,
  placeAmong,
  readCuts,
  type Reading,
  readingOf,
  readParts,
} from './flip-values.js';
import { readRunNotes } from './run-notes.js';

export interface FlipLog extends Layout, Parts {
  /** For each action. */
  kinds: Kind[];
  cuts: (Cut | undefined)[];
  /** For each row: its decision or NaN, whether it was refused, and its value before any cut. */
  values: Float64Array;
  refused: Uint8Array;
  raw: Categorical;
  roles: FlipRoles;
}

/** A figure of each row, laid out by case and repeat. */
export function answersIn({ repeats, rows }: Grid, byRow: ArrayLike<number>): Answers {
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) values[at] = rows[at] < 0 ? NaN : byRow[rows[at]];
  return { repeats, values };
}

function readingFindings(action: string, { kind, names, valueOf }: Reading, counts: Map<string, number>): Finding[] {
  const dropped = [...counts].filter(([text]) => Number.isNaN(valueOf(text)));
  // Among names, "refused" could be one more.
  const unread = dropped.filter(([text]) => !isNoAnswer(text) || (names && isRefusal(text)));
  const texts = listOf(
    unread.map(([text]) => shown(text)),
    3,
  );
  const remedy = `If they are answers, add ${mention('categories', action)}.`;
  if (names?.length === 1 && unread.length > 0) {
    const found = `The values of ${quoted(action)} are ${shown(names[0])} and ${texts}, which could be a decision or a refusal to make one`;
    throw new InputError('ambiguous-refusal', `${found}. ${remedy} If not, leave those cells empty.`);
  }
  const rows = unread.reduce((total, [, times]) => total + times, 0);
  const found = `${plural(rows, 'value')} of ${quoted(action)} ${rows === 1 ? 'is' : 'are'} counted as missing: ${texts}`;
  return [
    rows > 0 && warning('unread-values', `${found}. ${remedy}`),
    kind === 'binary' &&
      !!names?.length &&
      info('positive-value', `The rate of ${quoted(action)} is the share of answers that are ${shown(names[0])}.`),
  ].filter((finding) => finding !== false);
}

export async function readFlipLog(
  table: Table,
  options: Partial<FlipRoles> & PartOptions & { cuts?: string[]; categories?: string[] },
): Promise<FlipLog> {
  const roles = findRoles(table, options);
  const layout = await readLayout(table, roles);
  const actions = layout.actions.levels;
  const parts = readParts(table.name, layout.conditions.levels, actions, options);
  const cuts = readCuts(options.cuts ?? [], actions);
  const categorical = (options.categories ?? []).map((name) => placeAmong(actions, name, 'action', 'categories'));
  const [value, raw] = [await textColumn(table, roles.value), await textColumn(table, roles.raw || roles.value)];

  const values = new Float64Array(value.codes.length);
  const findings = [...(await readRunNotes(table)), ...table.findings, ...layout.findings];
  const kinds = positionsByCode(layout.actions.codes, actions.length).map((rows, action) => {
    const cut = cuts[action];
    const { codes, levels } = cut && rows.some((row) => raw.levels[raw.codes[row]] !== '') ? raw : value;
    const times = tally(pick(codes, rows), levels.length);
    const counts = new Map(levels.flatMap((text, code) => (times[code] > 0 ? [[text, times[code]]] : [])));
    const reading: Reading = cut
      ? { kind: 'binary', valueOf: (text) => cut(parseNumber(text, table.decimalMark) ?? NaN) }
      : readingOf(counts, table.decimalMark, categorical.includes(action));
    const byLevel = levels.map((text, code) => (times[code] > 0 ? reading.valueOf(text) : NaN));
    for (const row of rows) values[row] = byLevel[codes[row]];
    findings.push(...readingFindings(actions[action], reading, counts));
    return reading.kind;
  });
  const status = await textColumn(table, roles.status);
  const failed = status.levels.map((text) => !isBlank(text) && isNoAnswer(text));
  status.codes.forEach((code, row) => failed[code] && (values[row] = NaN));
  if (values.every(Number.isNaN)) {
    const found = `Every cell of ${quoted(roles.value)} in ${table.name} is empty, refused or unreadable`;
    throw new InputError(
      'no-answers',
      `${found}, so there is no decision to compare. Check ${mention('value')}, and the model's replies.`,
    );
  }
  const isRefused = (row: number) =>
    Number.isNaN(values[row]) && [value, status].some((column) => isRefusal(cellOf(column, row)));
  const refused = new Uint8Array(values.length).map((_, row) => Number(isRefused(row)));
  return { ...layout, ...parts, kinds, cuts, values, refused, raw, roles, findings };
}
