import { InputError } from '../../core/problem.js';
import { requireColumn, role } from '../../inputs/roles/find.js';
import { cellOf, keyColumn } from '../../inputs/roles/key-columns.js';
import { type Inputs, ownColumns } from '../../tables/table.js';
import { CASE } from '../flips/roles.js';
import type { CounterfactualOptions } from './counterfactual.js';
import type { Case } from './design.js';

const STORY = role('story', 'the story', 'story text description');

/** The study's own cases, or those of its table. */
export async function readCases({ cases, data }: CounterfactualOptions, inputs: Inputs): Promise<Case[]> {
  if (cases && data) throw new InputError('bad-study', 'The options cases and data are both set. Keep one.');
  if (cases) return cases;
  if (!data)
    throw new InputError('bad-study', 'The option cases is missing. List the cases, or name a table of them in data.');
  const table = await inputs.main();
  const [id, story] = [CASE, STORY].map((each) => {
    try {
      return requireColumn(table, each);
    } catch {
      throw new InputError(
        'bad-study',
        `The option data names ${table.name}, which needs one column "id" and one "story".`,
      );
    }
  });
  const others = ownColumns(table).filter((column) => column !== id && column !== story);
  const { rows, text } = await table.read({ text: [...others, id, story] });
  if (rows === 0) throw new InputError('no-rows', `${table.name} has no cases. Add a row for each.`);
  const [ids, stories] = [await keyColumn(table, id), await keyColumn(table, story)];
  return Array.from({ length: rows }, (_, row) => ({
    id: cellOf(ids, row),
    story: cellOf(stories, row),
    facts: Object.fromEntries(
      others.map((name, at) => [name, cellOf(text[at], row)] as const).filter(([, fact]) => fact !== ''),
    ),
    acceptable: {},
  }));
}
