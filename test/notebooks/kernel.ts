import path from 'node:path';
import { KernelClient } from '../../engine/runtime/kernel/client.js';
import { root } from '../support/needs.js';

/** The built kernel, with each cell's events collected. */
export function startKernel(folder: string, answer: (question: any) => unknown = () => {}) {
  const client = new KernelClient(path.join(root, 'dist'));
  async function run(code: string, onEvent = (_event: any): unknown => _event) {
    const events: any[] = [];
    const error = await client.run(code, { folder, answer, event: (event) => onEvent(events[events.push(event) - 1]) });
    const outputs = events.filter(({ type }) => type === 'show').map(({ output }) => output);
    const printed = events.map(({ text }) => text ?? '').join('');
    return { error, events, outputs, printed, text: outputs.at(-1)?.['text/plain'] };
  }
  /** Interrupts the cell once it has printed something. */
  const interrupted = (code: string) => run(code, ({ type }) => type === 'print' && client.interrupt());
  return { client, run, interrupted };
}
