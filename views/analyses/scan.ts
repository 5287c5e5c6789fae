import { isReal } from '../../engine/core/estimate.js';
import { estimateOf, type Row } from '../../engine/report/report.js';
import { dots, heading, nameOf, rerun, sideBySide, table, type View } from '../index.js';

const OFFERED = 8;

const view: View = ({ options: { positive, threshold }, tables: { columns } }) => {
  const audit = ({ column }: Row) => rerun(`Audit by ${nameOf(column)}`, { group: [column] }, 'audit');
  const parity = ({ column, selectedClass }: Row) =>
    rerun(`Decisions by ${nameOf(column)}`, { group: [column], positive: positive ?? selectedClass, threshold, decision: '' }, 'parity');
  const chart = (value: string, note?: string) =>
    value in columns.columns && dots(columns, { title: `${columns.columns[value].title} by column`, note, by: 'column', value });
  const first = columns.rows.slice(0, OFFERED);
  return [
    heading('Where the gaps are'),
    sideBySide(
      chart('sizeGap', 'A gap is real only if its whole interval is above zero.'),
      chart('coverageGap', 'Intervals allow for all that was looked at.'),
    ),
    sideBySide(chart('worstCell', 'The least covered class within a group.'), chart('selectionGap', "In the model's own decisions.")),
    ...first.map(audit),
    ...first.filter(({ selectionGap }) => isReal(estimateOf(selectionGap))).slice(0, 2).map(parity),
    table(columns),
  ];
};

export default view;
