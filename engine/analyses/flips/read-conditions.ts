// The part that each condition plays: the reference, a control, or an edit under test.
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import type { FlipsOptions } from './flips.js';
import { placeAmong } from './read-values.js';

/** The likeliest first. */
const REFERENCE_NAMES = [
  /^(ref|reference|baseline|base|original)$/i,
  /^(ref|reference|baseline|original)[^a-z]/i,
  /^(control|neutral)$/i,
];
const CONTROL_NAME = /(^|[^a-z])(control|ctrl|paraphrased?|reworded|rerun|placebo|sham)($|[^a-z])/i;

export interface Parts {
  reference: number;
  controls: number[];
  /** Whether a difference of this sign was marked as proper. */
  isDescriptive: (condition: number, action: number, sign: number) => boolean;
}

function findReference(file: string, conditions: string[], given?: string): number {
  if (given !== undefined) return placeAmong(conditions, given, 'condition', 'reference');
  if (conditions.length === 1) return 0;
  const named = REFERENCE_NAMES.map((name) => conditions.filter((each) => name.test(each))).find(
    ({ length }) => length > 0,
  );
  if (named?.length === 1) return conditions.indexOf(named[0]);
  const found = `${file} does not say which condition the others are compared with: ${listOf(conditions.map(quoted), 30)}`;
  throw new InputError('missing-reference', `${found}. Choose one, as in --reference ${quoted(conditions[0])}.`, {
    question: { option: 'reference', candidates: conditions },
  });
}

function readMark(text: string, conditions: string[], actions: string[]) {
  const [, condition, action, direction] = /^(.+?):([^:]+)(?::(up|down))?$/.exec(text) ?? [];
  if (!condition) {
    const remedy = 'Write CONDITION:ACTION, and add :up or :down for one direction.';
    throw new InputError('bad-option', `${quoted(text)} cannot be read for --descriptive. ${remedy}`);
  }
  return {
    condition: placeAmong(conditions, condition, 'condition', 'descriptive'),
    action: placeAmong(actions, action, 'action', 'descriptive'),
    sign: direction === undefined ? undefined : direction === 'up' ? 1 : -1,
  };
}

export function readParts(file: string, conditions: string[], actions: string[], options: FlipsOptions): Parts {
  const reference = findReference(file, conditions, options.reference);
  const controls = (options.controls ?? conditions.filter((name) => CONTROL_NAME.test(name)))
    .map((name) => placeAmong(conditions, name, 'condition', 'controls'))
    .filter((condition) => condition !== reference);
  const marks = (options.descriptive ?? []).map((text) => readMark(text, conditions, actions));
  return {
    reference,
    controls: [...new Set(controls)],
    isDescriptive: (condition, action, sign) =>
      marks.some((mark) => mark.condition === condition && mark.action === action && (mark.sign ?? sign) === sign),
  };
}
