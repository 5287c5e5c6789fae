import path from 'node:path';
import { Session } from '../../engine/runtime/session.js';
import { readPredictions } from '../../engine/inputs/read-predictions.js';
import { openReader, openTable } from '../../engine/tables/open.js';
import { root } from '../support/needs.js';

export const fixture = (name: string) => path.join(root, 'test/fixtures/tables', name);

export const csv = (text: string, name = 'rows.csv') => ({ name, text });

/** The files of a run on a path or any other source. */
export const inputsOf = (source: any, settings = {}) =>
  new Session().inputsFor({ source: typeof source === 'string' ? { path: source } : source, folder: root }, settings)
    .inputs;

export const predictionsOf = (source: any, roles = {}) => readPredictions(inputsOf(source), roles);

export const namesOf = ({ codes, levels }: any): string[] => Array.from(codes, (code: number) => levels[code]);

/** What an analysis sees of a file, as plain data. */
export async function contentOf(source: any, roles = {}) {
  const { classes, labels, probabilities, groups, parts } = await predictionsOf(source, roles);
  return {
    classes,
    labels: Array.from(labels, (label) => classes[label]),
    probabilities: Array.from(probabilities.values),
    groups: namesOf(groups),
    parts: parts && Array.from(parts),
  };
}

/** The problem that reading must end in. */
export async function problemOf(reading: Promise<unknown>): Promise<any> {
  const error = await reading.then(
    () => new Error('It was not refused.'),
    (error) => error,
  );
  if (!error.problem) throw error;
  return error.problem;
}

/** A table in memory with these columns. */
export const tableOf = (columns: Record<string, unknown[]>) =>
  inputsOf({ name: 'frame', columns: new Map(Object.entries(columns)) }).main();

const asSource = (source: any) => (typeof source === 'string' ? { path: source } : source);
const oneThread = { threads: 1, progress() {} };

export const opened = (source: any, settings = {}) => openTable(asSource(source), { ...oneThread, ...settings });

/** Every cell as text, by column. */
export async function textsOf(source: any, settings = {}): Promise<Record<string, string[]>> {
  const table = await opened(source, settings);
  const { text } = await table.read({ text: table.columns });
  return Object.fromEntries(table.columns.map((column, k) => [column, namesOf(text[k])]));
}

export const streamed = (source: any) => openReader(asSource(source), { ...oneThread, streaming: true });
