import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Analysis, Context } from '../analyses/analysis.js';
import { analyses } from '../analyses/index.js';
import { alphaFindings } from '../analyses/options.js';
import { parseOptions } from '../analyses/parse-options.js';
import { InputError } from '../core/problem.js';
import type { AnalysisRequest, Source } from '../core/request.js';
import { settle } from '../report/settle.js';
import { fileVersion } from '../tables/bytes.js';
import { openTable } from '../tables/open.js';
import type { Inputs, Table } from '../tables/table.js';
import { type Outcome, relocate } from './outcome.js';

export interface RunSettings extends Partial<Context> {
  /** Called with the absolute path of each file before it is read. It throws to refuse the file. */
  admit?: (path: string) => void | Promise<void>;
}

const KEPT_TABLES = 4;

// The build puts it beside this code. Run from source there is none, and one thread reads.
const threadScript = [new URL('table-thread.js', import.meta.url)].find(existsSync);

async function loadAnalysis(name: string): Promise<Analysis> {
  if (!Object.hasOwn(analyses, name)) {
    const known = Object.keys(analyses).join(', ');
    throw new InputError('unknown-analysis', `There is no analysis "${name}". The analyses are ${known}.`);
  }
  return (await analyses[name as keyof typeof analyses]()).default;
}

/** Runs analyses, and keeps the last few tables that they read, so that a changed option costs no second read. */
export class Session {
  readonly #threads = Number(process.env.FAIRSET_THREADS) || availableParallelism();
  #kept: { identity: string | Source; version: string; table: Table }[] = [];
  #progress: Context['progress'] = () => {};

  async run(request: AnalysisRequest, settings: RunSettings = {}): Promise<Outcome> {
    const analysis = await loadAnalysis(request.analysis);
    const options = parseOptions(analysis.options, request.options);
    const { inputs, opened } = this.inputsFor(request, settings);
    const result = await analysis.run(inputs, options, { progress: this.#progress });
    const recorded = await Promise.all(
      [...opened]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(async ([option, { path, table }]) => ({ path, ...(await table.identify()), ...(option && { option }) })),
    );
    const first = recorded.find((input) => input.path !== null)?.path;
    const findings = [...alphaFindings(options), ...result.findings];
    const report = settle(request.analysis, recorded, { ...result, findings });
    return relocate({ report, folder: request.folder }, first ? dirname(first) : request.folder);
  }

  /** The request's files, and a record of those opened so far, by the option that names each ("" for the main one). */
  inputsFor(request: Pick<AnalysisRequest, 'source' | 'folder'>, settings: RunSettings = {}) {
    this.#progress = settings.progress ?? (() => {});
    const opened = new Map<string, { path: string | null; table: Table }>();
    const open = async (option: string, source: Source) => {
      const path = 'path' in source ? resolve(request.folder, source.path) : null;
      if (path !== null) await settings.admit?.(path);
      const table = await this.table(path === null ? source : { path });
      opened.set(option, { path, table });
      return table;
    };
    const inputs: Inputs = {
      main: async () => {
        if (!request.source) throw new InputError('no-input', 'This analysis needs a file to read.');
        return open('', request.source);
      },
      named: (option, path) => open(option, { path }),
    };
    return { inputs, opened };
  }

  /** A file is kept until it changes on disk, and data in memory for as long as the same object is given. */
  async table(source: Source): Promise<Table> {
    const identity = 'path' in source ? source.path : source;
    // A missing file is for `openTable` to explain.
    const file = 'path' in source ? await stat(source.path).catch(() => undefined) : undefined;
    const version = file ? fileVersion(file) : '';
    const table =
      this.#kept.find((kept) => kept.identity === identity && kept.version === version)?.table ??
      (await openTable(source, {
        threads: this.#threads,
        threadScript,
        progress: (progress) => this.#progress(progress),
      }));
    const others = this.#kept.filter((kept) => kept.identity !== identity);
    this.#kept = [{ identity, version, table }, ...others].slice(0, KEPT_TABLES);
    return table;
  }
}
