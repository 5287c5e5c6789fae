// Several reports as one Markdown document, in the order in which a model card's reader asks.
import type { Finding } from '../core/finding.js';
import { listOf, plural, quoted } from '../core/words.js';
import { column, rowsColumn } from './columns.js';
import { formatCell, formatRate } from './format.js';
import { answerToMarkdown, blocks, bullets, foldedBlock, literal, provenance, tableToMarkdown } from './markdown.js';
import { answerOf, estimateOf, own, type Report, type ReportTable, type Row } from './report.js';
import { isReview, keyText, textColumn } from './review.js';

export interface CardPart {
  report: Report;
  /** What the report is of, and the question that it answers. */
  subject: string;
  question?: string;
  /** The method whose figures are given, if the report compares several. */
  method?: string;
  /** Its charts, as Markdown. */
  figures: string[];
}

/** The table as it is for one method. */
function forMethod(table: ReportTable, method?: string): ReportTable {
  if (method === undefined || !table.keys.includes('method')) return table;
  return { ...table, rows: table.rows.filter((row) => row.method === method) };
}

/** An audit's answer describes the plainest sets, to show why it recommends what it does. The card may be of others. */
function isOfOthers({ report: { guarantees = [] }, method }: CardPart): boolean {
  const methods = guarantees.map((one) => one.method);
  return method !== undefined && method !== (methods.includes('marginal') ? 'marginal' : methods[0]);
}

/** Such as "uninsured where ethnicity = Black". */
function rowName(row: Row, { options }: Report): string {
  const group = 'group' in row ? [`${[options.group].flat().join(' × ')} = ${keyText(row.group)}`] : [];
  return [...('class' in row ? [keyText(row.class)] : []), ...group].join(' where ');
}

function summaryLine(part: CardPart): string {
  const { report, method } = part;
  const table = own(report.tables, 'methods');
  const row = table && forMethod(table, method).rows.at(0);
  if (!isOfOthers(part) || !row) return answerOf(report).headline;
  const figures = ['coverage', 'worstClassCoverage', 'sizeGap', 'widthGap'].filter((name) => estimateOf(row[name]));
  const said = figures.map(
    (name) => `${table.columns[name].title.toLowerCase()} ${formatCell(row[name], table.columns[name])}`,
  );
  return `With the method ${method}: ${listOf(said)}.`;
}

/** The report's warnings that hold for the card's method. */
function warningsOf(part: CardPart): string[] {
  const { report, method } = part;
  const others = (report.guarantees ?? [])
    .map((one) => one.method)
    .filter((name) => method !== undefined && name !== method);
  const isForOthers = ({ code, text }: Finding) =>
    others.some((name) => text.startsWith(`${name}:`)) || (isOfOthers(part) && /^(under-cover|outlying)/.test(code));
  const short = ['groups', 'classes', 'cells'].flatMap((name) => {
    const table = isOfOthers(part) ? own(report.tables, name) : undefined;
    const rows = table ? forMethod(table, method).rows.filter((row) => row.shortfall) : [];
    return rows.map((row) => `${rowName(row, report)} at ${formatRate(row.coverage)}`);
  });
  return [
    ...(short.length > 0
      ? [`With the method ${method}, coverage is surely short of its target for ${listOf(short, 10)}.`]
      : []),
    ...report.findings.filter((finding) => finding.level !== 'info' && !isForOthers(finding)).map(({ text }) => text),
  ];
}

function dataSection(parts: CardPart[]): string {
  const inputs = new Map(parts.flatMap(({ report }) => report.inputs.map((input) => [input.sha256, input])));
  const files = tableToMarkdown({
    title: '',
    keys: [],
    columns: { file: textColumn('File', ''), rows: rowsColumn, hash: textColumn('SHA-256 begins', '') },
    rows: [...inputs.values()].map(({ path, rows, sha256 }) => ({
      file: path?.split('/').at(-1) ?? 'Unsaved data',
      rows,
      hash: sha256.slice(0, 12),
    })),
  });
  const groupings = parts.flatMap(({ report: { options, tables } }) => {
    const columns = [options.group ?? []].flat().map(String);
    const sizes = new Map(
      own(tables, 'groups')?.rows.flatMap(({ group, n }) => (typeof n === 'number' ? [[keyText(group), n]] : [])),
    );
    const listed = [...sizes].map(([group, n]) => `${quoted(group)} (${plural(n, 'row')})`);
    return columns.length > 0 && sizes.size > 0 ? [[listOf(columns), listOf(listed, 12)]] : [];
  });
  // Reports that test other shares of the rows would each give their own counts, so the first speaks for all.
  const groups = [...new Map(groupings.toReversed() as [string, string][])].reverse();
  return blocks(inputs.size > 0 && files, bullets(groups.map(([by, sizes]) => literal(`Tested by ${by}: ${sizes}.`))));
}

