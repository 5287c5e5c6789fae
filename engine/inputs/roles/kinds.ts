// What a column seems to be, from its name and its first rows.
import { isMissing, listEntries, parseNumber } from '../../tables/cells.js';
import { columnKey } from '../../tables/names.js';
import type { DecimalMark, Table } from '../../tables/table.js';
import type { Role } from './find.js';

const words = (text: string) => text.split(' ');

export const LABEL: Role = {
  option: 'label',
  holds: 'the true label',
  // Some tools call the prediction "label", so the names that can only mean the truth come before it.
  names: words(
    'y_true true_label true_class ground_truth gold_label actual_label truth actual y_test ' +
      'label labels target targets y gold class outcome true observed label_id class_id label_text answer_idx answer category',
  ),
  suits: holdsClassNames,
};

export const TIME: Role = {
  option: 'time',
  holds: 'the time',
  names: words('time timestamp datetime date event_time created_at ts ds day t'),
};

const PREDICTION =
  /^(y?(pred|predicted|predictions?|hat)(label|class|y|value)?|argmax|top1|(is)?correct|covered|confidence|(set)size|(prediction|pred|conformal)sets?)$/;
const ROW_NUMBER =
  /^(\(column \d+\)|unnamed: ?\d+|\.\.\.\d+|__index_level_\d+__|index|idx|level_0|rows?|row[_. ]?(names?|n(um(ber)?|o))|#)$/i;
const IDENTIFIER = /(^|[^a-z])(uu|gu)?id$|^id[^a-z]|(^|[^a-z])(file_?name|path|url)$/i;
const DATE = /^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ]|$)/;

export const isPrediction = (column: string): boolean => PREDICTION.test(columnKey(column));

export const isIdentifier = (column: string): boolean =>
  ROW_NUMBER.test(column) || IDENTIFIER.test(column) || /[a-z](Id|ID)$/.test(column);

export const isNamedGroup = (column: string): boolean =>
  /^(groups?|subgroup|group(text|name|id)|(sensitive|protected)(group|attr|attribute|feature)?)$/.test(
    columnKey(column),
  );

const CODE =
  /(code|zip|fips|site|cluster|group|state|region|county|district|country|^city|hospital|clinic|school|cent(er|re)|^ward|department|^race|ethnicity|language|occupation|category|type)$/;

/** Whether the name says that the column's whole numbers are names, however many there are. */
export const isNamedCode = (column: string): boolean =>
  isNamedGroup(column) || isIdentifier(column) || CODE.test(columnKey(column));

interface Profile {
  /** The sample's cells that are not blank. */
  cells: string[];
  distinct: number;
  kind: 'blank' | 'number' | 'list' | 'time' | 'text';
  /** One for each row of the sample, and NaN where there is none. */
  numbers: number[];
}

function profile(all: string[], mark: DecimalMark): Profile {
  const cells = all.filter((cell) => cell !== '');
  const numbers = all.map((cell) => parseNumber(cell, mark) ?? NaN);
  const present = cells.filter((cell) => !isMissing(cell));
  const most = (found: unknown[]) => 2 * found.length > present.length;
  let kind: Profile['kind'] = 'text';
  if (present.length === 0) kind = 'blank';
  else if (most(numbers.filter((value) => !Number.isNaN(value)))) kind = 'number';
  else if (most(present.filter((cell) => cell.startsWith('{') || listEntries(cell)))) kind = 'list';
  else if (most(present.filter((cell) => DATE.test(cell)))) kind = 'time';
  return { cells, distinct: new Set(cells).size, kind, numbers };
}

const profiles = new WeakMap<Table['sample'], Map<string, { field: number; profile?: Profile }>>();

/** A few bad cells do not change a column's kind, so that they are refused and the column is not passed over. */
export function profileOf({ sample, columns, decimalMark }: Table, column: string): Profile {
  if (!profiles.has(sample)) profiles.set(sample, new Map(columns.map((name, field) => [name, { field }])));
  const known = profiles.get(sample)!.get(column) ?? { field: -1 };
  return (known.profile ??= profile(
    sample.map((row) => row[known.field] ?? ''),
    decimalMark,
  ));
}

export function holdsNumberLists(table: Table, column: string): boolean {
  const { kind, cells } = profileOf(table, column);
  return kind === 'list' && cells.some((cell) => listEntries(cell)?.some((entry) => /^[-+.\d]/.test(entry)));
}

/** Text that hardly repeats, such as names or questions. */
export function isFreeText(table: Table, column: string): boolean {
  const { kind, cells, distinct } = profileOf(table, column);
  if (kind !== 'text') return false;
  return cells.length < 20 ? distinct === cells.length && distinct > 3 : distinct > 0.9 * cells.length;
}

/** The columns that are not taken for another role, are no prediction or identifier, and are not empty. */
export function unclaimedColumns(table: Table, columns: readonly string[], taken: readonly unknown[]): string[] {
  const claimed = new Set(taken);
  return [...new Set(columns)].filter((column) => {
    if (claimed.has(column) || isPrediction(column) || isIdentifier(column)) return false;
    const { cells, numbers } = profileOf(table, column);
    // R's read.csv and write.csv turn row names into a column X.
    return cells.length > 0 && !(column === 'X' && numbers.every((value, row) => value === row + 1));
  });
}

/** Whether each of its values ends the name of a column, as "cat" does that of p_cat. */
function holdsClassNames(table: Table, column: string): boolean {
  const values = [...new Set(profileOf(table, column).cells)].filter((cell) => !isMissing(cell));
  const namesColumn = (value: string) => table.columns.some((name) => name === value || name.endsWith(`_${value}`));
  return !isPrediction(column) && values.length > 1 && values.every(namesColumn);
}
