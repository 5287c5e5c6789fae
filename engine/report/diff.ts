// Two reports of one analysis, figure by figure. It reads only the shape that every report has.
import { type Finding, info, warning } from '../core/finding.js';
import { InputError } from '../core/problem.js';
import { listOf } from '../core/words.js';
import { type Judged, judgeTables, type Outcome, OUTCOMES, rechosen } from './change.js';
import { column } from './columns.js';
import { diffAnswer, type Found, namedMove } from './diff-answer.js';
import { formatCell } from './format.js';
import { type PairedColumn, type PairedTable, pairTables } from './pairs.js';
import { answered, type Column, type Report, type ReportTable, type Row } from './report.js';
import { type Review, review, textColumn } from './review.js';
import { onlyReseeded, setupChanges, setupFindings, setupSentence, setupTable } from './setup.js';

interface Named {
  report: Report;
  name: string;
}

/** One column of one table, across its rows. */
interface Compared extends PairedColumn {
  source: PairedTable;
  judged: Judged[];
}

const MEANINGS: Record<Outcome, string> = {
  worse: 'Moved the wrong way by more than noise.',
  better: 'Moved the right way by more than noise.',
  changed: 'Moved by more than noise, and is neither better nor worse.',
  'within noise': 'Moved, but chance could explain it. That does not show that it is unchanged.',
  differs: 'Is different, and has no interval to judge it by.',
  added: 'Is only in the newer report.',
  removed: 'Is only in the older report.',
  same: 'Is the same in both.',
};
const BEYOND_NOISE = OUTCOMES.slice(0, 3);
const outcomeColumn = textColumn('Outcome', 'Better or worse only where the interval of the change leaves out zero.');

const tally = (figures: Compared[], outcome: Outcome) =>
  figures.reduce((total, { judged }) => total + judged.filter((found) => found.outcome === outcome).length, 0);
const titleOf = ({ source, column }: Compared) => `${source.table.title}: ${column.title}`;

function figureTable(figure: Compared): ReportTable {
  const { source, column: described, earlier, pairs, judged } = figure;
  const changeHelp = 'After minus before. Its interval allows for luck in calibration and for the number of figures.';
  const own: Record<string, Column> = {
    outcome: outcomeColumn,
    before: { ...earlier, title: 'Before', detail: undefined },
    after: { ...described, title: 'After', detail: undefined },
    change: column('Change', described.unit === 'rate' ? 'points' : described.unit, changeHelp),
  };
  const keys = source.table.keys.map((key) => [key, Object.hasOwn(own, key) ? `${key}Key` : key]);
  const renamed = <Value>(record: Record<string, Value>) =>
    Object.fromEntries(keys.map(([key, name]) => [name, record[key]]));
  return {
    title: titleOf(figure),
    keys: keys.map(([, name]) => name),
    columns: { ...renamed(source.table.columns), ...own },
    rows: pairs.map(({ row, before = null, after = null }, i) => {
      const { outcome, change } = judged[i];
      return { ...renamed(row), outcome, before, after, change };
    }),
    detail: true,
  };
}

function summaryTable(figures: Compared[]): ReportTable {
  const outcomes = OUTCOMES.filter((outcome) => tally(figures, outcome) > 0);
  const title = (outcome: string) => outcome[0].toUpperCase() + outcome.slice(1);
  const counts = outcomes.map((outcome) => [outcome, column(title(outcome), 'count', MEANINGS[outcome])] as const);
  return {
    title: 'How the figures moved',
    keys: ['figure'],
    columns: { figure: textColumn('Figure', 'A table and one of its columns.'), ...Object.fromEntries(counts) },
    rows: figures.map((figure): Row => ({
      figure: titleOf(figure),
      ...Object.fromEntries(outcomes.map((outcome) => [outcome, tally([figure], outcome)])),
    })),
    detail: true,
  };
}

const movedRow = (one: Found): Row => ({
  figure: namedMove(one),
  outcome: one.outcome,
  before: formatCell(one.pair.before, one.figure.earlier),
  after: formatCell(one.pair.after, one.figure.column),
});

const movedTable = (found: Found[]): ReportTable => ({
  title: 'What moved by more than noise',
  keys: ['figure'],
  columns: {
    figure: textColumn('Figure', 'The column and the row.'),
    outcome: outcomeColumn,
    before: textColumn('Before', 'In the older report, with its 95% interval and, for a gap, its noise floor.'),
    after: textColumn('After', 'The same in the newer report.'),
  },
  // Two tables may hold the same figure.
  rows: [...new Map(found.map(movedRow).map((row) => [JSON.stringify(row), row])).values()],
});

