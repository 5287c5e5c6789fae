import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import { quoted } from '../../core/words.js';
import { isList } from '../../tables/cells.js';
import { frameColumns, isFrame } from '../frames/frames.js';

const KINDS = 'a path, an array of rows, an object of columns or a data frame';
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const refuse = (found: string) => new InputError('bad-data', `The data must be ${KINDS}, but ${found}.`);

function rowColumns(rows: unknown[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  for (const [index, row] of rows.entries()) {
    if (!isObject(row) || isList(row)) throw refuse(`row ${index + 1} is not an object of named cells`);
    for (const name of Object.keys(row)) {
      if (!columns.has(name)) columns.set(name, new Array<unknown>(rows.length).fill(null));
      columns.get(name)![index] = row[name];
    }
  }
  return columns;
}

/** Data in memory get a new source at each call, so that a session never answers from what has since been changed. */
export function toSource(data: unknown): Source {
  if (typeof data === 'string') return { path: data };
  if (data instanceof URL) return { path: fileURLToPath(data) };
  if (isFrame(data)) return { name: 'the data frame', columns: frameColumns(data) };
  if (Array.isArray(data)) return { name: 'the array of rows', columns: rowColumns(data) };
  if (!isObject(data)) throw refuse(`this is ${String(data)}`);
  if (data instanceof Promise) throw refuse('this is a promise. Put await before it');
  const hasContent = typeof data.text === 'string' || data.bytes instanceof Uint8Array || data.columns instanceof Map;
  if (typeof data.path === 'string' || (typeof data.name === 'string' && hasContent)) return { ...data } as Source;
  const columns = data instanceof Map ? [...(data as Map<string, unknown>)] : Object.entries(data);
  const odd = columns.find(([, cells]) => !isList(cells));
  if (odd) throw refuse(`${quoted(odd[0])} is not an array. Options come after the data`);
  return { name: 'the table', columns: new Map(columns as [string, ArrayLike<unknown>][]) };
}
