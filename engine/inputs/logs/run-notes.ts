// What a study wrote into its log about the run itself.
import { type Finding, info, warning } from '../../core/finding.js';
import { RUN_COLUMNS } from '../../core/model-run.js';
import type { Table } from '../../tables/table.js';
import { textColumn } from '../roles/key-columns.js';

export async function readRunNotes(table: Table): Promise<Finding[]> {
  const noteIn = async (column: string) =>
    table.columns.includes(column) ? (await textColumn(table, column)).levels.find(Boolean) : undefined;
  const [stopped, caveats] = [await noteIn(RUN_COLUMNS.stopped), await noteIn(RUN_COLUMNS.caveats)];
  const unfinished = `The run stopped early, with ${stopped} decisions made, and this report covers only what is finished. Run the study again to go on.`;
  return [
    ...(stopped ? [warning('unfinished', unfinished)] : []),
    ...(caveats ? [info('model-caveats', caveats)] : []),
  ];
}
