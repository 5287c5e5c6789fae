// A cell's value as an output: something for Fairset's renderer, beside Markdown for everywhere else.
import { inspect } from 'node:util';
import { figuresIn } from '../../../views/figures.js';
import type { View } from '../../../views/sections.js';
import { inJavaScript, spelled } from '../../core/mention.js';
import { type Output, REPORT_TYPE, SCREEN_TYPE } from '../../core/notebook.js';
import { plural } from '../../core/words.js';
import { column } from '../../report/columns.js';
import { blocks, literal, reportToMarkdown, tableToMarkdown } from '../../report/markdown.js';
import type { Report, ReportTable } from '../../report/report.js';
import { textOf } from '../../tables/cells.js';
import { isPredictions, outcomeOf } from '../api/result.js';
import type { Predictions } from '../api/types.js';
import { type DataFrame, frameColumns, isFrame } from '../frames/frames.js';

const SHOWN_ROWS = 15;
const SHOWN_COLUMNS = 40;

/** A notebook holds a picture twice, in the Markdown and by itself, only up to this size. */
const SMALL_PICTURE = 15_000;

function mainChart(report: Report, view: View) {
  try {
    const [figure] = figuresIn(report, view);
    return figure && { title: figure.title, svg: figure.svg() };
  } catch {
    // A report that was edited, or made by another release, still has its tables.
    return undefined;
  }
}

/** Jupyter, nbconvert and GitHub show the Markdown, with the main chart under the answer. */
export function reportOutput(report: Report, view: View): Output {
  // The fitted state can be far larger than the tables, and nothing draws it.
  const drawn = { ...report };
  delete drawn.calibration;
  const chart = mainChart(report, view);
  const picture =
    chart && `![${literal(chart.title)}](data:image/svg+xml;base64,${Buffer.from(chart.svg).toString('base64')})`;
  return {
    [REPORT_TYPE]: drawn,
    'text/markdown': reportToMarkdown(report, picture),
    ...(chart && chart.svg.length < SMALL_PICTURE && { 'image/svg+xml': chart.svg }),
  };
}

const tableOutput = (table: ReportTable): Output => ({
  [SCREEN_TYPE]: { screen: 'table', data: table },
  'text/markdown': blocks(literal(table.title), tableToMarkdown(table)),
});

function shownCell(value: unknown): string | number | null {
  if (Array.isArray(value)) return `{${value.map(textOf).join(', ')}}`.slice(0, 200);
  if (typeof value !== 'number' || !Number.isFinite(value)) return textOf(value).slice(0, 200) || null;
  return Number.isInteger(value) ? value : Number(value.toPrecision(6));
}

/** The first rows and columns of a table of `rows` rows. `index` names each row. */
function headTable(
  about: string,
  rows: number,
  index: unknown[],
  columns: [string, ArrayLike<unknown>][],
): ReportTable {
  const shown = [['', index] as const, ...columns.slice(0, SHOWN_COLUMNS)];
  const cuts = [
    rows > SHOWN_ROWS && `${SHOWN_ROWS} rows`,
    columns.length > SHOWN_COLUMNS && `${SHOWN_COLUMNS} columns`,
  ];
  const cut = cuts.filter(Boolean).join(' and ');
  return {
    title: `${about}${plural(rows, 'row')} × ${plural(columns.length, 'column')}${cut && `; the first ${cut}`}`,
    keys: ['c0'],
    columns: Object.fromEntries(
      shown.map(([name], k) => [`c${k}`, column(name, 'name', 'Sorts the rows that are shown.')]),
    ),
    rows: index.map((_, row) => Object.fromEntries(shown.map(([, cells], k) => [`c${k}`, shownCell(cells[row])]))),
  };
}

function frameTable(frame: DataFrame): ReportTable {
  const rows = frame.values.length;
  return headTable('', rows, frame.index.slice(0, SHOWN_ROWS), [...frameColumns(frame, SHOWN_ROWS)]);
}

function predictionsTable({ method, columns }: Predictions): ReportTable {
  const rows = Object.values(columns)[0].length;
  return headTable(
    `Predicted with ${method}: `,
    rows,
    [...Array(Math.min(rows, SHOWN_ROWS)).keys()],
    Object.entries(columns),
  );
}

function isReportTable(value: unknown): value is ReportTable {
  const { title, keys, rows, columns } = (value ?? {}) as Partial<ReportTable>;
  return typeof title === 'string' && Array.isArray(keys) && Array.isArray(rows) && columns?.constructor === Object;
}

/** `views` are by analysis. They are loaded beforehand, so that an output keeps its place among what a cell prints. */
export function outputOf(value: unknown, views: Map<string, View>): Output {
  const outcome = outcomeOf(value);
  if (outcome)
    return reportOutput(spelled(outcome.report, inJavaScript), views.get(outcome.report.analysis) ?? (() => []));
  if (isFrame(value)) return tableOutput(frameTable(value as DataFrame));
  if (isPredictions(value)) return tableOutput(predictionsTable(value));
  if (isReportTable(value)) return tableOutput(value);
  return { 'text/plain': typeof value === 'string' ? value : inspect(value, { depth: 4, breakLength: 100 }) };
}
