import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Analysis, Context, RunInputs } from '../analyses/analysis.js';
import { analyses } from '../analyses/index.js';
import { alphaFindings } from '../analyses/options.js';
import { parseOptions } from '../analyses/parse-options.js';
import { withMentions } from '../core/mention.js';
import { cancellation, declined, InputError } from '../core/problem.js';
import type { AnalysisRequest, Source } from '../core/request.js';
import { settle } from '../report/settle.js';
import { fileBytes } from '../tables/bytes.js';
import { openTable } from '../tables/open.js';
import { inputVersion } from '../tables/parts.js';
import type { Table } from '../tables/table.js';
import { type Outcome, relocate } from './outcome.js';
import { threadsOf } from './threads.js';

export interface RunSettings extends Partial<Context> {
  /** Called with the absolute path of each file before it is read. It throws to refuse the file. */
  admit?: (path: string) => unknown;
  /** Asked at each step of an analysis. A file is read to its end, since the next run will want it too. */
  cancelled?: () => boolean;
}

type Listener = Context['progress'];

const KEPT_TABLES = 4;

// The build puts it beside this code. Run from source there is none, and one thread reads.
const threadScript = [new URL('table-thread.js', import.meta.url)].find(existsSync);

export async function loadAnalysis(name: string): Promise<Analysis> {
  if (!Object.hasOwn(analyses, name)) {
    const known = Object.keys(analyses).join(', ');
    throw new InputError('unknown-analysis', `There is no analysis "${name}". The analyses are ${known}.`);
  }
  return (await analyses[name as keyof typeof analyses]()).default;
}

/** A table that several calls may use. They read it in turn, and each hears of its own reading only. */
async function sharedTable(source: Source, threads: number, opener?: Listener) {
  let listener = opener;
  let turn: Promise<unknown> = Promise.resolve();
  const table = await openTable(source, { threads, threadScript, progress: (step) => listener?.(step) });
  listener = undefined;
  return (progress?: Listener): Table => ({
    ...table,
    read(request) {
      const reading = turn.then(() => {
        listener = progress;
        return table.read(request).finally(() => (listener = undefined));
      });
      turn = reading.catch(() => {});
      return reading;
    },
  });
}

/** What a source is known by, and what changes when its content does. Columns in memory count as the object. */
async function identify(source: Source): Promise<{ identity: unknown; version: string }> {
  if ('columns' in source) return { identity: source, version: '' };
  if ('text' in source) return { identity: `unsaved:${source.name}`, version: source.text };
  if ('bytes' in source) {
    return { identity: `unsaved:${source.name}`, version: createHash('sha1').update(source.bytes).digest('hex') };
  }
  return { identity: source.path, version: await inputVersion(source.path) };
}

/** Runs analyses, and keeps the last few tables that they read, so that a changed option costs no second read. */
export class Session {
  readonly threading = { threads: Number(process.env.FAIRSET_THREADS) || availableParallelism(), threadScript };
  #kept: { identity: unknown; version: string; viewFor: (progress?: Listener) => Table }[] = [];

  async run(request: AnalysisRequest, settings: RunSettings = {}): Promise<Outcome> {
    const analysis = await loadAnalysis(request.analysis);
    for (const [name, reason] of Object.entries(analysis.declines ?? {}))
      if (request.options[name] != null) throw declined(request.analysis, name, reason);
    const options = parseOptions(analysis.options, request.options);
    const { inputs, opened } = this.inputsFor(request, settings);
    const progress: Listener = (step) => {
      if (settings.cancelled?.()) throw cancellation();
      settings.progress?.(step);
    };
    const context = { progress, threads: threadsOf(this.threading.threads), offerCases: settings.offerCases };
    const result = await analysis.run(inputs, options, context);
    const recorded = await Promise.all(
      [...opened.values()]
        .sort((a, b) => Number(a.option > b.option) - Number(a.option < b.option))
        .map(async ({ option, path, file }) => ({ path, ...(await file.identify()), ...(option && { option }) })),
    );
    const first = recorded.find((input) => input.path !== null)?.path;
    const findings = [...alphaFindings(options), ...result.findings];
    const report = withMentions(settle(request.analysis, recorded, { ...result, findings }));
    return relocate({ report, folder: request.folder }, first ? dirname(first) : request.folder);
  }

  /** The request's files, and a record of those opened so far, with the option that names each, or else "". */
  inputsFor(request: Pick<AnalysisRequest, 'source' | 'others' | 'folder'>, settings: RunSettings = {}) {
    const opened = new Map<string | number, { option: string; path: string | null; file: Pick<Table, 'identify'> }>();
    const admitted = async (given: string) => {
      const path = resolve(request.folder, given);
      await settings.admit?.(path);
      return path;
    };
    /** `key` is an option, or an operand's position. */
    const open = async (key: string | number, source: Source | undefined) => {
      if (!source) throw new InputError('no-input', 'This analysis needs a file to read.');
      const path = 'path' in source ? await admitted(source.path) : null;
      const table = await this.table(path === null ? source : { path }, settings.progress);
      opened.set(key, { option: typeof key === 'string' ? key : '', path, file: table });
      return { table, path };
    };
    const inputs: RunInputs = {
      main: async () => (await open(0, request.source)).table,
      named: async (option, path) => (await open(option, { path })).table,
      async all() {
        const tables = [];
        for (const [i, source] of [request.source, ...(request.others ?? [])].entries())
          tables.push(await open(i, source));
        return tables;
      },
      async report(option, given) {
        const path = await admitted(given);
        const { report } = await (await import('./review/open-report.js')).openReport(path, given);
        const sha256 = await fileBytes(path).sha256();
        opened.set(option, { option, path, file: { identify: () => Promise.resolve({ sha256, rows: 0 }) } });
        return report;
      },
    };
    return { inputs, opened };
  }

  /** A table is kept until its content changes. */
  async table(source: Source, progress?: Listener): Promise<Table> {
    const { identity, version } = await identify(source);
    const viewFor =
      this.#kept.find((kept) => kept.identity === identity && kept.version === version)?.viewFor ??
      (await sharedTable(source, this.threading.threads, progress));
    const others = this.#kept.filter((kept) => kept.identity !== identity);
    this.#kept = [{ identity, version, viewFor }, ...others].slice(0, KEPT_TABLES);
    return viewFor(progress);
  }
}
