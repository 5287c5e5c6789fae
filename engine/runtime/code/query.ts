// A query as a chain of steps, each of which names some values for those after it.
import { bandNames, MISSING_GROUP } from '../../inputs/group-names.js';
import { spellingKey } from '../../tables/names.js';
import type { Dialect } from './dialects.js';

/** CASE, from pairs of a condition and its value. */
export const when = (branches: (readonly [string, string | number])[], otherwise: string | number = 'NULL'): string =>
  branches.length === 0
    ? String(otherwise)
    : `CASE ${branches.map(([test, value]) => `WHEN ${test} THEN ${value}`).join(' ')} ELSE ${otherwise} END`;

export const oneIf = (test: string): string => when([[test, 1]], 0);

/** The value at the place that `index` holds, counted from `first`. */
export const chosen = (index: string, values: string[], first = 0, otherwise = 'NULL'): string =>
  `CASE ${index} ${values.map((value, k) => `WHEN ${first + k} THEN ${value}`).join(' ')} ELSE ${otherwise} END`;

export class Query {
  /** What the first step reads from the table. No later step sees a column of the user's, so no names can clash. */
  readonly #read: string[] = [];
  readonly #steps: { about: string; values: string[] }[] = [];

  constructor(
    readonly dialect: Dialect,
    private readonly table: string,
  ) {}

  number = (value: number): string =>
    Number.isFinite(value) ? this.dialect.number(value) : this.asDouble(`'${value}'`);

  asDouble = (value: string): string => `CAST(${value} AS ${this.dialect.types.double})`;

  column = (name: string): string => `fairset_source.${this.dialect.name(name)}`;

  /** False for NaN too, which all three databases put above infinity. */
  isFinite = (value: string): string => `abs(${value}) < ${this.number(Infinity)}`;

  /** Names a value that is worked out from the table's own columns. */
  read(name: string, value: string): string {
    this.#read.push(`${value} AS ${name}`);
    return name;
  }

  /** Adds a step. A list of values gets the names `name_1`, `name_2` and so on. */
  step<Values extends Record<string, string | string[]>>(about: string, values: Values) {
    const namesOf = (name: string) => [values[name]].flat().map((_, k) => `${name}_${k + 1}`);
    const named = Object.entries(values).map(([name, value]) => [name, Array.isArray(value) ? namesOf(name) : name]);
    const names = named.flatMap(([, own]) => own);
    const all = Object.values(values).flat();
    this.#steps.push({ about, values: all.map((value, k) => `${value} AS ${names[k]}`) });
    return Object.fromEntries(named) as { [Name in keyof Values]: Values[Name] extends string ? string : string[] };
  }

  /** A column as the text of a cell: trimmed, "" for NULL, and 3 for 3.0. */
  cellText(name: string): string {
    const { dialect } = this;
    const text = `trim(coalesce(CAST(${this.column(name)} AS ${dialect.types.text}), ''))`;
    return dialect.replaceAll(text, dialect.text('^(-?[0-9]+)[.]0+$'), dialect.text(dialect.firstGroup));
  }

  /** A column as one part of a group's name. */
  groupPart(name: string, cuts?: number[]): string {
    const { text } = this.dialect;
    if (!cuts) return `coalesce(nullif(${this.cellText(name)}, ''), ${text(MISSING_GROUP)})`;
    const value = this.asDouble(this.column(name));
    const bands = bandNames(cuts).map(
      (band, k) =>
        [`${value} ${k < cuts.length ? '<' : '<='} ${this.number(cuts[k] ?? Infinity)}`, text(band)] as const,
    );
    return when(bands, text(MISSING_GROUP));
  }

  /** The place of a text among `names`, whatever its case and spacing, or else −1. */
  placeAmong(about: string, name: string, value: string, names: string[]): string {
    const { dialect } = this;
    const spaced = dialect.replaceAll(`lower(${value})`, dialect.text('\\s+'), "' '");
    const folded = this.step(`${about}, however it is spelt`, { [`${name}_spelling`]: spaced })[`${name}_spelling`];
    const branches = names.map((known, place) => {
      const key = spellingKey(known);
      const spellings = [key, ...(/\p{L}$/u.test(key) ? [`${key}.`] : [])].map(dialect.text).join(', ');
      // The exact name comes first, since a database may not know the case of every letter.
      return [`${value} = ${dialect.text(known)} OR ${folded} IN (${spellings})`, place] as const;
    });
    return this.step(`${about}, by its number`, { [name]: when(branches, -1) })[name];
  }

  /** The whole query. `ending` follows its FROM. */
  select(values: string[], ending = ''): string {
    const list = (items: string[], indent: string) => items.join(`,\n${indent}`);
    const steps = [
      `  step_0 AS (\n    SELECT ${list(this.#read, '      ')}\n    FROM ${this.table} AS fairset_source`,
      ...this.#steps.map(
        ({ about, values: own }, k) =>
          `  -- ${about}.\n  step_${k + 1} AS (\n    SELECT ${list(['*', ...own], '      ')}\n    FROM step_${k}`,
      ),
    ];
    const chain = steps.map((step) => `${step}${this.dialect.fence}\n  )`).join(',\n');
    return `WITH\n${chain}\nSELECT ${list(values, '  ')}\nFROM step_${this.#steps.length}${ending}\n`;
  }
}
