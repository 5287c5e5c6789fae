// The forms in which Python can ask for a report that it holds. Most calls want none, so none is made beforehand.
import { type FigureChoice, figureOf, figuresOf } from '../../../views/figures.js';
import { viewOf } from '../../../views/report-sections.js';
import { inPython, spelled } from '../../core/mention.js';
import { flatColumns } from '../../report/flat.js';
import { reportToMarkdown } from '../../report/markdown.js';
import type { Report } from '../../report/report.js';
import { readCatalog } from '../catalog.js';
import { reportOutput } from '../kernel/outputs.js';
import { reportToText } from '../text.js';

type Of<More = object> = { report: Report } & More;

/** JSON has no infinity, so it travels as a list, which no other cell is. */
const portable = (cell: unknown) => (cell === Infinity || cell === -Infinity ? [String(cell)] : cell);

export const columns = ({ report, table }: Of<{ table: string }>) =>
  [...flatColumns(spelled(report, inPython).tables[table])].map(([name, cells]) => [name, Array.from(cells, portable)]);

export const text = ({ report, details }: Of<{ details: boolean }>) =>
  reportToText(report, {
    details,
    spelling: inPython,
    more: 'print(result.to_text(details=True))',
    catalog: readCatalog(import.meta.dirname),
  });

export const markdown = ({ report }: Of) => reportToMarkdown(report);

export const output = async ({ report }: Of) => ({
  ...reportOutput(spelled(report, inPython), await viewOf(report.analysis)),
  'text/plain': text({ report, details: false }),
});

export const charts = async ({ report }: Of) => (await figuresOf(report)).map(({ name }) => name);

export const svg = async ({ report, ...choice }: Of<FigureChoice>) => (await figureOf(report, choice)).svg();

export const plotly = async ({ report, ...choice }: Of<FigureChoice>) => (await figureOf(report, choice)).plotly();
