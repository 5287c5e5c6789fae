// The Python client's way in. For each request, a line of JSON, it writes lines of JSON: any progress, warnings and
// estimates, then a value or a problem. It lasts until its input is closed, so later calls find it warm.
import { createInterface } from 'node:readline';
import { toProblem } from '../../core/problem.js';
import { Calls, type HostSettings } from '../api/calls.js';
import { estimateLines } from '../api/estimate-lines.js';
import { requestsFor } from './requests.js';

const QUIET_MS = 500;

const lines = createInterface({ input: process.stdin });
const incoming = lines[Symbol.asyncIterator]();
const receive = async () => JSON.parse(((await incoming.next()).value as string | undefined) ?? 'null') as unknown;
const send = (message: object) => process.stdout.write(`${JSON.stringify(message)}\n`);

// Python closes its end to cancel, and a study must not go on spending after Python has gone.
const cancelling = new AbortController();
lines.on('close', () => cancelling.abort());
// A Ctrl+C is for Python to act on.
process.on('SIGINT', () => {});
process.stdout.on('error', () => cancelling.abort());
let shownAt = 0;

const settings: HostSettings = {
  signal: cancelling.signal,
  warn: (warning) => send({ warning }),
  progress(progress) {
    if (performance.now() - shownAt < QUIET_MS) return;
    shownAt = performance.now();
    send({ progress });
  },
  async confirm(estimate) {
    send({ estimate: `An example prompt:\n${estimate.example}\n\n${estimateLines(estimate)}` });
    return (await receive()) === true;
  },
};
const calls = new Calls((work) => work(settings));
const requests = requestsFor(calls);

for (let next; (next = await receive());) {
  const { call, ...request } = next as { call: keyof typeof requests; data?: unknown };
  shownAt = performance.now();
  try {
    send({ value: await requests[call](request as never) });
  } catch (error) {
    send({ problem: toProblem(error) });
  }
  if (!Array.isArray(request.data)) continue;
  // Python has these arrays too, and an idle process would otherwise keep its copy.
  calls.forgetTables();
  setImmediate(() => globalThis.gc?.());
}
