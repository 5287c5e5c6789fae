import type { Row } from '../../engine/report/report.js';
import { bars, dots, heading, lines, sideBySide, table, type View } from '../index.js';

const view: View = ({ tables: { plan, curve, inHand, shares }, options }) => {
  const needed = Number(plan.rows[0].rows);
  const ringed = { label: 'rows needed', test: ({ rows }: Row) => rows === needed };
  return [
    table(plan),
    heading('What more rows buy'),
    sideBySide(
      lines(curve, {
        title: 'Where coverage can land',
        note: 'The band holds 95% of calibration sets.',
        x: 'rows',
        y: 'coverage',
        ringed,
      }),
      lines(curve, {
        title: 'The chance of falling short',
        note: 'It is jagged because a rank is a whole number, so a smaller count can pass by luck.',
        x: 'rows',
        y: 'chance',
        axis: 'Chance',
        target: { value: Number(options.risk) / Number(options.groups), label: 'accepted risk' },
        ringed,
      }),
    ),
    inHand && heading('What you have'),
    inHand &&
      sideBySide(
        bars(inHand, {
          title: 'Rows in hand',
          by: 'group',
          value: 'rows',
          target: { value: needed, label: 'rows needed' },
        }),
        dots(inHand, { title: 'Where coverage can land with them', by: 'group', value: 'coverage' }),
      ),
    table(inHand),
    table(shares),
  ];
};

export default view;
