// What a cell may ask of the editor.
import * as vscode from 'vscode';
import { InputError } from '../../engine/core/problem.js';
import type { Source } from '../../engine/core/request.js';
import { listOf, quoted } from '../../engine/core/words.js';
import type { Question } from '../../engine/runtime/kernel/protocol.js';
import { distinctFiles, mayBeTable, nameOf, openFiles, sourceOf } from '../files.js';
import { askEditor, confirmEstimate, currentModel } from '../models/index.js';
import type { Services } from '../services.js';

/** The open table of that name; or else the only one that is open, or in view. */
function openFile(name?: string): Promise<Source> {
  const tables = distinctFiles(openFiles().filter(mayBeTable));
  const named = tables.filter((uri) => name === undefined || `/${uri.path}`.endsWith(`/${name}`));
  const visible = named.filter((uri) =>
    vscode.window.visibleTextEditors.some(({ document }) => document.uri.path === uri.path),
  );
  const only = [named, visible].find(({ length }) => length === 1);
  if (only) return sourceOf(only[0]);
  const open =
    tables.length === 0 ? 'No table is open.' : `Open now: ${listOf(tables.map((uri) => quoted(nameOf(uri))))}.`;
  const remedy = named.length > 1 ? 'Name one, as in openFile("data/wages.csv").' : 'Open the file in a tab first.';
  throw new InputError('no-file', `${open} ${remedy}`);
}

/** `signal` is aborted once the cell has ended. */
export async function answer(question: Question, services: Services, signal: AbortSignal): Promise<unknown> {
  switch (question.type) {
    case 'open-file':
      return openFile(question.name);
    case 'confirm':
      return confirmEstimate(question.estimate);
    case 'editor-model':
      return askEditor(question.request, signal);
    case 'chosen-model': {
      const chosen = await currentModel(services, question.offer);
      if (chosen || !question.offer) return chosen ?? null;
      throw new InputError('no-model', 'No model is chosen. Run Fairset: Choose Model, or try { model: "simulated" }.');
    }
  }
}
