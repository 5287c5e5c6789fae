// What every feature is given, with Node or without it.
import * as vscode from 'vscode';
import { asControl, spelled } from '../engine/core/mention.js';
import type { ViewFile } from '../engine/core/messages.js';
import { InputError, type Problem, toProblem } from '../engine/core/problem.js';
import type { AnalysisInfo } from '../engine/core/request.js';
import { askWhereToSave, exists, nameOf, sameFile } from './files.js';

export class Workbench {
  readonly log = vscode.window.createOutputChannel('Fairset', { log: true });

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly catalog: AnalysisInfo[],
  ) {
    context.subscriptions.push(this.log);
    this.command('fairset.showLog', () => this.log.show());
    this.command('fairset.openManual', () => {
      const contents = vscode.Uri.joinPath(context.extensionUri, 'docs', 'editor.md');
      return vscode.commands.executeCommand('markdown.showPreview', contents);
    });
  }

  infoOf(analysis?: string): AnalysisInfo | undefined {
    return this.catalog.find(({ name }) => name === analysis);
  }

  /** A report or a problem whose text names each option by the title of its control. */
  spelled<Holder extends object>(holder: Holder, analysis?: string): Holder {
    const options = this.infoOf(analysis)?.options ?? this.catalog.flatMap((info) => info.options);
    return spelled(holder, asControl(options));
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
      const { code, message } = this.spelled(this.logged(error));
      if (code === 'cancelled') return;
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

  /** Saves a view's chart or table. `near` is the view's own file, and `inputs` are the paths of its data, as recorded. */
  async saveFromView({ name, base64 }: ViewFile, near: vscode.Uri | undefined, inputs: string[]): Promise<void> {
    const target = await askWhereToSave(name, near);
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    if (target) await this.save(target, bytes, near, inputs);
  }

  async save(target: vscode.Uri, bytes: Uint8Array, near: vscode.Uri | undefined, inputs: string[]): Promise<void> {
    await refuseInput(target, near, inputs);
    await vscode.workspace.fs.writeFile(target, bytes);
  }
}

/** A notebook's output or a comparison does not say which folder its paths start from, so an input's name is enough. */
export async function refuseInput(target: vscode.Uri, near: vscode.Uri | undefined, inputs: string[]): Promise<void> {
  const name = nameOf(target);
  const isInput = sameFile(target, near) || inputs.some((path) => path.split('/').at(-1) === name);
  if (!isInput || !(await exists(target))) return;
  throw new InputError('overwrites-input', `${name} is an input, so it was not overwritten. Choose another name.`);
}

/** A notification makes a link of `[text](target)`, and a file's own words must stay words. */
export const plain = (message: string): string => message.replaceAll('](', ']\u200b(');
