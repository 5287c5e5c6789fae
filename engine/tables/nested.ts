// Cells that hold more than one value. Fields become columns of their own, and lists of pairs become parallel lists.
import { isList, textOf } from './cells.js';
import { limitOf } from './limits.js';

/** One move from a cell towards a value: into a field, into that field of every entry, or out of a wrapping. */
export type Step = { field: string } | { each: string | number } | 'vector' | 'sole entry' | 'sole entries';

/** A column, as the way to its values from the file's own column at `source`. Plain data, because it crosses threads. */
export interface Field {
  name: string;
  source: number;
  steps: Step[];
  nested?: true;
}

type Struct = Record<string, unknown>;

const DEEPEST_FIELD = 4;
const LONGEST_TUPLE = 4;
const SAMPLED_ENTRIES = 64;

export const isStruct = (value: unknown): value is Struct =>
  typeof value === 'object' && value !== null && !isList(value) && !(value instanceof Date);

export function isTooDeep(value: unknown, room = limitOf('depth')): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  if (Array.isArray(value)) return value.some((inner) => isTooDeep(inner, room - 1));
  // Every row of JSON comes this way, so no list of its values is made.
  for (const key in value) if (isTooDeep((value as Struct)[key], room - 1)) return true;
  return false;
}

const NESTED_TEXT = /^\s*(\{|\(\d+, ?\[|\[\s*[[{(])/;
const PYTHON_TOKEN = new RegExp(
  [
    /"[^"\\]*(?:\\[^]?[^"\\]*)*"?|'[^'\\]*(?:\\[^]?[^'\\]*)*'?/,
    /np\.\w+\(([^()]*)\)|-?[a-z]{3,}|[()]/,
    // A long integer, NumPy's "1.", and the spaces that it puts where JSON has commas.
    /(?<![\w.+-])-?\d{16,}(?![\w.])|\.(?!\d)|(?<=[\w\]'".])\s+(?=[-\w['"])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const IN_JSON: Record<string, string> = { True: 'true', False: 'false', None: 'null', nan: 'null', NaN: 'null' };

/** What pandas writes for a dict, a list of tuples or a NumPy array, as JSON. */
const fromPython = (text: string): string =>
  text.replace(PYTHON_TOKEN, (token, boxed?: string) => {
    if (boxed !== undefined) return fromPython(boxed);
    if (token[0] === "'") return JSON.stringify(token.slice(1, -1).replace(/\\(['\\])/g, '$1'));
    if (/^-?(inf|\d)/i.test(token)) return `"${token}"`;
    if (token.trim() === '') return ',';
    return { '(': '[', ')': ']', '.': '.0', ...IN_JSON }[token] ?? token;
  });

/** The fields of one cell are asked for one after another. */
let lastParsed: { text: string; value: unknown } | undefined;

/** A cell's value, with nested text parsed. Text that does not parse stays text. */
function structured(cell: unknown): unknown {
  if (cell instanceof Map) return Object.fromEntries(cell);
  if (typeof cell !== 'string' || !NESTED_TEXT.test(cell)) return cell;
  if (lastParsed?.text === cell) return lastParsed.value;
  let value: unknown;
  try {
    value = JSON.parse(fromPython(cell));
  } catch {
    value = cell;
  }
  lastParsed = { text: cell, value: isTooDeep(value) ? cell : value };
  return lastParsed.value;
}

/** Spark ML's vector: a struct whose `type` is 1 if it is dense, or the text (size,[indices],[values]). */
function vectorOf(value: unknown): ArrayLike<unknown> | undefined {
  const [size, indices, values] = isStruct(value)
    ? [value.size, value.indices, value.values]
    : Array.isArray(value) && value.length === 3
      ? (value as unknown[])
      : [];
  if (!isList(values)) return undefined;
  const type = isStruct(value) ? textOf(value.type) : '0';
  if (type !== '0') return type === '1' ? values : undefined;
  const length = /^\d+$/.test(textOf(size)) ? Number(size) : Infinity;
  if (length > limitOf('classes') || !isList(indices) || indices.length !== values.length) return undefined;
  const dense = new Array<unknown>(length).fill(0);
  for (let k = 0; k < indices.length; k++) if (Number(indices[k]) < dense.length) dense[Number(indices[k])] = values[k];
  return dense;
}

function inside(value: unknown, key: string | number): unknown {
  const holder = value instanceof Map ? structured(value) : value;
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key) ? (holder as Struct)[key] : null;
}

const sole = (value: unknown) => (isList(value) && value.length === 1 ? value[0] : value);

function take(value: unknown, step: Step): unknown {
  if (step === 'vector') return vectorOf(value) ?? value;
  if (step === 'sole entry') return isList(sole(value)) || isStruct(sole(value)) ? sole(value) : value;
  if (step === 'sole entries') return isList(value) ? Array.from(value, sole) : value;
  if ('field' in step) return inside(value, step.field);
  return isList(value) ? Array.from(value, (entry) => inside(entry, step.each)) : null;
}

export const valueAt = (cell: unknown, steps: readonly Step[]): unknown =>
  steps.reduce((value, step) => take(structured(value), step), cell);

/** The keys that these structs share. Those of a free-form map, such as tokens to their counts, are no fields. */
function keysOf(structs: unknown[]): string[] {
  const each = structs.map((struct) => Object.keys(structured(struct) as Struct));
  const keys = [...new Set(each.flat())];
  const most = each.reduce((longest, { length }) => Math.max(longest, length), 0);
  return keys.length > Math.min(4 * most + 20, limitOf('classes')) ? [] : keys;
}

const entriesOf = (lists: unknown[]) =>
  lists.flatMap((list) => Array.prototype.slice.call(list, 0, SAMPLED_ENTRIES) as unknown[]);

/** The field itself, unwrapped if that leaves a plain list, and then the fields within it. */
function unfold(field: Field, cells: unknown[], depth = 0): Field[] {
  let steps = field.steps;
  let values = cells.map(structured).filter((value) => value !== null && value !== undefined && value !== '');
  const all = (items: unknown[], test: (item: unknown) => boolean) => items.length > 0 && items.every(test);
  const isSole = (value: unknown) => isList(value) && value.length === 1;
  const step = (next: Step) => {
    steps = [...steps, next];
    values = values.map((value) => take(value, next));
  };
  if (values.some(vectorOf)) return [{ ...field, steps: [...steps, 'vector'] }];
  if (all(values, (value) => isSole(value) && take(value, 'sole entry') !== value)) step('sole entry');
  if (all(values, isList) && all(entriesOf(values), isSole)) step('sole entries');

  const entries = all(values, isList) ? entriesOf(values) : [];
  let inner: [string | number, Step][] = [];
  if (all(values, isStruct)) inner = keysOf(values).map((key) => [key, { field: key }]);
  else if (all(entries, isStruct)) inner = keysOf(entries).map((key) => [key, { each: key }]);
  else if (all(entries, isList)) {
    const { length } = entries[0] as unknown[];
    const tuples = length <= LONGEST_TUPLE && entries.every((entry) => (entry as unknown[]).length === length);
    if (tuples) inner = Array.from({ length }, (_, key) => [key, { each: key }]);
  } else return [{ ...field, steps }];
  if (depth === DEEPEST_FIELD) return [field];
  const children = inner.flatMap(([key, next]) =>
    unfold(
      { name: `${field.name}.${key}`, source: field.source, steps: [...steps, next], nested: true },
      values.map((value) => take(value, next)),
      depth + 1,
    ),
  );
  return [field, ...children];
}

const mayNest = (cell: unknown) =>
  typeof cell === 'string' ? NESTED_TEXT.test(cell) : typeof cell === 'object' && !ArrayBuffer.isView(cell);

const sampleText = (value: unknown) =>
  textOf(isList(value) ? Array.prototype.slice.call(value, 0, SAMPLED_ENTRIES) : value);

/** A table's columns, nested ones included, going by its first rows. */
export function findFields(names: readonly string[], rows: readonly (readonly unknown[])[]) {
  const taken = new Set(names);
  const fields = names
    .flatMap((name, source): Field[] => {
      const field = { name, source, steps: [] };
      if (!rows.some((row) => mayNest(row[source]))) return [field];
      return unfold(
        field,
        rows.map((row) => row[source]),
      );
    })
    .filter(({ name, nested }) => !nested || (!taken.has(name) && taken.add(name).size <= limitOf('columns')));
  return {
    fields,
    columns: fields.map(({ name }) => name),
    parents: new Map(fields.flatMap(({ name, source, nested }) => (nested ? [[name, names[source]] as const] : []))),
    sample: rows.map((row) => fields.map(({ source, steps }) => sampleText(valueAt(row[source], steps)))),
  };
}
