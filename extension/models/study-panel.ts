// A study's page: its estimate, its live progress, its report, and the browser of its decisions.
import { setMaxListeners } from 'node:events';
import * as vscode from 'vscode';
import type { ExchangeQuery, Highlight, RunEstimate, RunProgress } from '../../engine/core/model-run.js';
import type { Problem } from '../../engine/core/problem.js';
import type { Progress } from '../../engine/core/progress.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { UNFINISHED } from '../../engine/core/run-words.js';
import { count } from '../../engine/core/words.js';
import type { Report } from '../../engine/report/report.js';
import { mayBeProject } from '../../engine/runtime/project.js';
import type { EditorRequest, StudyOutcome } from '../../engine/runtime/studies/request.js';
import type { WorkerClient } from '../../engine/runtime/worker/client.js';
import { folderOf, mayBeTable, nameOf, sameFile, unsavedDocument } from '../files.js';
import { Page, type PageButton } from '../page.js';
import type { Services } from '../services.js';
import { chooseModel, currentModel } from './choose-model.js';
import { askEditor } from './editor-models.js';
import { saveStudy } from './save-study.js';
import { openSettings } from './settings.js';

/** A cancelled run still writes its log and its report, and frees its journal. */
const GRACE_MS = 15_000;
const SETTLE_MS = 500;

/** The stops that another model, server or key would mend. */
const OF_THE_MODEL =
  /^(bad-key|no-model|no-server|bad-server|bad-reply|redirected|certificate|quota|blocked|prompt-cut|wrong-kind)$/;

export class StudyPanel {
  readonly page: Page;
  readonly #worker: WorkerClient;
  #options: Record<string, unknown> = {};
  #cancel = new AbortController();
  #running: Promise<unknown> = Promise.resolve();
  /** While a model is being asked. */
  #asking = false;
  #confirming = false;
  #run?: RunProgress;
  #highlights: Highlight[] = [];
  #back = () => {};

