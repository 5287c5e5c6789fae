// How a function of the API, or a request from Python, becomes a call of an operation.
import { spelled, type Spelling } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { UNFINISHED } from '../../core/run-words.js';
import { printNotices } from '../notices.js';
import { type Command, runCommand } from '../operations/index.js';
import { type Call, type Host, newCall, type Product } from '../operations/operation.js';
import { printableLines } from '../printable.js';
import { Session } from '../session.js';
import type { Settings } from './types.js';

export type HostSettings = Settings & Host;

/** Wraps each piece of slow work, to supply its settings. A notebook shows progress this way. */
type Around = <Value>(work: (settings: HostSettings) => Promise<Value>) => Promise<Value>;

/** The calls share one session, so a file is read once until it changes. */
export class Calls {
  readonly #spelling: Spelling;
  readonly #around: Around;
  #session = new Session();

  constructor(spelling: Spelling, around: Around = (work) => work({})) {
    [this.#spelling, this.#around] = [spelling, around];
  }

  make<Value>(given: Settings | undefined, work: (call: Call & Pick<Settings, 'warn'>) => Promise<Value>) {
    return this.#around(async (supplied) => {
      const settings = { progress: printNotices(), ...supplied, ...given };
      const { confirm } = settings;
      if (confirm) settings.confirm = (estimate) => confirm(spelled(estimate, this.#spelling));
      try {
        return await work(newCall(this.#session, { ...settings, acceptsSimulated: true, takesValues: true }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // An error that nobody catches is printed.
        const problem = spelled(error.problem, this.#spelling);
        throw InputError.of({ ...problem, message: printableLines(problem.message) });
      }
    });
  }

  /** A study that stopped at its cap still gives its report, with a warning. One that stopped otherwise throws. */
  run(command: Command, settings?: Settings): Promise<Product> {
    return this.make(settings, async (call) => {
      const product = await runCommand(command, call);
      const { warn = (text) => console.warn(printableLines(text)) } = call;
      const { stopped, notes = [] } = product;
      if (stopped && stopped.code !== 'capped') throw InputError.of(stopped);
      if (stopped) warn(`${spelled(stopped, this.#spelling).message}\n${UNFINISHED}`);
      for (const note of notes) if (note.level !== 'info') warn(spelled(note, this.#spelling).text);
      return product;
    });
  }

  forgetTables(): void {
    this.#session = new Session();
  }
}
