import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { collect, streamPrediction } from '../../engine/runtime/predict.js';
import { Session } from '../../engine/runtime/session.js';
import { root } from './needs.js';

export const cli = path.join(root, 'dist/cli.js');
export const sample = (name: string) => path.join(root, 'samples', name);

/** Runs the built command line. */
export function fairset(args: string[], { cwd = root, env = {} } = {}) {
  return spawnSync(process.execPath, [cli, ...args], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** Runs an analysis from source, on a path, any other source, or nothing. */
export async function analyse(analysis: string, source: any, options = {}): Promise<any> {
  const request = { analysis, source: typeof source === 'string' ? { path: source } : source, options, folder: root };
  return (await new Session().run(request)).report;
}

export const predict = async (...given: Parameters<typeof streamPrediction>) =>
  collect(await streamPrediction(...given));

/** A report's sets for new rows, as class numbers, with the findings. */
export async function predictSets(report: any, source: any, options = {}) {
  const { sets, findings } = await predict(new Session(), { report, folder: root }, { source, options, folder: root });
  return { members: sets!.members, findings };
}

/** The row of a report's table that has these cells. */
export const rowOf = (report: any, table: string, where: object) =>
  report.tables[table].rows.find((row) => Object.entries(where).every(([key, value]) => row[key] === value));

export const codesOf = (report: any): string[] => report.findings.map((finding) => finding.code);

/** The problem that a run is refused with. */
export const refusal = (running: Promise<unknown>): Promise<any> =>
  running.then(
    () => Promise.reject(new Error('The run was not refused.')),
    (error) => error.problem ?? Promise.reject(error),
  );

const scratches: string[] = [];
afterAll(() => scratches.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

/** A new folder with these files, removed after the test file. */
export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'fairset-'));
  scratches.push(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(folder, name), content);
  return folder;
}
