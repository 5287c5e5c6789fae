import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { CaseQuery } from '../../engine/core/cases.js';
import type { Preview } from '../../engine/core/messages.js';
import type { Place, Problem } from '../../engine/core/problem.js';
import type { Progress } from '../../engine/core/progress.js';
import type { AnalysisInfo, Source } from '../../engine/core/request.js';
import type { Report, Row } from '../../engine/report/report.js';
import { inputPaths, type Outcome } from '../../engine/runtime/outcome.js';
import type { WorkerClient } from '../../engine/runtime/worker/client.js';
import { BadCells } from '../bad-cells.js';
import { exists, folderOf, nameOf, parentOf, sourceOf, unsavedDocument } from '../files.js';
import { Page, type PageButton } from '../page.js';
import type { DashboardAction, Options, Services, ShownReport } from '../services.js';
import { DashboardChoices, type KeptChoices, takenBy } from './choices.js';
import { askRole } from './questions.js';
import { FileWatch } from './watch.js';

/** What the editor keeps of a dashboard across a reload. */
export interface KeptDashboard extends KeptChoices {
  analysis: string;
  files: string[];
}

/** Ending the worker loses the table that it has read, so a run that is overtaken gets this long to stop by itself. */
const OVERTAKEN_MS = 1500;

export function titleOf({ name, title }: AnalysisInfo, files: vscode.Uri[]): string {
  return files.length > 0 ? `${name[0].toUpperCase()}${name.slice(1)}: ${files.map(nameOf).join(', ')}` : title;
}

/** One analysis of its files, live: it runs again whenever an option or an input changes. Only the newest run counts. */
export class Dashboard {
  readonly page: Page;
  readonly #worker: WorkerClient;
  readonly #badCells = new BadCells(() => this.#inputs());
  readonly #watch = new FileWatch(() => void this.#fileChanged());
  readonly #choices: DashboardChoices;
  #overtaken = new AbortController();
  #running: Promise<unknown> = Promise.resolve();
  /** Undefined while there is no report on the page. */
  #shown?: ShownReport;
  #sources: Source[] = [];
  #preview?: Preview;
  /** Undefined while the list of cases is closed. */
  #caseQuery?: CaseQuery;
  /** Once the picker is open, it stays until the roles work. */
  #picking = false;

  constructor(
    private readonly services: Services,
    readonly info: AnalysisInfo,
    readonly files: vscode.Uri[],
    panel: vscode.WebviewPanel,
  ) {
    this.#choices = new DashboardChoices(info, services.context.workspaceState, this.uri);
    this.#worker = services.worker();
    this.page = new Page(services, panel, {
      uri: this.uri,
      pictures: files.flatMap((file) => [parentOf(file), vscode.workspace.getWorkspaceFolder(file)?.uri ?? []].flat()),
      analyse: async (analysis) => {
        const request = this.#request(analysis, this.#sharedWith(analysis));
        return (await this.#worker.run('analyse', request, this.#call())).report;
      },
      actions: {
        options: (changes: Options) => this.#change(changes),
        open: ({ analysis, options }: { analysis: string; options: Options }) => this.#open(analysis, options),
        cases: (query: CaseQuery | null) => this.#listCases(query ?? undefined),
        casesOf: (keys: Row) => this.#listCases(this.#queryFor(keys)),
        cancel: () => this.#cancel(),
        reveal: (place: Place) => this.#badCells.reveal(place, this.#preview?.columns.length),
        suggest: () => vscode.commands.executeCommand('fairset.suggest', this.uri, this.#choices.given),
        log: () => services.log.show(),
      },
    });
    this.page.update({ title: titleOf(info, files), subtitle: info.question });
    this.#watch.follow(files);
    panel.onDidDispose(() => {
      this.#stopWork();
      this.#badCells.dispose();
      this.#watch.follow([]);
    });
  }

  get uri(): vscode.Uri | undefined {
    return this.files.at(0);
  }

  /** Choices that are given replace all that were set or remembered. */
  start(choices?: KeptChoices, announce = true): Promise<Report | undefined> {
    if (choices) this.#choices.replace(choices);
    return this.#run(announce);
  }

  /** What the page shows once it has caught up with its controls. Whatever acts on a report waits for this. */
  async settled(): Promise<ShownReport | undefined> {
    for (let awaited; awaited !== this.#running;) await (awaited = this.#running);
    return this.#shown;
  }

  #change(changes: Options, announce = false): Promise<Report | undefined> {
    this.#choices.change(changes);
    return this.#run(announce);
  }

  async #fileChanged(): Promise<void> {
    const inputs = this.#inputs();
    const present = await Promise.all(inputs.map(async (uri) => unsavedDocument(uri) ?? exists(uri)));
    const gone = inputs.find((_, i) => !present[i]);
    if (gone && this.#shown) {
      const text = `${nameOf(gone)} has been deleted or moved. These figures are from before that.`;
      return this.page.update({ notice: { tone: 'warning', text } });
    }
    if (vscode.workspace.getConfiguration('fairset', this.uri).get('rerunOnChange')) return void this.#run(false);
    const again = { label: 'Run Again', primary: true, run: () => this.#run(false) };
    this.page.update({
      notice: { tone: 'warning', text: 'A file has changed since this was worked out.' },
      buttons: [again],
    });
  }

  #stopWork(): void {
    this.#overtaken.abort();
    this.#overtaken = new AbortController();
    this.#worker.stop();
  }

  #cancel(): void {
    this.#stopWork();
    this.#stopAt({ code: 'cancelled', message: 'Cancelled.' });
  }

