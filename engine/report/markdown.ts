// Any report as GitHub-flavoured Markdown, answer first.
import { count, listOf, plural } from '../core/words.js';
import { cellParts, describeInput, optionText } from './format.js';
import {
  type Answer,
  answerOf,
  type Cell,
  type Column,
  hasIntervals,
  isMeasured,
  type Report,
  type ReportTable,
} from './report.js';
import { isReview } from './review.js';

const MOST_ROWS = 30;
const MOST_FINDINGS = 20;
const ENTITIES = new Map([
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['&', '&amp;'],
]);

/** Text that stays text: no markup, no link, no table cell of its own, and on GitHub nobody is mentioned. */
export const literal = (text: string): string =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .trim()
    .replace(/[<>&]/g, (mark) => ENTITIES.get(mark) ?? mark)
    .replace(/[\\`*[\]|~$#]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\./giu, '\\$&')
    .replace(/^[-+](?=[-\s]|$)|(?<=^\d+)[.)](?=\s|$)/, '\\$&')
    .replace(/@(?=\w)|#(?=\d)/g, '$&<!-- -->');

function cellToMarkdown(cell: Cell | undefined, column: Column): string {
  const { value, interval, floor } = cellParts(cell, column);
  return interval ? `${value} <sub>(${interval}${floor ? `; floor ${floor}` : ''})</sub>` : literal(value);
}

/** The table without its detail columns, cut to its first rows. */
export function tableToMarkdown({ keys, columns, rows }: ReportTable): string {
  const shown = Object.entries(columns).filter(([name, { detail }]) => !detail || keys.includes(name));
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const isPlainNumber = ([name, { unit }]: [string, Column]) =>
    unit !== 'name' && !rows.some((row) => isMeasured(row[name]));
  const lines = [
    line(shown.map(([, { title }]) => literal(title))),
    line(shown.map((column) => (isPlainNumber(column) ? '--:' : ':--'))),
    ...rows.slice(0, MOST_ROWS).map((row) => line(shown.map(([name, column]) => cellToMarkdown(row[name], column)))),
  ];
  if (rows.length > MOST_ROWS) lines.push('', `… and ${plural(rows.length - MOST_ROWS, 'more row')}.`);
  return lines.join('\n');
}

export const INTERVAL_NOTE =
  'In brackets: the 95% interval, and for a disparity its floor, which is what noise alone gives.';

/** Paragraphs, of which any that is false is left out. */
export const blocks = (...parts: (string | false | undefined)[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;

export function bullets(items: string[]): string {
  const more = items.length > MOST_FINDINGS ? [`… and ${count(items.length - MOST_FINDINGS)} more.`] : [];
  return [...items.slice(0, MOST_FINDINGS), ...more].map((item) => `- ${item}`).join('\n');
}

export const foldedBlock = (title: string, body: string): string =>
  `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;

export function provenance({ inputs, options }: Report): string {
  const files = inputs.map(describeInput);
  const settings = Object.entries(options).map(([name, value]) => `${name}: ${optionText(value)}`);
  return [...files, ...settings].map((item) => `- ${literal(item)}`).join('\n');
}

/** Such as "Fairset audit: wages.csv". A review has a title of its own. */
export function reportTitle(report: Report): string {
  if (isReview(report)) return report.title;
  const { analysis, inputs } = report;
  const files = inputs.flatMap(({ path, option }) => (option === undefined ? (path?.split('/').at(-1) ?? []) : []));
  return `Fairset ${analysis}${files.length > 0 ? `: ${listOf(files)}` : ''}`;
}

export function answerToMarkdown({ headline, evidence, action, cost }: Answer): string {
  const advice = [action, cost].filter(Boolean).join(' ');
  return blocks(
    evidence.length > 0 ? `**${literal(headline)}**` : literal(headline),
    bullets(evidence.map(literal)),
    advice !== '' && `> ${literal(advice)}`,
  ).trimEnd();
}

/** `picture` is Markdown, which goes under the answer. */
export function reportToMarkdown(report: Report, picture?: string): string {
  const { findings, guarantees = [] } = report;
  const tables = Object.values(report.tables).filter(({ rows, detail }) => rows.length > 0 && !detail);
  const notes = findings
    .toSorted((a, b) => Number(a.level === 'info') - Number(b.level === 'info'))
    .map(({ level, text }) => ({ info: '', warning: '**Warning:** ', error: '**Error:** ' })[level] + literal(text));
  const promises = guarantees.map(({ method, text }) => `**${literal(method)}:** ${literal(text)}`);
  const made = provenance(report);
  return blocks(
    `## ${literal(reportTitle(report))}`,
    answerToMarkdown(answerOf(report)),
    picture,
    ...tables.flatMap((table) => [`### ${literal(table.title)}`, tableToMarkdown(table)]),
    tables.some(hasIntervals) && INTERVAL_NOTE,
    notes.length > 0 && `### Findings\n\n${bullets(notes)}`,
    promises.length > 0 && foldedBlock('What each method promises', bullets(promises)),
    made !== '' && foldedBlock('Inputs and options', made),
  );
}
