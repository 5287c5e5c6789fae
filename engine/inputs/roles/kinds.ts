// What a column seems to be, from its name and its first rows.
import { isMissing, listEntries, parseNumber } from '../../tables/cells.js';
import { columnKey } from '../../tables/names.js';
import type { DecimalMark, Table } from '../../tables/table.js';
import type { Role } from './find.js';

/** Whole numbers with more values than this are a quantity, and not codes. */
export const MOST_CODES = 12;

const words = (text: string) => text.split(' ');

export const LABEL: Role = {
  option: 'label',
  holds: 'the true label',
  // Some tools call the prediction "label", so the names that can only mean the truth come before it.
  names: words(
    'y_true true_label true_class ground_truth gold_label actual_label truth actual y_test ' +
      'label labels target targets y gold class outcome true observed obs label_value label_id class_id label_text answer_idx answer category',
  ),
  suits: holdsClassNames,
};

/** Whether no tool gives this name to a prediction, as some do "label" and "class". */
export const namesTruth = (column: string): boolean =>
  /true|truth|gold|actual|target|obs|^y(test)?$/.test(columnKey(column));

export const TIME: Role = {
  option: 'time',
  holds: 'the time',
  names: words('time timestamp datetime date event_time created_at ts ds day t'),
};

const PREDICTED_CLASS =
  /^((y|model)?(pred|predict|predicted|predictions?|hat)(label|class|y|value)?|(label|class)(pred|predicted)|argmax|top1)$/;
const PREDICTION = /^((is)?correct|covered|confidence|(set)size|(prediction|pred|conformal)sets?)$/;
const ROW_NUMBER =
  /^(\(column \d+\)|unnamed: ?\d+|\.\.\.\d+|__index_level_\d+__|index|idx|level_0|\.?rows?|row[_. ]?(names?|n(um(ber)?|o)|index|idx|ids?)|(inst(ance)? ?)?#)$/i;
const IDENTIFIER = /(^|[^a-z])(uu|gu)?ids?$|^id[^a-z]|(^|[^a-z])(file_?name|path|url)$/i;
const DATE = /^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ]|$)/;

const FOLD_NAME = /^(cv|k)?(fold|resample|bootstrap)(id|index|number|no)?$/;
const FOLD_VALUE = /^(fold|resample|bootstrap|repeat|slice)[ _-]?\d+([ ._-]?rep\d+)?$/i;

export const isPredictedClass = (column: string): boolean => PREDICTED_CLASS.test(columnKey(column));

export const isPrediction = (column: string): boolean => isPredictedClass(column) || PREDICTION.test(columnKey(column));

/** The last part of a nested field's name. */
export const fieldName = (column: string): string => column.replace(/^.+\./, '');

export const isRowNumber = (column: string): boolean => ROW_NUMBER.test(column);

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

/** Folds of a cross-validation, which are no people and no groups, whatever the column is called. */
export function holdsFolds(table: Table, column: string): boolean {
  const { cells } = profileOf(table, column);
  return FOLD_NAME.test(columnKey(column)) || (cells.length > 0 && cells.every((cell) => FOLD_VALUE.test(cell)));
}

export const DECISION: Role = {
  option: 'decision',
  holds: "the model's decisions",
  names: words('decision selected approved accepted admitted hired flagged score'),
};

/** Whether its first rows hold names or whole numbers, as decisions are, and not scores. */
export function holdsDecisions(table: Table, column: string): boolean {
  const { kind, numbers, distinct } = profileOf(table, column);
  if (columnKey(column) === 'score') return numbers.every((value) => value === 0 || value === 1);
  return (kind === 'text' || kind === 'number') && !numbers.some((value) => value % 1) && distinct <= 100;
}

export function findDecision(table: Table, taken: readonly unknown[]): string | undefined {
  const names = DECISION.names.flatMap((name) => table.columns.filter((column) => columnKey(column) === name));
  return [...table.columns.filter(isPredictedClass), ...names].find(
    (column) => !taken.includes(column) && holdsDecisions(table, column),
  );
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

/** The columns that are not taken for another role, are no prediction, identifier or fold, and are not empty. */
export function unclaimedColumns(table: Table, columns: readonly string[], taken: readonly unknown[]): string[] {
  const claimed = new Set(taken);
  return [...new Set(columns)].filter((column) => {
    if (claimed.has(column) || isPrediction(column) || isIdentifier(column) || holdsFolds(table, column)) return false;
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
