// Any report as plain text: its answer in one screen, or everything.
import { alikeMethods } from '../../views/rows.js';
import { asFlag, spelled, type Spelling } from '../core/mention.js';
import type { AnalysisInfo } from '../core/request.js';
import { count, flagOf, listOf, plural } from '../core/words.js';
import { formatCell } from '../report/format.js';
import { INTERVAL_NOTE } from '../report/markdown.js';
import {
  answerOf,
  besideAnswer,
  hasIntervals,
  repeatsAnswer,
  type Report,
  type ReportTable,
} from '../report/report.js';
import { isReview } from '../report/review.js';
import { columnsOf, printable } from './printable.js';

export interface Screen {
  details?: boolean;
  width?: number;
  style?: (format: 'bold' | 'dim' | 'yellow', text: string) => string;
  spelling?: Spelling;
  /** How to ask for the details. */
  more: string;
  /** Its defaults are left out of the summary. */
  catalog: AnalysisInfo[];
}

type Lines = string[];
type Look = Required<Pick<Screen, 'width' | 'style'>>;

/** Two more say where the report was saved. */
const SCREEN_LINES = 38;
const PROSE_WIDTH = 120;
const NAME_WIDTH = 40;
const GUTTER = '  ';
const REVIEW_ROWS = 40;
/** The room that the answer leaves goes to each of these in turn, up to so many. */
const SHARES = [
  ['warnings', 2],
  ['rows', 12],
  ['warnings', SCREEN_LINES],
  ['blocks', SCREEN_LINES],
  ['rows', SCREEN_LINES],
  ['notes', SCREEN_LINES],
] as const;

function wrapped(words: string[], width: number, hanging = ''): Lines {
  const lines = [''];
  for (const word of words.map(printable)) {
    const line = lines[lines.length - 1];
    if (line !== '' && line.length + word.length >= Math.min(width, PROSE_WIDTH)) lines.push(hanging + word);
    else lines[lines.length - 1] = line === '' ? word : `${line} ${word}`;
  }
  return lines;
}

/** Cut in the middle, since long names often differ only at one end. */
function shortened(name: string): string {
  const letters = [...name];
  return letters.length <= NAME_WIDTH ? name : `${letters.slice(0, 22).join('')}…${letters.slice(-17).join('')}`;
}

/** Columns that do not fit the screen continue in a further block, under the keys again. A lone row is turned. */
function blocksOf({ keys, columns, rows }: ReportTable, { width: room, style }: Look, shorten: boolean): Lines[] {
  const drawn = Object.entries(columns).map(([name, column]) => {
    const isKey = keys.includes(name);
    const texts = [column.title, ...rows.map((row) => formatCell(row[name], column))].map(printable);
    const cells = isKey && shorten ? texts.map(shortened) : texts;
    const widths = cells.map((cell) => columnsOf(cell));
    // A cell far longer than its neighbours pushes only its own row.
    const limit = Math.max(NAME_WIDTH, Math.min(room, 3 * widths.toSorted((a, b) => a - b)[widths.length >> 1]));
    const width = widths.reduce((most, each) => (each > limit ? most : Math.max(most, each)), 0);
    const plainNumbers = column.unit !== 'name' && rows.every((row) => typeof row[name] !== 'object');
    const pad = (cell: string, i: number) => {
      const space = ' '.repeat(Math.max(0, width - widths[i]));
      return plainNumbers ? space + cell : cell + space;
    };
    return { isKey, width: width + GUTTER.length, cells: cells.map(pad) };
  });
  const keyColumns = drawn.filter(({ isKey }) => isKey);
  const blocks = [[...keyColumns]];
  for (const column of drawn.filter(({ isKey }) => !isKey)) {
    const block = blocks[blocks.length - 1];
    const used = block.reduce((total, { width }) => total + width, -GUTTER.length);
    if (block.length > keyColumns.length && used + column.width > room) blocks.push([...keyColumns, column]);
    else block.push(column);
  }
  if (rows.length === 1 && blocks.length > 1) {
    const titles = drawn.map(({ cells }) => cells[0].trim());
    const width = Math.max(...titles.map((title) => columnsOf(title)));
    return [
      drawn.map(
        ({ cells }, i) => style('dim', titles[i]) + ' '.repeat(width - columnsOf(titles[i])) + GUTTER + cells[1].trim(),
      ),
    ];
  }
  return blocks.map((block) => {
    const line = (i: number) =>
      block
        .map(({ cells }) => cells[i])
        .join(GUTTER)
        .trimEnd();
    return [style('dim', line(0)), ...rows.map((_, i) => line(i + 1))];
  });
}

