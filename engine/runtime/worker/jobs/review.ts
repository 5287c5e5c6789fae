// The editor's work on saved reports. Each arrives as text, since it may be unsaved or come from version control.
import { compareReports } from '../../../report/diff.js';
import { draftPolicy } from '../../../report/draft.js';
import { reportToJson } from '../../../report/json.js';
import { parseReport } from '../../../report/parse.js';
import { policyToJson } from '../../../report/policy.js';
import { faultRemark, type NamedText, policyRemarks, type Remark, staleRemarks } from '../../../report/remarks.js';
import type { Outcome } from '../../outcome.js';
import { checkReport } from '../../review/check-report.js';
import { exportReport } from '../../review/export.js';
import { inputStates } from '../../review/inputs.js';
import { rerunReport, verifyReport } from '../../review/rerun.js';
import type { JobContext } from '../job.js';

export interface ReportText extends NamedText {
  folder: string;
  /** Nothing outside this folder is read. */
  project: string;
}

const open = ({ text, name, folder }: ReportText): Outcome => ({ report: parseReport(text, name), folder });

async function inspect({ file, policy }: { file: ReportText; policy?: NamedText }) {
  try {
    const saved = open(file);
    const states = await inputStates(saved, file.project);
    const changed = states.flatMap((state, i) => (state === 'changed' ? [i] : []));
    const remarks: Remark[] = [
      ...staleRemarks(saved.report, file.text, changed),
      ...(policy ? policyRemarks(saved.report, file.text, policy) : []),
    ];
    return { remarks, inputs: saved.report.inputs };
  } catch (error) {
    return { remarks: [faultRemark(error, 'inReport')], inputs: [] };
  }
}

const tasks = {
  open,
  inspect,
  compare: ([before, after]: ReportText[]) =>
    compareReports({ ...open(before), name: before.name }, { ...open(after), name: after.name }),
  verify: (file: ReportText, { progress }: JobContext) =>
    verifyReport(open(file), file.name, file.project, { progress }),
  rerun: async ({ file, anywhere }: { file: ReportText; anywhere: boolean }, { progress }: JobContext) =>
    reportToJson((await rerunReport(open(file), anywhere ? null : file.project, { progress })).report),
  check: ({ file, policy }: { file: ReportText; policy: NamedText }) =>
    checkReport(open(file), file.name, policy, file.project),
  draft: ({ file, method }: { file: ReportText; method?: string }) =>
    policyToJson(draftPolicy(open(file).report, method)),
  export: (given: { outcome: Outcome; path: string; sources: string[]; table?: string }) =>
    exportReport(given.outcome, given.path, given.sources, given.table),
};

export type Tasks = typeof tasks;

export default function review({ task, input }: { task: keyof Tasks; input: unknown }, context: JobContext): unknown {
  return tasks[task](input as never, context);
}
