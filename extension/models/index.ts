import { parse } from 'jsonc-parser';
import * as vscode from 'vscode';
import type { RunEstimate } from '../../engine/core/model-run.js';
import { InputError } from '../../engine/core/problem.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { estimateLines } from '../../engine/runtime/api/estimate-lines.js';
import { activeFile, folderOf, mayBeTable, nameOf, sameFile } from '../files.js';
import type { Options, Services } from '../services.js';
import { plain } from '../workbench.js';
import { chooseModel } from './choose-model.js';
import { savedModel, secretName } from './settings.js';
import { StudyPanel } from './study-panel.js';

export { currentModel } from './choose-model.js';
export { askEditor } from './editor-models.js';

const LONGEST_EXAMPLE = 1200;
const isStudy = (uri: vscode.Uri) => /\.study\.json$/i.test(uri.path);

/** The estimate as a dialog, for a run that has no page of its own. */
export async function confirmEstimate(estimate: RunEstimate): Promise<boolean> {
  const detail = `${estimateLines(estimate)}\n\nAn example prompt:\n${estimate.example.slice(0, LONGEST_EXAMPLE)}`;
  return (
    (await vscode.window.showInformationMessage('Start this study?', { modal: true, detail }, 'Start')) === 'Start'
  );
}

async function fileInView(title: string): Promise<vscode.Uri | undefined> {
  const file = activeFile();
  if (file && (isStudy(file) || mayBeTable(file))) return file;
  const filters = { 'Study files': ['json'], 'All files': ['*'] };
  return (await vscode.window.showOpenDialog({ title, filters, defaultUri: vscode.Uri.file(folderOf(file)) }))?.[0];
}

async function forgetKey(services: Services): Promise<void> {
  const url = (await savedModel(services))?.baseUrl;
  if (!url) throw new InputError('no-model', 'The chosen model has no server, and so no key.');
  await services.context.secrets.delete(secretName(url));
  void vscode.window.showInformationMessage(plain(`Fairset keeps no key for ${new URL(url).host}.`));
}

/** Each study is the command `fairset.NAME(uri?, options?)`. It resolves to the report, if one is made. */
export function registerModels(services: Services): void {
  const studies = services.catalog.filter(({ input }) => input === 'study');
  const evaluate = studies.find(({ name }) => name === 'evaluate') as AnalysisInfo;
  const open = new Set<StudyPanel>();

  function show(info: AnalysisInfo, uri: vscode.Uri, options: Options = {}) {
    if (uri.scheme !== 'file') {
      throw new InputError('no-file', `Save ${nameOf(uri)} first: a study keeps its log and journal beside its file.`);
    }
    const existing = [...open].find((other) => other.info === info && sameFile(uri, other.uri));
    existing?.page.panel.reveal();
    const panel = existing ?? new StudyPanel(services, info, uri);
    open.add(panel);
    if (!existing) panel.page.panel.onDidDispose(() => open.delete(panel));
    return panel.start(options);
  }

  /** The kind that the file names, or else the one that has the most of its options. */
  async function kindOf(uri: vscode.Uri): Promise<AnalysisInfo> {
    const content = Object(parse((await vscode.workspace.openTextDocument(uri)).getText())) as Options;
    const fit = ({ name, options }: AnalysisInfo) =>
      name === content.study ? Infinity : options.filter((option) => option.name in content).length;
    return studies.reduce((best, other) => (fit(other) > fit(best) ? other : best), evaluate);
  }

  for (const info of studies) {
    services.command(`fairset.${info.name}`, async (given?: vscode.Uri, second?: Options) => {
      // Menus pass something of their own here: the Explorer its selection, an editor's title bar its group.
      const fromMenu = Array.isArray(second) || (second && 'groupId' in second);
      const uri = given ?? (await fileInView(info.title));
      return uri && show(info, uri, fromMenu ? undefined : second);
    });
  }
  services.command('fairset.runStudy', async (given?: vscode.Uri) => {
    const uri = given ?? (await fileInView('Run Study'));
    return uri && show(isStudy(uri) ? await kindOf(uri) : evaluate, uri);
  });
  services.command('fairset.chooseModel', () => chooseModel(services));
  services.command('fairset.forgetKey', () => forgetKey(services));
  services.dashboardActions.push({
    label: 'Test with an LLM',
    help: "See whether these sets help every group's decisions equally. Nothing is sent until you accept an estimate.",
    when: ({ outcome, uri }) =>
      uri !== undefined && outcome.report.calibration !== undefined && outcome.report.analysis === 'audit',
    run: ({ outcome: { report }, uri, options }) => {
      // An audit's `temperature` and `repeats` mean something else in a study.
      const { temperature, ...given }: Options = { ...options, repeats: undefined, group: report.options.group };
      const known = Object.entries({ ...given, scoreTemperature: temperature }).filter(
        ([name, value]) => value !== undefined && evaluate.options.some((option) => option.name === name),
      );
      return uri && show(evaluate, uri, Object.fromEntries(known));
    },
  });
}
