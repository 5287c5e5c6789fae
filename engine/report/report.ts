import type { Estimate } from '../core/estimate.js';
import type { Finding } from '../core/finding.js';

export const FORMAT_VERSION = 1;

/** JSON has no infinity, so a report spells it. `Number()` reads both forms. */
export type Figure = number | 'Infinity' | '-Infinity';

export interface Measured {
  value: Figure;
  low: Figure;
  high: Figure;
  /** Every disparity has one. */
  floor?: Figure;
  /** The standard error that another draw of calibration rows would add, and that `low` and `high` leave out. */
  luck?: Figure;
}

/** `null` is a figure that cannot be estimated; a finding says why. */
export type Cell = string | number | boolean | null | Measured;
export type Row = Record<string, Cell>;

export interface Column {
  title: string;
  /** `rate` is a fraction shown in percent, `points` a difference of rates, `name` text, `count` a whole number. */
  unit: 'name' | 'count' | 'rate' | 'points' | 'labels' | 'number';
  /** One line that explains the term. */
  help: string;
  better: 'lower' | 'higher' | 'neither' | { near: number };
  /** Summaries leave it out. */
  detail?: boolean;
}

export interface ReportTable {
  title: string;
  /** The columns that identify a row. */
  keys: string[];
  columns: Record<string, Column>;
  rows: Row[];
  /** The names of the columns, in order. See order.ts. */
  order?: string[];
  /** It backs a chart or a drill-down, so summaries leave it out. */
  detail?: boolean;
}

export interface ReportInput {
  /** Relative, with forward slashes; null for unsaved text and data in memory. */
  path: string | null;
  sha256: string;
  rows: number;
  /** The option that names this file. The main input has none. */
  option?: string;
}

/** What a reader sees first, in one screen. */
export interface Answer {
  headline: string;
  /** At most four short lines, each figure with its interval and floor. */
  evidence: string[];
  /** What to do, and what that costs and whom. */
  action?: string;
  cost?: string;
}

/** What an analysis works out. The runtime adds the rest of the report. */
export interface Result {
  /** The answer's headline and evidence, as one paragraph. */
  verdict: string;
  answer?: Answer;
  /** `method` is null when no method is acceptable. */
  recommendation?: { method: string | null; text: string };
  /** Every resolved option and column role. */
  options: Record<string, unknown>;
  findings: Finding[];
  /** What each method promises, and what it does not. */
  guarantees?: { method: string; text: string }[];
  tables: Record<string, ReportTable>;
  /** Fitted state at full precision, for `predict`. */
  calibration?: unknown;
}

export interface Report extends Result {
  fairset: typeof FORMAT_VERSION;
  /** The release that made it. The first did not say. */
  release?: string;
  analysis: string;
  inputs: ReportInput[];
  /** Where its text names an option, so that each front end can spell it. `in` is a path, such as "findings/2/text". */
  mentions?: { in: string; at: number; option: string; value?: unknown }[];
  /** The names of the tables, the most important first. */
  order?: string[];
}

/** A table's or a row's own entry: a name from a file may be "constructor". */
export const own = <Value>(record: Record<string, Value>, name: string): Value | undefined =>
  Object.hasOwn(record, name) ? record[name] : undefined;

/** The fields of a result that hold its answer. */
export const answered = (answer: Answer): Pick<Result, 'verdict' | 'answer'> => ({
  verdict: [answer.headline, ...answer.evidence].join(' '),
  answer,
});

export const answerOf = ({ answer, verdict, recommendation }: Result): Answer =>
  answer ?? { headline: verdict, evidence: [], action: recommendation?.text };

/** A finding that says again what the answer does, and so has no place on the first screen. */
export const repeatsAnswer = (result: Result, { text }: Finding): boolean =>
  answerOf(result).evidence.some((line) => text.startsWith(line) || line.includes(text));

/** A finding's text, less the sentences after its first that the answer has already said. */
export function besideAnswer(result: Result, { text }: Finding): string {
  const { evidence, action = '' } = answerOf(result);
  const sentencesOf = (some: string) => some.split(/(?<=\.) (?=[A-Z])/);
  const said = new Set([...evidence, action].flatMap(sentencesOf));
  return sentencesOf(text)
    .filter((sentence, i) => i === 0 || !said.has(sentence))
    .join(' ');
}

export const isMeasured = (cell: Cell | undefined): cell is Measured => typeof cell === 'object' && cell !== null;

export const hasIntervals = ({ rows }: ReportTable): boolean => rows.some((row) => Object.values(row).some(isMeasured));

/** A measured cell as numbers, or null if the cell is anything else. */
export function estimateOf(cell: Cell | undefined): (Estimate & { floor?: number; luck?: number }) | null {
  if (!isMeasured(cell)) return null;
  return {
    ...{ value: Number(cell.value), low: Number(cell.low), high: Number(cell.high) },
    ...(cell.floor !== undefined && { floor: Number(cell.floor) }),
    ...(cell.luck !== undefined && { luck: Number(cell.luck) }),
  };
}

/** How many independent observations a row's figures rest on, or NaN if it does not say. */
export const countOf = (row: Row): number => Number(row.people ?? row.n);
