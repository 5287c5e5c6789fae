import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../engine/core/problem.js';
import { reportToMarkdown } from '../engine/report/markdown.js';
import type { Report } from '../engine/report/report.js';
import type { Outcome } from '../engine/runtime/outcome.js';
import { projectOf } from '../engine/runtime/project.js';
import { openReport } from '../engine/runtime/review/open-report.js';
import { readText } from '../engine/runtime/review/read-text.js';
import { deliver, type OutputFlags } from './deliver.js';
import { withProgressLine } from './terminal.js';

interface Flags extends OutputFlags {
  markdown?: boolean;
  base?: string;
  project?: string;
  policy?: string;
  method?: string;
  table?: string;
}

const EXIT = { pass: 0, fail: 1, undecided: 3 };

async function print(report: Report, { json, markdown, details }: Flags): Promise<void> {
  if (json && markdown)
    throw new InputError('bad-option', 'Give --json or --markdown, not both. --out can save the other.');
  if (markdown) process.stdout.write(reportToMarkdown(report));
  else await deliver({ report, folder: '' }, { json, details });
}

/** `read` are the reports that it came from, by their paths: neither they nor their inputs may be overwritten. */
async function save(outcome: Outcome, read: Map<string, Outcome | null>, { out, table, json, markdown }: Flags) {
  if (out === undefined) return;
  const [{ exportReport }, { inputPaths }] = await Promise.all([
    import('../engine/runtime/review/export.js'),
    import('../engine/runtime/outcome.js'),
  ]);
  const sources = [...read].flatMap(([path, source]) => [path, ...(source ? inputPaths(source) : [])]);
  await exportReport(outcome, out, sources, table);
  if (!json && !markdown) console.log(`Saved ${out}`);
}

async function present(report: Report, read: [string, Outcome | null][], flags: Flags): Promise<void> {
  await print(report, flags);
  await save({ report, folder: process.cwd() }, new Map(read), flags);
}

/** The earlier side: the first of two files, or a lone file as it was committed. */
async function earlierOf(paths: string[], base?: string): Promise<Outcome & { name: string }> {
  const [path] = paths;
  if (paths.length === 2) {
    if (base !== undefined) throw new InputError('bad-option', 'Give two reports, or one and --base, not both.');
    return { ...(await openReport(path)), name: path };
  }
  const revision = base ?? 'HEAD';
  const name = `${path} at ${revision}`;
  return { ...(await import('./review-revision.js')).openRevision(path, revision, name), name };
}

export async function diff(paths: string[], flags: Flags): Promise<void> {
  const [oldPath, newPath = oldPath] = paths;
  const after = await openReport(newPath);
  const before = await earlierOf(paths, flags.base);
  const { compareReports } = await import('../engine/report/diff.js');
  await present(
    compareReports(before, { ...after, name: newPath }),
    [
      [oldPath, before],
      [newPath, after],
    ],
    flags,
  );
}

export async function verify([path]: string[], flags: Flags): Promise<void> {
  const saved = await openReport(path);
  const project = flags.project === undefined ? projectOf(saved.folder, process.cwd()) : resolve(flags.project);
  const { verifyReport } = await import('../engine/runtime/review/rerun.js');
  const result = await withProgressLine((progress) => verifyReport(saved, path, project, { progress }));
  process.exitCode = result.status === 'agrees' ? EXIT.pass : EXIT.fail;
  await present(result, [[path, saved]], flags);
}

export async function check([path]: string[], flags: Flags): Promise<void> {
  const saved = await openReport(path);
  const project = projectOf(saved.folder, process.cwd());
  const { checkReport, findPolicy } = await import('../engine/runtime/review/check-report.js');
  const name = flags.policy ?? findPolicy(saved.folder, project);
  const result = await checkReport(saved, path, { name, text: await readText(name) }, project);
  process.exitCode = EXIT[result.status];
  await present(
    result,
    [
      [path, saved],
      [name, null],
    ],
    flags,
  );
}

export async function policy([path]: string[], { method, out }: Flags): Promise<void> {
  const [{ draftPolicy }, { policyToJson }] = await Promise.all([
    import('../engine/report/draft.js'),
    import('../engine/report/policy.js'),
  ]);
  const text = policyToJson(draftPolicy((await openReport(path)).report, method));
  if (out === undefined) return void process.stdout.write(text);
  if (existsSync(out)) {
    throw new InputError(
      'policy-exists',
      `${out} exists, so it was not overwritten. Leave out --out to print the draft.`,
    );
  }
  await (await import('../engine/runtime/write.js')).writeWhole(out, text, []);
  console.log(`Saved ${out}. Its limits only describe this report: change them to what your team accepts.`);
}

export async function exported([path]: string[], flags: Flags): Promise<void> {
  const saved = await openReport(path);
  if (flags.out === undefined && flags.table !== undefined) {
    throw new InputError('bad-option', '--table needs --out FILE.csv.');
  }
  if (flags.out === undefined || flags.json || flags.markdown) await print(saved.report, flags);
  await save(saved, new Map([[path, saved]]), flags);
}
