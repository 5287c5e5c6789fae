// The ways in which a report is given to an operation.
import { resolve } from 'node:path';
import { parseReport } from '../../report/parse.js';
import type { NamedText } from '../../report/remarks.js';
import { inputPaths, type Outcome } from '../outcome.js';
import { projectOf } from '../project.js';
import { openReport } from '../review/open-report.js';
import type { Call } from './operation.js';

/** A report as the editor has it: its text may be unsaved, or come from version control. */
export interface ReportText extends NamedText {
  folder: string;
  /** Nothing outside this folder is read. */
  project: string;
}

export type ReportSource = { path: string } | ReportText | Outcome;

async function read(source: ReportSource, call: Call): Promise<Outcome & { name: string }> {
  if ('report' in source) return { name: 'the report', ...source };
  if ('text' in source) return { ...source, report: parseReport(source.text, source.name) };
  const path = resolve(call.folder, source.path);
  call.admit(path);
  return { ...(await openReport(path, source.path)), name: source.path };
}

/** `name` is what messages call it. */
export async function openSource(source: ReportSource, call: Call) {
  const { report, folder, name } = await read(source, call);
  inputPaths({ report, folder }).forEach(call.admit);
  return { report, folder, name, project: 'project' in source ? source.project : projectOf(folder, call.folder) };
}
