// How the names of columns, classes and groups are compared. None of it depends on the locale.

/** A column's name without case or punctuation. */
export const columnKey = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

// The apostrophe that keeps a spreadsheet from running a name as a formula.
const FORMULA_GUARD = /^'(?=[-=+@－＝＋＠])/;

/** One spelling for what programs write in several: 3.0 is 3, TRUE is true, and '-a is -a. */
export function canonical(written: string): string {
  const name = written.replace(FORMULA_GUARD, '');
  if (/^(true|false)$/i.test(name)) return name.toLowerCase();
  return /^(-?\d+)(\.0+|,00?)$/.exec(name)?.[1] ?? name.normalize();
}

/** The same for names that differ only in case, spacing, the width of their letters, or a final full stop. */
export const spellingKey = (name: string): string =>
  canonical(name)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\u200b\u00ad]|(?<=\p{L})\.$/gu, '')
    .replace(/\s+/g, ' ');

/** Finds a name among `known`: as it is, or else whatever its case and separators, if only one fits. */
export function nameFinder(known: readonly string[]): (name: string) => number | undefined {
  const looseKey = (name: string) => spellingKey(name).replace(/(?<=.)[ ._-](?=.)/g, '_');
  const exact = new Map(known.map((name, index) => [canonical(name), index]));
  const loose = new Map<string, number | undefined>();
  function findLoosely(name: string) {
    if (loose.size === 0)
      known.map(looseKey).forEach((key, index) => loose.set(key, loose.has(key) ? undefined : index));
    return loose.get(looseKey(name));
  }
  return (name) => exact.get(canonical(name)) ?? findLoosely(name);
}

const NUMBER = /^-?\d+(\.\d+)?$/;
const compare = <Value>(a: Value, b: Value) => (a < b ? -1 : a > b ? 1 : 0);

/** Numbers by value, then text in which c2 comes before c10. */
export function inNaturalOrder<Item>(items: readonly Item[], nameOf: (item: Item) => string = String): Item[] {
  const keyed = items.map((item) => {
    const name = nameOf(item);
    const text = name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));
    return { item, name, text, value: NUMBER.test(name) ? Number(name) : Infinity };
  });
  keyed.sort((a, b) => compare(a.value, b.value) || compare(a.text, b.text) || compare(a.name, b.name));
  return keyed.map(({ item }) => item);
}

/** A cell's text, short enough for a message, and with its line breaks and control characters spelt out. */
export const shown = (text: string): string => JSON.stringify(text.length > 40 ? `${text.slice(0, 39)}…` : text);
