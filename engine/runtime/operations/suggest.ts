// Which analyses suit a table. Each is begun with its defaults, on the first rows: one that gets as far as reading
// numbers has found the columns that it needs. So there is no second list of those needs, and a large file costs nothing.
import { type Problem, toProblem } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import type { ColumnRequest, Table } from '../../tables/table.js';
import { Session } from '../session.js';

const MISSING = ['missing-role', 'bad-option', 'not-a-log'];

class Rehearsal extends Session {
  override async table(source: Source): Promise<Table> {
    const table = await super.table(source);
    const cellsOf = (column: string) => table.sample.map((row) => row[table.columns.indexOf(column)]);
    const read = async ({ text = [], numbers, matrix, list }: ColumnRequest) => {
      if (numbers?.length || matrix?.length || list !== undefined) throw new Error('It has found its columns.');
      const columns = new Map([table.columns[0], ...text].map((column) => [column, cellsOf(column)]));
      return (await new Session().table({ name: table.name, columns })).read({ text });
    };
    return { ...table, read, identify: () => Promise.resolve({ sha256: '', rows: table.sample.length }) };
  }
}

/** For each analysis, what it lacks in the table, or null if nothing. */
export async function suggest({ source, analyses }: { source: Source; analyses: string[] }) {
  const rehearsal = new Rehearsal();
  // A file that cannot be opened at all is an error, and no reason against any one analysis.
  await rehearsal.table(source);
  const obstacles: (Problem | null)[] = [];
  for (const analysis of analyses) {
    const problem = await rehearsal.run({ analysis, source, options: {}, folder: '' }).then(() => null, toProblem);
    obstacles.push(problem && MISSING.includes(problem.code) ? problem : null);
  }
  return obstacles;
}
