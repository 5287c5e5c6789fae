import type * as z from 'zod';
import type { Threads } from '../core/jobs.js';
import type { Progress } from '../core/progress.js';
import type { AnalysisInfo } from '../core/request.js';
import type { Needs } from '../inputs/needs.js';
import type { Report, Result } from '../report/report.js';
import type { Inputs, Table } from '../tables/table.js';
import type { Cases } from './cases.js';

/** What belongs to the machine, and so never to a report. */
export interface Context {
  /** Tells of a step. It is also where a cancelled run ends, by throwing, so long work should call it often. */
  progress: (progress: Progress) => void;
  threads?: Threads;
  /** Takes the test rows themselves, for a front end that lists them. */
  offerCases?: (cases: Cases) => void;
}

/** The files of one run. Each that is opened is recorded in the report. */
export interface RunInputs extends Inputs {
  /** Every table of an analysis of several, in the order given. A path is absolute, or null for data in memory. */
  all(): Promise<{ table: Table; path: string | null }[]>;
  /** A saved report, which the option called `option` names. */
  report(option: string, path: string): Promise<Report>;
}

/** What every front end knows of an analysis or a study. Flags, controls, completions and docs come from it. */
export interface Declaration<Schema extends z.ZodObject = z.ZodObject> extends Pick<
  AnalysisInfo,
  'title' | 'question' | 'input' | 'examples' | 'declines'
> {
  options: Schema;
}

export interface Analysis<Schema extends z.ZodObject = z.ZodObject> extends Declaration<Schema> {
  input: 'table' | 'tables' | 'none';
  /** The columns that a table must have, so that an editor can tell which analyses suit it. */
  needs?: Needs;
  run(inputs: RunInputs, options: z.output<Schema>, context: Context): Promise<Result>;
  /** The command line's exit status, for an analysis that can serve as a gate. */
  exitStatus?(report: Report): number;
}

export const defineAnalysis = <Schema extends z.ZodObject>(analysis: Analysis<Schema>): Analysis<Schema> => analysis;
