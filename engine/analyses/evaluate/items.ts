// The sampled rows, with what is shown of each and the set that each method gives it.
import { InputError } from '../../core/problem.js';
import { quoted, targetOf } from '../../core/words.js';
import type { MethodName } from '../../conformal/methods/index.js';
import type { Media } from '../../models/model.js';
import { cellOf } from '../../inputs/roles/key-columns.js';
import type { Prepared } from '../shared/prepare-sets.js';
import type { StudyContext } from '../study.js';
import type { Shown } from './shown-columns.js';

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
