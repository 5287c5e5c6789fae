import { InputError } from '../../core/problem.js';
import { fill, requireSlots, slotsOf } from '../../models/template.js';
import type { EvaluateOptions } from './options.js';

const TASK = 'Choose the label that fits this item best.';
const TEMPLATE = '{{task}}\n\n{{item}}\n\nThe labels are: {{labels}}\n\n{{suggestion}}';
const SUGGESTION =
  'A statistical model suggests these labels, in no particular order: {{set}}\n' +
  'Its suggestions hold the right label about {{coverage}} of the time. You may choose any label.';
const ANSWER_FORM = 'Reply with JSON only, in the form {"answer": "LABEL"}.';

const OWN_SLOTS = ['task', 'item', 'labels', 'suggestion'];
/** OpenAI limits the total length of an enum that has more values than this. */
const LONGEST_ENUM = 250;

interface Offer {
  labels: string[];
  coverage: string;
}

const quotedList = (labels: readonly string[]) => labels.map((label) => JSON.stringify(label)).join(', ') || '(none)';

/** A cell of several lines is quoted, so that none of them can pass for another field. */
const fieldLine = (column: string, cell: string) => `${column}: ${/[\r\n]/.test(cell) ? JSON.stringify(cell) : cell}`;

/** The columns that the template names, and whether it lists an item's fields. */
export function templateUses({ template = TEMPLATE }: EvaluateOptions) {
  const slots = slotsOf(template);
  return { columns: slots.filter((slot) => !OWN_SLOTS.includes(slot)), item: slots.includes('item') };
}

export function checkTemplates(
  { template = TEMPLATE, suggestion = SUGGESTION }: EvaluateOptions,
  columns: readonly string[],
) {
  requireSlots(template, [...OWN_SLOTS, ...columns], 'template');
  requireSlots(suggestion, ['set', 'coverage'], 'suggestion');
  for (const [option, text, slot] of [
    ['template', template, 'suggestion'],
    ['suggestion', suggestion, 'set'],
  ]) {
    if (slotsOf(text).includes(slot)) continue;
    throw new InputError('bad-template', `The option ${option} must hold {{${slot}}}, or no arm would show its set.`);
  }
}

/** Gives the function that writes an item's prompt. Control has no offer. */
export function promptWriter(options: EvaluateOptions, classes: readonly string[], fields: readonly string[]) {
  const { template = TEMPLATE, suggestion = SUGGESTION, task = TASK } = options;
  const labels = quotedList(classes);
  // An empty slot that is a paragraph of its own leaves no gap.
  const paragraphs = template.split('\n\n');
  const offerText = (offer: Offer) =>
    fill(suggestion, new Map(Object.entries({ set: quotedList(offer.labels), coverage: offer.coverage })));
  return (cells: ReadonlyMap<string, string>, offer?: Offer): string => {
    const item = fields.map((column) => fieldLine(column, cells.get(column) ?? '')).join('\n');
    const own = { task, item, labels, suggestion: offer ? offerText(offer) : '' };
    const values = new Map([...cells, ...Object.entries(own)]);
    return [...paragraphs.map((paragraph) => fill(paragraph, values)), ANSWER_FORM].filter(Boolean).join('\n\n');
  };
}

export const answerSchema = (classes: readonly string[]) => ({
  type: 'object',
  properties: { answer: { type: 'string', ...(classes.length <= LONGEST_ENUM && { enum: classes }) } },
  required: ['answer'],
  additionalProperties: false,
});
