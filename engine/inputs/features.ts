// The columns that describe each case.
import type { Categorical } from '../core/columns.js';
import { type Finding, info } from '../core/finding.js';
import { InputError } from '../core/problem.js';
import { plural, quoted } from '../core/words.js';
import { checkLimit, limitOf } from '../tables/limits.js';
import { columnKey } from '../tables/names.js';
import { readNumbers } from '../tables/numbers.js';
import { givenColumn } from './roles/find.js';
import { MISSING_GROUP } from './group-names.js';
import { tidyLevels } from './roles/groups.js';
import { holdsNumberLists, isFreeText, LABEL, profileOf, TIME, unclaimedColumns } from './roles/kinds.js';
import { type Rows, sharedColumns } from './roles/rows.js';
import type { Table } from '../tables/table.js';

/** Numbers are finite. Levels are in natural order. */
export type Feature = { name: string } & ({ values: Float64Array } | Categorical);

export interface Features {
  /** The `features` option as resolved. */
  columns: string[];
  features: Feature[];
  findings: Finding[];
}

const NOT_FEATURES = new Set(
  [...TIME.names, ...LABEL.names.filter((name) => /label|true|truth/.test(name))].map(columnKey),
);

/** The columns given, or else all that are not `taken` and are no label, prediction, time or identifier. */
export function featureColumns(table: Rows, given: readonly string[] | undefined, taken: readonly string[]): string[] {
  if (given) return [...new Set(given.map((name) => givenColumn(table, 'features', name)))];
  // A nested field may well hold the answer, so it is a feature only when it is named.
  const own = sharedColumns(table, [...(table.parents?.keys() ?? [])]);
  return unclaimedColumns(table, own, taken).filter(
    (column) => !NOT_FEATURES.has(columnKey(column)) && profileOf(table, column).kind !== 'time',
  );
}

/** A blank takes the median, and a second feature marks where that was done. */
function fillBlanks(name: string, values: Float64Array, findings: Finding[]): Feature[] {
  if (!values.includes(NaN)) return [{ name, values }];
  const present = values.filter((value) => !Number.isNaN(value)).sort();
  const median = present[present.length >> 1] ?? 0;
  const marker = `${name} ${MISSING_GROUP}`;
  const blank = `${quoted(name)} is blank in ${plural(values.length - present.length, 'row')}`;
  findings.push(info('blank-feature', `${blank}. They take its median, and the feature ${quoted(marker)} marks them.`));
  return [
    { name, values: values.map((value) => (Number.isNaN(value) ? median : value)) },
    { name: marker, values: values.map((value) => +Number.isNaN(value)) },
  ];
}

async function listFeatures(table: Table, column: string, findings: Finding[]): Promise<Feature[]> {
  const { values, rows, columns } = (await table.read({ list: column })).matrix!;
  const entry = (k: number) => Float64Array.from({ length: rows }, (_, row) => values[row * columns + k]);
  return Array.from({ length: columns }, (_, k) => fillBlanks(`${column}[${k}]`, entry(k), findings)).flat();
}

/** Reads the columns in one pass, or more if one that starts with numbers turns out to hold words too. */
async function readByKind(table: Table, columns: string[], numbers: string[]): Promise<string[]> {
  try {
    await table.read({ numbers, text: columns.filter((column) => !numbers.includes(column)) });
    return numbers;
  } catch (error) {
    if (!(error instanceof InputError) || error.problem.code !== 'not-a-number') throw error;
    const mixed = error.problem.places!.map(({ column }) => column);
    // Words among a few codes are more codes; among measurements they are mistakes.
    if (mixed.some((column) => profileOf(table, column!).distinct > 30)) throw error;
    const rest = numbers.filter((column) => !mixed.includes(column));
    return readByKind(table, columns, rest);
  }
}

/** Features for a statistical method. Free text and lists are left out unless named; a list gives one for each entry. */
export async function readFeatures(
  table: Rows,
  given: readonly string[] | undefined,
  taken: readonly string[],
): Promise<Features> {
  const kindOf = (column: string) => profileOf(table, column).kind;
  const columns = featureColumns(table, given, taken).filter(
    (column) => given !== undefined || !(isFreeText(table, column) || kindOf(column) === 'list'),
  );
  const flat = columns.filter((column) => !holdsNumberLists(table, column));
  const numeric = await readByKind(
    table,
    flat,
    flat.filter((column) => kindOf(column) === 'number'),
  );
  const numbers = await readNumbers(table, numeric, numeric);
  const findings: Finding[] = [];
  const features: Feature[] = [];
  const tooFine: string[] = [];
  for (const name of columns) {
    if (!flat.includes(name)) features.push(...(await listFeatures(table, name, findings)));
    else if (numeric.includes(name)) features.push(...fillBlanks(name, numbers[numeric.indexOf(name)], findings));
    else {
      const [column] = (await table.read({ text: [name] })).text;
      if (given) checkLimit('groups', column.levels.length, `The feature ${quoted(name)} of ${table.name}`);
      if (column.levels.length > limitOf('groups')) tooFine.push(name);
      else features.push({ name, ...tidyLevels(column, name).groups });
    }
  }
  return { columns: columns.filter((name) => !tooFine.includes(name)), features, findings };
}
