// What every call of the API is given.
import { resolve } from 'node:path';
import type { ModelChoice, RunLimits } from '../../core/model-run.js';
import type { AskEditor } from '../../models/providers/editor.js';
import { Session } from '../session.js';
import type { Settings } from './types.js';

export interface HostSettings extends Settings {
  /** The model for a study that names none, and the limits that the user has set for it. */
  chosenModel?: () => Promise<{ model: ModelChoice; limits: RunLimits }>;
  askEditor?: AskEditor;
}

/** Wraps each piece of slow work, to supply its settings. A notebook shows progress this way. */
type Around = <Value>(work: (settings: HostSettings) => Promise<Value>) => Promise<Value>;

export type Call = HostSettings & Required<Pick<Settings, 'folder' | 'warn'>> & { session: Session };

/** The calls share one session, so a file is read once until it changes. */
export class Calls {
  readonly #around: Around;
  #session = new Session();

  constructor(around: Around = (work) => work({})) {
    this.#around = around;
  }

  make<Value>(given: Settings | undefined, work: (call: Call) => Promise<Value>): Promise<Value> {
    return this.#around((supplied) => {
      const { folder = '', warn = console.warn, ...rest } = { ...supplied, ...given };
      return work({ ...rest, folder: resolve(folder), warn, session: this.#session });
    });
  }

  forgetTables(): void {
    this.#session = new Session();
  }
}
