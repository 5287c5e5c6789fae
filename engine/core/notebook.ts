// What notebooks store, and what a cell shows while it runs.

/** A report, without its `calibration`. */
export const REPORT_TYPE = 'application/vnd.fairset.report+json';
/** A `Screen`. */
export const SCREEN_TYPE = 'application/vnd.fairset.screen+json';

/** `screen` names one of views/screens, which draws `data`. */
export interface Screen {
  screen: string;
  data: unknown;
}

/** One output, by MIME type: JSON for a `+json` type, and text for the others. */
export type Output = Record<string, unknown>;

export interface CellError {
  name: string;
  message: string;
  /** The calls that lie in cells, innermost first. `run` is the execution count, and lines count from 1. */
  frames: { run: number; line: number; source: string }[];
}

export type CellEvent =
  | { type: 'print'; stream: 'stdout' | 'stderr'; text: string }
  | { type: 'show'; output: Output }
  /** Work in progress: each replaces the last with its `id`, and one with no `output` removes it. */
  | { type: 'status'; id: number; output?: Output };

/** `metric-fair` is the function `metricFair`. */
export const functionName = (analysis: string): string => analysis.replace(/-(.)/g, (_, c: string) => c.toUpperCase());

/** The metadata of an output that shows work under way. A saved notebook does not keep it. */
export const UNDER_WAY = { fairsetUnderWay: true };

/** What marks an .ipynb file as one for the Fairset kernel. */
export const NOTEBOOK_METADATA = {
  metadata: {
    kernelspec: { display_name: 'Fairset', language: 'typescript', name: 'fairset' },
    language_info: { name: 'typescript' },
  },
  nbformat: 4,
  nbformat_minor: 5,
};
