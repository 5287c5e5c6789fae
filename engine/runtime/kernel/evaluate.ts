// Runs cells in this process's own global scope, so that their arrays and maps are the ones that Fairset expects.
import { join } from 'node:path';
import { constants, runInThisContext } from 'node:vm';
import type { CellError } from '../../core/notebook.js';
import { InputError } from '../../core/problem.js';
import { compileCell, HOOKS } from './compile.js';

type Module = Record<string, unknown>;
type Import = (name: string, options?: ImportCallOptions) => Promise<Module>;

export class Interrupted extends Error {
  override name = 'Interrupted';
  override message = 'The cell was stopped. Variables are kept.';
}

const FRAME = /\bcell-(\d+):(\d+)/g;

export class Evaluator {
  readonly #builtIn = new Set(Object.getOwnPropertyNames(globalThis));
  readonly #sources = new Map<number, string[]>();
  /** Imports that are named like one of Node's globals, such as `crypto`. Cells see these, and libraries do not. */
  readonly #shadows = Object.create(null) as Module;
  #interrupts = 0;

  /** `bundled` has the modules that a cell can import with nothing installed. */
  constructor(bundled: Map<string, () => Promise<Module>>) {
    // A script imports as if from its file name, which puts the notebook's folder and its packages in reach.
    const fromFolder = () =>
      runInThisContext('(name, options) => import(name, options)', {
        filename: join(process.cwd(), 'notebook.js'),
        importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
      }) as Import;
    const load: Import = (name, options) => bundled.get(name)?.() ?? fromFolder()(name, options);
    const importNames = async (name: string, options: ImportCallOptions, wanted: string[]) => {
      const module = await load(name, options);
      const missing = wanted.find((key) => key !== '*' && !(key in module));
      if (missing) throw new SyntaxError(`"${name}" has no export named "${missing}".`);
      return wanted.map((key) => (key === '*' ? module : module[key]));
    };
    const value = {
      import: load,
      importNames,
      shadows: this.#shadows,
      wait: (awaited: unknown) => this.#wait(awaited),
    };
    Object.defineProperty(globalThis, HOOKS, { value });
  }

  /** Gives the value of the cell's last expression. */
  async run(run: number, code: string): Promise<unknown> {
    this.#sources.set(run, code.split(/\r?\n/));
    const { names, imported, functions, body } = compileCell(code);
    const taken = names.find((name) => this.#builtIn.has(name));
    if (taken) throw new InputError('taken-name', `"${taken}" is one of Node's own globals. Choose another name.`);
    for (const name of [...names, ...imported]) {
      if (this.#builtIn.has(name)) this.#shadows[name] ??= undefined;
      else runInThisContext(`var ${name}`);
    }
    // `with` slows every global, so it waits until it is needed.
    const scope = Object.keys(this.#shadows).length > 0 ? `with (${HOOKS}.shadows) ` : '';
    const options = { filename: `cell-${run}`, displayErrors: false };
    runInThisContext(scope + functions, options);
    return (await runInThisContext(scope + body, options)) as unknown;
  }

  /**
   * Abandons every `await` of a cell that is waiting now. Throwing there would let a `try` in a loop catch the
   * interrupt, and go on to its next piece of work.
   */
  interrupt(): void {
    this.#interrupts++;
  }

  describe(thrown: unknown, run: number): CellError {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const unparsed = error instanceof SyntaxError && (error as { loc?: { line: number } }).loc;
    const places = unparsed
      ? [[run, unparsed.line]]
      : [...(error.stack ?? '').matchAll(FRAME)].map(([, ...at]) => at.map(Number));
    // The call that starts a cell stands one line past its end.
    const frames = places.flatMap(([run, line]) => {
      const source = this.#sources
        .get(run)
        ?.at(line - 1)
        ?.trim();
      return source === undefined ? [] : { run, line, source };
    });
    return {
      name: error.name,
      message: unparsed ? error.message.replace(/ \(\d+:\d+\)$/, '') : error.message,
      frames: frames
        .filter(({ run, line }, i) => run !== frames[i - 1]?.run || line !== frames[i - 1].line)
        .slice(0, 10),
    };
  }

  #wait(awaited: unknown): unknown {
    if (!(awaited instanceof Promise)) return awaited;
    // What fails later, in Fairset or in Node, has lost the cell's line from its stack.
    const caller = new Error();
    const interrupts = this.#interrupts;
    const abandoned = () => interrupts !== this.#interrupts;
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => {
        if (error instanceof Error && !error.stack?.match(FRAME))
          Reflect.set(error, 'stack', `${error.stack}\n${caller.stack}`);
        reject(error);
      };
      awaited.then(
        (value) => abandoned() || resolve(value),
        (error: Error) => abandoned() || fail(error),
      );
    });
  }
}
