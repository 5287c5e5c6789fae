import type { Row } from '../../engine/report/report.js';
import { dots, heading, sideBySide, table, type View } from '../index.js';

const audit = { analysis: 'audit', options: ({ column }: Row) => ({ group: [column] }) };

const view: View = ({ options: { positive, threshold }, tables: { columns } }) => {
  const parity = {
    analysis: 'parity',
    options: ({ column }: Row) => ({ group: [column], positive, threshold, decision: '' }),
  };
  const chart = (value: string, note: string, opens = audit) =>
    value in columns.columns &&
    dots(columns, { title: `${columns.columns[value].title} by column`, note, by: 'column', value, opens });
  return [
    heading('Where the gaps are'),
    sideBySide(
      chart('sizeGap', 'A gap is real only if its whole interval is above zero.'),
      chart('coverageGap', 'Intervals allow for all that was looked at.'),
    ),
    sideBySide(
      chart('worstCell', 'The least covered class within a group.'),
      chart('selectionGap', "In the model's own decisions.", parity),
    ),
    table(columns, undefined, audit),
  ];
};

export default view;
