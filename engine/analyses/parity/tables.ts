import { type Gap, isReal } from '../../core/estimate.js';
import { ALL_ROWS, column, detail, gapColumn, groupColumn } from '../../report/columns.js';
import type { Column, ReportTable } from '../../report/report.js';
import type { GroupGap } from '../../stats/gap.js';
import { BINS } from '../../stats/parity.js';
import { type MeasureName, MEASURES, type Measures, type Parity } from './measure.js';

const FOUR_FIFTHS = 0.8;

export const COLUMNS: Record<MeasureName, Column> = {
  selectionRate: column('Selection rate', 'rate', 'The share of rows that are given the positive class.'),
  truePositiveRate: column(
    'True positive rate',
    'rate',
    'The share of truly positive rows that are selected.',
    'higher',
  ),
  falsePositiveRate: column('False positive rate', 'rate', 'The share of the other rows that are selected.', 'lower'),
  precision: column('Precision', 'rate', 'The share of selected rows that are truly positive.', 'higher'),
  accuracy: column('Accuracy', 'rate', 'The share of decisions that are right.', 'higher'),
  auc: column(
    'AUC',
    'rate',
    'How often a positive row has a higher probability than another row; a coin gets 50%.',
    'higher',
  ),
  calibrationError: column(
    'Calibration error',
    'points',
    `How far the probabilities are from what happens, on average over ${BINS} bins.`,
    'lower',
  ),
};

const rowsColumn = column('Rows', 'count', 'How many rows the figures rest on.');
const classColumn = column('Class', 'name', 'One of the classes.');
const pairColumns = {
  real: column('Real', 'name', 'Whether the whole interval is above zero.'),
  higher: column('Higher', 'name', 'The group with the higher figure, of the pair that shows the gap.'),
  lower: column('Lower', 'name', 'The group with the lower figure, of that pair.'),
};
const gapsColumn = gapColumn('Gap', 'points', 'figure');

export const sideOfFourFifths = ({ low, high }: Gap) =>
  high < FOUR_FIFTHS ? 'under' : low >= FOUR_FIFTHS ? 'over' : 'unclear';

/** What the rows that are not selected are given. */
export const otherDecision = ({ read: { classes, positive } }: Parity): string =>
  classes.length === 2 ? classes[1 - positive!] : `not ${classes[positive!]}`;

function classTables(
  { byClass, read }: Parity,
  gapCells: (gap: GroupGap | null) => object,
): Record<string, ReportTable> {
  if (!byClass) return {};
  const [name, described] = read.labels
    ? ['recall', column('Recall', 'rate', "The share of the class's rows that are given that class.", 'higher')]
    : ['selectionRate', { ...COLUMNS.selectionRate, help: 'The share of rows that are given the class.' }];
  return {
    classGaps: {
      title: `Gaps in ${described.title.toLowerCase()}, by class`,
      keys: ['class'],
      columns: { class: classColumn, gap: gapsColumn, ...pairColumns },
      rows: byClass.map(({ gap }, k) => ({ class: read.classes[k], ...gapCells(gap) })),
    },
    classes: {
      title: `${described.title} by class and group`,
      keys: ['class', 'group'],
      columns: { class: classColumn, group: groupColumn, n: rowsColumn, [name]: described },
      rows: byClass.flatMap(({ summaries, byGroup }, k) =>
        summaries.flatMap(({ rows }, g) =>
          rows > 0 ? { class: read.classes[k], group: read.groups.levels[g], n: rows, [name]: byGroup[g] } : [],
        ),
      ),
      detail: true,
    },
  };
}

