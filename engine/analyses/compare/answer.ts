// Which model is better, for whom, or that the data cannot tell.
import { mention } from '../../core/mention.js';
import { count, listOf, quoted } from '../../core/words.js';
import { formatCell } from '../../report/format.js';
import type { Answer, Column } from '../../report/report.js';
import { groupPhrase } from '../gap-words.js';
import type { Change, Figure, Measure } from './changes.js';

export interface Names {
  models: string[];
  groups: string[];
  groupColumns?: string[];
  classes: string[];
  columns: Record<Measure, Column>;
}

const MOST_LINES = 4;

const having = (changes: Change[], wanted: string) => changes.filter(({ outcome }) => outcome === wanted);
const titleOf = ({ measure }: Figure, { columns }: Names) => columns[measure].title.toLowerCase();

function whom({ of, code }: Figure, names: Names): string {
  return of === 'group'
    ? groupPhrase(names.groupColumns, names.groups[code])
    : `the class ${quoted(names.classes[code])}`;
}

/** Such as "set size and coverage (for sex = F)". What holds over all rows is not said again of a group. */
function respects(changes: Change[], names: Names): string {
  const figures = changes.map(({ figure }) => figure);
  const phrases = [...new Set(figures.map(({ measure }) => measure))].map((measure) => {
    const own = figures.filter((figure) => figure.measure === measure);
    const people = own.some(({ of }) => of === 'all') ? [] : own.map((figure) => whom(figure, names));
    return titleOf(own[0], names) + (people.length > 0 ? ` (for ${listOf(people, 2)})` : '');
  });
  return listOf(phrases, 6);
}

/** How the model `to` stands against `from`, after its name. */
function standing(changes: Change[], names: Names): string {
  // Every harm is named. Gains for some are named only where there is none for all.
  const gains = having(changes, 'better');
  const forAll = gains.filter(({ figure }) => figure.of === 'all');
  const [better, worse] = [forAll.length > 0 ? forAll : gains, having(changes, 'worse')].map((some) =>
    respects(some, names),
  );
  const other = names.models[changes[0].from];
  if (better && worse) return `is better than ${other} in ${better}, but worse in ${worse}`;
  if (better)
    return `is better than ${other} in ${better}, and not found worse for any ${names.groups.length > 1 ? 'group or ' : ''}class`;
  return worse ? `is worse than ${other} in ${worse}` : `cannot be told from ${other}`;
}

function evidenceLine({ figure, from, to, change }: Change, names: Names): string {
  const column = names.columns[figure.measure];
  const [was, is] = [from, to].map((model) => formatCell(figure.estimates[model], column));
  const difference = formatCell(change, { unit: column.unit === 'rate' ? 'points' : column.unit });
  const subject = figure.of === 'all' ? column.title : `${column.title} for ${whom(figure, names)}`;
  return `${subject} is ${is} with ${names.models[to]} and ${was} with ${names.models[from]}: a change of ${change!.value > 0 ? '+' : ''}${difference}.`;
}

/** The surest harms and gains, first for all rows and then for some. With neither, how far the main figures may differ. */
function evidenceOf(changes: Change[], names: Names): string[] {
  const surest = (outcome: string) => {
    const sorted = having(changes, outcome).sort((a, b) => a.p - b.p);
    const [forAll, forSome] = [true, false].map((wanted) =>
      sorted.filter(({ figure }) => (figure.of === 'all') === wanted),
    );
    return [...new Set([...forAll.slice(0, 1), ...forSome.slice(0, 1), ...forAll, ...forSome])];
  };
  const [worse, better] = [surest('worse'), surest('better')];
  const found = [...worse.slice(0, 2), ...better.slice(0, 2), ...worse.slice(2), ...better.slice(2)];
  const main = changes.filter(
    ({ figure, change }) => change && figure.of === 'all' && ['accuracy', 'size'].includes(figure.measure),
  );
  return (found.length > 0 ? found : main).slice(0, MOST_LINES).map((change) => evidenceLine(change, names));
}

const beats = (changes: Change[]) => having(changes, 'better').length > 0 && having(changes, 'worse').length === 0;
const loses = (changes: Change[]) => having(changes, 'worse').length > 0 && having(changes, 'better').length === 0;

/** `changes` are from the first model. `judge` compares any others, and is asked only where several beat the first. */
export function compareAnswer(
  changes: Change[],
  judge: (pairs: number[][]) => Change[],
  names: Names,
  rows: number,
): Answer {
  const { models } = names;
  const against = models.map((_, model) => changes.filter(({ to }) => to === model));
  const others = [...models.keys()].slice(1);
  const nameAll = (some: number[]) =>
    listOf(
      some.map((model) => models[model]),
      8,
    );
  const evidence = evidenceOf(changes, names);
  if (changes.every(({ outcome }) => outcome === 'same')) {
    return { headline: `${nameAll([...models.keys()])} give the same figures.`, evidence: [] };
  }
  if (having(changes, 'better').length + having(changes, 'worse').length === 0) {
    const headline = `These ${count(rows)} cases cannot tell whether ${nameAll(others).replace(' and ', ' or ')} is better or worse than ${models[0]}.`;
    return {
      headline,
      evidence,
      action:
        'Choose on other grounds, or test on more cases. A difference as large as the intervals allow may still be there.',
    };
  }

  const winners = others.filter((model) => beats(against[model]));
  const among = judge(winners.flatMap((from) => winners.filter((to) => to > from).map((to) => [from, to])));
  const between = (a: number, b: number) => among.filter(({ from, to }) => from === a && to === b);
  const isBeaten = (model: number) =>
    winners.some((other) => beats(between(model, other)) || loses(between(other, model)));
  const standingBest = winners.length > 0 ? winners.filter((model) => !isBeaten(model)) : [0];
  const mixed = others.filter((model) => having(against[model], 'better').length > 0 && !beats(against[model]));
  const alike = winners.length > 0 ? [] : others.filter((model) => !mixed.includes(model) && !loses(against[model]));
  const best = [...standingBest, ...alike];

  const action =
    mixed.length > 0
      ? `No model is better in every respect: choose between ${nameAll([...best, ...mixed])} by which harm matters. Coverage and gaps also depend on ${mention('method')}.`
      : best.length === 1
        ? `${best[0] === 0 ? 'Keep' : 'Choose'} ${nameAll(best)}.`
        : `Choose among ${nameAll(best)}: none of them is better than another in every respect that the data can tell.`;
  const gravestFirst = [...new Set([...standingBest, ...winners, ...mixed, ...others])].filter((model) => model > 0);
  const told = gravestFirst.slice(0, 2).map((model) => `${models[model]} ${standing(against[model], names)}.`);
  const rest = gravestFirst.length > 2 ? [`The table has ${nameAll(gravestFirst.slice(2))}.`] : [];
  const onlyGaps = mixed.filter((model) =>
    having(against[model], 'worse').every(({ figure }) => figure.measure.endsWith('Gap')),
  );
  const cost = `With ${nameAll(onlyGaps)} a gap widens, but no group was found to be worse off than with ${models[0]}.`;
  return { headline: [...told, ...rest].join(' '), evidence, action, cost: onlyGaps.length > 0 ? cost : undefined };
}