function methodLines({ report: { guarantees = [], recommendation }, method }: CardPart): string[] {
  const promises = guarantees.filter((one) => method === undefined || one.method === method);
  const standing = (name: string) =>
    !recommendation || recommendation.method === name
      ? ''
      : ` It is not recommended here${recommendation.method ? `; ${recommendation.method} is` : ', nor is any other'}.`;
  return promises.map((one) => `**${literal(one.method)}:** ${literal(one.text + standing(one.method))}`);
}

/** In each table, the row that is most surely covered least, and the group that most surely gets the largest sets. */
function worstServed({ report, method }: CardPart): ReportTable {
  const { tables } = report;
  const looks = [
    ['groups', 'coverage', 'The group covered least'],
    ['classes', 'coverage', 'The class covered least'],
    ['cells', 'coverage', 'The class of a group covered least'],
    ['groups', 'size', 'The group with the largest sets'],
    ['groups', 'width', 'The group with the widest intervals'],
  ];
  const rows = looks.flatMap(([name, figure, who]): Row[] => {
    const table = method !== undefined && own(tables, name)?.keys.includes('method') && forMethod(tables[name], method);
    const badness = (row: Row) =>
      figure === 'coverage' ? -estimateOf(row[figure])!.high : estimateOf(row[figure])!.low;
    const measured = table ? table.rows.filter((row) => estimateOf(row[figure])) : [];
    if (!table || measured.length < 2) return [];
    const row = measured.reduce((a, b) => (badness(b) > badness(a) ? b : a));
    return [
      {
        who,
        named: rowName(row, report),
        n: row.n ?? null,
        figure: `${table.columns[figure].title} ${formatCell(row[figure], table.columns[figure])}`,
      },
    ];
  });
  const columns = {
    who: textColumn(`With ${method}`, ''),
    named: textColumn('Who', ''),
    n: column('Rows', 'count', ''),
    figure: textColumn('Figure', ''),
  };
  return { title: '', keys: [], columns, rows };
}

function resultSection(part: CardPart): string {
  const { report, subject, question, method, figures } = part;
  const main = Object.values(report.tables).find(({ rows, detail }) => rows.length > 0 && !detail);
  const [worst, answer] = [worstServed(part), answerToMarkdown(answerOf(report))];
  return blocks(
    `### ${literal(question ?? subject)}`,
    question && `*${literal(subject)}.*`,
    !isOfOthers(part) && answer,
    main && tableToMarkdown(forMethod(main, method)),
    worst.rows.length > 0 && tableToMarkdown(worst),
    isOfOthers(part) && `#### How the method was chosen\n\n${answer}`,
    ...figures,
  );
}

const LIMITS = [
  'Every figure and promise is for rows like those tested. It does not carry over to another population, place or time.',
  'Only the groups named here were looked at. Others, and smaller groups within them, may be served worse.',
  'A gap that is not distinguishable from noise may still be there, up to the top of its interval. It is no proof of fairness.',
  'In brackets is the 95% interval. A floor is the gap that chance alone exceeds one time in twenty.',
];

export function modelCard(parts: CardPart[]): string {
  const analyses = parts.filter(({ report }) => !isReview(report));
  const reviews = parts.filter(({ report }) => isReview(report));
  const methods = analyses.flatMap((part) => {
    const lines = methodLines(part);
    return lines.length > 0 ? [`${literal(part.subject)}:\n\n${bullets(lines)}`] : [];
  });
  const section = (title: string, ...body: string[]) =>
    body.join('').trim() === '' ? [] : [`## ${title}`, ...body.map((text) => text.trimEnd())];
  return blocks(
    '# How the model treats groups',
    bullets(parts.map((part) => literal(summaryLine(part)))),
    ...section('The data', dataSection(analyses)),
    ...section('The method and its promise', ...methods),
    ...section('Who is served worse', ...analyses.map(resultSection)),
    ...section('Checks', ...reviews.map(resultSection)),
    ...section(
      'Limits',
      [...new Set(analyses.flatMap(warningsOf)), ...LIMITS].map((text) => `- ${literal(text)}`).join('\n'),
    ),
    ...analyses.map(({ report }) =>
      foldedBlock(
        `Inputs and options of ${report.analysis.replace(/\W/g, '')}`,
        `${provenance(report)}\n- ${literal(`release: ${report.release ?? '0.1.0'}`)}`,
      ),
    ),
  );
}
