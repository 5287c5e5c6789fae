// The Python client's way in: a line of JSON-RPC for each message. It lasts until its input is closed, so later calls
// find it warm. Python gives each call that is under way a process of its own.
import { createInterface } from 'node:readline';
import { Link } from '../../core/link.js';
import { inPython } from '../../core/mention.js';
import type { Progress } from '../../core/progress.js';
import { Calls, type HostSettings } from '../api/calls.js';
import { estimateLines } from '../api/estimate-lines.js';
import { printableLines } from '../printable.js';
import { requestsFor } from './requests.js';

interface PythonSide {
  warn: (warning: { text: string }) => void;
  progress: (progress: Progress) => void;
  confirm: (estimate: { text: string }) => boolean;
}

const QUIET_MS = 500;

const cancelling = new AbortController();

function settings(): HostSettings {
  let shownAt = performance.now();
  return {
    signal: cancelling.signal,
    warn: (text) => link.notify('warn', { text: printableLines(text) }),
    progress(progress) {
      if (performance.now() - shownAt < QUIET_MS) return;
      shownAt = performance.now();
      link.notify('progress', progress);
    },
    confirm(estimate) {
      const text = printableLines(`An example prompt:\n${estimate.example}\n\n${estimateLines(estimate)}`);
      return link.call('confirm', { text });
    },
  };
}

const link: Link<PythonSide> = new Link(
  (message) => process.stdout.write(`${JSON.stringify(message)}\n`),
  requestsFor(new Calls(inPython, (work) => work(settings()))),
);

// Python closes its end to cancel, and a study must not go on spending after Python has gone.
function cancel(): void {
  cancelling.abort();
  link.close(new Error('Python has gone.'));
}

createInterface({ input: process.stdin })
  .on('line', (line) => link.receive(JSON.parse(line)))
  .on('close', cancel);
process.stdout.on('error', cancel);
// A Ctrl+C is for Python to act on.
process.on('SIGINT', () => {});
