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

/** What an analysis works out. The runtime adds the rest of the report. */
export interface Result {
  /** The answer in one or two plain sentences. */
  verdict: string;
  recommendation?: { method: string; text: string };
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
  analysis: string;
  inputs: ReportInput[];
}

export const isMeasured = (cell: Cell | undefined): cell is Measured => typeof cell === 'object' && cell !== null;

/** A measured cell as numbers, or null if the cell is anything else. */
export function estimateOf(cell: Cell | undefined): (Estimate & { floor?: number }) | null {
  if (!isMeasured(cell)) return null;
  const estimate = { value: Number(cell.value), low: Number(cell.low), high: Number(cell.high) };
  return cell.floor === undefined ? estimate : { ...estimate, floor: Number(cell.floor) };
}
