// Every message between the extension and its pages.
import type { CasePage } from './cases.js';
import type { Screen } from './notebook.js';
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
  content: { report: Report } | Screen | null;
  /** The rows behind the report, under it. `closed` says that a click can open them. */
  cases: CasePage | 'closed' | null;
  /** What the editor keeps for the page, and gives back after a reload. */
  kept: unknown;
}

/** A chart or a table to save. Messages may travel as JSON, which has no bytes. */
export interface ViewFile {
  name: string;
  base64: string;
}

/** What a page does for the extension. */
export interface PageSide<Report> {
  update: (state: Partial<PageState<Report>>) => void;
}

/** What the extension does for a page. */
export interface ExtensionSide<Report> {
  ready: (nothing: object) => void;
  act: (action: { id: string; argument?: unknown }) => unknown;
  analyse: (related: { analysis: string }) => Promise<Report>;
  save: (file: ViewFile) => unknown;
  fault: (fault: { message: string }) => void;
}
