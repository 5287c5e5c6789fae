import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Preview } from '../../engine/core/messages.js';
import type { Place, Problem } from '../../engine/core/problem.js';
import type { Progress } from '../../engine/core/progress.js';
import type { AnalysisInfo, Source } from '../../engine/core/request.js';
import type { Report } from '../../engine/report/report.js';
import { inputPaths, type Outcome } from '../../engine/runtime/outcome.js';
import { BadCells } from '../bad-cells.js';
import { folderOf, nameOf, sourceOf } from '../files.js';
import { Page, type PageButton } from '../page.js';
import type { Services, Shown } from '../services.js';
import { askRole } from './ask-role.js';
import { Choices, type Options } from './choices.js';
import { Runs } from './runs.js';
import { FileWatch } from './watch.js';

/** One analysis of one file, live: it runs again whenever an option or an input changes. */
export class Dashboard {
  readonly info: AnalysisInfo;
  readonly uri?: vscode.Uri;
  readonly page: Page;
  /** Undefined while there is no report on the page. */
  shown?: Shown;
  readonly #services: Services;
  readonly #runs: Runs;
  readonly #badCells = new BadCells(() => this.#inputs());
  readonly #watch = new FileWatch(() => this.#fileChanged());
  readonly #choices: Choices;
  #source?: Source;
  #preview?: Preview;

  constructor(services: Services, info: AnalysisInfo, uri?: vscode.Uri) {
    [this.#services, this.info, this.uri] = [services, info, uri];
    this.#choices = new Choices(info, services.context.workspaceState, uri);
    this.#runs = new Runs(services.worker());
    const name = info.name[0].toUpperCase() + info.name.slice(1);
    const title = uri ? `${name}: ${nameOf(uri)}` : info.title;
    this.page = Page.open(services, title, {
      uri,
      analyse: (analysis) => this.#related(analysis),
      actions: {
        options: (changes: Options) => this.#change(changes),
        open: ({ analysis, options }: { analysis: string; options: Options }) => this.#open(analysis, options),
        cancel: () => this.#cancel(),
        reveal: (place: Place) => this.#badCells.reveal(place, this.#preview?.columns.length),
        suggest: () => vscode.commands.executeCommand('fairset.suggest', uri),
        log: () => services.log.show(),
      },
    });
    this.page.update({ title, subtitle: info.question });
    this.#watch.follow(uri ? [uri] : []);
    this.page.panel.onDidDispose(() => {
      this.#runs.stop();
      this.#badCells.dispose();
      this.#watch.follow([]);
    });
  }

  /** Options that are given replace all that were set or remembered. */
  start(options?: Options): Promise<Report | undefined> {
    if (options) this.#choices.replace(options);
    return this.#run(true);
  }

  #change(changes: Options, announce = false): Promise<Report | undefined> {
    this.#choices.change(changes);
    return this.#run(announce);
  }

  #fileChanged(): void {
    if (vscode.workspace.getConfiguration('fairset', this.uri).get('rerunOnChange')) return void this.#run(false);
    const again = { label: 'Run Again', primary: true, run: () => this.#run(false) };
    this.page.update({
      notice: { tone: 'warning', text: 'A file has changed since this was worked out.' },
      buttons: [again],
    });
  }

