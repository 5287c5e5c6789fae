// The extension where there is no Node, as in github.dev: saved reports, their review, and notebooks' outputs.
import * as vscode from 'vscode';
import { InputError } from '../engine/core/problem.js';
import type { AnalysisInfo } from '../engine/core/request.js';
import { checkReview } from '../engine/report/check.js';
import { tableToCsv } from '../engine/report/csv.js';
import { compareReports } from '../engine/report/diff.js';
import { draftPolicy } from '../engine/report/draft.js';
import { reportToHtml } from '../engine/report/html.js';
import { tableToLatex } from '../engine/report/latex.js';
import { reportToMarkdown } from '../engine/report/markdown.js';
import { parseReport } from '../engine/report/parse.js';
import { parsePolicy, policyToJson } from '../engine/report/policy.js';
import { faultRemark, type NamedText, policyRemarks } from '../engine/report/remarks.js';
import type { Report } from '../engine/report/report.js';
import { applyPolicy } from '../engine/report/rulings.js';
import { figureOf, subjectOf } from '../views/figures.js';
import { parentOf } from './files.js';
import { registerOutputs } from './notebooks/outputs.js';
import type { ExportChoices, Reviewer } from './review/documents.js';
import { registerReview } from './review/index.js';
import { Workbench } from './workbench.js';

const open = ({ text, name }: NamedText) => parseReport(text, name);
const named = (file: NamedText) => ({ name: file.name, report: open(file) });

/** It works from a report's text alone, and reads none of the data. */
function textReviewer(workbench: Workbench, built: (name: string) => Promise<string>): Reviewer {
  const formats: Record<string, (report: Report, choices: ExportChoices) => string | Promise<string>> = {
    html: async (report) => reportToHtml(report, await built('webview.js')),
    md: (report) => reportToMarkdown(report),
    tex: (report, { table = '' }) => tableToLatex(report.tables[table], subjectOf(report)),
    svg: async (report, choices) => (await figureOf(report, choices)).svg(),
    csv: ({ tables }, { table = '' }) => tableToCsv(tables[table]),
  };
  return {
    endings: Object.keys(formats),
    projectOf: (uri) => vscode.workspace.getWorkspaceFolder(uri)?.uri ?? parentOf(uri),
    open,
    diff: (before, after) => compareReports(named(before), named(after)),
    draft: (file, method) => policyToJson(draftPolicy(open(file), method)),
    check(file, { name, text }) {
      const report = open(file);
      return checkReview(file.name, report, applyPolicy(report, parsePolicy(text, name), name));
    },
    inspect(file, policy) {
      try {
        const report = open(file);
        return { remarks: policy ? policyRemarks(report, file.text, policy) : [], inputs: [] };
      } catch (error) {
        return { remarks: [faultRemark(error, 'inReport')], inputs: [] };
      }
    },
    async export({ report, sources: [near] }, target, choices) {
      const ending = Object.keys(formats).find((known) => target.path.toLowerCase().endsWith(`.${known}`));
      if (ending !== choices.ending) throw new InputError('unknown-format', `End the name in .${choices.ending}.`);
      const bytes = new TextEncoder().encode(await formats[ending](report, choices));
      const inputs = report.inputs.flatMap(({ path }) => path ?? []);
      await workbench.save(target, bytes, near, inputs);
    },
  };
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  void vscode.commands.executeCommand('setContext', 'fairset.inBrowser', true);
  const built = async (name: string) =>
    new TextDecoder().decode(
      await vscode.workspace.fs.readFile(vscode.Uri.joinPath(context.extensionUri, 'dist', name)),
    );
  const workbench = new Workbench(context, JSON.parse(await built('catalog.json')) as AnalysisInfo[]);
  registerReview(workbench, textReviewer(workbench, built));
  registerOutputs(workbench);
}
