import { reportToJson } from '../engine/report/json.js';
import type { Outcome } from '../engine/runtime/outcome.js';

export interface OutputFlags {
  json?: boolean;
  out?: string;
  details?: boolean;
}

/** Prints a report, then saves it: a path that cannot be written does not lose the result. */
export async function deliver(outcome: Outcome, { json, out, details }: OutputFlags): Promise<void> {
  const { report } = outcome;
  process.stdout.write(json ? reportToJson(report) : (await import('./report-text.js')).reportToText(report, details));
  if (out === undefined) return;
  await (await import('../engine/runtime/save.js')).saveReport(outcome, out);
  if (!json) console.log(`\nSaved ${out}`);
}