function curveTables({ reliability, thresholds, read }: Parity): Record<string, ReportTable> {
  const swept = ['selectionRate', 'truePositiveRate', 'falsePositiveRate'] as const;
  const ofWhat = read.positive === undefined ? 'the likeliest class' : 'the positive class';
  return {
    ...(reliability && {
      reliability: {
        title: 'Reliability',
        keys: ['group', 'bin'],
        columns: {
          group: groupColumn,
          bin: column('Bin', 'count', `Which of ${BINS} equal bins of probability, from 1.`),
          n: rowsColumn,
          predicted: column('Probability', 'rate', `The mean probability of ${ofWhat}.`),
          observed: column('Observed', 'rate', `How often ${ofWhat} was the label.`),
        },
        rows: reliability.map(({ group, bin, rows, predicted, observed }) => ({
          group: read.groups.levels[group],
          bin: bin + 1,
          n: rows,
          predicted,
          observed,
        })),
        detail: true,
      },
    }),
    ...(thresholds && {
      thresholds: {
        title: 'Gaps across thresholds',
        keys: ['threshold'],
        columns: {
          threshold: column('Threshold', 'number', 'The least probability at which a row is selected.'),
          selected: column('Selected', 'rate', 'The share of all rows that it selects.'),
          ...Object.fromEntries(
            swept.map((name) => [
              name,
              gapColumn(`${COLUMNS[name].title} gap`, 'points', COLUMNS[name].title.toLowerCase()),
            ]),
          ),
        },
        rows: thresholds.map(({ threshold, selected, measures }) => ({
          threshold,
          selected,
          ...Object.fromEntries(swept.map((name) => [name, measures[name]?.gap?.gap ?? null])),
        })),
        detail: true,
      },
    }),
  };
}

export function parityTables(parity: Parity): Record<string, ReportTable> {
  const { read, sizes, measures, overall, baseRate, ratios } = parity;
  const { levels } = read.groups;
  const names = MEASURES.filter((name) => measures[name]);
  const columns = Object.fromEntries(names.map((name) => [name, COLUMNS[name]]));
  const figures = (of: Measures, group: number) =>
    Object.fromEntries(names.map((name) => [name, of[name]!.byGroup[group]]));
  const pairCells = (found: GroupGap | null) => ({
    higher: found && levels[found.pair[0]],
    lower: found && levels[found.pair[1]],
  });
  const gapCells = (found: GroupGap | null) => ({
    gap: found && found.gap,
    real: found && isReal(found.gap),
    ...pairCells(found),
  });
  return {
    gaps: {
      title: 'Gaps between groups',
      keys: ['measure'],
      columns: { measure: column('Measure', 'name', 'The figure that is compared.'), gap: gapsColumn, ...pairColumns },
      rows: names.map((measure) => ({ measure, ...gapCells(measures[measure]!.gap) })),
    },
    groups: {
      title: 'Groups',
      keys: ['group'],
      columns: {
        group: groupColumn,
        n: rowsColumn,
        ...(baseRate && {
          baseRate: detail(column('Base rate', 'rate', 'The share of rows that are truly positive.')),
        }),
        ...columns,
      },
      rows: levels.map((group, g) => ({
        group,
        n: sizes[g].rows,
        ...(baseRate && { baseRate: baseRate.byGroup[g] }),
        ...figures(measures, g),
      })),
    },
    ...(ratios.length > 0 && {
      impact: {
        title: 'Impact ratio',
        keys: ['decision'],
        columns: {
          decision: column('Decision', 'name', 'The four-fifths rule is about the decision that people want.'),
          ratio: column(
            'Impact ratio',
            'number',
            "The lowest group's rate of this decision over the highest's. Chance goes under the floor one time in twenty.",
            'higher',
          ),
          fourFifths: column('Four fifths', 'name', 'Whether the whole interval is under 0.8, or over it.'),
          higher: column('Higher', 'name', 'The group that gets this decision most.'),
          lower: column('Lower', 'name', 'The group that gets it least.'),
        },
        rows: ratios.map((found, k) => ({
          decision: k === 0 ? read.classes[read.positive!] : otherDecision(parity),
          ratio: found && found.gap,
          fourFifths: found && sideOfFourFifths(found.gap),
          ...pairCells(found),
        })),
      },
    }),
    ...classTables(parity, gapCells),
    overall: {
      title: 'All rows together',
      keys: ['group'],
      columns: { group: groupColumn, n: rowsColumn, ...columns },
      rows: [{ group: ALL_ROWS, n: sizes.reduce((total, { rows }) => total + rows, 0), ...figures(overall, 0) }],
      detail: true,
    },
    ...curveTables(parity),
  };
}