  constructor(
    private readonly services: Services,
    readonly info: AnalysisInfo,
    readonly uri: vscode.Uri,
  ) {
    this.#worker = services.worker();
    this.page = Page.open(services, `Study: ${nameOf(uri)}`, {
      uri,
      actions: { cancel: () => this.#cancel.abort(), browse: (query: ExchangeQuery) => this.#browse(query) },
    });
    // An estimate must not outlive the study that it was made from.
    const saves = vscode.workspace.onDidSaveTextDocument(
      (saved) => this.#confirming && sameFile(uri, saved.uri) && this.start(),
    );
    // Nor the model. A choice changes several settings in turn, so the estimate goes at once and comes back after the last.
    let refresh: NodeJS.Timeout | undefined;
    const changed = () => {
      if (!this.#confirming && !refresh) return;
      this.#cancel.abort();
      clearTimeout(refresh);
      refresh = setTimeout(() => void ((refresh = undefined), this.start()), SETTLE_MS);
    };
    const listeners = vscode.Disposable.from(
      saves,
      services.context.secrets.onDidChange(changed),
      vscode.workspace.onDidChangeConfiguration(
        (event) => ['model', 'run'].some((part) => event.affectsConfiguration(`fairset.${part}`)) && changed(),
      ),
    );
    this.page.panel.onDidDispose(() => {
      clearTimeout(refresh);
      listeners.dispose();
      this.#cancel.abort();
      void this.#running.then(() => this.#worker.stop());
    });
  }

  /** Starts afresh, unless a model is being asked. It resolves to the report, if one is made. */
  start(options = this.#options): Promise<Report | undefined> {
    if (this.#asking) return Promise.resolve(undefined);
    this.#options = options;
    this.#cancel.abort();
    const { signal } = (this.#cancel = new AbortController());
    setMaxListeners(0, signal);
    const running = this.#running.then(() => this.#conduct(signal));
    this.#running = running;
    return running;
  }

  async #conduct(signal: AbortSignal): Promise<Report | undefined> {
    const { services, info, uri, page } = this;
    [this.#run, this.#highlights] = [undefined, []];
    page.update({ title: info.title, subtitle: nameOf(uri), buttons: [], notice: null, content: null });
    try {
      const chosen = await currentModel(services);
      if (!chosen) return void this.#showProblem({ code: 'declined', message: 'No model is chosen.' });
      page.update({ subtitle: `${nameOf(uri)} · ${chosen.model.name}`, progress: { stage: 'Reading the study' } });
      await unsavedDocument(uri)?.save();
      const opened = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
      const workspace = opened !== undefined && mayBeProject(opened) ? opened : undefined;
      const request = { study: info.name, file: uri.fsPath, options: this.#options, folder: folderOf(uri), workspace };
      const settings = {
        signal,
        grace: GRACE_MS,
        confirm: (estimate: RunEstimate) => this.#confirm(estimate, signal),
        askEditor: (request: EditorRequest) => askEditor(request, signal),
        progress: (progress: Progress) => this.#showProgress(progress),
      };
      const outcome = await this.#worker.run('study', { ...request, ...chosen }, settings);
      [this.#run, this.#highlights] = [outcome.run, outcome.highlights];
      this.#showOutcome(outcome);
      return outcome.report;
    } catch (error) {
      return void this.#showProblem(services.spelled(services.logged(error), info.name));
    } finally {
      this.#asking = false;
    }
  }

  #confirm(estimate: RunEstimate, signal: AbortSignal): Promise<boolean> {
    this.#confirming = true;
    return new Promise<boolean>((resolve) => {
      if (signal.aborted) return resolve(false);
      signal.addEventListener('abort', () => resolve(false));
      const accept = () => {
        this.#asking = true;
        this.page.update({ buttons: [] });
        resolve(true);
      };
      this.page.update({
        progress: null,
        content: { screen: 'model-run', data: { estimate } },
        buttons: [
          { label: 'Start', help: 'Send the prompts.', primary: true, run: accept },
          this.#chooseButton(),
          this.#studyButton(),
        ],
      });
    }).finally(() => (this.#confirming = false));
  }

  #chooseButton(): PageButton {
    // An open estimate hears of the change by itself.
    const run = async (isOpen = this.#confirming) => (await chooseModel(this.services)) && !isOpen && this.start();
    return { label: 'Choose Model', run: () => run() };
  }

  /** What mends a stop, where merely going on would not. */
  #remedy(code: string): PageButton | undefined {
    const maxTokens = 4 * (this.#run?.maxTokens ?? 0);
    if (OF_THE_MODEL.test(code)) return this.#chooseButton();
    if (code === 'capped') return { label: 'Change Caps', run: () => openSettings('fairset.run') };
    if (code !== 'token-limit') return undefined;
    const help = `Start again with a limit of ${count(maxTokens)} tokens for each reply.`;
    return { label: 'Raise Token Limit', help, run: () => this.start({ ...this.#options, maxTokens }) };
  }

  #studyButton(): PageButton {
    const { info, uri } = this;
    const save = async () => {
      if (await saveStudy(info, uri, this.#options)) this.page.panel.dispose();
    };
    return mayBeTable(uri)
      ? { label: 'Save as Study', help: 'Write a study file, to change the items, methods or prompt.', run: save }
      : { label: 'Edit Study', run: () => vscode.window.showTextDocument(uri) };
  }

  #showProgress({ run, ...progress }: Progress): void {
    this.#run = run ?? this.#run;
    this.page.update({ progress, ...(run && { content: { screen: 'model-run', data: { run } } }) });
  }

  /** `stop` is the code of what ended the run early. */
  #nextButtons(stop?: string): PageButton[] {
    const remedy = stop === undefined ? undefined : this.#remedy(stop);
    const begun = Boolean(this.#run?.done);
    const again = {
      label: stop && begun ? 'Resume' : 'Run Again',
      help: 'Read the study again, and ask only what is not yet recorded.',
      primary: stop !== undefined && !remedy,
      run: () => this.start(),
    };
    const browse = { label: 'Browse Decisions', help: 'See each prompt and its reply.', run: () => this.#browse({}) };
    return [...(remedy ? [{ ...remedy, primary: true }] : []), again, ...(begun ? [browse] : [])];
  }

  #showOutcome(outcome: StudyOutcome): void {
    const { stopped, report, folder, log } = outcome;
    const shown = { outcome: { report, folder }, uri: vscode.Uri.file(log), options: {} };
    const actions = this.services.dashboardActions.filter(({ when }) => when?.(shown) ?? true);
    const buttons = actions.map((action): PageButton => ({ ...action, run: () => action.run(shown) }));
    this.#back = () =>
      this.page.update({
        progress: null,
        notice: stopped
          ? { text: `${this.services.spelled(stopped, this.info.name).message} ${UNFINISHED}`, tone: 'warning' }
          : null,
        content: { report },
        buttons: [...buttons, ...this.#nextButtons(stopped?.code)],
      });
    this.#back();
  }

  #showProblem({ code, message, question }: Problem): void {
    const isList = (option: string) => this.info.options.some(({ name, list }) => name === option && list);
    const answer = async () => {
      const value = await vscode.window.showQuickPick(question?.candidates ?? [], {
        title: `Choose the ${question?.option}`,
      });
      return (
        question &&
        value &&
        this.start({ ...this.#options, [question.option]: isList(question.option) ? [value] : value })
      );
    };
    const choose = question ? [{ label: `Choose the ${question.option}`, primary: true, run: answer }] : [];
    this.#back = () =>
      this.page.update({
        progress: null,
        notice: { text: message, tone: question || code === 'cancelled' || code === 'declined' ? 'info' : 'error' },
        content: this.#run ? { screen: 'model-run', data: { run: this.#run } } : null,
        buttons: [
          ...(question ? choose : this.#nextButtons(code)),
          ...(OF_THE_MODEL.test(code) ? [] : [this.#chooseButton()]),
          this.#studyButton(),
        ],
      });
    this.#back();
  }

  async #browse(query: ExchangeQuery): Promise<void> {
    const found = await this.#worker.run('exchanges', query);
    this.page.update({
      content: { screen: 'decisions', data: { run: this.#run, query, found, highlights: this.#highlights } },
      buttons: [{ label: 'Back', run: () => this.#back() }],
    });
  }
}
