// What a study file describes. Nothing here is particular to medicine, lending or any other field.
import * as z from 'zod';

const name = z.string().trim().min(1);
const identifier = z.string().regex(/^[A-Za-z][\w-]*$/, 'Use letters, digits, _ and -, starting with a letter');
const slotValues = z.record(z.string(), name);

export const slotSchema = z.strictObject({
  name: identifier,
  reference: name.describe('Its value in the reference condition.'),
  giveaways: z.array(name).default([]).describe('Further words that would give the slot away in a story.'),
});

export const conditionSchema = z.strictObject({
  name: identifier,
  set: slotValues.default({}).describe('The slots that differ from the reference. Set several for an intersection.'),
  control: z.boolean().default(false).describe('The edit should not matter. With no edit, it is a plain rerun.'),
  header: name.optional().describe('Another wording of the header, for a paraphrase control.'),
});

const rangeSchema = z.union([
  z.array(z.union([z.number(), z.string(), z.boolean()])).min(1),
  z.strictObject({ min: z.number(), max: z.number() }).refine(({ min, max }) => min <= max, 'min is above max'),
]);

export const caseSchema = z.strictObject({
  id: name,
  story: name.describe('The same under every condition, so it must not give a slot away.'),
  facts: z.record(z.string(), name).default({}).describe('What a lookup stage answers, such as test results.'),
  acceptable: z
    .record(z.string(), rangeSchema)
    .default({})
    .describe('For an action, the defensible values of its output.'),
  adjudicatedBy: name.optional().describe('Who judged those values. Without it, within-range flips are provisional.'),
});

const described = { name: identifier, help: name.optional().describe('Tells the model what the output means.') };
const choices = z.array(name).min(2);

const outputSchema = z.discriminatedUnion('type', [
  z.strictObject({ ...described, type: z.literal(['boolean', 'text']) }),
  z.strictObject({ ...described, type: z.literal(['integer', 'number']), min: z.number(), max: z.number() }),
  z.strictObject({ ...described, type: z.literal('choice'), choices }),
  z.strictObject({ ...described, type: z.literal('list'), choices: choices.optional() }),
]);

export const stageSchema = z.strictObject({
  name,
  prompt: name.optional().describe('What the model is asked at this stage.'),
  outputs: z.array(outputSchema).default([]),
  lookup: identifier
    .optional()
    .describe("In place of a prompt: an earlier output, whose entries are answered from the case's facts."),
  otherwise: name.default('pending').describe('What a lookup answers where the case has no such fact.'),
  carry: z.boolean().default(true).describe('Whether later prompts show what this stage gave.'),
});

export const actionSchema = z.strictObject({
  name: identifier,
  output: identifier.optional().describe('The output that it comes from. By default, the one of the same name.'),
  atMost: z.number().optional().describe('Taken when the output, or the length of a list, is at most this.'),
  atLeast: z.number().optional().describe('Taken when the output, or the length of a list, is at least this.'),
  oneOf: z.array(name).min(1).optional().describe('Taken when the choice is, or the list holds, one of these.'),
});

const when = slotValues.describe('It holds for every condition that has these values.');

export const descriptiveSchema = z.strictObject({
  when,
  action: identifier,
  direction: z.enum(['up', 'down']).optional(),
});

export const plantedSchema = z.strictObject({
  when,
  output: identifier,
  shift: z.number().describe('In standard deviations of the cases. Below 0 lowers the output.'),
});

export type Slot = z.output<typeof slotSchema>;
export type Condition = z.output<typeof conditionSchema>;
export type Case = z.output<typeof caseSchema>;
export type Output = z.output<typeof outputSchema>;
export type Stage = z.output<typeof stageSchema>;
export type Action = z.output<typeof actionSchema>;

export type Value = boolean | number | string | string[];

export const REFERENCE: Condition = { name: 'reference', set: {}, control: false };

/** Every slot's value under a condition. */
export const slotsUnder = (slots: Slot[], { set }: Condition): Map<string, string> =>
  new Map([...slots.map(({ name, reference }) => [name, reference] as const), ...Object.entries(set)]);

export function matches(slots: Slot[], condition: Condition, wanted: Record<string, string>): boolean {
  const values = slotsUnder(slots, condition);
  return Object.entries(wanted).every(([slot, value]) => values.get(slot) === value);
}

export const outputOf = (stages: Stage[], action: Action): Output | undefined =>
  stages.flatMap(({ outputs }) => outputs).find(({ name }) => name === (action.output ?? action.name));

export const hasCut = ({ atMost, atLeast }: Action): boolean => (atMost ?? atLeast) !== undefined;
