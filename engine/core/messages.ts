// Every message between the extension and its pages.
import type { Problem } from './problem.js';
import type { Progress } from './progress.js';
import type { OptionInfo } from './request.js';

export interface Button {
  id: string;
  label: string;
  help?: string;
  primary?: boolean;
}

/** A table's column names and first rows. */
export interface Preview {
  columns: readonly string[];
  rows: readonly (readonly string[])[];
  /** A few of each column's different values, from further down too. */
  examples: string[][];
}

export interface Controls {
  options: OptionInfo[];
  values: Record<string, unknown>;
  columns: readonly string[];
}

/** What a page shows. An update names only what changes, and `null` clears. */
export interface PageState<Report> {
  title: string;
  subtitle: string;
  buttons: Button[];
  /** A line above the content, such as that a report's input has changed. */
  notice: { text: string; tone: 'info' | 'warning' | 'error' } | null;
  progress: Progress | null;
  /** With these the page is live: it can change options and ask for other analyses. */
  controls: Controls | null;
  /** `screen` names a file of views/screens, which draws `data`. */
  content: { report: Report } | { screen: string; data: unknown } | null;
}

export type ToPage<Report> =
  | { type: 'update'; state: Partial<PageState<Report>> }
  | { type: 'analysed'; id: number; report?: Report; problem?: Problem };

export type FromPage<Table> =
  | { type: 'ready' }
  | { type: 'action'; id: string; argument?: unknown }
  | { type: 'analyse'; id: number; analysis: string }
  | { type: 'save-image'; name: string; bytes: Uint8Array }
  | { type: 'save-table'; name: string; table: Table }
  | { type: 'fault'; message: string };
