// Whether a rerun gives what a report says. Within a release everything must agree but the help and the columns'
// titles. Across releases, the values and the calibration must: a release may reword, add, and improve an interval.
import { mapValues } from '../core/collect.js';
import { type Finding, info, thoseFound, warning } from '../core/finding.js';
import { listOf, plural, quoted } from '../core/words.js';
import { formatCell } from './format.js';
import { alike, type Pair, type PairedColumn, pairTables } from './pairs.js';
import { type Cell, estimateOf, isMeasured, own, type Report, type ReportTable, type Row } from './report.js';
import { figureName, type Review, review, textColumn } from './review.js';

export type Verification = Review<'agrees' | 'input changed' | 'differs'>;

const title = (name: string) => `Verification: ${name}`;

/** Numbers that say how sure a figure is, and so change when its interval does. */
const JUDGEMENTS = /^(p|q|\w+[PQ]|realGaps)$/;

/** What a difference between releases is: a figure that disagrees, a judgement that was revised, or an addition. */
function acrossReleases({ before, after }: Pair, { name, column, isNew }: PairedColumn) {
  if (isNew || (before === undefined && column.unit === 'name')) return 'added';
  if (before === undefined || after === undefined) return 'differs';
  if (column.unit === 'name' || JUDGEMENTS.test(name)) return 'revised';
  const valueOf = (cell: Cell) => (isMeasured(cell) ? cell.value : cell);
  if (!alike(valueOf(before), valueOf(after))) return 'differs';
  const shown = (cell: Cell) => (isMeasured(cell) ? [cell.low, cell.high, cell.floor ?? null] : null);
  if (alike(shown(before), shown(after))) return 'added';
  const { value = 0, low = value, high = value } = estimateOf(before) ?? {};
  return low <= value && value <= high ? 'revised' : 'differs';
}

function differingFigures(saved: Report, rerun: Report, sameRelease: boolean) {
  const found: Record<ReturnType<typeof acrossReleases>, Row[]> = { differs: [], revised: [], added: [] };
  /** The titles of the columns that differ, by their names. */
  const titles = new Map<string, string>();
  for (const { table, columns } of pairTables(saved, rerun)) {
    for (const paired of columns) {
      for (const pair of paired.pairs.filter(({ before, after }) => !alike(before, after))) {
        const cells = [pair.before, pair.after];
        const texts = cells.map((cell) => (cell === undefined ? 'absent' : formatCell(cell, paired.column)));
        // A difference too small to show is given as it is stored.
        const [was, is] = texts[0] === texts[1] ? cells.map((cell) => JSON.stringify(cell)) : texts;
        const row = { table: table.title, figure: figureName(table, pair.row, paired.name), saved: was, rerun: is };
        const kind = sameRelease ? 'differs' : acrossReleases(pair, paired);
        found[kind].push(row);
        if (kind === 'differs') titles.set(paired.name, paired.column.title);
      }
    }
  }
  return { ...found, titles };
}

/** The fault of its own release, since mended, that accounts for all the columns in which a report differs. */
function mendedFault({ release, analysis, options }: Report, columns: string[]): string | false {
  return (
    release === undefined &&
    analysis === 'impact' &&
    options.correlation === 'exchangeable' &&
    columns.every((name) => name === 'accuracy' || name === 'gain') &&
    "gave the model's fitted accuracy as the observed one, and took the gain from it. The odds ratios and maxROR agree"
  );
}

/** All of a report but its cells, by what a message calls each part. */
function everyPart({ inputs, tables, ...others }: Report): Record<string, unknown> {
  return {
    ...others,
    inputs: inputs.map(({ sha256, rows }) => [sha256, rows]),
    'table descriptions': mapValues(tables, (table) => ({ ...table, columns: null, rows: null })),
    'column descriptions': mapValues(tables, ({ columns }) =>
      mapValues(columns, (column) => ({ ...column, title: null, help: null })),
    ),
  };
}

