import { isReal } from '../../engine/core/estimate.js';
import { estimateOf, type ReportTable } from '../../engine/report/report.js';
import type { Chart } from '../charts/chart.js';
import {
  distinct,
  dots,
  heading,
  heatmap,
  lines,
  nameOf,
  only,
  selector,
  sideBySide,
  table,
  valueOf,
  type View,
  where,
} from '../index.js';

/** A bin with fewer rows has an interval as tall as the chart. */
const FEWEST_IN_BIN = 10;

function reliabilityChart(reliability: ReportTable): Chart {
  const drawn = where(reliability, ({ n }) => valueOf(n) >= FEWEST_IN_BIN);
  const note = `Above the diagonal, it happens more often than the model says. Bins of fewer than ${FEWEST_IN_BIN} rows are left out.`;
  const chart = lines(drawn, {
    title: 'Do the probabilities come true?',
    note,
    x: 'predicted',
    y: 'observed',
    series: 'group',
  });
  const ends = drawn.rows.map(({ predicted }) => 100 * valueOf(predicted));
  const [from, to] = [Math.min(100, ...ends), Math.max(0, ...ends)];
  return {
    ...chart,
    legend: [...chart.legend, { name: 'perfect calibration', mark: 'target' }],
    figure(canvas) {
      const { data, layout } = chart.figure(canvas);
      const line = { color: canvas.text, width: 1, dash: 'dash' } as const;
      return { data, layout: { ...layout, shapes: [{ type: 'line', x0: from, y0: from, x1: to, y1: to, line }] } };
    },
  };
}

const view: View = ({
  options,
  tables: { gaps, groups, impact, classGaps, classes, overall, reliability, thresholds },
}) => {
  const titleOf = (measure: string) => groups.columns[measure].title;
  const measures = distinct(gaps, 'measure');
  const titled = {
    ...gaps,
    rows: gaps.rows.filter(({ gap }) => gap).map((row) => ({ ...row, measure: titleOf(nameOf(row.measure)) })),
  };
  const firstReal = gaps.rows.find(({ gap }) => isReal(estimateOf(gap)))?.measure;
  const ratios = impact && where(impact, ({ ratio }) => ratio !== null);
  const byGroup = (measure: string) =>
    dots(groups, {
      title: `${titleOf(measure)} by group`,
      note: groups.columns[measure].help,
      by: 'group',
      value: measure,
    });
  return [
    titled.rows.length > 0 &&
      dots(titled, {
        title: 'Gaps between groups',
        note: 'A gap is real only if its whole interval is above zero.',
        by: 'measure',
        value: 'gap',
      }),
    measures.length > 0 &&
      selector(
        'Measure',
        measures.map((value) => ({ value, label: titleOf(value) })),
        (measure) => [byGroup(measure)],
        nameOf(firstReal ?? measures[0]),
      ),
    table(only(groups, ...Object.keys(groups.columns))),
    ...(ratios?.rows.length
      ? [
          heading('The four-fifths rule'),
          dots(ratios, {
            title: 'Impact ratio',
            note: "The lowest group's rate over the highest's. The rule is about the decision that people want.",
            by: 'decision',
            value: 'ratio',
            log: ratios.rows.every(({ ratio }) => estimateOf(ratio)!.low > 0),
            target: { value: 0.8, label: 'four fifths' },
          }),
          table(impact),
        ]
      : []),
    ...(thresholds
      ? [
          heading('At other thresholds'),
          sideBySide(
            ...['selectionRate', 'truePositiveRate', 'falsePositiveRate'].map((y) =>
              lines(thresholds, {
                title: thresholds.columns[y].title,
                x: 'threshold',
                y,
                axis: 'Gap',
                ringed: options.decision
                  ? undefined
                  : { label: 'in use', test: ({ threshold }) => threshold === (options.threshold ?? 0.5) },
              }),
            ),
          ),
        ]
      : []),
    ...(classes
      ? [
          heading('By class'),
          dots(classGaps, { title: classGaps.title, by: 'class', value: 'gap' }),
          heatmap(classes, {
            title: classes.title,
            x: 'group',
            y: 'class',
            value: 'recall' in classes.columns ? 'recall' : 'selectionRate',
          }),
        ]
      : []),
    ...(reliability ? [heading('Calibration'), reliabilityChart(reliability)] : []),
    heading('Gaps, and all rows together'),
    table(titled),
    table(overall),
  ];
};

export default view;
