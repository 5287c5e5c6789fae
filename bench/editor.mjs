import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, until } from '../test/support/editor.mjs';

/** The workbench goes on starting in bursts, between which the host seems idle. */
const STARTING_MS = 4000;

/** Calls `use(editor, ask)` with a real editor that has Fairset installed. `ask` runs an action of probe/probe.js. */
export async function withEditor(bench, use) {
  const folder = mkdtempSync(bench.path('workspace-'));
  const socketPath = join(folder, 'probe.sock');
  async function ask(action, ...values) {
    const sent = request({ socketPath, method: 'POST', path: `/${action}` }).end(JSON.stringify(values));
    const { value, error } = await json((await once(sent, 'response'))[0]);
    if (error) throw new Error(error);
    return value;
  }
  const payload = [['extensionDevelopmentPath', `vscode-remote://remote${join(import.meta.dirname, 'probe')}`]];
  const editor = await launch({ folder, payload });
  try {
    await until(() => existsSync(socketPath), 'the probe');
    await sleep(STARTING_MS);
    await ask('whenIdle');
    return await use(editor, ask);
  } finally {
    await editor.close();
  }
}
