import * as vscode from 'vscode';
import { isWithin, parentOf, unsavedDocument } from '../files.js';

const SETTLING_MS = 500;

async function versionOf(uri: vscode.Uri): Promise<string> {
  const unsaved = unsavedDocument(uri);
  if (unsaved) return `edit ${unsaved.version}`;
  return vscode.workspace.fs.stat(uri).then(
    ({ mtime, size }) => `${mtime} ${size}`,
    () => 'missing',
  );
}

/** Calls `changed` once a file has been edited, saved, rewritten or deleted and has then been still for a moment. */
function watchFile(uri: vscode.Uri, changed: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let known = versionOf(uri);
  let watching = true;
  // One save brings several events, and an event may be about a write from before the watch began.
  const compare = async () => {
    const [before, now] = await Promise.all([known, (known = versionOf(uri))]);
    if (watching && before !== now) changed();
  };
  const touched = (other: vscode.Uri) => {
    if (!isWithin(other, uri)) return;
    clearTimeout(timer);
    timer = setTimeout(() => void compare(), SETTLING_MS);
  };
  const parts: vscode.Disposable[] = [
    vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
    vscode.workspace.onDidOpenTextDocument((document) => touched(document.uri)),
    { dispose: () => (watching = false) },
  ];
  if (uri.scheme === 'file') {
    // The name itself may hold characters that a pattern would read.
    const folder = new vscode.RelativePattern(parentOf(uri), '*');
    const watcher = vscode.workspace.createFileSystemWatcher(folder);
    parts.push(watcher, watcher.onDidChange(touched), watcher.onDidCreate(touched), watcher.onDidDelete(touched));
    parts.push(vscode.workspace.onDidCloseTextDocument((document) => touched(document.uri)));
  }
  return vscode.Disposable.from(...parts);
}

/** Watches whichever files it was last given. One that stays on the list is watched without a break. */
export class FileWatch {
  readonly #watches = new Map<string, vscode.Disposable>();

  constructor(private readonly changed: () => void) {}

  follow(uris: vscode.Uri[]): void {
    const wanted = new Map(uris.map((uri) => [uri.toString(), uri]));
    for (const [key, watch] of this.#watches) {
      if (wanted.has(key)) continue;
      watch.dispose();
      this.#watches.delete(key);
    }
    for (const [key, uri] of wanted) if (!this.#watches.has(key)) this.#watches.set(key, watchFile(uri, this.changed));
  }
}