/** Without its detail columns, and with methods that read the same shown once. `same` says which those are. */
function condensed(table: ReportTable, recommended?: string | null) {
  const shown = Object.entries(table.columns).filter(([name, { detail }]) => !detail || table.keys.includes(name));
  const narrow = { ...table, columns: Object.fromEntries(shown) };
  const alike = alikeMethods(narrow).map((names) =>
    names.toSorted((a, b) => +(b === recommended) - +(a === recommended)),
  );
  const repeated = new Set<unknown>(alike.flatMap((names) => names.slice(1)));
  return {
    table: { ...narrow, rows: table.rows.filter(({ method }) => !repeated.has(method)) },
    same: alike.map(([first, ...others]) => `The same as ${first}: ${listOf(others, 12)}.`),
  };
}

/** An option as it would be typed, with double quotes because every shell knows them. */
function typedFlag(name: string, value: unknown): string {
  if (typeof value === 'boolean') return asFlag({ option: name, value });
  const text = [value].flat().map(String).join(',');
  const isPlain = /^[\p{L}\p{N}_.,:/+-]+$/u.test(text);
  return `${flagOf(name)}=${isPlain ? text : `"${text.replace(/["$`\\]/g, '\\$&')}"`}`;
}

/** What was read, and how. The summary names only the roles that were found and the options that were changed. */
function settingsOf({ analysis, inputs, options }: Report, { details, spelling, catalog }: Screen): string[] {
  const declared = catalog.find(({ name }) => name === analysis)?.options ?? [];
  const isPlain = (name: string, text: string) =>
    ['""', '[]', JSON.stringify(declared.find((option) => option.name === name)?.default)].includes(text);
  const settings = Object.entries(options)
    .filter(([name, value]) => details || !isPlain(name, JSON.stringify(value)))
    .map(([option, value]) => spelling?.({ option, value: value as string }) ?? typedFlag(option, value));
  const files = inputs.map(
    ({ path, rows }) => `${path ?? 'data in memory'}${rows > 0 ? ` (${count(rows)} rows)` : ''}`,
  );
  const opening = files.length > 0 ? `Read ${files.join(', ')}${settings.length > 0 ? ' with' : ''}` : 'With';
  return files.length + settings.length > 0 ? [...opening.split(' '), ...settings] : [];
}

const joined = (parts: Lines[]): Lines =>
  parts.filter(({ length }) => length > 0).flatMap((part, i) => (i ? ['', ...part] : part));

export function reportToText(stored: Report, screen: Screen): string {
  const report = screen.spelling ? spelled(stored, screen.spelling) : stored;
  const { details, width = PROSE_WIDTH, style = (_, text) => text } = screen;
  const prose = (text: string, format?: Parameters<Look['style']>[0], hanging = '') =>
    wrapped(text.split(' '), width, hanging).map((line) => (format ? style(format, line) : line));
  const bullet = (text: string, sign = '-') => prose(`${sign} ${text}`, sign === '!' ? 'yellow' : undefined, '  ');

  const { headline, evidence, action, cost } = answerOf(report);
  const answer = joined([
    [...prose(headline, 'bold'), ...evidence.flatMap((line) => bullet(line))],
    [...(action ? prose(action, 'bold') : []), ...(cost ? prose(cost) : [])],
  ]);
  const findings = report.findings.filter((finding) => details || !repeatsAnswer(report, finding));
  const [errors, warnings, notes] = (['error', 'warning', 'info'] as const).map((wanted) =>
    findings
      .filter(({ level }) => level === wanted)
      .map((finding) => bullet(details ? finding.text : besideAnswer(report, finding), wanted === 'info' ? '-' : '!')),
  );
  const tables = Object.values(report.tables).filter(({ rows }) => rows.length > 0);
  const settings = wrapped(settingsOf(report, screen), width)
    .filter(Boolean)
    .map((line) => style('dim', line));
  const brackets = (shown: ReportTable[]) => (shown.some(hasIntervals) ? prose(INTERVAL_NOTE, 'dim') : []);
  const titled = (title: string, lines: Lines) => (lines.length > 0 ? [style('bold', printable(title)), ...lines] : []);

  if (details) {
    const promises = (report.guarantees ?? []).flatMap(({ method, text }) => bullet(`${method}: ${text}`));
    return `${joined([
      answer,
      ...tables.map((table) => titled(table.title, joined(blocksOf(table, { width, style }, false)))),
      brackets(tables),
      titled('Findings', [...errors, ...warnings, ...notes].flat()),
      titled('What each method promises', promises),
      settings,
    ]).join('\n')}\n`;
  }

  // A review is read in a log, where nobody can ask for more, so it keeps its tables and its findings.
  const review = isReview(report);
  const recommended = report.recommendation?.method;
  const main = tables
    .filter(({ detail }) => !detail)
    .slice(0, review ? undefined : 1)
    .map((table) => condensed(table, recommended));
  const summary = (most: { warnings: number; rows: number; blocks: number; notes: number }): Lines => {
    let columnsLeft = false;
    const drawn = main.map(({ table, same }) => {
      const advised = table.rows.find(({ method }) => method === (recommended ?? NaN));
      const rows = table.rows.filter((row, i) => i < most.rows || row === advised);
      const blocks = blocksOf({ ...table, rows }, { width, style }, true);
      const rowsLeft = table.rows.length - rows.length;
      columnsLeft ||= blocks.length > most.blocks;
      const under = [...(rowsLeft > 0 ? [`… and ${plural(rowsLeft, 'more row')}.`] : []), ...same].join(' ');
      return titled(table.title, [...joined(blocks.slice(0, most.blocks)), ...(under ? prose(under, 'dim') : [])]);
    });
    const left = Object.entries({
      warning: report.findings.length - findings.length + Math.max(0, warnings.length - most.warnings),
      note: notes.length - most.notes,
      table: tables.length - main.length,
    }).flatMap(([what, n]) => (n > 0 ? plural(n, `more ${what}`) : []));
    if (columnsLeft) left.push('more columns');
    if (report.guarantees?.length) left.push('what is promised');
    const rest = left.length > 0 ? prose(`${screen.more} shows ${listOf(left)}.`, 'dim') : [];
    return joined([
      answer,
      [...errors, ...warnings.slice(0, most.warnings)].flat(),
      ...drawn,
      notes.slice(0, most.notes).flat(),
      [...brackets(main.map(({ table }) => table)), ...rest, ...settings],
    ]);
  };
  const most = review
    ? { warnings: warnings.length, rows: REVIEW_ROWS, blocks: Infinity, notes: notes.length }
    : { warnings: 1, rows: 4, blocks: 1, notes: 0 };
  let lines = summary(most);
  for (const [part, share] of SHARES) {
    while (most[part] < share) {
      const longer = summary({ ...most, [part]: most[part] + 1 });
      if (longer.length > SCREEN_LINES || longer.join() === lines.join()) break;
      [lines, most[part]] = [longer, most[part] + 1];
    }
  }
  return `${lines.join('\n')}\n`;
}