/** Whatever is worse, in any table, and what else moved in the main columns. Gravest first, then the `leading` methods'. */
function beyondNoise(figures: Compared[], leading: unknown[]): Found[] {
  const found = figures.flatMap((figure) =>
    figure.pairs.flatMap((pair, i): Found[] => {
      const { outcome, p = 1 } = figure.judged[i];
      const listed = outcome === 'worse' || (BEYOND_NOISE.includes(outcome) && !figure.column.detail);
      return listed ? [{ table: figure.source, figure, pair, outcome, p }] : [];
    }),
  );
  const place = ({ pair: { row } }: Found) => [...leading, row.method].indexOf(row.method);
  return found.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || place(a) - place(b));
}

function reportFindings(before: Report, after: Report, tables: PairedTable[]): Finding[] {
  const [was, is] = [before, after].map(({ recommendation }) => recommendation?.method ?? 'none');
  const known = new Set(before.findings.map(({ code }) => code));
  const fresh = after.findings.filter(({ level, code }) => level !== 'info' && !known.has(code));
  const others = [...rechosen(tables)].map(String);
  const choice = `The tuning rows led to another rule for ${listOf(others)}. No interval allows for that, so those figures are shown as differing.`;
  return [
    ...(was === is ? [] : [info('recommendation-changed', `The recommended method went from ${was} to ${is}.`)]),
    ...fresh.map(({ text }) => warning('new-warning', `New in this report: ${text}`)),
    ...(others.length > 0 ? [info('other-choice', choice)] : []),
  ];
}

const USE_COMPARE =
  'If these are two models on the same cases, give their prediction files to "compare": it pairs the rows, and so sees smaller changes.';

export function compareReports(before: Named, after: Named): Review<Outcome> {
  const [old, fresh] = [before.report, after.report];
  if (old.analysis !== fresh.analysis) {
    const found = `${before.name} is a report of "${old.analysis}" and ${after.name} one of "${fresh.analysis}"`;
    throw new InputError('different-analyses', `${found}. Only reports of the same analysis can be compared.`);
  }
  const [changes, tables] = [setupChanges(old, fresh), pairTables(old, fresh)];
  const judge = judgeTables(tables, [old, fresh], onlyReseeded(changes));
  const moved = tables
    .flatMap((source) =>
      source.columns.map((paired): Compared => ({ ...paired, source, judged: paired.pairs.map(judge) })),
    )
    .filter(({ judged }) => judged.some(({ outcome }) => outcome !== 'same'));
  const recommended = [fresh, old].map(({ recommendation }) => recommendation?.method).filter((name) => name != null);
  const found = beyondNoise(moved, recommended);
  // Every regression is listed. Beside regressions, so are the other moves of the leading method in the main tables.
  const isListed = ({ outcome, table, pair: { row } }: Found) =>
    outcome === found[0].outcome ||
    (!table.table.detail && (recommended.length === 0 || row.method === recommended[0]));
  const mayPair =
    fresh.analysis === 'audit' &&
    changes.some(({ name }) => name === 'data') &&
    old.inputs[0]?.rows === fresh.inputs[0]?.rows;
  const answer =
    moved.length === 0
      ? { headline: `${setupSentence(changes)} No figure changed.`, evidence: [] }
      : diffAnswer(
          found,
          {
            method: recommended.at(0),
            isCurrent: !!fresh.recommendation?.method,
            isRechosen: rechosen(tables).has(recommended[0]),
          },
          setupSentence(changes),
        );
  return review('diff', {
    title: `${before.name} → ${after.name}`,
    status:
      found.at(0)?.outcome ??
      OUTCOMES.slice(3).find((outcome) => tally(moved, outcome) > 0) ??
      (moved.length > 0 ? 'changed' : 'same'),
    ...answered({ ...answer, action: mayPair && moved.length > 0 ? USE_COMPARE : undefined }),
    findings: [
      ...reportFindings(old, fresh, tables),
      ...(moved.length > 0 ? setupFindings(changes, [old, fresh]) : []),
    ],
    tables: {
      setup: setupTable(changes),
      moved: movedTable(found.filter(isListed)),
      summary: summaryTable(moved),
      ...Object.fromEntries(moved.map((figure) => [`${figure.source.name}.${figure.name}`, figureTable(figure)])),
    },
  });
}
