// The package's public types. The build adds a function and an options type for each analysis.
import type { Finding } from '../../core/finding.js';
import type { RunEstimate, RunLimits, ServerProvider, Tokens } from '../../core/model-run.js';
import type { Progress } from '../../core/progress.js';
import type { Source } from '../../core/request.js';
import type { Report } from '../../report/report.js';

export type Options = Record<string, unknown>;

/** As much of a Danfo.js data frame as Fairset needs to know. */
export interface Frame {
  columns: string[];
  values: unknown[];
  shape: number[];
}

/** A file's path, an array of rows, an object of columns, a data frame, or a file's text or bytes. */
export type Data = string | URL | readonly object[] | Record<string, ArrayLike<unknown>> | Frame | Source;

/** What belongs to one call on one machine, and so never to a report. */
export interface Settings {
  /** The folder that relative paths start from. By default, the working directory. */
  folder?: string;
  progress?: (progress: Progress) => void;
  /** Is told what a report cannot hold, such as that a study stopped early. By default, `console.warn`. */
  warn?: (text: string) => void;
  /** Is shown a study's estimate. Nothing is sent unless it gives true. */
  confirm?: (estimate: RunEstimate) => boolean | Promise<boolean>;
  /** Cancels. A study keeps what was answered. */
  signal?: AbortSignal;
}

/** What a study takes besides its own options, as its command does. */
export interface RunOptions extends RunLimits {
  /** The model to ask. "simulated" needs no server and no key. */
  model?: string;
  baseUrl?: string;
  provider?: ServerProvider;
  /** The environment variable that holds the key for this server. */
  keyEnv?: string;
  embeddingModel?: string;
  /** Dollars for a million tokens. */
  price?: Tokens;
  /** Where the decision log goes. */
  log?: string;
  /** The folder within which the study may read. */
  workspace?: string;
  /** Accepts the estimate without asking. */
  yes?: boolean;
}

export interface PredictOptions {
  /** Unless set, the one that the report recommends. */
  method?: string;
  group?: string | readonly string[];
  key?: string;
  probabilities?: string;
  logits?: string;
  classes?: readonly string[];
}

/** What to take from a report, as for the command `export`. */
export interface ExportOptions {
  /** For .csv and .tex. */
  table?: string;
  /** For .md and .html: a model card, which several reports always make. */
  card?: boolean;
  /** For .svg: a chart's name, a part of it, or its number. By default, the first. */
  chart?: string;
  /** For a model card, .svg, .py, .mjs and .sql. By default, the one that the report recommends. */
  method?: string;
  /** For .sql: the database, and the table to read. */
  dialect?: 'duckdb' | 'postgres' | 'spark';
  from?: string;
  /** For .sql: a query that counts the sets, by this period. */
  tallies?: boolean;
  period?: 'hour' | 'day' | 'week' | 'month' | 'value';
  /** For .sql: the table's columns, where they are not the report's. */
  key?: string;
  label?: string;
  time?: string;
}

export interface Predictions {
  method: string;
  findings: Finding[];
  /** The new rows' own columns, then `set` and `size`, or the ends of each interval. */
  columns: Record<string, ArrayLike<string | number | string[]>>;
}

/** A report, with what can be done with it. `JSON.stringify` gives the report alone. */
export interface Result extends Report {
  /** A table as a Danfo.js data frame. A measured `size` gives the columns `size`, `size_low` and `size_high`. */
  frame<DataFrame = Frame>(table: string): Promise<DataFrame>;
  /** Sets or intervals for new rows, from this report's calibration. */
  predict(data: Data, options?: PredictOptions, settings?: Settings): Promise<Predictions>;
  /** Saves the report, or a part of it, in the format that the path's ending names. */
  save(path: string, options?: ExportOptions): Promise<void>;
  /** The names of the charts, the main one first. */
  charts(): Promise<string[]>;
  /** A chart as SVG, by its name, a part of that, or its number. By default, the first. */
  svg(chart?: string | number, options?: { method?: string }): Promise<string>;
  /** The answer in one screen, as the command line and `console.log` print it; or, with `details`, everything. */
  toText(options?: { details?: boolean }): string;
  toMarkdown(): string;
}

/** A result, or the path of a saved report. */
export type Reviewed = Result | string;

/** The result of `diff`, `check` or `verify`. */
export interface Judgement extends Result {
  status: string;
}

export interface Tools {
  /** Runs an analysis or a study by the name that it has on the command line. */
  run(analysis: string, data?: Data | readonly Data[], options?: Options, settings?: Settings): Promise<Result>;
  /** Reads a table of any format into a Danfo.js data frame. */
  frame<DataFrame = Frame>(data: Data): Promise<DataFrame>;
  /** The path of a sample that comes with Fairset, such as "wages.csv". */
  sample(name: string): string;
  /** Opens a saved report. */
  open(path: string): Promise<Result>;
  /** What changed between two reports by more than noise. */
  diff(before: Reviewed, after: Reviewed): Promise<Judgement>;
  /** Holds a report to a policy: a path, an object, or else the nearest file. The status is pass, fail or undecided. */
  check(report: Reviewed, policy?: string | object): Promise<Judgement>;
  /** Runs a report's analysis again on its recorded inputs. The status is agrees if every figure does. */
  verify(report: Reviewed): Promise<Judgement>;
  /** Saves a report, or several as one document, in the format that the ending of `out` names. */
  export(reports: Reviewed | readonly Reviewed[], options: ExportOptions & { out: string }): Promise<void>;
}
