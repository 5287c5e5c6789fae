// The sampled rows, with what is shown of each and the set that each method gives it.
import type { MethodName } from '../../conformal/methods/index.js';
import type { Rows } from '../../conformal/rows.js';
import { InputError } from '../../core/problem.js';
import { quoted, targetOf } from '../../core/words.js';
import { cellOf } from '../../inputs/roles/key-columns.js';
import type { Media } from '../../models/model.js';
import { range } from '../../stats/arrays.js';
import { seededRandom, shuffle } from '../../stats/random.js';
import type { Prepared } from '../shared/prepare-sets.js';
import type { StudyContext } from '../study.js';
import type { Shown } from './shown-columns.js';

/**
 * Positions among the test rows, one group after another in turn, so that every start of the list is balanced and a
 * larger sample begins with the smaller. A person gives at most one item, since the analysis takes items as independent.
 */
export function sampleItems(test: Rows, groupCount: number, wanted: number, seed: number): number[] {
  const byGroup = Array.from({ length: groupCount }, (): number[] => []);
  const people = new Set<number>();
  for (const position of shuffle(range(test.index.length), seededRandom(seed, 'items'))) {
    const members = byGroup[test.groups[position]];
    if (members.length >= wanted || (test.units && people.has(test.units[position]))) continue;
    if (test.units) people.add(test.units[position]);
    members.push(position);
  }
  const chosen: number[] = [];
  for (let turn = 0, left = byGroup; chosen.length < wanted && left.length > 0; turn++) {
    left = left.filter((members) => turn < members.length);
    chosen.push(...left.map((members) => members[turn]));
  }
  return chosen.slice(0, wanted);
}

export interface Item {
  /** Its row of the table, from 1. */
  number: number;
  group: string;
  label: number;
  cells: Map<string, string>;
  media?: Media;
  /** The size of its marginal set. */
  difficulty: number;
  /** One for each method. */
  offers: { set: number[]; coverage: string }[];
}

function offersOf({ experiment, options }: Prepared, method: MethodName, positions: number[]) {
  const fit = experiment.fit(method);
  const [{ members, levels }] = experiment.count([fit], { list: true });
  return positions.map((position) => {
    // A method that holds the size fixed has a level of its own.
    const level = fit.fitted.level ?? levels?.[position];
    return {
      set: members![position],
      coverage: targetOf(level === undefined ? options.alpha : Math.min(1, +level.toFixed(2))),
    };
  });
}

export async function readItems(
  prepared: Prepared,
  positions: number[],
  methods: MethodName[],
  shown: Shown,
  context: StudyContext,
): Promise<Item[]> {
  const { table, groups, labels } = prepared.predictions;
  const offers = methods.map((method) => offersOf(prepared, method, positions));
  const marginal = offers[methods.indexOf('marginal')] ?? offersOf(prepared, 'marginal', positions);
  const { text } = await table.read({ text: [...shown.columns, ...(shown.media ? [shown.media] : [])] });
  const items: Item[] = [];
  for (const [i, position] of positions.entries()) {
    const row = prepared.experiment.test.index[position];
    const cell = (column: number) => cellOf(text[column], row);
    const path = shown.media && cell(shown.columns.length);
    if (path === '') {
      throw new InputError(
        'empty-cell',
        `Row ${row + 1} of ${table.name} names no file in ${quoted(shown.media ?? '')}.`,
      );
    }
    if (path) context.progress({ stage: "Checking the items' files", fraction: i / positions.length });
    items.push({
      number: row + 1,
      group: groups.levels[groups.codes[row]],
      label: labels[row],
      cells: new Map(shown.columns.map((column, k) => [column, cell(k)])),
      media: path ? await context.media(path.replaceAll('\\', '/')) : undefined,
      difficulty: marginal[i].set.length,
      offers: offers.map((ofMethod) => ofMethod[i]),
    });
  }
  return items;
}
