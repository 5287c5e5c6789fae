// What a comparison says first: how the recommended method fares, and one regression from each table that has any.
import { collectBy } from '../core/collect.js';
import { count, listOf, plural, quoted } from '../core/words.js';
import type { Outcome } from './change.js';
import { formatCell } from './format.js';
import type { Pair, PairedColumn, PairedTable } from './pairs.js';
import { type Answer, estimateOf } from './report.js';
import { figureName, keyText } from './review.js';

/** A figure that moved by more than noise. */
export interface Found {
  table: PairedTable;
  figure: PairedColumn;
  pair: Pair;
  outcome: Outcome;
  p: number;
}

const MOST_LINES = 4;

export const namedMove = ({ table, pair, figure }: Found): string => figureName(table.table, pair.row, figure.name);

const lowerFirst = (title: string) => title.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());

const groupsOf = (moves: Found[], keyOf: (move: Found) => unknown): Found[][] => [...collectBy(moves, keyOf).values()];

/** The surest move of one column, and the other rows that moved so. */
function lineFor(moves: Found[]): string {
  const [first, ...others] = moves.toSorted((a, b) => a.p - b.p);
  const { pair, figure, outcome } = first;
  const [was, is] = [formatCell(pair.before, figure.earlier), formatCell(pair.after, figure.column)];
  const verb = estimateOf(pair.after)!.value > estimateOf(pair.before)!.value ? 'rose' : 'fell';
  const rowName = ({ pair: { row }, table }: Found) =>
    table.table.keys
      .filter((key) => key !== 'method' || row.method !== pair.row.method)
      .map((key) => keyText(row[key]))
      .join(', ');
  const named = others.map((other) => quoted(rowName(other)));
  const also = named.length > 0 ? ` Likewise for ${listOf(named, 3)}.` : '';
  return `${namedMove(first)} ${outcome === 'changed' ? '' : `is ${outcome}: it `}${verb} from ${was} to ${is}.${also}`;
}

/** One column of each table before a second of any, so that no table's regression goes unnamed for another's. */
function linesFor(moves: Found[]): string[] {
  const byTable = groupsOf(moves, ({ table }) => table).map((own) => groupsOf(own, ({ figure }) => figure));
  return [...byTable.map(([first]) => first), ...byTable.flatMap((columns) => columns.slice(1))]
    .slice(0, MOST_LINES)
    .map(lineFor);
}

/** One column's moves in a few words: "set size", "coverage of women" or "coverage by class". */
function kindOf(moves: Found[]): string {
  const [{ figure, pair }, { table }] = [moves[0], moves[0].table];
  const [title, keys] = [lowerFirst(figure.column.title), table.keys.filter((key) => key !== 'method')];
  if (keys.length === 0) return title;
  if (moves.length === 1) return `${title} of ${quoted(keys.map((key) => keyText(pair.row[key])).join(', '))}`;
  return `${title} by ${listOf(keys.map((key) => lowerFirst(table.columns[key].title)))}`;
}

function summaryOf(moves: Found[]): string {
  const clauses = (['worse', 'better'] as const).flatMap((outcome) => {
    const kinds = groupsOf(
      moves.filter((move) => move.outcome === outcome),
      ({ figure }) => figure.column.title,
    ).map((alike) => kindOf(alike.filter(({ figure }) => figure === alike[0].figure)));
    return kinds.length > 0 ? [`${outcome} in ${listOf(kinds, 4)}`] : [];
  });
  if (clauses.length > 0) return `the newer report is ${clauses.join(', and ')}`;
  return moves.length > 0
    ? `${plural(moves.length, 'figure')} moved, none for better or worse`
    : 'no figure moved by more than noise';
}

/** `found` has the gravest first. `method` is recommended by the newer report, or else was by the older. */
export function diffAnswer(
  found: Found[],
  { method, isCurrent, isRechosen }: { method?: string; isCurrent: boolean; isRechosen: boolean },
  setup: string,
): Answer {
  const isLeading = ({ pair: { row } }: Found) => method === undefined || row.method === method;
  const [leading, others] = [found.filter(isLeading), found.filter((move) => !isLeading(move))];
  const having = (moves: Found[], wanted: Outcome) => moves.filter(({ outcome }) => outcome === wanted);

  const subject =
    method === undefined || (found.length === 0 && !isRechosen)
      ? ''
      : `with ${method}, ${isCurrent ? 'the recommended method' : 'which was recommended'}, `;
  const opening = `${subject}${isRechosen ? 'the two reports hold different rules, whose figures cannot be judged' : summaryOf(leading)}.`;
  const elsewhere = having(others, 'worse').length;
  const rest =
    elsewhere > 0 ? ` Elsewhere, ${count(elsewhere)} ${elsewhere > 1 ? 'figures are' : 'figure is'} worse.` : '';
  // What is worse for the leading method too, or only moved, would take a line and say little.
  const told = new Set(having(leading, 'worse').map(({ figure }) => figure.name));
  const alsoWorse = having(others, 'worse').filter(({ figure }) => !told.has(figure.name));
  const lines = [
    ...linesFor(having(leading, 'worse')),
    ...linesFor(having(leading, 'better')).slice(0, 1),
    ...linesFor(alsoWorse).slice(0, 2),
    ...linesFor(having(others, 'better')).slice(0, 1),
    ...(found.at(0)?.outcome === 'changed' ? linesFor(found) : []),
    setup,
  ];
  return { headline: opening[0].toUpperCase() + opening.slice(1) + rest, evidence: lines.slice(0, MOST_LINES) };
}
