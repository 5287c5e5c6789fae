// Completions and hovers in the cells of a notebook.
import { posix, resolve } from 'node:path';
import * as vscode from 'vscode';
import { distinctFiles, isReport, mayBeTable, nameOf, openFiles } from '../files.js';
import type { Services } from '../services.js';
import { cursorAt, fileBehind } from './cursor.js';
import { folderOfNotebook } from './starters.js';
import { type FileKind, type Suggestion, suggestionsAt } from './suggestions.js';

const CELLS = ['typescript', 'javascript'].map((language) => ({ language, notebookType: 'jupyter-notebook' }));
const WORD = /"[^"]*"|'[^']*'|[\w$]+/;

const KINDS = {
  table: mayBeTable,
  report: isReport,
  study: ({ path }: vscode.Uri) => /\.study\.json$/i.test(path),
  policy: ({ path }: vscode.Uri) => /policy\.json$/i.test(path),
  sample: () => true,
};

/** The files of one kind, and the folders, in the folder that `typed` has reached. */
async function filesNear(folder: string, typed: string, kind: FileKind): Promise<string[]> {
  if (kind === 'open') return distinctFiles(openFiles().filter(mayBeTable)).map(nameOf);
  const start = typed.slice(1, typed.lastIndexOf('/') + 1);
  const here = vscode.Uri.file(resolve(folder, start));
  return (await vscode.workspace.fs.readDirectory(here)).flatMap(([name, type]) => {
    if (name.startsWith('.')) return [];
    if (type & vscode.FileType.Directory) return `${posix.join(start, name)}/`;
    return KINDS[kind](vscode.Uri.joinPath(here, name)) ? posix.join(start, name) : [];
  });
}

function documentation({ signature, help = '' }: Suggestion): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  // Text that is appended as such has its spaces made unbreakable.
  const words = new vscode.MarkdownString().appendText(help).value.replaceAll('&nbsp;', ' ');
  return (signature ? markdown.appendCodeblock(signature, 'typescript') : markdown).appendMarkdown(words);
}

export function registerAssistance(services: Services): void {
  const worker = services.worker();

  async function suggest(document: vscode.TextDocument, position: vscode.Position) {
    const before = document.getText(new vscode.Range(0, 0, position.line, position.character));
    const cursor = cursorAt(before);
    const cell = vscode.workspace.notebookDocuments
      .flatMap((notebook) => notebook.getCells())
      .find((cell) => cell.document === document);
    if (!cursor || !cell) return undefined;
    const folder = folderOfNotebook(cell.notebook);
    const samples = services.context.asAbsolutePath('samples');
    async function columns(data?: string): Promise<[string, string[]][]> {
      const above = cell!.notebook.getCells(new vscode.NotebookRange(0, cell!.index));
      const code = above
        .filter(({ kind }) => kind === vscode.NotebookCellKind.Code)
        .map(({ document }) => document.getText());
      const file = fileBehind(data, [...code, before].join('\n'), samples);
      if (file === undefined) return [];
      const { columns, examples } = await worker.run('preview', { path: resolve(folder, file) });
      return columns.map((name, k) => [name, examples[k] ?? []]);
    }
    const files = (kind: FileKind) => filesNear(kind === 'sample' ? samples : folder, cursor.typed, kind);
    const surroundings = { catalog: services.catalog, columns, files };
    // A path that is half typed leads nowhere, which is no news to whoever is typing it.
    return { cursor, found: await suggestionsAt(cursor, surroundings).catch(() => []) };
  }

  async function provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    _: vscode.CancellationToken,
    { triggerCharacter }: vscode.CompletionContext,
  ) {
    const { cursor, found = [] } = (await suggest(document, position)) ?? {};
    const quote = /^["'`]/.exec(cursor?.typed ?? '')?.[0] ?? '';
    // A list that opens unasked takes the next Enter, so it opens only for a member or in a string.
    if (triggerCharacter && cursor?.at !== 'member' && (!quote || cursor?.at === 'key')) return [];
    const range = new vscode.Range(position.translate(0, quote.length - (cursor?.typed.length ?? 0)), position);
    return found.map((suggestion, order) => {
      const { kind, name } = suggestion;
      const inString = quote ? name.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) : JSON.stringify(name);
      return Object.assign(new vscode.CompletionItem(name, vscode.CompletionItemKind[kind]), {
        range,
        insertText: kind === 'Function' ? name : kind === 'Property' ? `${name}: ` : inString,
        sortText: String(order).padStart(5, '0'),
        documentation: documentation(suggestion),
      });
    });
  }

  async function provideHover(document: vscode.TextDocument, position: vscode.Position) {
    const range = document.getWordRangeAtPosition(position, WORD);
    if (!range) return undefined;
    const word = document.getText(range).replace(/^["']|["']$/g, '');
    const match = (await suggest(document, range.start))?.found.find(({ name, help }) => name === word && help);
    return match && new vscode.Hover(documentation(match), range);
  }

  services.context.subscriptions.push(
    vscode.languages.registerCompletionItemProvider(CELLS, { provideCompletionItems }, '.', '"', "'", '/'),
    vscode.languages.registerHoverProvider(CELLS, { provideHover }),
    { dispose: () => worker.stop() },
  );
}
