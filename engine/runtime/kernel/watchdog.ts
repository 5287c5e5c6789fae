// A thread of the kernel that can act while a cell keeps the main thread busy. It listens on the kernel's fifth pipe.
import { Session } from 'node:inspector';
import { Socket } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';

const PIPE = 4;
const PATIENCE_MS = 400;

/** How many interrupts the main thread has answered by itself. */
const answered = workerData as Int32Array;
let asked = 0;

function stopMainThread(): void {
  const session = new Session();
  session.connectToMainThread();
  session.post('Runtime.terminateExecution', () => {
    session.disconnect();
    parentPort?.postMessage('stopped');
  });
}

new Socket({ fd: PIPE })
  .on('data', ({ length }: Buffer) => {
    const interrupt = (asked += length);
    setTimeout(() => interrupt === asked && Atomics.load(answered, 0) < interrupt && stopMainThread(), PATIENCE_MS);
  })
  // The editor has gone, and an endless loop must not outlive it.
  .on('close', () => process.kill(process.pid, 'SIGKILL'));
