// A table as LaTeX that needs no package. One that is too wide or too long for a page is cut into several.
import { cellParts } from './format.js';
import { type Column, isMeasured, type ReportTable, type Row } from './report.js';

const COMMANDS = new Map(
  Object.entries({
    ...{ '\\': '\\textbackslash{}', '~': '\\textasciitilde{}', '^': '\\textasciicircum{}', '"': "{''}" },
    ...{ '<': '\\textless{}', '>': '\\textgreater{}', '|': '\\textbar{}', '–': '{--}', '…': '\\dots{}' },
    // Fairset's own symbols, which pdfLaTeX does not know as text.
    ...{ α: '$\\alpha$', λ: '$\\lambda$', '∞': '$\\infty$', '−': '$-$', '≤': '$\\leq$', '≥': '$\\geq$', '→': '$\\to$' },
  }),
);

/** Text that stays text. Braces keep a mark from joining a ligature, or from being read as an option of `\\`. */
const texLiteral = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]+/gu, ' ').replace(/-(?=-)|[^A-Za-z\d -]/gu, (mark) => {
    if ('#$%&_{}'.includes(mark)) return `\\${mark}`;
    return COMMANDS.get(mark) ?? ('[]*`-'.includes(mark) ? `{${mark}}` : mark);
  });

/** In characters of \small text, on a page of the standard article class. */
const PAGE_WIDTH = 72;
const WIDEST_TEXT = 22;
const GUTTER = 3;
/** In lines of that text. */
const [PAGE_LINES, HEAD_LINES, ROW_GAP] = [43, 4, 0.3];

const figure = (text: string) => texLiteral(text.replace(/(?<![\de])-(?=\d)/g, '−'));

/** A figure stands over its interval and its floor. */
function laidOut(name: string, column: Column, rows: Row[]) {
  const parts = rows.map((row) => cellParts(row[name], column));
  const notes = parts.map(({ interval, floor }) =>
    [interval ?? [], floor === undefined ? [] : `floor ${floor}`].flat(),
  );
  const longest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const values = longest(parts.map(({ value }) => value));
  const isText = column.unit === 'name';
  const width = Math.min(WIDEST_TEXT, Math.max(values, 0.8 * longest(notes.flat()), longest(column.title.split(' '))));
  const side = isText ? 'l' : 'r';
  const stacked = (lines: string[]) =>
    lines.length > 1 ? `\\begin{tabular}[t]{@{}${side}@{}}${lines.join(' \\\\ ')}\\end{tabular}` : lines[0];
  const wraps = isText && values > WIDEST_TEXT;
  const wrapped = (text: string) => `\\raggedright ${texLiteral(text).replace(/\\_|[/.=:]/g, '$&\\allowbreak{}')}`;
  return {
    width: width + GUTTER,
    spec: wraps ? `p{${WIDEST_TEXT / 2}em}` : side,
    title: stacked((column.title.length > width ? column.title.split(' ') : [column.title]).map(texLiteral)),
    cells: parts.map(({ value }, i) =>
      wraps
        ? wrapped(value)
        : stacked([
            isText ? texLiteral(value) : figure(value),
            ...notes[i].map((note) => `{\\scriptsize ${figure(note)}}`),
          ]),
    ),
    lines: parts.map(({ value }, i) => (wraps ? Math.ceil(value.length / (WIDEST_TEXT - 4)) : 1 + notes[i].length)),
  };
}

type LaidOut = ReturnType<typeof laidOut>;

/** Consecutive items, as many at a time as fit in `room`. */
function packed<Item>(items: Item[], sizeOf: (item: Item) => number, room: number): Item[][] {
  const packs: Item[][] = [[]];
  let used = 0;
  for (const item of items) {
    if (used > 0 && used + sizeOf(item) > room) [used, packs[packs.length]] = [0, []];
    packs[packs.length - 1].push(item);
    used += sizeOf(item);
  }
  return packs;
}

function tabular(columns: LaidOut[], rows: number[]): string {
  const line = (cells: string[]) => `    ${cells.join(' & ')} \\tabularnewline\\noalign{\\smallskip}`;
  return [
    `  \\begin{tabular}{${columns.map(({ spec }) => spec).join('')}}`,
    '    \\hline\\noalign{\\smallskip}',
    line(columns.map(({ title }) => title)),
    '    \\hline\\noalign{\\smallskip}',
    ...rows.map((row) => line(columns.map(({ cells }) => cells[row]))),
    '    \\hline',
    '  \\end{tabular}',
  ].join('\n');
}

/** The table without its detail columns. `subject` says what it is of. */
export function tableToLatex({ title, keys, columns, rows }: ReportTable, subject: string): string {
  const shown = Object.keys(columns).filter((name) => !keys.includes(name) && !columns[name].detail);
  const [heads, others] = [keys, shown].map((names) => names.map((name) => laidOut(name, columns[name], rows)));
  const room = PAGE_WIDTH - heads.reduce((total, { width }) => total + width, 0);
  const blocks = packed(others, ({ width }) => width, room).map((block) => [...heads, ...block]);
  const pieces = blocks.flatMap((block) => {
    const linesOf = (row: number) => ROW_GAP + Math.max(1, ...block.map(({ lines }) => lines[row]));
    return packed([...rows.keys()], linesOf, PAGE_LINES - HEAD_LINES).map((some) => ({
      text: tabular(block, some),
      lines: some.reduce((total, row) => total + linesOf(row), HEAD_LINES),
    }));
  });
  const cells = rows.flatMap((row) => shown.map((name) => row[name])).filter(isMeasured);
  const floor = cells.some((cell) => cell.floor !== undefined)
    ? ', and under a disparity its floor, which noise alone exceeds one time in twenty'
    : '';
  const caption = `${title}. ${subject}.${cells.length > 0 ? ` Under each figure is its 95% interval${floor}.` : ''}`;
  const floats = packed(pieces, ({ lines }) => lines, PAGE_LINES).map((page, i) =>
    [
      '\\begin{table}[htbp]',
      '  \\centering\\small',
      i === 0 ? `  \\caption{${texLiteral(caption)}}` : `  ${texLiteral(title)}, continued.\\par`,
      '  \\smallskip',
      page.map(({ text }) => text).join('\n  \\par\\medskip\n'),
      '\\end{table}',
    ].join('\n'),
  );
  // LaTeX holds only so many floats that it has yet to place.
  return `${floats.join(floats.length > 8 ? '\n\\clearpage\n' : '\n\n')}\n`;
}
