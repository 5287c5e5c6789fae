import * as vscode from 'vscode';
import { type CellError, type CellEvent, type Output, UNDER_WAY } from '../../engine/core/notebook.js';

const { NotebookCellOutput, NotebookCellOutputItem: Item } = vscode;

const itemsOf = (output: Output) =>
  Object.entries(output).map(([mime, value]) =>
    mime.endsWith('json') ? Item.json(value, mime) : Item.text(value as string, mime),
  );

/** The editor makes a link of "Cell In[3], line 2". */
function errorItem({ name, message, frames }: CellError) {
  const places = frames.map(({ run, line, source }) => `Cell In[${run}], line ${line}\n    ${source}`);
  return Item.error({ name, message, stack: [`${name}: ${message}`, ...places].join('\n') });
}

interface ShownOutput {
  output: vscode.NotebookCellOutput;
  /** The stream that it holds, or the id of the work whose status it shows. */
  of?: string | number;
}

/** The outputs of one run of a cell. Events can come faster than the editor takes them, so they go in batches. */
export class CellOutputs {
  readonly #execution: vscode.NotebookCellExecution;
  #entries: ShownOutput[] = [];
  #events: CellEvent[] = [];
  #applied: Promise<unknown>;
  #finished = false;

  constructor(execution: vscode.NotebookCellExecution) {
    this.#execution = execution;
    this.#applied = this.#safely(() => execution.clearOutput());
  }

  /** What a timer prints after the cell has finished is dropped: the editor allows no more changes then. */
  add = (event: CellEvent): void => {
    if (this.#finished) return;
    const last = this.#events.at(-1);
    if (event.type === 'print' && last?.type === 'print' && last.stream === event.stream) last.text += event.text;
    else if (this.#events.push(event) === 1) this.#applied = this.#applied.then(() => this.#applyAll());
  };

  async finish(error?: CellError): Promise<void> {
    this.#finished = true;
    await this.#applied;
    await this.#safely(async () => {
      await this.#remove(({ of }) => typeof of === 'number');
      if (error) await this.#append([errorItem(error)]);
    });
  }

  /** An edit fails if its cell has been deleted or its notebook closed, and then nobody is looking. */
  #safely(edit: () => PromiseLike<unknown>): Promise<unknown> {
    return new Promise((resolve) => resolve(edit())).catch(() => {});
  }

  async #applyAll(): Promise<void> {
    for (const event of this.#events.splice(0)) await this.#safely(() => this.#apply(event));
  }

  #apply(event: CellEvent): PromiseLike<unknown> {
    if (event.type === 'show') return this.#append(itemsOf(event.output));
    if (event.type === 'print') {
      const item = Item[event.stream](event.text);
      const last = this.#entries.at(-1);
      if (last?.of !== event.stream) return this.#append([item], event.stream);
      // Kept whole here too, since removing a status sends every other output again.
      last.output.items = [{ mime: item.mime, data: Buffer.concat([last.output.items[0].data, item.data]) }];
      return this.#execution.replaceOutputItems(last.output.items, last.output);
    }
    if (!event.output) return this.#remove(({ of }) => of === event.id);
    const shown = this.#entries.find(({ of }) => of === event.id);
    const items = itemsOf(event.output);
    return shown ? this.#execution.replaceOutputItems(items, shown.output) : this.#append(items, event.id);
  }

  #append(items: vscode.NotebookCellOutputItem[], of?: ShownOutput['of']): PromiseLike<unknown> {
    const output = new NotebookCellOutput(items, typeof of === 'number' ? UNDER_WAY : undefined);
    this.#entries.push({ output, of });
    return this.#execution.appendOutput(output);
  }

  async #remove(unwanted: (entry: ShownOutput) => boolean): Promise<void> {
    if (!this.#entries.some(unwanted)) return;
    this.#entries = this.#entries.filter((entry) => !unwanted(entry));
    await this.#execution.replaceOutput(this.#entries.map(({ output }) => output));
  }
}
