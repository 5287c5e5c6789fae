// The worker thread: it runs operations for the WorkerClient that started it.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { Link } from '../../core/link.js';
import { withMentions } from '../../core/mention.js';
import { perform } from '../operations/index.js';
import { newCall } from '../operations/operation.js';
import { Session } from '../session.js';
import type { ClientSide, WorkerSide } from './protocol.js';

const port = parentPort as MessagePort;
const session = new Session();
const running = new Map<number, AbortController>();

const link: Link<ClientSide> = new Link((message) => port.postMessage(message), {
  async perform({ id, name, input, folder, keep = [], stop }) {
    const cancel = new AbortController();
    running.set(id, cancel);
    const call = newCall(session, {
      folder,
      signal: cancel.signal,
      cancelled: () => Atomics.load(stop, 0) === 1,
      progress: (progress) => link.notify('progress', { id, progress: withMentions(progress) }),
      confirm: (estimate) => link.call('confirm', { id, estimate }),
      askEditor: (request) => link.call('askEditor', { id, request }),
    });
    keep.forEach(call.admit);
    const result = await perform(name, input as never, call).finally(() => running.delete(id));
    const { notes } = (result ?? {}) as { notes?: object[] };
    return notes ? { ...(result as object), notes: notes.map(withMentions) } : result;
  },
  cancel: ({ id }) => running.get(id)?.abort(),
} satisfies WorkerSide);
port.on('message', link.receive);
