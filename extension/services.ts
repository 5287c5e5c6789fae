import * as vscode from 'vscode';
import { type Problem, toProblem } from '../engine/core/problem.js';
import type { AnalysisInfo } from '../engine/core/request.js';
import { readCatalog } from '../engine/runtime/catalog.js';
import type { InputOf, OperationName, ResultOf } from '../engine/runtime/operations/index.js';
import type { Outcome } from '../engine/runtime/outcome.js';
import { isCancelled, type WorkerCall, WorkerClient } from '../engine/runtime/worker/client.js';

/** What a dashboard is showing. */
export interface Shown {
  outcome: Outcome;
  /** The data's file, if the analysis has one. */
  uri?: vscode.Uri;
  /** The options that the user set, as against those that the report resolved. */
  options: Record<string, unknown>;
}

export interface DashboardAction {
  label: string;
  help: string;
  primary?: boolean;
  when?: (shown: Shown) => boolean;
  run: (shown: Shown) => unknown;
}

/** What every feature of the extension is given. */
export class Services {
  readonly context: vscode.ExtensionContext;
  readonly dist: string;
  readonly catalog: AnalysisInfo[];
  readonly log = vscode.window.createOutputChannel('Fairset', { log: true });
  /** The buttons of every dashboard that has a report. A feature adds its own. */
  readonly dashboardActions: DashboardAction[] = [];
  /** What the dashboard in the active tab shows, if there is one. */
  activeDashboard: () => Shown | undefined = () => undefined;

  constructor(context: vscode.ExtensionContext) {
    this.context = context;
    this.dist = context.asAbsolutePath('dist');
    this.catalog = readCatalog(this.dist);
    context.subscriptions.push(this.log);
  }

  /** Registers a command whose failure is shown as a plain message. */
  command(id: string, run: (...args: never[]) => unknown): void {
    const guarded = (...args: never[]) => this.guard(() => run(...args));
    this.context.subscriptions.push(vscode.commands.registerCommand(id, guarded));
  }

  async guard<Value>(work: () => Value): Promise<Awaited<Value> | undefined> {
    try {
      return await work();
    } catch (error) {
      if (isCancelled(error)) return;
      const { code, message } = this.logged(error);
      const offered = vscode.window.showErrorMessage(plain(message), ...(code === 'internal' ? ['Show Log'] : []));
      void offered.then((choice) => choice && this.log.show());
    }
  }

  /** Anything thrown as a problem, after writing it to the output channel. Only Fairset's own faults get a stack. */
  logged(error: unknown): Problem {
    const problem = toProblem(error);
    if (problem.code === 'internal') this.log.error(error instanceof Error ? error : problem.message);
    else this.log.info(problem.message);
    return problem;
  }

  /** What the settings add to the environment of a worker or a kernel. */
  environment(): NodeJS.ProcessEnv {
    const threads = vscode.workspace.getConfiguration('fairset').get<number>('threads');
    return threads ? { FAIRSET_THREADS: String(threads) } : {};
  }

  /** A worker of the caller's own, who must `stop` it. */
  worker(): WorkerClient {
    return new WorkerClient(this.dist, this.environment());
  }

  /** Runs one operation on a worker of its own, under a notification with progress and Cancel. */
  async runJob<Name extends OperationName>(
    title: string,
    name: Name,
    input: InputOf<Name>,
    call: WorkerCall = {},
  ): Promise<ResultOf<Name>> {
    const worker = this.worker();
    const options = { location: vscode.ProgressLocation.Notification, title: plain(title), cancellable: true };
    try {
      return await vscode.window.withProgress(options, (notification, token) => {
        const cancel = new AbortController();
        token.onCancellationRequested(() => cancel.abort());
        const progress: WorkerCall['progress'] = ({ stage }) => notification.report({ message: plain(stage) });
        return worker.run(name, input, { progress, signal: cancel.signal, ...call });
      });
    } finally {
      worker.stop();
    }
  }
}

/** A notification makes a link of `[text](target)`, and a file's own words must stay words. */
export const plain = (message: string): string => message.replaceAll('](', ']\u200b(');
