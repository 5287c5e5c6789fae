import { posix } from 'node:path';
import * as vscode from 'vscode';
import { exists } from './files.js';
import type { Services } from './services.js';

/** The samples on offer, by kind, and what each is for. Files that only other samples read are not offered. */
const OFFERED = {
  Data: {
    'wages.csv': 'Start here, with Audit Prediction Sets. Part-time workers get much smaller sets.',
    'insurance.csv': 'For Choose Which Cases to Defer. Two classes, and many possible groups.',
    'earnings_intervals.csv': 'For Audit Prediction Intervals. One width for all covers men less than women.',
    'flights_drift.csv': 'For Monitor Coverage over Time. A year of flights, over which coverage drifts.',
    'decisions.csv': 'For Measure Impact on Decisions. Simulated decisions, with and without sets.',
    'loan_decisions.csv': 'For Find Counterfactual Flips. Simulated loan decisions, with a planted bias.',
    'paired_answers.csv': 'For Compare Paired Answers. Simulated answers to similar questions.',
    'synthetic_summaries.csv': "For Bound the Errors Left Unflagged. A judge's scores of synthetic summaries.",
    'synthetic_folds.csv': 'For Audit Prediction Intervals. Synthetic out-of-fold predictions, for CV+.',
  },
  Notebooks: {
    'tour.ipynb': 'Audit, explain the gap and predict, in TypeScript.',
    'tour_python.ipynb': 'The audit from pandas and NumPy. To run it, install the Python client.',
    'decisions.ipynb': "Do the sets help each group's decisions equally?",
    'coverage.ipynb': 'Hidden subgroups, deferral and risk control.',
    'intervals.ipynb': 'Intervals for a number, and how many rows they need.',
    'drift.ipynb': 'Does the coverage still hold?',
    'llm_audits.ipynb': 'Counterfactual flips and metric-fair prompting.',
  },
  Studies: {
    'wages.study.json': 'For Run Study. A model labels wages, with and without sets.',
    'lending.study.json': 'For Run Study. The same loan applications, from different people.',
    'clinical.study.json': 'For Run Study. Synthetic patients, through six stages of care.',
    'questions.study.json': 'For Run Study. Similar questions, asked alone and in pairs.',
  },
  Reports: {
    'review/v1.fairset.json': 'A saved audit that is within its policy.',
    'review/v2.fairset.json': 'The next version of that model, which fails the policy. Compare the two.',
  },
};

const { fs } = vscode.workspace;

async function filesUnder(folder: vscode.Uri, prefix = ''): Promise<string[]> {
  const entries = await fs.readDirectory(vscode.Uri.joinPath(folder, prefix));
  const found = entries.map(async ([name, type]) =>
    type === vscode.FileType.Directory ? filesUnder(folder, posix.join(prefix, name)) : [posix.join(prefix, name)],
  );
  return (await Promise.all(found)).flat();
}

async function pickSample(): Promise<string | undefined> {
  const items = Object.entries(OFFERED).flatMap(([kind, samples]) => [
    { label: kind, kind: vscode.QuickPickItemKind.Separator },
    ...Object.entries(samples).map(([label, detail]) => ({ label, detail })),
  ]);
  return (await vscode.window.showQuickPick(items, { title: 'Open a Fairset sample', matchOnDetail: true }))?.label;
}

/** Samples open as copies, all together since they name each other. A copy that the user has changed is kept. */
export function registerSamples(services: Services): void {
  services.command('fairset.openSample', async (name?: string) => {
    const shipped = vscode.Uri.joinPath(services.context.extensionUri, 'samples');
    const copies = vscode.Uri.joinPath(vscode.Uri.file(services.context.globalStorageUri.fsPath), 'samples');
    const files = await filesUnder(shipped);
    const chosen = files.find((file) => file === name) ?? (await pickSample());
    if (!chosen) return;
    for (const file of files) {
      const copy = vscode.Uri.joinPath(copies, file);
      if (!(await exists(copy))) await fs.copy(vscode.Uri.joinPath(shipped, file), copy);
    }
    // The walkthrough, which names its sample, is a preview tab: another preview in its column would close it.
    const viewColumn = chosen === name ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.joinPath(copies, chosen), {
      viewColumn,
      preview: false,
    });
  });
}
