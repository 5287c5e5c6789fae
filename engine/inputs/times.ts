// Times as milliseconds since 1970. One with no zone is read as UTC, so the machine's own zone changes nothing.
import { InputError } from '../core/problem.js';
import { quoted } from '../core/words.js';
import { isMissing, parseNumber } from '../tables/cells.js';
import { levelFaults, refuseFaults } from '../tables/faults.js';
import { shown } from '../tables/names.js';
import { readNumbers } from '../tables/numbers.js';
import type { Times } from './predictions.js';
import { profileOf } from './roles/kinds.js';
import { remember } from './roles/rows.js';
import type { ColumnRequest, Table } from '../tables/table.js';

export { TIME } from './roles/kinds.js';

type Order = 'day first' | 'month first';

const DAY = 86_400_000;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const CLOCK = /(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)$/;
const NAMED_MONTH =
  /^(?:[a-z]{3,9},\s)?(?:(\d\d?)\.?[\s-]([a-z]{3,9})|([a-z]{3,9})\.?\s(\d\d?))[.,]?[\s-](\d{4}|\d\d)$/i;

function dateOf(year: string, month: number, day: number): number | undefined {
  // Two digits mean 1969 to 2068, as in POSIX.
  const time = Date.UTC(year.length === 4 ? +year : +year + (+year < 69 ? 2000 : 1900), month - 1, day);
  return month >= 1 && month <= 12 && new Date(time).getUTCDate() === day ? time : undefined;
}

function parseDate(text: string, order: Order): number | undefined {
  const first = YEAR_FIRST.exec(text);
  if (first) return dateOf(first[1] ?? first[4], +(first[2] ?? first[5]), +(first[3] ?? first[6] ?? 1));
  const last = YEAR_LAST.exec(text);
  if (last) return order === 'day first' ? dateOf(last[3], +last[2], +last[1]) : dateOf(last[3], +last[1], +last[2]);
  const named = NAMED_MONTH.exec(text);
  if (!named) return undefined;
  return dateOf(
    named[5],
    MONTHS.indexOf((named[2] ?? named[3]).slice(0, 3).toLowerCase()) + 1,
    +(named[1] ?? named[4]),
  );
}

function parseTime(text: string, order: Order): number | undefined {
  const clock = CLOCK.exec(text);
  const date = parseDate(text.slice(0, clock?.index), order);
  if (!clock || date === undefined) return date;
  const [, hour, minute, second = '0', half, zoneHours = '0', zoneMinutes = '0'] = clock;
  const seconds = Number(second.replace(',', '.'));
  if (+hour > (half ? 12 : 24) || +minute > 59 || seconds >= 61) return undefined;
  const hours = half ? (+hour % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : +hour;
  const zone = 60 * +zoneHours + (zoneHours.startsWith('-') ? -1 : 1) * +zoneMinutes;
  return date + 1000 * (60 * (60 * hours + +minute - zone) + seconds);
}

/** How the numbers of a column turn into times, going by the span in which they all lie. */
function epochOf(least: number, most: number, column: string): ((value: number) => number | undefined) | undefined {
  const within = (low: number, high: number) => least >= low && most < high;
  if (within(19_000_101, 21_000_101)) return (value) => parseDate(String(value), 'day first');
  // A spreadsheet counts days from 1899, and only the column's name tells those from steps.
  if (within(20_000, 80_000) && /date|time/i.test(column)) return (days) => Math.round((days - 25_569) * DAY);
  const perSecond = [1, 1e3, 1e6, 1e9].find((units) => within(1e8 * units, 1e10 * units));
  return perSecond === undefined ? undefined : (value) => (value / perSecond) * 1000;
}

async function readNumberTimes(table: Table, column: string): Promise<Times> {
  const [numbers] = await readNumbers(table, [column]);
  const least = numbers.reduce((a, b) => Math.min(a, b));
  const most = numbers.reduce((a, b) => Math.max(a, b));
  const toTime = epochOf(least, most, column);
  const times = toTime && numbers.map((value) => toTime(value) ?? NaN);
  const typed = (text: string) => (isMissing(text) ? undefined : parseNumber(text, '.'));
  if (!times || times.includes(NaN)) return { values: numbers, calendar: false, parse: typed };
  const parse = (text: string) => {
    const number = typed(text);
    return number === undefined ? typedTime(text) : epochOf(number, number, column)?.(number);
  };
  return { values: times, calendar: true, parse };
}

/** A date that does not depend on the order of day and month. */
function typedTime(text: string): number | undefined {
  const [dayFirst, monthFirst] = [parseTime(text, 'day first'), parseTime(text, 'month first')];
  return dayFirst === undefined || monthFirst === undefined || dayFirst === monthFirst
    ? (dayFirst ?? monthFirst)
    : undefined;
}

async function readTextTimes(table: Table, column: string): Promise<Times> {
  const [{ codes, levels }] = (await table.read({ text: [column] })).text;
  const dayFirst = levels.map((level) => parseTime(level, 'day first'));
  const monthFirst = levels.map((level, code) =>
    /^\d{4}/.test(level) ? dayFirst[code] : parseTime(level, 'month first'),
  );
  const failures = (times: (number | undefined)[]) => times.filter((time) => time === undefined).length;
  const order = failures(monthFirst) < failures(dayFirst) ? 'month first' : 'day first';
  const times = order === 'day first' ? dayFirst : monthFirst;
  const complaints = levels.map((level, code) =>
    times[code] !== undefined ? undefined : isMissing(level) ? 'the time is blank' : `${shown(level)} is not a time`,
  );
  const remedy = 'Write times like 2024-03-31 or 2024-03-31T14:30:00.';
  await refuseFaults(table, levelFaults(codes, complaints, column), 'bad-time', remedy);
  const doubtful =
    failures(monthFirst) === failures(dayFirst) ? times.findIndex((time, k) => time !== monthFirst[k]) : -1;
  if (doubtful >= 0) {
    const place = await table.place(codes.indexOf(doubtful), column, 'the day or the month could come first');
    const found = `In ${quoted(column)} of ${table.name}, ${shown(levels[doubtful])} could have the day or the month first`;
    throw new InputError('ambiguous-date', `${found}, and no other row settles it. ${remedy}`, { places: [place] });
  }
  const settled = failures(monthFirst) !== failures(dayFirst);
  const values = new Float64Array(codes.length).map((_, row) => times[codes[row]]!);
  return { values, calendar: true, parse: (text) => (settled ? parseTime(text, order) : typedTime(text)) };
}

const holdsNumbers = (table: Table, column: string) => profileOf(table, column).kind === 'number';

/** What `readTimes` will read, so that it can be read in the same pass as other columns. */
export const timeRequest = (table: Table, column: string): ColumnRequest =>
  holdsNumbers(table, column) ? { numbers: [column] } : { text: [column] };

/** A time for every row; a blank is refused. */
export const readTimes = (table: Table, column: string): Promise<Times> =>
  remember(table, 'times', [column], () =>
    (holdsNumbers(table, column) ? readNumberTimes : readTextTimes)(table, column),
  );

/** Writes a time as a person would: a date, with the time of day if the rows span under a month. */
export function timeWriter({ values, calendar }: Times, column: string): (time: number) => string {
  if (!calendar) return (time) => `${column} ${time}`;
  const span = values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  const length = span > 30 * 24 * 3600 * 1000 ? 10 : 19;
  return (time) => new Date(time).toISOString().slice(0, length).replace('T', ' ');
}
