// What the features that need Node are given: workers, and the disk.
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { CommandInfo } from '../engine/core/request.js';
import { readCatalog, readTools } from '../engine/runtime/catalog.js';
import type { InputOf, OperationName, ResultOf } from '../engine/runtime/operations/index.js';
import type { Outcome } from '../engine/runtime/outcome.js';
import { type WorkerCall, WorkerClient } from '../engine/runtime/worker/client.js';
import { writeWhole } from '../engine/runtime/write.js';
import { folderOf } from './files.js';
import { plain, refuseInput, Workbench } from './workbench.js';

export type Options = Record<string, unknown>;

/** What a dashboard is showing. */
export interface ShownReport {
  outcome: Outcome;
  /** The data's file, if the analysis has one. */
  uri?: vscode.Uri;
  /** The second file and later ones, for an analysis of several. */
  others?: vscode.Uri[];
  /** The options that the user set, as against those that the report resolved. */
  options: Options;
}

export interface DashboardAction {
  label: string;
  help: string;
  primary?: boolean;
  when?: (shown: ShownReport) => boolean;
  run: (shown: ShownReport) => unknown;
}

export class Services extends Workbench {
  readonly dist: string;
  readonly tools: CommandInfo[];
  /** The buttons of every dashboard that has a report. A feature adds its own. */
  readonly dashboardActions: DashboardAction[] = [];
  /** What the dashboard in the active tab shows once it has caught up with its controls, if there is one. */
  activeDashboard: () => Promise<ShownReport | undefined> | undefined = () => undefined;

  constructor(context: vscode.ExtensionContext) {
    const dist = context.asAbsolutePath('dist');
    super(context, readCatalog(dist));
    [this.dist, this.tools] = [dist, readTools(dist)];
  }

  /** On disk, the file is saved whole or not at all, and an input is known under any name. */
  override async save(target: vscode.Uri, bytes: Uint8Array, near: vscode.Uri | undefined, inputs: string[]) {
    if (target.scheme !== 'file') return super.save(target, bytes, near, inputs);
    await refuseInput(target, near, inputs);
    const kept = inputs.map((path) => resolve(folderOf(near), path));
    await writeWhole(target.fsPath, bytes, near ? [near.fsPath, ...kept] : kept);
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
