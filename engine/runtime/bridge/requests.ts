import { writeFile } from 'node:fs/promises';
import { inPython, spelled } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { answerOf } from '../../report/report.js';
import { nameFinder } from '../../tables/names.js';
import type { Calls } from '../api/calls.js';
import { type Command, perform, type ResultOf } from '../operations/index.js';
import type { Product } from '../operations/operation.js';
import type { Outcome } from '../outcome.js';
import type { Prediction } from '../predict.js';
import { setMask } from '../predicted-files.js';
import { printable } from '../printable.js';
import { bytesOf, isHanded, sourceOf } from './columns.js';
import type * as Forms from './forms.js';

/** Collecting also throws compiled code away, so a loop of calls is left alone until it has dropped this much. */
const MOST_DROPPED_BYTES = 2 ** 27;
const IDLE_MS = 2000;

/** Gives what to call with the size of each table that is dropped. */
function collector(): (bytes: number) => void {
  let [dropped, timer]: [number, NodeJS.Timeout | undefined] = [0, undefined];
  function collect(): void {
    dropped = 0;
    globalThis.gc?.();
  }
  return (bytes) => {
    clearTimeout(timer);
    timer = setTimeout(collect, (dropped += bytes) > MOST_DROPPED_BYTES ? 0 : IDLE_MS).unref();
  };
}

/** A report as it is stored, and its words as Python spells them. */
function described({ report, folder }: Outcome) {
  const shown = spelled(report, inPython);
  const { verdict, findings } = shown;
  const answer = answerOf(shown);
  return { outcome: { report, folder }, verdict, answer, findings, line: printable(answer.headline) };
}

/** A byte for each row and class. */
function maskOf(sets: NonNullable<Prediction['sets']>, classes: string[]): Uint8Array {
  const places = sets.classes.map(nameFinder(classes));
  if (places.includes(undefined) || places.length !== classes.length) {
    throw new InputError(
      'other-classes',
      `Name each of the report's classes once: ${listOf(sets.classes.map(quoted), 12)}.`,
    );
  }
  return setMask(sets.members, places as number[]);
}

/** Every lower end, then every upper end. They follow the input's own columns, which may have the same names. */
async function endsOf(prediction: Prediction): Promise<Float64Array[]> {
  const columns = [...(await prediction.columns())];
  const end = (side: string) => columns.findLast(([name]) => name.endsWith(`interval_${side}`))![1];
  return [Float64Array.from(end('lower'), Number), Float64Array.from(end('upper'), Number)];
}

/** What Python can ask for. A table among a command's operands is a path, or the columns that Python has left. */
export function requestsFor(calls: Calls) {
  const drop = collector();
  async function run<Value>({ operands, ...command }: Command, use: (product: Product) => Value) {
    try {
      const given = operands.map((operand) => (isHanded(operand) ? sourceOf(operand) : operand));
      return await use(await calls.run({ ...command, operands: given }));
    } finally {
      // Python has these arrays too, and an idle process would otherwise keep its copy.
      if (operands.some(isHanded)) {
        calls.forgetTables();
        drop(
          operands
            .filter(isHanded)
            .flat()
            .reduce((bytes, column) => bytes + bytesOf(column), 0),
        );
      }
    }
  }
  return {
    run: (command: Command) => run(command, (product) => (product.saved ? null : described(product as Outcome))),
    open: async (source: { path: string }) => described(await calls.make({}, (call) => perform('open', source, call))),
    show: async ({ form, ...request }: { form: keyof typeof Forms }) =>
      (await import('./forms.js'))[form](request as never),
    /** `file` gets the array, with the classes in the order of `classes`. */
    predict: ({ classes, file, ...command }: Command & { classes: string[]; file: string }) =>
      run(command, async ({ prediction }: ResultOf<'predict'>) => {
        const { sets } = prediction!;
        await writeFile(file, sets ? maskOf(sets, classes) : await endsOf(prediction!));
        return sets ? 'sets' : 'intervals';
      }),
  };
}