  #cancel(): void {
    this.#runs.stop();
    this.#stopAt({ code: 'cancelled', message: 'Cancelled.' });
  }

  /** `announce` is for a run that a command began: only that may interrupt with a question or a notification. */
  async #run(announce: boolean): Promise<Report | undefined> {
    const overtaken = this.#runs.begin();
    const progress = (step: Progress) => this.page.update({ progress: step });
    this.page.update({ progress: { stage: 'Working' }, controls: this.#choices.controls(this.#preview?.columns) });
    try {
      const source = this.uri && (await sourceOf(this.uri));
      overtaken.throwIfAborted();
      const preview = source && (await this.#runs.preview(source, progress));
      overtaken.throwIfAborted();
      [this.#source, this.#preview] = [source, preview];
      const options = this.#choices.forRun(preview?.columns);
      const outcome = await this.#runs.analyse(this.#request(this.info.name, options), progress);
      overtaken.throwIfAborted();
      this.#show(outcome, options);
      return outcome.report;
    } catch (error) {
      if (overtaken.aborted) return;
      const problem = this.#services.logged(error);
      this.#stopAt(problem);
      if (announce) return this.#follow(problem, overtaken);
    }
  }

  async #follow(problem: Problem, overtaken: AbortSignal): Promise<Report | undefined> {
    if (!problem.question) return void this.#badCells.notify(problem, this.#preview?.columns.length);
    // Where no column stands out, the picker over the first rows is the better question.
    if (problem.code !== 'ambiguous-role' || !this.uri || !this.#preview) return;
    const asking = new vscode.CancellationTokenSource();
    overtaken.addEventListener('abort', () => asking.cancel());
    const answer = await askRole(problem.question, this.info, this.uri, this.#preview, asking.token);
    return answer && this.#change(answer, true);
  }

  #request(analysis: string, options: Options) {
    return { analysis, options, source: this.#source, folder: folderOf(this.uri) };
  }

  #sharedWith(analysis: string): Options {
    return this.#choices.sharedWith(this.#services.catalog.find(({ name }) => name === analysis));
  }

  async #related(analysis: string): Promise<Report> {
    return (await this.#runs.analyse(this.#request(analysis, this.#sharedWith(analysis)))).report;
  }

  #open(analysis: string, options: Options) {
    return vscode.commands.executeCommand(`fairset.${analysis}`, this.uri, {
      ...this.#sharedWith(analysis),
      ...options,
    });
  }

  #inputs(): vscode.Uri[] {
    const named = this.info.options
      .filter(({ names }) => names === 'file')
      .map(({ name }) => this.#choices.given[name]);
    const others = named.filter((path) => typeof path === 'string').map((path) => resolve(folderOf(this.uri), path));
    return [...(this.uri ? [this.uri] : []), ...others.map((path) => vscode.Uri.file(path))];
  }

  #show(outcome: Outcome, options: Options): void {
    const { report } = outcome;
    const shown = (this.shown = { outcome, options, uri: this.uri });
    this.#choices.confirm(report.options);
    this.#badCells.show();
    this.#watch.follow([...(this.uri ? [this.uri] : []), ...inputPaths(outcome).map((path) => vscode.Uri.file(path))]);
    const actions = this.#services.dashboardActions.filter(({ when }) => when?.(shown) ?? true);
    const buttons = actions.map((action): PageButton => ({ ...action, run: () => action.run(shown) }));
    const columns = {
      label: 'Columns',
      help: 'See the first rows, and set each column’s role.',
      run: () => this.#stopAt(),
    };
    const unsaved = this.#source && 'text' in this.#source;
    this.page.update({
      progress: null,
      notice: unsaved ? { tone: 'info', text: 'These figures include the file’s unsaved edits.' } : null,
      buttons: [...buttons, ...(this.uri ? [columns] : []), this.#resetButton()],
      controls: this.#choices.controls(this.#preview?.columns),
      // The fitted state can be far larger than the tables, and nothing draws it.
      content: { report: { ...report, calibration: undefined } },
    });
  }

  /** Shows a problem in place of the report, whose figures would no longer match the controls. */
  #stopAt(problem?: Problem): void {
    const controls = this.#choices.controls(this.#preview?.columns);
    this.shown = undefined;
    const needsRoles = !problem || problem.question !== undefined;
    this.#badCells.show(problem, this.#preview?.columns.length);
    const content = { screen: 'problem', data: { problem, controls, preview: needsRoles ? this.#preview : undefined } };
    this.page.update({ progress: null, notice: null, buttons: [this.#resetButton()], controls, content });
  }

  #resetButton(): PageButton {
    const run = () => {
      this.#choices.reset();
      return this.#run(true);
    };
    return { label: 'Reset', help: 'Forget the options and roles that were set for this file.', run };
  }
}
