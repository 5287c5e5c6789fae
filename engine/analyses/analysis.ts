import type * as z from 'zod';
import type { Progress } from '../core/progress.js';
import type { AnalysisInfo } from '../core/request.js';
import type { Result } from '../report/report.js';
import type { Inputs } from '../tables/table.js';

/** What belongs to the machine, and so never to a report. */
export interface Context {
  progress: (progress: Progress) => void;
}

/** What every front end knows of an analysis or a study. Flags, controls, completions and docs come from it. */
export interface Declaration<Schema extends z.ZodObject = z.ZodObject> extends Pick<
  AnalysisInfo,
  'title' | 'question' | 'input' | 'examples'
> {
  options: Schema;
}

export interface Analysis<Schema extends z.ZodObject = z.ZodObject> extends Declaration<Schema> {
  input: 'table' | 'none';
  run(inputs: Inputs, options: z.output<Schema>, context: Context): Promise<Result>;
}

export const defineAnalysis = <Schema extends z.ZodObject>(analysis: Analysis<Schema>): Analysis<Schema> => analysis;
