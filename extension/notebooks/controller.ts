import * as vscode from 'vscode';
import { type CellError, NOTEBOOK_METADATA } from '../../engine/core/notebook.js';
import { KernelClient } from '../../engine/runtime/kernel/client.js';
import type { Question } from '../../engine/runtime/kernel/protocol.js';
import type { Services } from '../services.js';
import { answer } from './answers.js';
import { CellOutputs } from './cell-outputs.js';
import { folderOfNotebook, FROM_WORKSPACE } from './starters.js';

const NOTEBOOK_TYPE = 'jupyter-notebook';
const UNTRUSTED: CellError = { name: 'Not run', message: 'Cells run only in a trusted workspace.', frames: [] };

/** One notebook's kernel, and the cells that wait for it. */
interface Kernel {
  client: KernelClient;
  waiting: vscode.NotebookCellExecution[];
  busy: boolean;
}

/** Runs the cells of ordinary .ipynb files. Each notebook has a process of its own. */
export class Controller {
  readonly #services: Services;
  readonly #controller = vscode.notebooks.createNotebookController('fairset', NOTEBOOK_TYPE, 'Fairset');
  readonly #kernels = new Map<vscode.NotebookDocument, Kernel>();
  readonly #underlines = vscode.languages.createDiagnosticCollection('fairset-cells');

  constructor(services: Services) {
    this.#services = services;
    Object.assign(this.#controller, {
      description: 'TypeScript, with every analysis as a function',
      supportedLanguages: ['typescript', 'javascript'],
      supportsExecutionOrder: true,
      executeHandler: (cells, notebook) => this.#enqueue(cells, notebook),
      interruptHandler: (notebook) => this.#kernels.get(notebook)?.client.interrupt(),
    } satisfies Partial<vscode.NotebookController>);
    vscode.workspace.notebookDocuments.forEach((notebook) => this.#offer(notebook));
    services.context.subscriptions.push(
      this.#controller,
      this.#underlines,
      this.#controller.onDidChangeSelectedNotebooks(({ notebook, selected }) => selected || this.#end(notebook)),
      vscode.workspace.onDidOpenNotebookDocument((notebook) => this.#offer(notebook)),
      vscode.workspace.onDidCloseNotebookDocument((notebook) => this.#end(notebook)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.#clearUnderline(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.#clearUnderline(document)),
      { dispose: () => this.#kernels.forEach(({ client }) => client.stop()) },
    );
  }

  /** Shows a new notebook of these cells, with this kernel chosen. */
  async open(cells: vscode.NotebookCellData[]): Promise<void> {
    const data = Object.assign(new vscode.NotebookData(cells), {
      metadata: { ...NOTEBOOK_METADATA, metadata: { ...NOTEBOOK_METADATA.metadata, ...FROM_WORKSPACE } },
    });
    const notebook = await vscode.workspace.openNotebookDocument(NOTEBOOK_TYPE, data);
    const notebookEditor = await vscode.window.showNotebookDocument(notebook);
    const extension = this.#services.context.extension.id;
    await vscode.commands.executeCommand('notebook.selectKernel', {
      notebookEditor,
      id: this.#controller.id,
      extension,
    });
  }

  restart(notebook?: vscode.NotebookDocument): void {
    if (notebook) this.#end(notebook);
    vscode.window.setStatusBarMessage('Fairset: the kernel was restarted, and its variables are cleared.', 4000);
  }

  #offer(notebook: vscode.NotebookDocument): void {
    const { metadata } = notebook.metadata as Partial<typeof NOTEBOOK_METADATA>;
    if (metadata?.kernelspec?.name !== NOTEBOOK_METADATA.metadata.kernelspec.name) return;
    this.#controller.updateNotebookAffinity(notebook, vscode.NotebookControllerAffinity.Preferred);
  }

  #end(notebook: vscode.NotebookDocument): void {
    this.#kernels.get(notebook)?.client.stop();
    this.#kernels.delete(notebook);
  }

  #clearUnderline({ uri }: vscode.TextDocument): void {
    if (this.#underlines.has(uri)) this.#underlines.delete(uri);
  }

  async #enqueue(cells: vscode.NotebookCell[], notebook: vscode.NotebookDocument): Promise<void> {
    const kernel = this.#kernels.get(notebook) ?? {
      client: new KernelClient(this.#services.dist, this.#services.environment()),
      waiting: [],
      busy: false,
    };
    this.#kernels.set(notebook, kernel);
    kernel.waiting.push(...cells.map((cell) => this.#controller.createNotebookCellExecution(cell)));
    if (kernel.busy) return;
    kernel.busy = true;
    for (let next; (next = kernel.waiting.shift());) {
      const succeeded = await this.#services.guard(this.#run.bind(this, next, kernel.client));
      // Later cells build on this one, so they are not run after it fails.
      if (!succeeded) for (const skipped of kernel.waiting.splice(0)) skipped.end(undefined);
    }
    kernel.busy = false;
  }

  async #run(execution: vscode.NotebookCellExecution, client: KernelClient): Promise<boolean> {
    const { document, notebook } = execution.cell;
    const run = client.nextRun;
    execution.executionOrder = run;
    execution.start(Date.now());
    this.#clearUnderline(document);
    const outputs = new CellOutputs(execution);
    const asking = new AbortController();
    const host = {
      folder: folderOfNotebook(notebook),
      event: outputs.add,
      answer: (question: Question) => answer(question, this.#services, asking.signal),
    };
    const error = vscode.workspace.isTrusted ? await client.run(document.getText(), host) : UNTRUSTED;
    const endedAt = Date.now();
    asking.abort();
    await outputs.finish(error);
    execution.end(!error, endedAt);

    const line = error?.name !== 'Interrupted' && error?.frames.find((frame) => frame.run === run)?.line;
    if (line && line <= document.lineCount) {
      const underline = new vscode.Diagnostic(document.lineAt(line - 1).range, error.message);
      this.#underlines.set(document.uri, [Object.assign(underline, { source: 'Fairset' })]);
    }
    return !error;
  }
}
