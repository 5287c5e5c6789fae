import type { Report, ReportTable } from '../../engine/report/report.js';

/** What the place that shows a view can do for it. A button that needs what is missing is not drawn. */
export interface Host {
  /** `name` ends in .svg or .png. */
  saveImage?: (name: string, bytes: Uint8Array) => void;
  /** `name` ends in .csv. */
  saveTable?: (name: string, table: ReportTable) => void;
  act?: (id: string, argument: unknown) => void;
  /** Runs the analysis again with these options changed, or opens another with them. */
  rerun?: (options: Record<string, unknown>, analysis?: string) => void;
  /** Runs another analysis on the same data. */
  analyse?: (analysis: string) => Promise<Report>;
}

/** What drawing a section may use. `memory` outlives a redraw, so that the reader's sorting and choices do too. */
export interface Scene {
  host: Host;
  memory: Map<string, unknown>;
  redraw: () => void;
}

export function fileName(title: string, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['fairset'];
  return `${words.join('-').slice(0, 60)}.${extension}`;
}