  /** `announce` is for a run that a command began: only that may interrupt with a question or a notification. */
  async #run(announce: boolean): Promise<Report | undefined> {
    this.#overtaken.abort();
    const { signal } = (this.#overtaken = new AbortController());
    const running = this.#workOut(signal);
    this.#running = running;
    const problem = await running;
    if (signal.aborted) return undefined;
    return problem ? (announce ? this.#follow(problem, signal) : undefined) : this.#shown?.outcome.report;
  }

  async #workOut(overtaken: AbortSignal): Promise<Problem | undefined> {
    const progress = (step: Progress) => overtaken.aborted || this.page.update({ progress: step });
    this.page.update({ progress: { stage: 'Working' }, ...this.#controls() });
    try {
      const sources = await Promise.all(this.files.map(sourceOf));
      overtaken.throwIfAborted();
      const preview = sources[0] && (await this.#worker.run('preview', sources[0], this.#call(progress)));
      overtaken.throwIfAborted();
      [this.#sources, this.#preview] = [sources, preview];
      const options = this.#choices.forRun(preview?.columns);
      const outcome = await this.#worker.run('explore', this.#request(this.info.name, options), this.#call(progress));
      overtaken.throwIfAborted();
      this.#show(outcome, options);
    } catch (error) {
      if (overtaken.aborted) return;
      const problem = this.services.logged(error);
      this.#stopAt(problem);
      return problem;
    }
  }

  async #follow(problem: Problem, overtaken: AbortSignal): Promise<Report | undefined> {
    const { info, uri } = this;
    if (!problem.question)
      return void this.#badCells.notify(this.services.spelled(problem, info.name), this.#preview?.columns.length);
    // Where no column stands out, the picker over the first rows is the better question.
    if (problem.code !== 'ambiguous-role' || !uri || !this.#preview) return;
    const asking = new vscode.CancellationTokenSource();
    overtaken.addEventListener('abort', () => asking.cancel());
    const answer = await askRole(problem.question, info.options, uri, this.#preview, { token: asking.token });
    return answer && this.#change(answer, true);
  }

  #call(progress?: (progress: Progress) => void) {
    return { signal: this.#overtaken.signal, grace: OVERTAKEN_MS, progress };
  }

  #request(analysis: string, options: Options) {
    const [source, ...others] = this.#sources;
    return { analysis, options, source, others, folder: folderOf(this.uri) };
  }

  /** A click changes which rows are listed, and keeps how they are shown. */
  #queryFor({ method, ...keys }: Row): CaseQuery {
    const { against, sort } = this.#caseQuery ?? {};
    const where = Object.fromEntries(
      Object.entries(keys).map(([key, name]) => [key, typeof name === 'string' ? name : JSON.stringify(name)]),
    );
    return {
      method: (method ?? this.#shown?.outcome.report.recommendation?.method ?? undefined) as string,
      where,
      against,
      sort,
    };
  }

  async #listCases(query?: CaseQuery): Promise<void> {
    this.#caseQuery = query;
    if (!query) return this.page.update({ cases: this.#shown ? 'closed' : null });
    if (!(await this.settled())) return;
    const { signal } = this.#overtaken;
    this.page.update({ progress: { stage: 'Listing the cases' } });
    const listing = this.#worker.run('cases', query, this.#call());
    const page = await listing.finally(() => signal.aborted || this.page.update({ progress: null }));
    if (query !== this.#caseQuery || signal.aborted) return;
    const address = (path: string) =>
      this.page.panel.webview.asWebviewUri(vscode.Uri.file(resolve(folderOf(this.uri), path)));
    const cases = page.cases.map((one) => ({ ...one, image: one.image && address(one.image).toString() }));
    this.page.update({ cases: { ...page, cases } });
  }

  #sharedWith(analysis: string): Options {
    return takenBy(this.services.infoOf(analysis), this.#shown?.options ?? {});
  }

  #open(analysis: string, options: Options) {
    const shared = { ...this.#sharedWith(analysis), ...options };
    return vscode.commands.executeCommand(`fairset.${analysis}`, this.uri, shared);
  }

  #controls() {
    const kept: KeptDashboard = { analysis: this.info.name, files: this.files.map(String), ...this.#choices.kept };
    return { controls: this.#choices.controls(this.#preview?.columns), kept };
  }

  #inputs(): vscode.Uri[] {
    const named = this.info.options
      .filter(({ names }) => names === 'file')
      .map(({ name }) => this.#choices.given[name]);
    const others = named.filter((path) => typeof path === 'string').map((path) => resolve(folderOf(this.uri), path));
    return [...this.files, ...others.map((path) => vscode.Uri.file(path))];
  }

  #show(outcome: Outcome & { hasCases: boolean }, options: Options): void {
    const { report, folder, hasCases } = outcome;
    const shown = (this.#shown = { outcome: { report, folder }, options, uri: this.uri, others: this.files.slice(1) });
    this.#picking = false;
    this.#choices.confirm(report.options);
    this.#badCells.show();
    this.#watch.follow([...this.files, ...inputPaths(outcome).map((path) => vscode.Uri.file(path))]);
    // A click that follows typing comes before the run that the typing began has ended.
    const onSettled = (action: DashboardAction) => async () => {
      const settled = await this.settled();
      return settled && action.run(settled);
    };
    const actions = this.services.dashboardActions.filter(({ when }) => when?.(shown) ?? true);
    const buttons = actions.map((action) => ({ ...action, run: onSettled(action) }));
    const [first, rest] = [buttons.slice(0, 1), buttons.slice(1)];
    const help = 'List the test rows with their sets. A click on a point, a cell or a name in a table lists its own.';
    const seeCases = { label: 'See Cases', help, run: () => this.#listCases(this.#queryFor({})) };
    if (!hasCases) this.#caseQuery = undefined;
    const unsaved = this.#sources.some((source) => 'text' in source);
    this.page.update({
      progress: null,
      notice: unsaved ? { tone: 'info', text: 'These figures include the file’s unsaved edits.' } : null,
      buttons: [...first, ...(hasCases ? [seeCases] : []), ...rest, ...this.#ownButtons()],
      ...this.#controls(),
      ...(!this.#caseQuery && { cases: hasCases ? 'closed' : null }),
      content: { report },
    });
    if (this.#caseQuery) void this.services.guard(() => this.#listCases(this.#caseQuery));
  }

  /** Shows a problem in place of the report, whose figures would no longer match the controls. */
  #stopAt(problem?: Problem): void {
    const { controls, kept } = this.#controls();
    [this.#shown, this.#caseQuery] = [undefined, undefined];
    this.#picking ||= !problem || problem.question !== undefined;
    this.#badCells.show(problem && this.services.spelled(problem, this.info.name), this.#preview?.columns.length);
    const content = {
      screen: 'problem',
      data: { problem, controls, preview: this.#picking ? this.#preview : undefined },
    };
    this.page.update({
      progress: null,
      notice: null,
      buttons: this.#ownButtons(),
      controls,
      kept,
      content,
      cases: null,
    });
  }

  #ownButtons(): PageButton[] {
    const reset = () => {
      this.#choices.reset();
      return this.#run(true);
    };
    const pick = () => this.settled().then(() => this.#stopAt());
    const columns = { label: 'Columns', help: 'See the first rows, and set each column’s role.', run: pick };
    return [
      ...(this.#preview && !this.#picking ? [columns] : []),
      { label: 'Reset', help: 'Forget the options and roles that were set for this file.', run: reset },
    ];
  }
}
