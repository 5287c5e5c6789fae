import * as vscode from 'vscode';
import type { Report } from '../../engine/report/report.js';
import { isReview } from '../../engine/report/review.js';
import { askWhereToSave, nameOf } from '../files.js';
import { plain } from '../workbench.js';
import { askMethod, calibratedMethods, type ExportChoices, type Exported, type Reviewer } from './documents.js';

type Details = Omit<ExportChoices, 'ending'> | undefined;

interface OfferedFormat extends vscode.QuickPickItem {
  ending: string;
  suits?: (report: Report, reviewer: Reviewer) => boolean;
  /** Asks what else it needs. */
  ask?: (report: Report) => Promise<Details>;
}

async function askTable({ tables }: Report): Promise<Details> {
  const items = Object.entries(tables).flatMap(([table, { title, rows }]) =>
    rows.length > 0 ? { label: title, table } : [],
  );
  const picked = await vscode.window.showQuickPick(items, { title: 'Export which table?' });
  return picked && { table: picked.table };
}

async function askChart(report: Report): Promise<Details> {
  const figures = await (await import('../../views/figures.js')).figuresOf(report);
  const items = figures.map(({ name, title }) => ({ label: title, description: name, name }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Export which chart?' });
  return picked && { chart: picked.name };
}

async function askCode(report: Report): Promise<Details> {
  const method = await askMethod(report, calibratedMethods(report), 'Export which method?');
  return method === undefined ? undefined : { method };
}

const DATABASES = [
  { label: 'DuckDB', dialect: 'duckdb' },
  { label: 'PostgreSQL', dialect: 'postgres' },
  { label: 'Spark', dialect: 'spark' },
] as const;

async function askQuery(report: Report): Promise<Details> {
  const code = await askCode(report);
  const database = code && (await vscode.window.showQuickPick(DATABASES, { title: 'For which database?' }));
  const prompt = 'The table that the query reads, which has the columns of the audited file.';
  const from =
    database && (await vscode.window.showInputBox({ title: 'From which table?', prompt, value: 'predictions' }));
  return from ? { ...code, dialect: database.dialect, from } : undefined;
}

const isCalibrated = (report: Report) => calibratedMethods(report).length > 0;

const FORMATS: OfferedFormat[] = [
  { ending: 'html', label: 'Web page', description: 'One HTML file with the charts, which works offline and prints' },
  { ending: 'md', label: 'Markdown', description: 'For a pull request or a wiki' },
  {
    ending: 'html',
    label: 'Model card',
    description: 'The data, the promise, who is served worse, and the limits',
    suits: (report, { writesCards }) => writesCards === true && !isReview(report),
    ask: () => Promise.resolve({ card: true }),
  },
  { ending: 'svg', label: 'A chart as SVG', ask: askChart },
  { ending: 'tex', label: 'A table as LaTeX', ask: askTable },
  { ending: 'csv', label: 'A table as CSV', ask: askTable },
  {
    ending: 'py',
    label: 'Python',
    description: 'Predicts with no Fairset installed',
    suits: isCalibrated,
    ask: askCode,
  },
  { ending: 'mjs', label: 'JavaScript', description: 'One module with no imports', suits: isCalibrated, ask: askCode },
  { ending: 'sql', label: 'SQL', description: 'Predicts inside the database', suits: isCalibrated, ask: askQuery },
];

/** Asks for a format and a place, and saves there. `stem` starts the name that is offered. */
export async function exportReport(reviewer: Reviewer, exported: Exported, stem: string): Promise<void> {
  const { report, sources } = exported;
  const offered = FORMATS.filter(
    ({ ending, suits }) => reviewer.endings.includes(ending) && (suits?.(report, reviewer) ?? true),
  );
  const format = await vscode.window.showQuickPick(offered, { title: 'Export' });
  const details: Details = format?.ask ? await format.ask(report) : {};
  if (!format || !details) return;
  const name = [stem, details.table ?? details.chart ?? details.method, details.card && 'card', format.ending]
    .filter(Boolean)
    .join('.');
  const target = await askWhereToSave(name, sources[0]);
  if (!target) return;
  await reviewer.export(exported, target, { ...details, ending: format.ending });
  void vscode.window.showInformationMessage(plain(`Saved ${nameOf(target)}.`));
}
