// A value's name depends on the format that held it, and on the release that read it: 0.1.0 named a date
// "2024-01-01T00:00:00.000Z", a 32-bit float "0.10000000149011612", and a month of pandas "648".
import { shortFloat32 } from '../tables/formats/values.js';
import { spellingKey } from '../tables/names.js';
import { GROUP_SEPARATOR, groupName } from './group-names.js';

const withShortFloats = (text: string): string =>
  text.replace(/\d+\.\d{9,}/g, (long) =>
    Math.fround(Number(long)) === Number(long) ? String(shortFloat32(Number(long))) : long,
  );

/** Without the `Z` of a time, or the midnight of a date. */
const withShortTimes = (text: string): string =>
  text.replace(/(\d{4}-\d\d-\d\d)(?:T00:00:00\.000(?!\d)|(T[\d:.]+))Z?/g, '$1$2');

/** A month or a quarter as pandas stores it: counted from 1970. */
function periodNumber(name: string): string | undefined {
  const [, year, mark, part] = /^(\d{4})(-(?=0\d|1[0-2])|Q)(\d\d?)$/.exec(name) ?? [];
  return year && String((Number(year) - 1970) * (mark === 'Q' ? 4 : 12) + Number(part) - 1);
}

function valueKey(name: string, numbered: boolean): string {
  const parts = withShortTimes(withShortFloats(name)).split(GROUP_SEPARATOR);
  return spellingKey(groupName(parts.map((part) => (numbered && periodNumber(part)) || part)));
}

/**
 * Gives a name as `known` spells the same value, or as it is if none of them does. `numbered` says which side, if
 * either, may be from release 0.1.0: on no other is a whole number taken for a period.
 */
export function speltAs(known: readonly string[], numbered?: 'known' | 'given'): (name: string) => string {
  const exact = new Set(known);
  const spellings = new Map(known.map((name) => [spellingKey(name), name]));
  const [values, numbers] = [false, true].map(
    (asNumber) => new Map(known.map((name) => [valueKey(name, asNumber), name])),
  );
  // A period is numbered on one side only, since a month and a quarter can have the same number.
  const byPeriod = (name: string) =>
    numbered === 'known' ? values.get(valueKey(name, true)) : numbered && numbers.get(valueKey(name, false));
  const byValue = (name: string) => values.get(valueKey(name, false)) ?? byPeriod(name);
  return (name) => (exact.has(name) ? name : (spellings.get(spellingKey(name)) ?? byValue(name) ?? name));
}
