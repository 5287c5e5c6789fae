import { InputError, type Place } from '../core/problem.js';
import { count, quoted } from '../core/words.js';
import type { Table } from './table.js';

export interface Fault {
  row: number;
  column?: string;
  text: string;
}

/** How many bad cells there are, and the first few. Plain data, because it crosses threads. */
export interface Faults {
  count: number;
  first: Fault[];
}

const KEPT = 20;
const IN_MESSAGE = 3;

export const noFaults = (): Faults => ({ count: 0, first: [] });

export function addFault(faults: Faults, row: number, column: string | undefined, text: string): void {
  if (faults.count++ < KEPT) faults.first.push({ row, column, text });
}

/** Adds the faults of a run of rows that starts at `firstRow`. */
export function mergeFaults(faults: Faults, more: Faults, firstRow: number): void {
  if (more.count === 0) return;
  const moved = more.first.map((fault) => ({ ...fault, row: fault.row + firstRow }));
  faults.first = [...faults.first, ...moved].slice(0, KEPT);
  faults.count += more.count;
}

function describe({ row, line, column, text }: Place): string {
  const where = line === undefined ? `row ${count(row ?? 0)}` : `line ${count(line)}`;
  return `${where}${column === undefined ? '' : `, column ${quoted(column)}`}: ${text}`;
}

export function errorAt(code: string, places: Place[], total: number, remedy: string): InputError {
  const listed = places.slice(0, IN_MESSAGE).map((place, index) => {
    const sameFile = index > 0 && place.file === places[index - 1].file;
    return sameFile ? describe(place) : `${place.file}, ${describe(place)}`;
  });
  if (total > listed.length) listed.push(`and ${count(total - listed.length)} more (${count(total)} in all)`);
  return new InputError(code, `${listed.join('; ')}. ${remedy}`, { places });
}

/** A file that has this many broken rows is not read any further. */
export const MOST_BROKEN = 1000;

export function brokenRows(places: Place[], total: number, remedy: string): InputError {
  if (total < MOST_BROKEN) return errorAt('broken-row', places, total, remedy);
  return errorAt('broken-row', places, 0, `At least ${count(MOST_BROKEN)} rows are like these. ${remedy}`);
}

/** Throws if there are any faults, with their count and the places of the first few. */
export async function refuseFaults(table: Pick<Table, 'place'>, faults: Faults, code: string, remedy: string) {
  if (faults.count === 0) return;
  const places: Place[] = [];
  for (const { row, column, text } of faults.first) places.push(await table.place(row, column, text));
  throw errorAt(code, places, faults.count, remedy);
}

/** The rows of a text column whose level has a complaint. */
export function levelFaults(codes: Int32Array, complaints: (string | undefined)[], column: string): Faults {
  const faults = noFaults();
  if (complaints.every((complaint) => complaint === undefined)) return faults;
  for (let row = 0; row < codes.length; row++) {
    const complaint = complaints[codes[row]];
    if (complaint !== undefined) addFault(faults, row, column, complaint);
  }
  return faults;
}
