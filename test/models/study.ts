// A small study in a folder of its own, and ways to run it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { seededRandom } from '../../engine/stats/random.js';
import { Session } from '../../engine/runtime/session.js';
import { runStudy } from '../../engine/runtime/studies/run-study.js';
import { csvOf } from '../support/rows.js';
import { cli, scratch } from '../support/run.js';

export const LABELS = ['c1', 'c10', 'happy'];
export const KEY = 'sk-test-0123456789abcdef';

/** 400 rows, half of them for testing. `more` gives further cells for a row. */
export function predictions(more: (row: number, label: string) => Record<string, string> = () => ({})): string {
  const random = seededRandom(1, 'predictions');
  const rows = Array.from({ length: 400 }, (_, row) => {
    const team = row % 4 < 2 ? 'north' : 'south';
    const weights = LABELS.map(() => random() ** (team === 'north' ? 6 : 2));
    const [a, b, c] = weights.map((weight) => weight / weights.reduce((sum, each) => sum + each));
    const draw = random();
    const label = LABELS[draw < a ? 0 : draw < a + b ? 1 : 2];
    const split = row % 2 ? 'test' : 'calibration';
    return {
      id: `id-${row}`,
      size: 1000 + row,
      team,
      split,
      label,
      p_c1: a,
      p_c10: b,
      p_happy: c,
      ...more(row, label),
    };
  });
  return csvOf(rows);
}

/** By default 4 items, 1 repeat and 2 arms: 8 calls. */
export function studyFolder(options: object = {}, files: Record<string, string | Uint8Array> = {}): string {
  const study = { data: 'data.csv', group: ['team'], methods: ['marginal'], items: 4, repeats: 1, ...options };
  return scratch({ 'data.csv': predictions(), 'a.study.json': JSON.stringify(study), ...files });
}

export const modelAt = ({ baseUrl }: { baseUrl: string }, more = {}) => ({
  provider: 'openai-compatible',
  name: 'm',
  baseUrl,
  ...more,
});
export const SIMULATED = { provider: 'simulated', name: 'simulated' };

/** Runs from source, accepting the estimate. */
export async function run(folder: string, model: any, request: object = {}, settings: object = {}): Promise<any> {
  let estimate;
  const outcome = await runStudy(
    new Session(),
    { study: 'evaluate', file: 'a.study.json', folder, model, ...request },
    { confirm: (given) => Boolean((estimate = given)), ...settings },
  );
  return { ...outcome, estimate };
}

/** Starts the built command without blocking, since the test's own server must go on answering. */
export function command(folder: string, args: string[], env = {}) {
  const child = spawn(process.execPath, [cli, 'evaluate', ...args], { cwd: folder, env: { ...process.env, ...env } });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return { child, ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

export async function logRows(log: string): Promise<Record<string, string>[]> {
  const table = await new Session().table({ path: log });
  const { rows, text: columns } = await table.read({ text: table.columns });
  return Array.from({ length: rows }, (_, row) =>
    Object.fromEntries(columns.map(({ codes, levels }, i) => [table.columns[i], levels[codes[row]]])),
  );
}

export const journalOf = (folder: string) => path.join(folder, '.fairset', 'a.journal.jsonl');

/** The journal's whole lines. */
export function journalEntries(folder: string): any[] {
  const lines = existsSync(journalOf(folder)) ? readFileSync(journalOf(folder), 'utf8').split('\n') : [];
  return lines.filter((line) => line.endsWith('}}')).map((line) => JSON.parse(line));
}

export const everythingIn = (folder: string): string =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => path.join(folder, name))
    .map((file) => (statSync(file).isFile() ? readFileSync(file, 'utf8') : ''))
    .join('\n');
