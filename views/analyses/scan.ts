import { isReal } from '../../engine/core/estimate.js';
import { estimateOf } from '../../engine/report/report.js';
import { distinct, dots, heading, rerun, sideBySide, table, type View, where } from '../index.js';

const OFFERED = 4;

const view: View = ({ tables: { columns } }) => {
  const unequal = distinct(
    where(columns, ({ sizeGap }) => isReal(estimateOf(sizeGap))),
    'column',
  );
  return [
    heading('Where the gaps are'),
    sideBySide(
      dots(columns, {
        title: 'Size gap by column',
        note: 'A gap is real only if its whole interval is above zero. Intervals allow for the number of columns looked at.',
        by: 'column',
        value: 'sizeGap',
      }),
      dots(columns, { title: 'Coverage gap by column', by: 'column', value: 'coverageGap' }),
    ),
    ...unequal.slice(0, OFFERED).map((column) => rerun(`Audit by ${column}`, { group: [column] }, 'audit')),
    table(columns),
  ];
};

export default view;
