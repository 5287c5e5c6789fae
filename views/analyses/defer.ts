import type { Row } from '../../engine/report/report.js';
import { dots, has, heading, lines, only, sideBySide, table, type View } from '../index.js';

const view: View = ({ tables: { methods, classes, rules, groups, budgets }, options }) => {
  const ringed = { label: 'in use', test: ({ budget }: Row) => budget === options.budget };
  const target = { value: Number(options.budget), label: 'error budget' };
  const byGroup = (value: string, title: string, more = {}) =>
    has(groups, value) && dots(groups, { title, by: 'group', value, ...more });
  return [
    table(only(methods, 'deferred', 'error', 'coverage', 'size')),
    classes &&
      dots(classes, { title: 'Cases of each class that get a wrong call', by: 'class', value: 'missed', target }),
    table(rules),
    ...(groups
      ? [
          heading('By group'),
          sideBySide(
            byGroup('deferred', 'Who is deferred'),
            byGroup('error', 'Wrong calls among those acted on', { target }),
          ),
          sideBySide(byGroup('coverage', 'Coverage of the deferred'), byGroup('size', 'Set size of the deferred')),
          table({
            ...only(methods, 'deferralGap', 'errorGap', 'coverageGap', 'sizeGap'),
            title: 'Gaps between groups',
          }),
        ]
      : []),
    heading('What another budget would do'),
    sideBySide(
      lines(budgets, { title: 'Share deferred', x: 'budget', y: 'deferred', ringed }),
      lines(budgets, { title: 'Wrong calls among those acted on', x: 'budget', y: 'error', axis: 'Wrong', ringed }),
    ),
  ];
};

export default view;