/** What any release must agree on, of the options and columns that `saved` has. No analysis writes a title. */
function lastingParts(report: Report, saved: Report): Record<string, unknown> {
  const { title, status, inputs, calibration } = everyPart(report);
  return {
    ...{ title, status, inputs },
    calibration: mapValues({ ...saved.calibration! }, (_, name) => own({ ...calibration! }, name)),
    options: mapValues(saved.options, (_, name) => own(report.options, name)),
    units: mapValues(saved.tables, ({ columns }, table) =>
      mapValues(columns, (_, name) => own(own(report.tables, table)?.columns ?? {}, name)?.unit),
    ),
  };
}

const differencesTable = (heading: string, rows: Row[]): ReportTable => ({
  title: heading,
  keys: ['table', 'figure'],
  columns: {
    table: textColumn('Table', 'The table of the report.'),
    figure: textColumn('Figure', 'The column and the row.'),
    saved: textColumn('In the report', 'What the report says.'),
    rerun: textColumn('On a rerun', 'What the same input and options give now.'),
  },
  rows,
});

function releaseFindings(saved: Report, rerun: Report, revised: number): Finding[] {
  const [was, is] = [saved, rerun].map(
    ({ recommendation }) => recommendation && (recommendation.method ?? 'no method'),
  );
  const replace = 'Run the analysis again to replace the report.';
  return thoseFound([
    revised > 0 &&
      warning(
        'revised',
        `This release gives ${plural(revised, 'figure')} another interval, floor or judgement, so the report's own could not be confirmed. ${replace}`,
      ),
    was !== is && warning('advice-changed', `The report recommends ${was}, and this release ${is}. ${replace}`),
    info('other-release', `Wording was not compared, since this is release ${rerun.release}.`),
  ]);
}

/** Both reports must hold their calibrations in the current form. */
export function agreement(name: string, saved: Report, rerun: Report): Verification {
  const sameRelease = saved.release === rerun.release;
  const { differs, revised, titles } = differingFigures(saved, rerun, sameRelease);
  const [was, is] = [saved, rerun].map((report) => (sameRelease ? everyPart(report) : lastingParts(report, saved)));
  const parts = Object.keys({ ...is, ...was }).filter((part) => !alike(own(was, part), own(is, part)));
  const agrees = differs.length + parts.length === 0;

  const maker = `Another release of Fairset (${saved.release ?? '0.1.0'}) made this report`;
  const found = agrees
    ? `All agree: the input is unchanged, and a rerun gives the same ${revised.length > 0 ? 'values' : 'figures'}.`
    : differs.length > 0
      ? `The figures differ: the input is unchanged, but a rerun disagrees on ${plural(differs.length, 'figure')}, under ${listOf([...new Set(titles.values())].map(quoted), 3)}.`
      : `The report differs from a rerun in its ${listOf(parts, 8)}, though not in its figures.`;
  const fault = parts.length === 0 && mendedFault(saved, [...titles.keys()]);
  const elsewhere = fault ? `and ${fault}` : 'so it may have been edited, or that release may differ';
  const cause = sameRelease ? 'It was edited.' : `${maker}, ${elsewhere}.`;
  const agreed = sameRelease ? found : `${found} ${maker}.`;
  return review('verify', {
    title: title(name),
    status: agrees ? 'agrees' : 'differs',
    verdict: agrees ? agreed : `${found} ${cause} Run the analysis again to replace it.`,
    findings: [
      ...(differs.length > 0 && parts.length > 0
        ? [warning('other-parts', `The report differs in its ${listOf(parts, 8)} too.`)]
        : []),
      ...(sameRelease ? [] : releaseFindings(saved, rerun, revised.length)),
    ],
    tables: {
      ...(!agrees && { figures: differencesTable('Figures that differ', differs) }),
      ...(revised.length > 0 && {
        revised: { ...differencesTable('What this release revises', revised), detail: true },
      }),
    },
  });
}

export const staleSentence = (paths: string[]): string =>
  `The input changed: ${listOf(paths)} ${paths.length > 1 ? 'are' : 'is'} not what this report was made from.`;

export function inputChanged(name: string, paths: string[]): Verification {
  const advice =
    'Run the analysis again. If the data should be the same, check that Git has not converted line endings.';
  const verdict = `${staleSentence(paths)} ${advice}`;
  return review('verify', { title: title(name), status: 'input changed', verdict, findings: [], tables: {} });
}
