import type { Categorical, Matrix } from '../../core/columns.js';
import { info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, listOf, plural, quoted } from '../../core/words.js';
import { range } from '../../stats/arrays.js';
import { ChunkJoiner } from '../../tables/chunks.js';
import { noFaults } from '../../tables/faults.js';
import { keepColumns } from '../../tables/keep.js';
import { LevelCoder } from '../../tables/levels.js';
import { shown, spellingKey } from '../../tables/names.js';
import type { ColumnRequest, Inputs, Table } from '../../tables/table.js';
import type { RowRoles } from '../predictions.js';
import { givenColumn } from './find.js';

/** The rows of an analysis: the main file's, then those of the calibration file if there is one. */
export interface Rows extends Table {
  readonly files?: readonly [main: Table, calibration: Table];
}

// Each call has a view of its own of a kept table, and all share its `sample`.
const latest = new WeakMap<Table['sample'], Map<string, { key: unknown[]; value: Promise<unknown> }>>();

/** Keeps the last result of each `step` for as long as the table lives, so that a changed option does not redo it. */
export function remember<Value>(
  table: Table,
  step: string,
  key: unknown[],
  work: () => Promise<Value>,
): Promise<Value> {
  const steps = latest.get(table.sample) ?? new Map<string, { key: unknown[]; value: Promise<unknown> }>();
  latest.set(table.sample, steps);
  const kept = steps.get(step);
  if (kept?.key.length === key.length && kept.key.every((part, index) => part === key[index])) {
    return kept.value as Promise<Value>;
  }
  const value = work();
  steps.set(step, { key, value });
  value.catch(() => steps.delete(step));
  return value;
}

function join(main: Table, calibration: Table): Rows {
  async function read(request: ColumnRequest) {
    const [first, second] = [await main.read(request), await calibration.read(request)];
    if (first.matrix?.columns !== second.matrix?.columns) {
      const found = `${main.name} has lists of ${first.matrix?.columns} numbers, and ${calibration.name} of ${second.matrix?.columns}`;
      throw new InputError('other-classes', `${found}. Both files need the same classes.`);
    }
    const joiner = new ChunkJoiner(main.name, request);
    for (const part of [first, second]) joiner.add({ ...part, faults: noFaults() }, first.rows + second.rows);
    return joiner.finish();
  }

  async function place(row: number, column: string | undefined, text: string) {
    const { rows } = await main.read({});
    return row < rows ? main.place(row, column, text) : calibration.place(row - rows, column, text);
  }

  const findings = [...main.findings, ...calibration.findings];
  const joined = keepColumns({
    ...main,
    sample: [...main.sample],
    findings,
    read,
    place,
    sha256: async () => (await main.identify()).sha256,
  });
  return { ...joined, files: [main, calibration] };
}

const conditionParts = (table: Table, condition: string): [column: string, value: string] => {
  const column = table.columns.findLast((name) => condition.startsWith(`${name}=`)) ?? condition.split('=')[0];
  if (!condition.includes('=')) {
    throw new InputError('bad-option', `${mention('where')} takes a column and its value, as in ${column}=VALUE.`);
  }
  return [givenColumn(table, 'where', column), condition.slice(column.length + 1)];
};

/** The columns that choose the rows, and so play no other part. */
export const whereColumns = (table: Table, where: string[] = []): string[] =>
  where.map((condition) => conditionParts(table, condition)[0]);

function pickLevels({ codes, levels }: Categorical, rows: Int32Array): Categorical {
  const coder = new LevelCoder();
  return { codes: rows.map((row) => coder.code(levels[codes[row]])), levels: coder.levels };
}

function pickMatrix({ values, columns }: Matrix, rows: Int32Array): Matrix {
  const picked = values.slice(0, rows.length * columns);
  rows.forEach((row, k) => picked.set(values.subarray(row * columns, (row + 1) * columns), k * columns));
  return { values: picked, rows: rows.length, columns };
}

async function keepWhere(table: Table, where: string[]): Promise<Table> {
  const conditions = where.map((condition) => conditionParts(table, condition));
  const { rows, text } = await table.read({ text: conditions.map(([column]) => column) });
  const meets = (cell: string, k: number) => spellingKey(cell) === spellingKey(conditions[k][1]);
  const wanted = text.map(({ levels }, k) => levels.map((level) => meets(level, k)));
  const kept = range(rows).filter((row) => text.every(({ codes }, k) => wanted[k][codes[row]]));
  if (kept.length === 0) {
    const held = text.map(({ levels }, k) => `${quoted(conditions[k][0])} holds ${listOf(levels.map(shown), 10)}`);
    throw new InputError('no-rows', `No row of ${table.name} has ${listOf(where)}. ${held.join('; ')}.`);
  }
  async function read(request: ColumnRequest) {
    const { text, numbers, matrix } = await table.read(request);
    return {
      rows: kept.length,
      text: text.map((column) => pickLevels(column, kept)),
      numbers: numbers.map((values) => Float64Array.from(kept, (row) => values[row])),
      matrix: matrix && pickMatrix(matrix, kept),
      faults: noFaults(),
    };
  }
  const sample = Array.from(
    kept.filter((row) => row < table.sample.length),
    (row) => table.sample[row],
  );
  const chosen = `Read the ${count(kept.length)} of the ${plural(rows, 'row')} of ${table.name} that have ${listOf(where)}.`;
  return keepColumns({
    ...table,
    read,
    // A sorted file's first rows may all be left out, and still show what its columns are.
    sample: sample.length < 20 ? [...table.sample] : sample,
    findings: [...table.findings, info('chosen-rows', chosen)],
    place: (row, column, text) => table.place(kept[row], column, text),
    sha256: async () => (await table.identify()).sha256,
  });
}

export async function openRows(inputs: Inputs, roles: Pick<RowRoles, 'calibration' | 'where'> = {}): Promise<Rows> {
  const { where = [] } = roles;
  const chosen = async (table: Table) =>
    where.length === 0 ? table : remember(table, 'where', where, () => keepWhere(table, where));
  const main = await chosen(await inputs.main());
  if (!roles.calibration) return main;
  const calibration = await chosen(await inputs.named('calibration', roles.calibration));
  if (calibration.sample === main.sample) {
    const remedy = `Name another file, or leave ${mention('calibration')} out to split this one at random.`;
    throw new InputError(
      'same-file',
      `${main.name} cannot hold both the calibration rows and the test rows. ${remedy}`,
    );
  }
  return remember(main, 'join', [calibration.sample], () => Promise.resolve(join(main, calibration)));
}

/** The columns that every file has, but for those `taken`. */
export function sharedColumns({ columns, files }: Rows, taken: readonly unknown[] = []): readonly string[] {
  const others = new Set(files?.[1].columns ?? columns);
  const claimed = new Set(taken);
  return columns.filter((column) => others.has(column) && !claimed.has(column));
}
