import * as vscode from 'vscode';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { isRoleOption } from '../../engine/core/roles.js';
import { askForTables, askWhereToSave, mayBeTable, nameOf, stemOf } from '../files.js';
import { newPanel } from '../page.js';
import type { DashboardAction, Options, Services } from '../services.js';
import { plain } from '../workbench.js';
import { rememberedRoles, takenBy } from './choices.js';
import { Dashboard, type KeptDashboard, titleOf } from './dashboard.js';
import { pickAnalysis, tableInView } from './questions.js';

const VIEW_TYPE = 'fairset.dashboard';

const saveReportAction = (services: Services): DashboardAction => ({
  label: 'Save Report',
  help: 'Save these figures as a report that opens without the data, or as .md or .html.',
  primary: true,
  async run({ outcome, uri }) {
    const { analysis, inputs } = outcome.report;
    const stem = [uri && stemOf(uri), analysis !== 'audit' && analysis].filter(Boolean).join('.');
    const target = await askWhereToSave(`${stem}.fairset.json`, uri, {
      'Fairset report': ['json'],
      Markdown: ['md'],
      'Web page': ['html'],
    });
    if (!target) return;
    await services.runJob(
      'Saving the report',
      'export',
      { reports: [outcome], out: target.fsPath },
      { keep: uri && [uri.fsPath] },
    );
    const caveat = inputs.some(({ path }) => path === null)
      ? ' Its data are not saved in a file, so it cannot be rerun.'
      : '';
    const opening = await vscode.window.showInformationMessage(plain(`Saved ${nameOf(target)}.${caveat}`), 'Open');
    if (opening) await vscode.commands.executeCommand('vscode.open', target);
  },
});

/** Menus pass something of their own after the file: the Explorer its selection, an editor's title bar its group. */
const optionsIn = (second?: object) =>
  Array.isArray(second) || (second && 'groupId' in second) ? undefined : (second as Options);

/** A dialog may let only one file be chosen at a time. */
async function severalTables(title: string, given: vscode.Uri[]): Promise<vscode.Uri[]> {
  if (given.length > 1) return given;
  const which = given.length > 0 ? `the files to set against ${nameOf(given[0])}` : 'the prediction files';
  const more = await askForTables(`${title}: ${which}`, given[0], true);
  return more.length > 0 ? severalTables(title, [...given, ...more]) : [];
}

/**
 * Each analysis is the command `fairset.NAME(uri?, options?)`, or with `uris` if it takes several files. It resolves
 * to the first report, if one is made.
 */
export function registerDashboards(services: Services): void {
  const open = new Set<Dashboard>();
  const active = () => [...open].find(({ page }) => page.panel.active);
  services.activeDashboard = () => active()?.settled();

  async function fileInView(title: string): Promise<vscode.Uri | undefined> {
    const inView = [...open].filter(({ page }) => page.panel.visible).flatMap(({ files }) => files);
    return active()?.uri ?? tableInView(title, inView);
  }

  function create(info: AnalysisInfo, files: vscode.Uri[], panel = newPanel(titleOf(info, files), VIEW_TYPE)) {
    const dashboard = new Dashboard(services, info, files, panel);
    open.add(dashboard);
    panel.onDidDispose(() => open.delete(dashboard));
    return dashboard;
  }

  function show(info: AnalysisInfo, files: vscode.Uri[], given?: Options) {
    const existing = [...open].find((other) => other.info === info && other.files.join() === files.join());
    existing?.page.panel.reveal();
    return (existing ?? create(info, files)).start(given && { given });
  }

  async function filesFor({ input, title }: AnalysisInfo, given?: vscode.Uri | vscode.Uri[], second?: object) {
    if (input === 'tables')
      return severalTables(
        title,
        Array.isArray(second) ? (second as vscode.Uri[]).filter(mayBeTable) : [given ?? []].flat(),
      );
    return input === 'none' ? [] : [given ?? (await fileInView(title)) ?? []].flat();
  }

  for (const info of services.catalog.filter(({ input }) => input !== 'study')) {
    services.command(`fairset.${info.name}`, async (given?: vscode.Uri | vscode.Uri[], second?: object) => {
      const files = await filesFor(info, given, second);
      if (files.length > 0 || info.input === 'none') return show(info, files, optionsIn(second));
    });
  }
  services.command('fairset.suggest', async (given?: vscode.Uri, second?: object) => {
    const uri = given ?? (await fileInView('Suggest Analyses'));
    if (!uri) return;
    const set = optionsIn(second) ?? (given ? undefined : (await services.activeDashboard())?.options);
    const roleOptions = services.catalog.flatMap(({ options }) => options.filter(isRoleOption));
    const own = Object.entries(set ?? {}).filter(([name]) => roleOptions.some((option) => option.name === name));
    const roles = { ...rememberedRoles(services.context.workspaceState, uri), ...Object.fromEntries(own) };
    const info = await pickAnalysis(services, uri, roles);
    // Roles that were never stored, such as an untitled file's, go along.
    return info && show(info, info.input === 'none' ? [] : [uri], own.length > 0 ? takenBy(info, roles) : undefined);
  });
  services.dashboardActions.push(saveReportAction(services), {
    label: 'Ask Another Question',
    help: 'See which other analyses suit this file.',
    when: ({ uri }) => uri !== undefined,
    run: ({ uri, options }) => vscode.commands.executeCommand('fairset.suggest', uri, options),
  });

  const restore = (panel: vscode.WebviewPanel, kept?: KeptDashboard) => {
    const info = services.infoOf(kept?.analysis);
    if (!kept || !info) panel.dispose();
    else
      void create(
        info,
        kept.files.map((file) => vscode.Uri.parse(file)),
        panel,
      ).start(kept, false);
    return Promise.resolve();
  };
  services.context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: restore }),
  );
}
