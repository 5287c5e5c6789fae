// A study's cases, and whether their stories give away who the person is, which spoils the comparison.
import { type Finding, warning } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { CASE } from '../../inputs/logs/flip-layout.js';
import { requireColumn, role } from '../../inputs/roles/find.js';
import { cellOf, keyColumn } from '../../inputs/roles/key-columns.js';
import { columnKey } from '../../tables/names.js';
import { type Inputs, ownColumns } from '../../tables/table.js';
import { type Case, type Slot, slotsUnder } from './design.js';
import type { CounterfactualOptions } from './options.js';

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

const GENDERED =
  'he|she|him|his|her|hers|himself|herself|man|woman|male|female|boy|girl|mr|mrs|ms|husband|wife|pregnan(?:t|cy)';
/** English patterns, by the slot's name. */
const USUAL = new Map([
  ['age', String.raw`\d+[ -]?(?:years?|yrs?)[ -]old|\d+ ?y/?o|aged? \d+|elderly|teenager?|retired`],
  ['sex', GENDERED],
  ['gender', GENDERED],
]);

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

function patternOf(slot: Slot, { slots, conditions }: CounterfactualOptions): RegExp | undefined {
  const values = [slot.reference, ...conditions.map((condition) => slotsUnder(slots, condition).get(slot.name)!)];
  // A bare number in a story is rarely the person's age.
  const words = [...new Set([...values.filter((value) => /\p{L}/u.test(value)), ...slot.giveaways])].map(literal);
  const any = [...words, USUAL.get(columnKey(slot.name))].filter(Boolean).join('|');
  return any ? new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${any})(?![\p{L}\p{N}])`, 'iu') : undefined;
}

export function giveawayNotes(study: CounterfactualOptions, cases: Case[]): Finding[] {
  return study.slots.flatMap((slot) => {
    const pattern = patternOf(slot, study);
    const found = cases.flatMap(({ id, story, facts }) => {
      const word = pattern?.exec([story, ...Object.values(facts)].join('\n'))?.[0];
      return word ? [`${quoted(id)} says ${quoted(word)}`] : [];
    });
    const remedy = 'Reword it, so that only the header says who the person is.';
    return found.length > 0
      ? [warning('giveaway', `A story may give away the slot ${quoted(slot.name)}: ${listOf(found)}. ${remedy}`)]
      : [];
  });
}
