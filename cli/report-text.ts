// Any report as text for a terminal, answer first.
import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { count, plural } from '../engine/core/words.js';
import { formatCell } from '../engine/report/format.js';
import { isMeasured, type Report, type ReportTable } from '../engine/report/report.js';
import { printable } from '../engine/runtime/printable.js';
import { typedFlag } from './flags.js';

const MOST_ROWS = 40;
const GUTTER = '  ';
const screenWidth = () => process.stdout.columns || 120;
const style = (format: 'bold' | 'dim' | 'yellow', text: string) =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;

export function paragraph(text: string, hanging = ''): string {
  const lines = [''];
  for (const word of printable(text).split(' ')) {
    const line = lines[lines.length - 1];
    if (line !== '' && line.length + word.length >= Math.min(screenWidth(), 120)) lines.push(hanging + word);
    else lines[lines.length - 1] = line === '' ? word : `${line} ${word}`;
  }
  return lines.join('\n');
}

/** Columns that do not fit the screen continue in a further block, under the keys again. */
export function tableToText(table: ReportTable, details = true): string {
  const rows = details ? table.rows : table.rows.slice(0, MOST_ROWS);
  const shown = Object.entries(table.columns).filter(([, column]) => details || !column.detail);
  const columns = shown.map(([name, column]) => {
    const cells = [column.title, ...rows.map((row) => formatCell(row[name], column))].map(printable);
    const widths = cells.map((cell) => stringWidth(cell));
    const width = widths.reduce((a, b) => Math.max(a, b));
    const plainNumbers = column.unit !== 'name' && rows.every((row) => typeof row[name] !== 'object');
    const pad = (cell: string, i: number) => {
      const space = ' '.repeat(width - widths[i]);
      return plainNumbers ? space + cell : cell + space;
    };
    return { isKey: table.keys.includes(name), width: width + GUTTER.length, cells: cells.map(pad) };
  });
  const keys = columns.filter(({ isKey }) => isKey);
  const blocks = [[...keys]];
  for (const column of columns.filter(({ isKey }) => !isKey)) {
    const block = blocks[blocks.length - 1];
    const used = block.reduce((total, { width }) => total + width, 0);
    if (block.length > keys.length && used + column.width > screenWidth()) blocks.push([...keys, column]);
    else block.push(column);
  }
  const draw = (block: typeof columns) => {
    const line = (i: number) =>
      block
        .map(({ cells }) => cells[i])
        .join(GUTTER)
        .trimEnd();
    return [style('dim', line(0)), ...rows.map((_, i) => line(i + 1))].join('\n');
  };
  const hidden = table.rows.length - rows.length;
  const more = hidden > 0 ? `\n… and ${plural(hidden, 'more row')} (--details)` : '';
  return `${style('bold', printable(table.title))}\n${blocks.map(draw).join('\n\n')}${more}`;
}

function settingsLine({ inputs, options }: Report): string {
  const files = inputs.map(({ path, rows }) => `${path ?? 'data in memory'} (${count(rows)} rows)`);
  const flags = Object.entries(options).map(([name, value]) => typedFlag(name, value));
  return paragraph([files.length > 0 ? `Read ${files.join(', ')} with` : 'With', ...flags].join(' '));
}

export function reportToText(report: Report, details = false): string {
  const tables = Object.values(report.tables).filter((table) => table.rows.length > 0 && (details || !table.detail));
  const findings = report.findings.map(({ level, text }) =>
    level === 'info' ? paragraph(`- ${text}`, '  ') : style('yellow', paragraph(`! ${text}`, '  ')),
  );
  const guarantees = (report.guarantees ?? []).map(({ method, text }) => paragraph(`- ${method}: ${text}`, '  '));
  const list = (title: string, lines: string[]) => lines.length > 0 && [style('bold', title), ...lines].join('\n');
  const answer = [
    style('bold', paragraph(report.verdict)),
    report.recommendation && paragraph(report.recommendation.text),
  ];
  const sections = [
    ...answer,
    ...tables.map((table) => tableToText(table, details)),
    tables.some(({ rows }) => rows.some((row) => Object.values(row).some(isMeasured))) &&
      style('dim', 'In brackets: the 95% interval, and for a disparity its floor, which is what noise alone gives.'),
    list('Findings', findings),
    list('What each method promises', guarantees),
    Object.keys(report.options).length > 0 && style('dim', settingsLine(report)),
  ];
  const join = (parts: unknown[]) => `${parts.filter(Boolean).join('\n\n')}\n`;
  const text = join(sections);
  // A terminal ends up showing the last screenful, so an answer that has scrolled away is said again.
  const scrolls = process.stdout.isTTY && text.split('\n').length > process.stdout.rows;
  return scrolls ? `${text}\n${join(answer)}` : text;
}
