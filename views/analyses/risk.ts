import type { Row } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  heading,
  lines,
  only,
  type Sections,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

const view: View = ({ tables: { methods, groups, alphas }, options }) => {
  const target = { value: Number(options.alpha), label: 'α' };
  const ringed = { label: 'in use', test: ({ alpha }: Row) => alpha === options.alpha };
  const each = { by: 'group', series: 'method' };
  const byGroup = (task: string): Sections => [
    sideBySide(
      dots(where(groups, { task }), { title: `Risk of ${task}`, value: 'risk', target, ...each }),
      dots(where(groups, { task }), { title: `Sentences flagged for ${task}`, value: 'flagged', ...each }),
    ),
  ];
  return [
    table(only(methods, 'rule', 'risk', 'flagged')),
    ...(groups
      ? [
          heading('By group'),
          ...distinct(groups, 'task').flatMap(byGroup),
          table({ ...only(methods, 'riskGap', 'flaggedGap'), title: 'Gaps between groups' }),
          folded("Each group's rule", () => [table(groups)]),
        ]
      : []),
    heading('What another α would do'),
    sideBySide(
      lines(alphas, { title: 'Sentences to review', x: 'alpha', y: 'flagged', series: 'task', ringed }),
      lines(alphas, { title: 'Risk on the test documents', x: 'alpha', y: 'risk', series: 'task', ringed }),
    ),
  ];
};

export default view;
