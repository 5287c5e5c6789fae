// The rows in time order, and which of them calibrate.
import { Part } from '../../core/columns.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { count, quoted } from '../../core/words.js';
import { range } from '../../stats/arrays.js';
import { askFor, findColumn } from '../../inputs/roles/find.js';
import { profileOf } from '../../inputs/roles/kinds.js';
import { type Rows, sharedColumns } from '../../inputs/roles/rows.js';
import { readTimes, TIME, timeWriter } from '../../inputs/times.js';
import type { MonitorOptions } from './options.js';

export interface Timeline {
  /** Every row, earliest first. Rows of the same time keep the file's order. */
  order: Int32Array;
  parts: Uint8Array;
  /** A row's time, as text. */
  label: (row: number) => string;
  findings: Finding[];
}

/** By its name, or else the one column of dates. With a calibration file, only the main file needs it. */
export function findTime(table: Rows, { time, group = [], label, prediction }: MonitorOptions): string | undefined {
  const named = findColumn(table, TIME, time, [...group, label, prediction]);
  if (named !== undefined || time === '') return named;
  const dated = table.columns.filter((column) => profileOf(table, column).kind === 'time');
  if (dated.length > 1) throw askFor(table, TIME, dated);
  return dated[0];
}

async function readClock(table: Rows, column: string | undefined, rows: number) {
  if (column === undefined) {
    const parse = (text: string) => (/^\d+$/.test(text) ? Number(text) : undefined);
    return {
      values: Float64Array.from(range(rows), (row) => row + 1),
      parse,
      write: (row: number) => `row ${count(row)}`,
    };
  }
  const times = await readTimes(sharedColumns(table).includes(column) ? table : table.files![0], column);
  const values = new Float64Array(rows).fill(-Infinity);
  values.set(times.values);
  return {
    values,
    parse: (text: string) => times.parse(text),
    write: timeWriter(times, column),
  };
}

export async function readTimeline(
  { table, parts: marked }: { table: Rows; parts?: Uint8Array },
  column: string | undefined,
  isLabelled: (row: number) => boolean,
  until: string | undefined,
): Promise<Timeline> {
  const { rows } = await table.read({});
  const { values, parse, write } = await readClock(table, column, rows);
  const findings: Finding[] = [];
  const order = range(rows);
  if (values.some((time, row) => time < values[row - 1])) {
    order.sort((a, b) => values[a] - values[b] || a - b);
    if (!table.files) findings.push(info('sorted-by-time', `The rows were put in the order of ${quoted(column!)}.`));
  }
  if (column === undefined) {
    const text = `${table.name} has no time column, so its own order is taken as time. If it is sorted by anything else, alarms mean nothing; name the column with --time.`;
    findings.push(warning('no-time', text));
  }

  const parts = marked?.slice() ?? new Uint8Array(rows).fill(Part.test);
  const inUse = order.filter((row) => parts[row] !== Part.unused);
  if (until) {
    const end = parse(until);
    if (end === undefined) {
      const example =
        column === undefined
          ? 'With no time column, give a row number'
          : `Write it like ${write(values[0]).replace(`${column} `, '')}`;
      throw new InputError(
        'bad-time',
        `--calibrate-until ${quoted(until)} is not a time that ${table.name} can be cut at. ${example}.`,
      );
    }
    for (const row of inUse) parts[row] = values[row] < end ? Part.calibration : Part.test;
  } else if (!parts.includes(Part.calibration)) {
    const labelled = inUse.filter(isLabelled);
    const first = labelled[Math.floor(labelled.length / 5)];
    for (const row of inUse.subarray(0, Math.max(0, inUse.indexOf(first)))) parts[row] = Part.calibration;
    const text = `The earliest fifth of the labelled rows calibrate, up to ${first === undefined ? 'none' : write(values[first])}. Set the day of launch with --calibrate-until.`;
    findings.push(info('earliest-fifth', text));
  }
  for (const [part, what] of [
    [Part.calibration, 'to calibrate on'],
    [Part.test, 'to watch'],
  ] as const) {
    if (inUse.some((row) => parts[row] === part && isLabelled(row))) continue;
    const times = inUse.filter((row) => Number.isFinite(values[row]));
    const span =
      times.length > 0
        ? ` Its rows run from ${write(values[times[0]])} to ${write(values[times.at(-1)!])}; set --calibrate-until between the two.`
        : '';
    throw new InputError('too-few-rows', `${table.name} has no labelled rows ${what}.${span}`);
  }
  return { order, parts, label: (row) => write(values[row]), findings };
}
