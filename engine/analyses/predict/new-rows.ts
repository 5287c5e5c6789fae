// How new rows are read and scored, given how the report's own were.
import type { Matrix } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { streamKey } from '../../stats/random.js';
import type { PredictionRoles, RowRoles } from '../../inputs/predictions.js';
import type { Table } from '../../tables/table.js';
import type { PredictionTask } from './prediction.js';

/**
 * A randomised score draws by row number, so the audited rows get their sets again. Any other batch starts at a number
 * of its own: were rows sent one at a time to share draw 0, the guarantee would be lost.
 */
export async function firstDraw(
  table: Table,
  { values, rows, columns }: Matrix,
  auditedRows?: number,
): Promise<number> {
  if (rows === auditedRows) return 0;
  return streamKey(rows, `${(await table.identify()).sha256} ${values.subarray(0, columns).join()}`) >>> 2;
}

/** Where the new rows' probabilities are: as told, or else as in the audit, unless that read them from a file. */
export function scoreRoles({ report, options }: PredictionTask, saved: PredictionRoles): PredictionRoles {
  const classes = options.classes ?? saved.classes;
  const { probabilities, logits } = (options.probabilities ?? options.logits) === undefined ? saved : options;
  const matrix = report.inputs.find(({ option }) => option === 'probabilities' || option === 'logits');
  if (matrix && (options.probabilities ?? options.logits) === undefined) {
    throw new InputError(
      'missing-role',
      `The audit read its ${matrix.option} from a matrix file. Name the new rows' own with --${matrix.option} FILE.npy.`,
    );
  }
  return { probabilities, logits, classes };
}

/** The new file's group columns, with the one that is cut into bands at its place among the report's. */
export const groupRoles = (saved: RowRoles, group: string[]) => ({
  group,
  banded: group[saved.group?.indexOf(saved.banded ?? '') ?? -1],
});
