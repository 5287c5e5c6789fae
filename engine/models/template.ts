import { InputError } from '../core/problem.js';
import { listOf } from '../core/words.js';

const SLOT = /\{\{\s*([^{}]*?)\s*\}\}/g;

/** The names between double braces, each once. */
export const slotsOf = (template: string): string[] => [
  ...new Set(Array.from(template.matchAll(SLOT), (match) => match[1])),
];

/** `field` is the option that holds the template. */
export function requireSlots(template: string, known: readonly string[], field: string): void {
  const unknown = slotsOf(template).filter((slot) => !known.includes(slot));
  if (unknown.length === 0) return;
  const show = (slots: readonly string[]) =>
    listOf(
      slots.map((slot) => `{{${slot}}}`),
      20,
    );
  throw new InputError('bad-template', `The option ${field} uses ${show(unknown)}. It may use ${show(known)}.`);
}

/** One pass, so braces in a value stay text. */
export const fill = (template: string, values: ReadonlyMap<string, string>): string =>
  template.replace(SLOT, (whole, slot: string) => values.get(slot) ?? whole);
