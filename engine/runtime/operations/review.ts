// Work on saved reports: diff, check, policy and verify, and what the editor shows of them.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { about } from '../../analyses/options.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { checkReview } from '../../report/check.js';
import { compareReports } from '../../report/diff.js';
import { draftPolicy } from '../../report/draft.js';
import { POLICY_FILE } from '../../report/file.js';
import { reportToJson } from '../../report/json.js';
import { parsePolicy, policyToJson } from '../../report/policy.js';
import { faultRemark, type NamedText, policyRemarks, type Remark, staleRemarks } from '../../report/remarks.js';
import { applyPolicy } from '../../report/rulings.js';
import { inputPaths } from '../outcome.js';
import { ancestors, isWithin } from '../project.js';
import { inputStates, pathsThatAre } from '../review/inputs.js';
import { readText } from '../review/open-report.js';
import { rerunReport, verifyReport } from '../review/rerun.js';
import { writeWhole } from '../write.js';
import { type Call, pathIn } from './operation.js';
import { openSource, type ReportSource, type ReportText } from './reports.js';
import { openRevision } from './revision.js';
import { defineTool, operand, textOption } from './tool.js';

const OLD = 'samples/review/v1.fairset.json';
const NEW = 'samples/review/v2.fairset.json';
const EXIT = { pass: 0, fail: 1, undecided: 3 };

const report = operand<ReportSource>();
const reportOperand = (help: string) => [{ name: 'report', kind: 'report' as const, help }];

/** The later side of a comparison, and the earlier: another report, or a lone file as it was committed. */
async function sidesOf(first: ReportSource, second: ReportSource | undefined, base: string | undefined, call: Call) {
  if (second) {
    if (base !== undefined)
      throw new InputError('bad-option', `Give two reports, or one and ${mention('base')}, not both.`);
    const [before, after] = [await openSource(first, call), await openSource(second, call)];
    if ('report' in first) before.name = 'the old report';
    if ('report' in second) after.name = 'the new report';
    return [before, after];
  }
  if (!('path' in first)) throw new InputError('not-a-report', 'Give two reports, or the path of a committed one.');
  const after = await openSource(first, call);
  const name = `${first.path} at ${base ?? 'HEAD'}`;
  const before = openRevision(resolve(call.folder, first.path), base ?? 'HEAD', name);
  inputPaths(before).forEach(call.admit);
  return [{ ...before, name }, after];
}

export const diff = defineTool(
  {
    question: 'What changed between two reports, and is it more than noise?',
    examples: [`diff ${OLD} ${NEW}`, `diff ${OLD} ${NEW} --out comparison.html`],
    gives: 'report',
    operands: [
      { name: 'old', kind: 'report', help: 'The earlier report. Alone, it is compared with its committed version.' },
      { name: 'new', kind: 'report', help: 'The later report, of the same analysis.', optional: true },
    ],
    input: z.strictObject({
      old: report,
      new: report.optional(),
      base: textOption('Revision', 'The Git branch, tag or commit that a lone report is compared with. Default: HEAD.'),
    }),
  },
  async (input, call) => {
    const [before, after] = await sidesOf(input.old, input.new, input.base, call);
    return { report: compareReports(before, after), folder: call.folder };
  },
);

export const verify = defineTool(
  {
    question: 'Does a rerun give the same report? Exits with 1 if the input changed or the figures differ.',
    examples: [`verify ${OLD}`],
    gives: 'report',
    operands: reportOperand('The report to rerun.'),
    input: z.strictObject({
      report,
      project: textOption(
        'Folder',
        'The folder whose files the report may read. Default: its Git repository, or else the current folder.',
      ),
    }),
  },
  async (input, call) => {
    const saved = await openSource(input.report, call);
    const project = input.project === undefined ? saved.project : resolve(call.folder, input.project);
    const report = await verifyReport(saved, saved.name, project, { progress: call.progress });
    return { report, folder: call.folder, exit: report.status === 'agrees' ? EXIT.pass : EXIT.fail };
  },
);

/** The policy in a report's folder, or in the nearest folder above it within the project. */
function findPolicy(folder: string, project: string): string {
  const path = ancestors(folder)
    .filter((above) => isWithin(project, above))
    .map((above) => join(above, POLICY_FILE))
    .find((file) => existsSync(file));
  if (path) return path;
  const advice = `Draft one from the report, or name one with ${mention('policy')}.`;
  throw new InputError(
    'no-policy',
    `There is no ${POLICY_FILE} beside the report or above it in the project. ${advice}`,
  );
}

export const check = defineTool(
  {
    question: "Is a report within a policy's limits? Exits with 1 if not, and 3 if undecided.",
    examples: [`check ${OLD}`, `check ${OLD} --policy samples/review/fairset.policy.json --markdown`],
    gives: 'report',
    operands: reportOperand('The report to check.'),
    input: z.strictObject({
      report,
      policy: about(
        z.union([z.string(), z.object({ name: z.string(), text: z.string() })]).optional(),
        'File',
        'The policy. Default: the nearest fairset.policy.json, beside the report or above it.',
        { names: 'file' },
      ),
    }),
  },
  async (input, call) => {
    const saved = await openSource(input.report, call);
    let policy = input.policy ?? findPolicy(saved.folder, saved.project);
    if (typeof policy === 'string') {
      call.admit(resolve(call.folder, policy));
      policy = { name: policy, text: await readText(resolve(call.folder, policy), policy) };
    }
    const rulings = applyPolicy(saved.report, parsePolicy(policy.text, policy.name), policy.name);
    // It needs no data. Where the data are at hand and have changed, the report cannot pass for them.
    const changed = pathsThatAre('changed', saved, await inputStates(saved, saved.project));
    const report = checkReview(saved.name, saved.report, rulings, changed);
    return { report, folder: call.folder, exit: EXIT[report.status] };
  },
);

export const policy = defineTool(
  {
    question: 'Draft a policy whose limits a report meets today.',
    examples: [`policy ${OLD} --method marginal`],
    gives: 'document',
    operands: reportOperand('The report to start from.'),
    input: z.strictObject({
      report,
      method: textOption('Name', 'The method to limit. Default: the recommended one.'),
      out: textOption('File', 'Save the draft, unless the file exists.'),
    }),
  },
  async ({ report, method, out }, call): Promise<{ content?: string; saved?: string }> => {
    const content = policyToJson(draftPolicy((await openSource(report, call)).report, method));
    if (out === undefined) return { content };
    if (existsSync(pathIn(call, out))) {
      const remedy = `Leave out ${mention('out')} to print the draft.`;
      throw new InputError('policy-exists', `${out} exists, so it was not overwritten. ${remedy}`);
    }
    await writeWhole(pathIn(call, out), content, call.read);
    return { saved: `Saved ${out}. Its limits only describe this report: change them to what your team accepts.` };
  },
);

/** The text of the report that its inputs give now. */
export async function rerun({ report, anywhere }: { report: ReportSource; anywhere: boolean }, call: Call) {
  const saved = await openSource(report, call);
  return reportToJson((await rerunReport(saved, anywhere ? null : saved.project, { progress: call.progress })).report);
}

/** What the editor underlines in a report and its policy. */
export async function inspect({ file, policy }: { file: ReportText; policy?: NamedText }, call: Call) {
  try {
    const saved = await openSource(file, call);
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
