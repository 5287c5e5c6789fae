// Two reports of one analysis, figure by figure. It reads only the shape that every report has.
import { type Finding, info, warning } from '../core/finding.js';
import { InputError } from '../core/problem.js';
import { count, plural } from '../core/words.js';
import { type Judged, judgeTable, OUTCOMES } from './change.js';
import { column } from './columns.js';
import { formatCell } from './format.js';
import { type PairedColumn, type PairedTable, pairTables } from './pairs.js';
import { type Column, isMeasured, type Report, type ReportTable, type Row } from './report.js';
import { figureName, type Review, review, textColumn } from './review.js';
import { onlyReseeded, setupChanges, setupFindings, setupSentence, setupTable } from './setup.js';

interface Named {
  report: Report;
  name: string;
}

type Outcome = Judged['outcome'];
type Comparison = Review<Outcome>;

/** One column of one table, across its rows. */
interface Compared extends PairedColumn {
  source: PairedTable;
  judged: Judged[];
  /** Neither its table nor its column is a detail. */
  main: boolean;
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

const tally = (figures: Compared[], outcome: Outcome) =>
  figures.reduce((total, { judged }) => total + judged.filter((found) => found.outcome === outcome).length, 0);
const hasIntervals = ({ pairs }: Compared) => pairs.some(({ after }) => isMeasured(after));
const titleOf = ({ source, column }: Compared) => `${source.table.title}: ${column.title}`;

function figureTable(figure: Compared, shown: boolean): ReportTable {
  const { source, column: described, earlier, pairs, judged } = figure;
  const changeHelp = 'After minus before, with a 95% interval widened for the number of figures in the table.';
  const own: Record<string, Column> = {
    outcome: textColumn('Outcome', 'Better or worse only where the interval of the change leaves out zero.'),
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
    detail: shown ? undefined : true,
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
  };
}

/** The first figure with this outcome; an analysis puts its most important table, column and row first. */
function example(figures: Compared[], outcome: Outcome): string | undefined {
  const figure = figures.find((candidate) => tally([candidate], outcome) > 0);
  if (!figure) return;
  const { row, before, after } = figure.pairs[figure.judged.findIndex((found) => found.outcome === outcome)];
  const [was, is] = [formatCell(before, figure.earlier), formatCell(after, figure.column)];
  return `${figureName(figure.source.table, row, figure.name)} is ${outcome}: it went from ${was} to ${is}.`;
}

function figuresSentence(figures: Compared[]): string {
  const counts = OUTCOMES.map((outcome) => [outcome, tally(figures, outcome)] as const).filter(([, n]) => n > 0);
  const total = counts.reduce((sum, [, n]) => sum + n, 0);
  const words: Partial<Record<Outcome, string>> = { differs: 'different with no interval', same: 'the same' };
  const parts = counts.map(([outcome, n]) => `${count(n)} ${words[outcome] ?? outcome}`);
  const lead = example(figures, 'worse') ?? example(figures, 'better') ?? example(figures, 'changed');
  return `${lead ?? 'No figure moved by more than noise.'} Of the ${plural(total, 'figure')} compared: ${parts.join(', ')}.`;
}

function reportFindings(before: Report, after: Report): Finding[] {
  const [was, is] = [before, after].map(({ recommendation }) => recommendation?.method ?? 'none');
  const known = new Set(before.findings.map(({ code }) => code));
  const fresh = after.findings.filter(({ level, code }) => level !== 'info' && !known.has(code));
  return [
    ...(was === is ? [] : [info('recommendation-changed', `The recommended method went from ${was} to ${is}.`)]),
    ...fresh.map(({ text }) => warning('new-warning', `New in this report: ${text}`)),
  ];
}

export function compareReports(before: Named, after: Named): Comparison {
  const [old, fresh] = [before.report, after.report];
  if (old.analysis !== fresh.analysis) {
    const found = `${before.name} is a report of "${old.analysis}" and ${after.name} one of "${fresh.analysis}"`;
    throw new InputError('different-analyses', `${found}. Only reports of the same analysis can be compared.`);
  }
  const changes = setupChanges(old, fresh);
  const figures = pairTables(old, fresh).flatMap((source) => {
    const judged = judgeTable(source.columns, onlyReseeded(changes));
    return source.columns.map((paired, i): Compared => ({
      ...paired,
      source,
      judged: judged[i],
      main: !source.table.detail && !paired.column.detail,
    }));
  });
  const moved = figures.filter(({ judged }) => judged.some(({ outcome }) => outcome !== 'same'));
  // Details are counted only when nothing else moved, so that a thousand classes do not drown the main figures.
  const counted = moved.some(({ main }) => main) ? figures.filter(({ main }) => main) : figures;
  const listed = moved.filter((figure) => counted.includes(figure));
  const shown = (figure: Compared) =>
    listed.includes(figure) && (figure.source === listed[0].source || tally([figure], 'worse') > 0);
  const each = moved.map(
    (figure) => [`${figure.source.name}.${figure.name}`, figureTable(figure, shown(figure))] as const,
  );
  const tables = { setup: setupTable(changes), summary: summaryTable(listed), ...Object.fromEntries(each) };
  return review('diff', {
    title: `${before.name} → ${after.name}`,
    status: OUTCOMES.find((outcome) => tally(counted, outcome) > 0) ?? 'same',
    verdict: `${setupSentence(changes)} ${moved.length > 0 ? figuresSentence(counted.filter((figure) => listed.includes(figure) || hasIntervals(figure))) : 'No figure changed.'}`,
    findings: [...reportFindings(old, fresh), ...(moved.length > 0 ? setupFindings(changes) : [])],
    tables,
  });
}
