// A problem's places as underlines in the file and entries in Problems.
import * as vscode from 'vscode';
import type { Place, Problem } from '../engine/core/problem.js';
import { fieldSpan } from './field-span.js';
import { nameOf, sameFile } from './files.js';
import { plain } from './workbench.js';

export class BadCells {
  readonly #diagnostics = vscode.languages.createDiagnosticCollection('fairset');
  readonly #files: () => vscode.Uri[];

  /** `files` gives the inputs that a place may name. */
  constructor(files: () => vscode.Uri[]) {
    this.#files = files;
  }

  /** Replaces what is shown. `columns` is how many the table has, where that is known. */
  show(problem?: Problem, columns?: number): void {
    const found = (problem?.places ?? []).map((place) => this.#locate(place, columns));
    this.#diagnostics.clear();
    const entries = found.flatMap((at): [vscode.Uri, vscode.Diagnostic[]][] => {
      if (!at) return [];
      const diagnostic = new vscode.Diagnostic(at.range, at.text);
      return [[at.uri, [Object.assign(diagnostic, { source: 'Fairset', code: problem?.code })]]];
    });
    if (entries.length > 0) this.#diagnostics.set(entries);
  }

  /** A notification that leads to the first line at fault. */
  async notify({ message, places }: Problem, columns?: number): Promise<void> {
    const first = places?.find(({ line }) => line !== undefined);
    if (first && (await vscode.window.showErrorMessage(plain(message), 'Go to Line')))
      await this.reveal(first, columns);
  }

  async reveal(place: Place, columns?: number): Promise<void> {
    const at = this.#locate(place, columns);
    if (at) await vscode.commands.executeCommand('vscode.open', at.uri, { selection: at.range });
  }

  dispose(): void {
    this.#diagnostics.dispose();
  }

  #locate({ file, line, field, text }: Place, columns?: number) {
    // A part of a folder is named after the folder.
    const [name, ...part] = file.split('/');
    const input = this.#files().find((input) => nameOf(input) === name);
    const uri = input && vscode.Uri.joinPath(input, ...part);
    if (!uri || line === undefined) return undefined;
    // Only a document that is open already is consulted: loading a large one would stall the editor.
    const document = vscode.workspace.textDocuments.find((open) => sameFile(open.uri, uri));
    const content = document && line <= document.lineCount ? document.lineAt(line - 1).text : undefined;
    const [from, to] = (content && field && columns && fieldSpan(content, field, columns)) || [
      0,
      content?.length ?? 1000,
    ];
    return { uri, text, range: new vscode.Range(line - 1, from, line - 1, to) };
  }
}
