import * as vscode from 'vscode';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { activeFile, askForTable, mayBeTable, openFiles, sameFile } from '../files.js';
import type { Services } from '../services.js';
import type { Options } from './choices.js';
import { Dashboard } from './dashboard.js';
import { saveReportAction } from './save-report.js';
import { pickAnalysis } from './suggest.js';

/** Each analysis is the command `fairset.NAME(uri?, options?)`. It resolves to the first report, if one is made. */
export function registerDashboards(services: Services): void {
  const open = new Set<Dashboard>();

  const active = () => [...open].find(({ page }) => page.panel.active);
  services.activeDashboard = () => active()?.shown;

  async function fileInView(title: string): Promise<vscode.Uri | undefined> {
    const file = activeFile();
    const shown = active()?.uri;
    // From the walkthrough, the file is in another tab.
    const others = openFiles().filter(mayBeTable);
    return shown ?? (file && mayBeTable(file) ? file : !file && others.length === 1 ? others[0] : askForTable(title));
  }

  async function show(info: AnalysisInfo, given?: vscode.Uri, options?: Options) {
    const uri = info.input === 'table' ? (given ?? (await fileInView(info.title))) : undefined;
    if (info.input === 'table' && !uri) return;
    const existing = [...open].find((other) => other.info === info && (!uri || sameFile(uri, other.uri)));
    existing?.page.panel.reveal();
    const dashboard = existing ?? new Dashboard(services, info, uri);
    if (!existing) {
      open.add(dashboard);
      dashboard.page.panel.onDidDispose(() => open.delete(dashboard));
    }
    return dashboard.start(options);
  }

  for (const info of services.catalog.filter(({ input }) => input !== 'study')) {
    services.command(`fairset.${info.name}`, (uri?: vscode.Uri, second?: Options) => {
      // Menus pass something of their own here: the Explorer its selection, an editor's title bar its group.
      const fromMenu = Array.isArray(second) || (second && 'groupId' in second);
      return show(info, uri, fromMenu ? undefined : second);
    });
  }
  services.command('fairset.suggest', async (given?: vscode.Uri) => {
    const uri = given ?? (await fileInView('Suggest Analyses'));
    const info = uri && (await pickAnalysis(services, uri));
    return info && show(info, uri);
  });
  services.command('fairset.showLog', () => services.log.show());
  services.dashboardActions.push(saveReportAction(services), {
    label: 'Ask Another Question',
    help: 'See which other analyses suit this file.',
    when: ({ uri }) => uri !== undefined,
    run: ({ uri }) => vscode.commands.executeCommand('fairset.suggest', uri),
  });
}
