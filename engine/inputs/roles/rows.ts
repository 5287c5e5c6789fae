import { InputError } from '../../core/problem.js';
import { ChunkJoiner } from '../../tables/chunks.js';
import { noFaults } from '../../tables/faults.js';
import { keepColumns } from '../../tables/keep.js';
import type { RowRoles } from '../predictions.js';
import type { ColumnRequest, Inputs, Table } from '../../tables/table.js';

/** The rows of an analysis: the main file's, then those of the calibration file if there is one. */
export interface Rows extends Table {
  readonly files?: readonly [main: Table, calibration: Table];
}

const latest = new WeakMap<Table, Map<string, { key: unknown[]; value: Promise<unknown> }>>();

/** Keeps the last result of each `step` for as long as the table lives, so that a changed option does not redo it. */
export function remember<Value>(
  table: Table,
  step: string,
  key: unknown[],
  work: () => Promise<Value>,
): Promise<Value> {
  const steps = latest.get(table) ?? new Map<string, { key: unknown[]; value: Promise<unknown> }>();
  latest.set(table, steps);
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
  const joined = keepColumns({ ...main, findings, read, place, sha256: async () => (await main.identify()).sha256 });
  return { ...joined, files: [main, calibration] };
}

export async function openRows(inputs: Inputs, roles: Pick<RowRoles, 'calibration'> = {}): Promise<Rows> {
  const main = await inputs.main();
  if (!roles.calibration) return main;
  const calibration = await inputs.named('calibration', roles.calibration);
  if (calibration === main) {
    const remedy = 'Name another file, or leave --calibration out to split this one at random.';
    throw new InputError(
      'same-file',
      `${main.name} cannot hold both the calibration rows and the test rows. ${remedy}`,
    );
  }
  return remember(main, 'join', [calibration], () => Promise.resolve(join(main, calibration)));
}

/** The columns that every file has, but for those `taken`. */
export function sharedColumns({ columns, files }: Rows, taken: readonly unknown[] = []): readonly string[] {
  const others = new Set(files?.[1].columns ?? columns);
  const claimed = new Set(taken);
  return columns.filter((column) => others.has(column) && !claimed.has(column));
}
