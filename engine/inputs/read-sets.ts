// Sets that another tool made, with no probabilities.
import { NO_LABEL, Part } from '../core/columns.js';
import { warning } from '../core/finding.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { listOf, plural, quoted } from '../core/words.js';
import { range, sum, where } from '../stats/arrays.js';
import { isMissing } from '../tables/cells.js';
import { addFault, levelFaults, noFaults, refuseFaults } from '../tables/faults.js';
import { checkLimit } from '../tables/limits.js';
import { canonical, inNaturalOrder, nameFinder, shown, spellingKey } from '../tables/names.js';
import type { PredictionRoles, Uses } from './predictions.js';
import { readAmounts, readRowFacts, type ResolvedFacts } from './roles/facts.js';
import { findColumn, givenColumn, requireColumn, role } from './roles/find.js';
import { textColumn } from './roles/key-columns.js';
import { LABEL } from './roles/kinds.js';
import { findLabel, labelsIn, matchLabels } from './roles/labels.js';
import { openRows, remember, type Rows } from './roles/rows.js';
import { scoreLikeColumns } from './roles/score-columns.js';
import { parseSet } from './set-cell.js';
import type { Inputs } from '../tables/table.js';

export type SetRoles = Omit<PredictionRoles, 'probabilities' | 'logits'> & { sets?: string };

export interface GivenSets extends ResolvedFacts {
  table: Rows;
  /** Every name that is a label or in a set, in natural order. */
  classes: string[];
  /** Indexes into `classes`, or `NO_LABEL`. */
  labels: Int32Array;
  sizes: Int32Array;
  /** 1 where the set holds the label. */
  covered: Uint8Array;
  /** How many rows each row stands for, in a table of tallies. */
  counts?: Float64Array;
  roles: SetRoles;
}

/** The labelled test rows. One of weight 0, or a tally of none, stands for nobody. */
export function testedRows({ labels, parts, counts, weights }: GivenSets): Int32Array {
  const times = counts ?? weights;
  const isTested = (row: number) => labels[row] !== NO_LABEL && (!parts || parts[row] === Part.test);
  return where(range(labels.length), (row) => isTested(row) && times?.[row] !== 0);
}

const IN_MASK = /^(1|true)$/;

/** Whether each set has one yes or no for every class, as MAPIE's do. A list of members never repeats one. */
function areMasks(sets: string[][]): boolean {
  const isMask = (set: string[]) =>
    set.length === sets[0].length && set.every((entry) => /^(0|1|true|false)$/.test(entry));
  return sets.every(isMask) && sets.some((set) => new Set(set).size < set.length || set.join() === '1,0');
}

/** The members of each distinct cell, by name. Numbers stand for the `given` classes, unless they are classes. */
function namedSets(cells: string[], labels: string[], given: string[] | undefined): string[][] {
  const find = nameFinder(given ?? labels);
  const isClass = (given ?? labels).length > 0 ? (name: string) => find(name) !== undefined : undefined;
  const written = cells.map((cell) => parseSet(cell, isClass));
  const toPositions = (mask: string[]) => mask.flatMap((entry, k) => (IN_MASK.test(entry) ? [String(k)] : []));
  const masks = areMasks(written);
  const sets = masks ? written.map(toPositions) : written;
  const nameOf = (member: string) => {
    const known = masks && given ? undefined : find(member);
    return known === undefined ? (/^\d+$/.test(member) && given?.[+member]) || member : (given ?? labels)[known];
  };
  return sets.map((set) => [...new Set(set.map(nameOf))]);
}

