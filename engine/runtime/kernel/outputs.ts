// A cell's value as an output: something for Fairset's renderer, beside Markdown for everywhere else.
import { inspect } from 'node:util';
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

/** The fitted state can be far larger than the tables, and nothing draws it. */
export function reportOutput(report: Report): Output {
  const drawn = { ...report };
  delete drawn.calibration;
  return { [REPORT_TYPE]: drawn, 'text/markdown': reportToMarkdown(report) };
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
  const head = rows > SHOWN_ROWS ? frame.head(SHOWN_ROWS) : frame;
  return headTable('', rows, head.index, [...frameColumns(head)]);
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

export function outputOf(value: unknown): Output {
  const outcome = outcomeOf(value);
  if (outcome) return reportOutput(spelled(outcome.report, inJavaScript));
  if (isFrame(value)) return tableOutput(frameTable(value as DataFrame));
  if (isPredictions(value)) return tableOutput(predictionsTable(value));
  if (isReportTable(value)) return tableOutput(value);
  return { 'text/plain': typeof value === 'string' ? value : inspect(value, { depth: 4, breakLength: 100 }) };
}
