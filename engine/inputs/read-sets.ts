// Sets that another tool made, with no probabilities.
import { NO_LABEL } from '../core/columns.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { isMissing } from '../tables/cells.js';
import { levelFaults, refuseFaults } from '../tables/faults.js';
import { checkLimit } from '../tables/limits.js';
import { canonical, inNaturalOrder, nameFinder, shown, spellingKey } from '../tables/names.js';
import type { PredictionRoles } from './predictions.js';
import { readRowFacts, type ResolvedFacts } from './roles/facts.js';
import { givenColumn, requireColumn } from './roles/find.js';
import { LABEL } from './roles/kinds.js';
import { labelsIn, matchLabels } from './roles/labels.js';
import { openRows, remember, type Rows } from './roles/rows.js';
import { scoreLikeColumns } from './roles/score-columns.js';
import { parseSet } from './set-cell.js';
import type { Inputs } from '../tables/table.js';

export type SetRoles = Omit<PredictionRoles, 'probabilities' | 'logits'> & { sets: string };

export interface GivenSets extends ResolvedFacts {
  table: Rows;
  /** Every name that is a label or in a set, in natural order. */
  classes: string[];
  /** Indexes into `classes`, or `NO_LABEL`. */
  labels: Int32Array;
  sizes: Int32Array;
  /** 1 where the set holds the label. */
  covered: Uint8Array;
  roles: SetRoles;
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
  const written = cells.map((cell) => parseSet(cell, (name) => find(name) !== undefined));
  const toPositions = (mask: string[]) => mask.flatMap((entry, k) => (IN_MASK.test(entry) ? [String(k)] : []));
  const masks = areMasks(written);
  const sets = masks ? written.map(toPositions) : written;
  const nameOf = (member: string) => {
    const known = masks && given ? undefined : find(member);
    return known === undefined ? (/^\d+$/.test(member) && given?.[+member]) || member : (given ?? labels)[known];
  };
  return sets.map((set) => [...new Set(set.map(nameOf))]);
}

async function measureSets(table: Rows, label: string, column: string, given?: string[]) {
  const [cells] = (await table.read({ text: [column] })).text;
  const spellings = inNaturalOrder((await labelsIn(table, label, true)).map(canonical));
  const names = [...new Map(spellings.map((name) => [spellingKey(name), name])).values()];
  const sets = namedSets(cells.levels, names, given?.map(canonical));
  const members = new Set(sets.flat());
  if (members.size > 0 && !names.some((name) => members.has(name))) {
    const found = `The sets of ${table.name} hold ${listOf([...members].map(shown))}, and its labels are ${listOf(names.map(shown))}`;
    const remedy = 'Use the same names in both, or list the classes in the order of their numbers with --classes.';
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
  const { labels, findings } = await matchLabels(table, label, classes);
  const sizes = cells.codes.map((code) => sets[code].length);
  const covered = new Uint8Array(labels.length);
  labels.forEach(
    (code, row) => (covered[row] = +(code !== NO_LABEL && sets[cells.codes[row]].includes(classes[code]))),
  );
  return { classes, labels, sizes, covered, findings };
}

export async function readSets(inputs: Inputs, roles: SetRoles): Promise<GivenSets> {
  const table = await openRows(inputs, roles);
  const sets = givenColumn(table, 'sets', roles.sets);
  const label = requireColumn(table, LABEL, roles.label, [sets, ...(roles.group ?? [])]);
  const facts = await readRowFacts(table, roles, { text: [label, sets], taken: scoreLikeColumns(table) });
  const key = JSON.stringify([label, sets, roles.classes]);
  const measured = await remember(table, 'sets', [key], () => measureSets(table, label, sets, roles.classes));
  return {
    ...facts,
    ...measured,
    table,
    findings: [...facts.findings, ...measured.findings],
    roles: { ...facts.roles, label, sets, ...(roles.classes && { classes: roles.classes }) },
  };
}
