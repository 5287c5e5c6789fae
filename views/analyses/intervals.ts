import type { Report } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  has,
  heading,
  note,
  rerun,
  scatter,
  type Sections,
  selector,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

const REPEATS = 200;

function tradeOff({ tables: { methods }, recommendation }: Report, compared: boolean): Sections {
  const byMethod = { by: 'method', series: 'method' };
  return [
    heading(compared ? 'The trade-off' : 'The methods'),
    sideBySide(
      compared
        ? scatter(methods, {
            title: 'Width gap against coverage gap',
            note: 'Further left is more equal in width; lower is more equal in coverage. Lines are 95% intervals.',
            x: 'widthGap',
            y: 'coverageGap',
            series: 'method',
          })
        : dots(methods, { title: 'Coverage by method', value: 'coverage', ...byMethod }),
      dots(methods, { title: 'Mean width by method', value: 'width', ...byMethod }),
    ),
    table(methods, ({ method }) => method === recommendation?.method && 'recommended'),
  ];
}

function byGroup({ tables: { groups } }: Report): Sections {
  const each = { by: 'group', series: 'method' };
  const misses = (method: string) => [
    dots(where(groups, { method }), {
      title: 'Which side the misses fall on',
      note: 'Uneven sides mean that the errors are skewed, or that the model is biased for the group.',
      by: 'group',
      value: ['below', 'above'],
      axis: 'Share of rows',
    }),
  ];
  return [
    heading('By group'),
    sideBySide(
      dots(groups, { title: 'Width by group', value: 'width', ...each }),
      dots(groups, { title: 'Coverage by group', value: 'coverage', ...each }),
    ),
    selector('Misses of', distinct(groups, 'method'), misses),
    folded('Every figure by group', () => [table(groups)]),
  ];
}

function steadiness({ tables: { folds, repeats }, options }: Report): Sections {
  if (folds) {
    return [
      heading('Against plain split intervals'),
      note('Calibrating on one fold alone leaves coverage and width to the luck of that fold. CV+ uses them all.'),
      sideBySide(
        dots(folds, { title: 'Coverage from each fold alone', by: 'fold', value: 'coverage' }),
        dots(folds, { title: 'Width from each fold alone', by: 'fold', value: 'width' }),
      ),
    ];
  }
  if ('foldPredictions' in options) return [];
  return [
    heading('Does it hold on another split?'),
    table(repeats) ?? note('This report has one split. Coverage and width move with the rows that calibrate.'),
    repeats ? rerun('Use one split', { repeats: null }) : rerun(`Repeat on ${REPEATS} splits`, { repeats: REPEATS }),
  ];
}

const view: View = (report) => {
  const compared = has(report.tables.methods, 'widthGap');
  return [...tradeOff(report, compared), ...byGroup(report), ...steadiness(report)];
};

export default view;
