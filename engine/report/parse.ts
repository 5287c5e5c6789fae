// Text to a report. It may come from a stranger, so nothing reads one before it has passed through here.
import { InputError } from '../core/problem.js';
import { inOrder } from './order.js';
import { FORMAT_VERSION, type Report } from './report.js';
import { reportSchema } from './schema.js';
import { refuseOversized } from './file.js';
import { assertShape, parseJson, type Stored } from './stored.js';

/** The report in `text`, with any fields that this release does not know. `name` is what messages call it. */
export function parseReport(text: string, name: string): Report {
  refuseOversized(text.length, name);
  const remedy = 'It may have been edited or damaged: restore it from version control, or run the analysis again.';
  const stored: Stored = { kind: 'report', name, text: text.replace(/^\uFEFF/, ''), remedy };
  const value = parseJson(stored);
  const version = (value as { fairset?: unknown } | null)?.fairset;
  if (version === undefined) {
    const advice = 'To make one, save an analysis as NAME.fairset.json.';
    throw new InputError('not-a-report', `${name} is not a Fairset report: it has no "fairset" field. ${advice}`);
  }
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    const found = `${name} is in report format ${version}, which is newer than this release reads (${FORMAT_VERSION}).`;
    throw new InputError('newer-report', `${found} Update Fairset to open it.`);
  }
  assertShape(stored, value, reportSchema);
  return inOrder(value);
}
