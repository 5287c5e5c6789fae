// A story that says who the person is contradicts the header under some conditions, and spoils the comparison.
import { type Finding, warning } from '../../core/finding.js';
import { listOf, quoted } from '../../core/words.js';
import { columnKey } from '../../tables/names.js';
import type { CounterfactualOptions } from './counterfactual.js';
import { type Case, type Slot, slotsUnder } from './design.js';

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
