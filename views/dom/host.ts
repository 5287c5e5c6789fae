import type { Mention } from '../../engine/core/mention.js';
import type { ViewFile } from '../../engine/core/messages.js';
import type { Report, ReportTable, Row } from '../../engine/report/report.js';
import type { Opens } from '../charts/chart.js';

/** What the place that shows a view can do for it. A button that needs what is missing is not drawn. */
export interface ViewHost {
  /** What the sections are of, for a saved chart to say. */
  subject?: string;
  /** Saves a chart or a table. */
  save?: (name: string, bytes: Uint8Array) => void;
  /** The control of an option that a message names: what to call it, and how to go there. */
  control?: (mention: Mention) => { label: string; show: () => void } | undefined;
  /** Lists the rows behind a row of a table, which these cells identify. */
  showCases?: (keys: Row) => void;
  act?: (id: string, argument: unknown) => void;
  /** Runs the analysis again with these options changed, or opens another with them. */
  rerun?: (options: Record<string, unknown>, analysis?: string) => void;
  /** Runs another analysis on the same data. */
  analyse?: (analysis: string) => Promise<Report>;
}

/** What drawing a section may use. `memory` outlives a redraw, so that the reader's sorting and choices do too. */
export interface Scene {
  host: ViewHost;
  memory: Map<string, unknown>;
  redraw: () => void;
  /** What the section being drawn is of, with the choices that lead to it. */
  subject: () => string;
}

/** A table whose rows have only these keys is about the test rows, in parts that can be listed. */
const CASE_KEYS = ['method', 'group', 'class', 'size', 'tenth', 'search', 'trait'];

/** What a click on a row of a table, or on its point in a chart, leads to here. */
export function drillOf({ table, opens }: { table: ReportTable; opens?: Opens }, { rerun, showCases }: ViewHost) {
  if (opens)
    return (
      rerun && { help: `Open its ${opens.analysis}.`, go: (keys: Row) => rerun(opens.options(keys), opens.analysis) }
    );
  const hasCases = table.keys.length > 0 && table.keys.every((key) => CASE_KEYS.includes(key));
  return hasCases && showCases ? { help: 'See these cases.', go: showCases } : undefined;
}

export function fileName(title: string, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['fairset'];
  return `${words.join('-').slice(0, 60)}.${extension}`;
}

export const viewFile = (name: string, bytes: Uint8Array): ViewFile => ({
  name,
  base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')),
});
