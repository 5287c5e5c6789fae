// A study asks a model and writes a log. An analysis turns the log into the report, so `verify` needs no model.
import * as z from 'zod';
import type { Finding } from '../core/finding.js';
import type { Highlight } from '../core/model-run.js';
import { InputError } from '../core/problem.js';
import { count } from '../core/words.js';
import type { Embed } from '../models/embeddings.js';
import type { Media } from '../models/model.js';
import type { LogRow, Sampling, Task } from '../models/task.js';
import type { Inputs } from '../tables/table.js';
import type { Context, Declaration } from './analysis.js';
import { about } from './options.js';

export interface StudyContext extends Context {
  /** `main` is the table that the option `data` names. */
  inputs: Inputs;
  /** An image or audio file, by a path that starts from the folder of `data`. */
  media: (path: string) => Promise<Media>;
  /** The name for the log. It is `SIMULATED` for the simulated model. */
  model: string;
  /** Present if the user chose an embedding model. Before the estimate is accepted, its vectors may be made up. */
  embed?: Embed;
}

export interface Plan {
  /** Asked in this order. A block reaches the log whole or not at all, so a run that stops early is still balanced. */
  blocks: Task[][];
  /** What the two parts of a task's cell are called. */
  axes: [string, string];
  /** The log's header. */
  columns: string[];
  /** The columns or other texts that the prompts hold. */
  sends: string[];
  /** Shown with the estimate: warnings, and what the run can detect. */
  notes: Finding[];
  /** Cases worth a look, from the log's rows. They hold the user's texts, so they are shown and never saved. */
  highlights?: (rows: LogRow[]) => Highlight[];
  /** What turns the log into the report. */
  report: { analysis: string; options: Record<string, unknown> };
}

type StudySchema = z.ZodObject & z.ZodType<Sampling>;

export interface Study<Schema extends z.ZodObject = StudySchema> extends Declaration<Schema> {
  input: 'study';
  /** It asks nothing, and throws an `InputError` for any mistake in the study. */
  plan(options: z.output<Schema>, context: StudyContext): Promise<Plan>;
}

export const defineStudy = <Schema extends StudySchema>(study: Study<Schema>): Study<Schema> => study;

/** Every study has these. */
export const samplingOptions = {
  temperature: about(z.number().min(0).max(2).default(0.7), 'Temperature', "The model's sampling temperature."),
  maxTokens: about(z.int().min(1).default(1024), 'Token limit', 'The most tokens in a reply, reasoning included.'),
};

export const dataOption = (help: string) => about(z.string().min(1).optional(), 'Data', help, { names: 'file' });

const MOST_TASKS = 1_000_000;

/** To be called before the tasks are made. */
export function requireRunSize(tasks: number): void {
  if (tasks <= MOST_TASKS) return;
  const found = `This study has ${count(tasks)} decisions, and the limit is ${count(MOST_TASKS)}.`;
  throw new InputError('too-large', `${found} Use fewer items or repeats.`);
}
