// The rows in time order.
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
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
  times: Float64Array;
  /** A row's time, as text. */
  timeOf: (row: number) => string;
  /** A time that the user typed, on the scale of `times`. */
  cutAt: (until: string) => number;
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

/** `column` holds the time. With none, the file's own order is taken. */
export async function readTimeline(table: Rows, column: string | undefined): Promise<Timeline> {
  const { rows } = await table.read({});
  const { values, parse, write } = await readClock(table, column, rows);
  const findings: Finding[] = [];
  const order = range(rows);
  if (values.some((time, row) => time < values[row - 1])) {
    order.sort((a, b) => values[a] - values[b] || a - b);
    if (!table.files) findings.push(info('sorted-by-time', `The rows were put in the order of ${quoted(column!)}.`));
  }
  if (column === undefined) {
    const text = `${table.name} has no time column, so its own order is taken as time. If it is sorted by anything else, alarms mean nothing; name the column with ${mention('time')}.`;
    findings.push(warning('no-time', text));
  }

  function cutAt(until: string): number {
    const end = parse(until);
    if (end !== undefined) return end;
    const example =
      column === undefined
        ? 'With no time column, give a row number'
        : `Write it like ${write(values[0]).replace(`${column} `, '')}`;
    const message = `${mention('calibrateUntil', until)} is not a time that ${table.name} can be cut at. ${example}.`;
    throw new InputError('bad-time', message);
  }
  return { order, times: values, timeOf: (row) => write(values[row]), cutAt, findings };
}
