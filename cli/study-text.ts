// A model run on standard error: its estimate, its live progress and its totals.
import { createInterface } from 'node:readline';
import type { RunEstimate, RunProgress } from '../engine/core/model-run.js';
import { InputError } from '../engine/core/problem.js';
import type { Progress } from '../engine/core/progress.js';
import { estimateFacts, progressFacts, progressGrid } from '../engine/core/run-words.js';
import { percent } from '../engine/core/words.js';
import { printNotices } from '../engine/runtime/notices.js';
import { columnsOf, printable } from '../engine/runtime/printable.js';

function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => columnsOf(row[i]))));
  const padded = (cell: string, i: number) => cell + ' '.repeat(widths[i] - columnsOf(cell));
  return cells.map((row) => row.map(padded).join('  ').trimEnd());
}

function estimateText(estimate: RunEstimate): string {
  const example = estimate.example.split('\n').map((line) => `  | ${printable(line)}`);
  const notes = estimate.notes.map(({ level, text }) => `${level === 'info' ? 'Note' : 'Warning'}: ${printable(text)}`);
  return ['An example prompt:', ...example, '', ...aligned(estimateFacts(estimate)), '', ...notes, ''].join('\n');
}

/** Shows the estimate, and asks unless `yes`. */
export async function confirmEstimate(estimate: RunEstimate, yes?: boolean): Promise<boolean> {
  console.error(estimateText(estimate));
  if (yes) return true;
  if (!(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new InputError('declined', 'Nothing was sent. To accept this estimate, add --yes.');
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question('Start? [y/N] ', (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => terminal.close());
}

export const summaryText = (run: RunProgress, log: string): string =>
  `${aligned([...progressFacts(run), ['Log', log]]).join('\n')}\n`;

function runLines(run: RunProgress, room: number): string[] {
  const facts = [...aligned(progressFacts(run)), ''];
  const grid = aligned(progressGrid(run));
  const fits = Math.max(0, room - facts.length);
  return [...facts, ...(grid.length <= fits ? grid : [...grid.slice(0, Math.max(0, fits - 1)), '…'])];
}

/** Lines that are redrawn in place, on a terminal. Elsewhere, only a stalled server is told of. */
export class LiveText {
  #drawn = 0;
  readonly #printNotice = printNotices();

  show(progress: Progress): void {
    if (!process.stderr.isTTY) return this.#printNotice(progress);
    const { stage, fraction, run } = progress;
    const title = printable(stage) + (fraction === undefined || run?.waiting ? '' : ` ${percent(fraction, 0)}`);
    const lines = [title, ...(run ? runLines(run, (process.stderr.rows || 24) - 2) : [])];
    // Wrapping is off while they are written, so that each line takes one row.
    process.stderr.write(`${this.#erase()}\x1b[?7l${lines.join('\n')}\n\x1b[?7h`);
    this.#drawn = lines.length;
  }

  clear(): void {
    process.stderr.write(this.#erase());
    this.#drawn = 0;
  }

  #erase(): string {
    return this.#drawn > 0 ? `\x1b[${this.#drawn}F\x1b[J` : '';
  }
}