async function measureSets(table: Rows, label: string | undefined, column: string, given?: string[]) {
  const [cells] = (await table.read({ text: [column] })).text;
  const spellings = label === undefined ? [] : inNaturalOrder((await labelsIn(table, label, true)).map(canonical));
  const names = [...new Map(spellings.map((name) => [spellingKey(name), name])).values()];
  const sets = namedSets(cells.levels, names, given?.map(canonical));
  const members = new Set(sets.flat());
  const isLabelled = names.some((name) => !isMissing(name) || members.has(name));
  if (isLabelled && members.size > 0 && !names.some((name) => members.has(name))) {
    const found = `The sets of ${table.name} hold ${listOf([...members].map(shown))}, and its labels are ${listOf(names.map(shown))}`;
    const remedy = `Use the same names in both, or list the classes in the order of their numbers with ${mention('classes')}.`;
    throw new InputError('other-classes', `${found}. ${remedy}`);
  }
  const isName = (name: string) =>
    !isMissing(name) || names.includes(name) || sets.some((set) => set.length > 1 && set.includes(name));
  const complaints = sets.map((set, code) =>
    (set.length === 1 && !isName(set[0])) || set.some((name) => /^[[{]|^\.\.\.$/.test(name) && !names.includes(name))
      ? `${shown(cells.levels[code])} is not a whole set`
      : undefined,
  );
  await refuseFaults(
    table,
    levelFaults(cells.codes, complaints, column),
    'bad-set',
    'Write a set like [3, 7] or cat|dog, and an empty one as [].',
  );

  const classes = inNaturalOrder([...new Set([...members, ...names.filter((name) => !isMissing(name))])]);
  checkLimit('classes', classes.length, `The column ${quoted(column)} of ${table.name}`);
  const { labels, findings } = isLabelled
    ? await matchLabels(table, label!, classes)
    : { labels: cells.codes.map(() => NO_LABEL), findings: [] };
  const sizes = cells.codes.map((code) => sets[code].length);
  const covered = new Uint8Array(labels.length);
  labels.forEach(
    (code, row) => (covered[row] = +(code !== NO_LABEL && sets[cells.codes[row]].includes(classes[code]))),
  );
  return { classes, labels, sizes, covered, findings };
}

const SET_SIZE = role('setSize', 'the size of the sets', 'set_size size');
const HIT = role('hit', 'whether the sets hold the label', 'hit covered');

/** A table of tallies has no sets: each of its rows counts the rows with one label, set size and hit. */
async function measureTallies(table: Rows, label: string | undefined, size: string, hit: string | undefined) {
  const sizes = Int32Array.from(await readAmounts(table, size, 'count', true));
  const names = label === undefined ? [] : (await labelsIn(table, label)).filter((name) => !isMissing(name));
  const classes = inNaturalOrder([...new Set(names.map(canonical))]);
  const covered = new Uint8Array(sizes.length);
  if (classes.length === 0) return { classes, labels: sizes.map(() => NO_LABEL), sizes, covered, findings: [] };
  const { labels, findings } = await matchLabels(table, label!, classes);
  const { codes, levels } = await textColumn(table, hit ?? requireColumn(table, HIT));
  const faults = noFaults();
  labels.forEach((code, row) => {
    const cell = canonical(levels[codes[row]]);
    if (code !== NO_LABEL && !/^(0|1|true|false)$/.test(cell))
      addFault(faults, row, hit, `${shown(cell)} is not 0 or 1`);
    covered[row] = +(code !== NO_LABEL && IN_MASK.test(cell));
  });
  await refuseFaults(table, faults, 'bad-hit', 'A row with a label needs a hit of 0 or 1.');
  return { classes, labels, sizes, covered, findings };
}

/** A query gives a bad row no set, and so no size. Such a line counts for nothing. */
async function readCounts(table: Rows, count: string, size: string | undefined) {
  const all = await readAmounts(table, count, 'count');
  const sizes = size === undefined ? undefined : await readAmounts(table, size, 'count', true);
  const counts = all.map((rows, line) => (Number.isNaN(sizes?.[line]) ? 0 : rows));
  const lost = sum(all) - sum(counts);
  const text = `Left out ${plural(lost, 'row')} with no set. Look for missing or negative probabilities in the log.`;
  return { counts, findings: lost > 0 ? [warning('rows-without-sets', text)] : [] };
}

/** Sets in the column `sets`, or else tallies of them. With `uses.unlabelled`, the labels may be blank or absent. */
export async function readSets<Roles extends SetRoles>(
  inputs: Inputs,
  given: Roles,
  alsoTaken: string[] = [],
  uses: Uses & { unlabelled?: boolean } = {},
): Promise<GivenSets & { roles: Pick<Roles, 'sets'> }> {
  const table = await openRows(inputs, given);
  const count = given.count ? givenColumn(table, 'count', given.count) : undefined;
  const sets = count && !given.sets ? undefined : givenColumn(table, 'sets', given.sets ?? '');
  const [size, hit] = sets ? [] : [requireColumn(table, SET_SIZE), findColumn(table, HIT)];
  for (const option of count ? (['unit', 'weight'] as const) : []) {
    const message = `${mention(option)} needs the rows themselves, and ${table.name} holds only counts of them.`;
    if (given[option]) throw new InputError('conflicting-options', message);
  }
  const others = [sets, count, ...(given.group ?? [])];
  const label = uses.unlabelled ? findColumn(table, LABEL, given.label, others) : findLabel(table, given.label, others);
  const present = (...columns: (string | undefined)[]) => columns.filter((column) => column !== undefined);
  const taken = [...alsoTaken, ...scoreLikeColumns(table), ...(count ? ['period'] : [])];
  const own = { text: present(label, sets, hit), numbers: present(count, size), label, taken };
  const facts = await readRowFacts(table, count ? { ...given, unit: '', weight: '' } : given, own, uses);
  const measured = await remember(table, 'sets', [JSON.stringify([label, sets, given.classes])], () =>
    sets ? measureSets(table, label, sets, given.classes) : measureTallies(table, label, size!, hit),
  );
  if (!uses.unlabelled && measured.labels.every((code) => code === NO_LABEL)) await matchLabels(table, label!, []);
  const counted = count === undefined ? undefined : await readCounts(table, count, size);
  return {
    ...facts,
    ...measured,
    table,
    counts: counted?.counts,
    findings: [...facts.findings, ...measured.findings, ...(counted?.findings ?? [])],
    roles: {
      ...facts.roles,
      label: label ?? '',
      sets,
      ...(count && { count }),
      ...(given.classes && { classes: given.classes }),
    },
  };
}
