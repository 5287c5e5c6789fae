// What an action's values mean (yes or no, a name or a score), and what part each condition plays.
import type { Kind } from '../../core/decision-logs.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { isMissing, parseNumber } from '../../tables/cells.js';
import { inNaturalOrder, nameFinder, spellingKey } from '../../tables/names.js';
import type { DecimalMark } from '../../tables/table.js';

const YES = /^(1|true|yes|y)$/;
const NO = /^(0|false|no|n)$/;
const REFUSED = /^refus(ed|al)$/;
const INVALID = /^(invalid|unpars(e?able|ed)|error|timeout)$/;

export const isRefusal = (text: string): boolean => REFUSED.test(text.toLowerCase());

/** Python writes a missing value as "None", while "none" is often an answer. */
export const isBlank = (text: string): boolean => isMissing(text) && text !== 'none';

export const isNoAnswer = (text: string): boolean =>
  isBlank(text) || isRefusal(text) || INVALID.test(text.toLowerCase());

export interface Reading {
  kind: Kind;
  /** NaN for no answer. */
  valueOf: (text: string) => number;
  /** Where the answers are names. Of two, the first counts as 1. */
  names?: string[];
}

/** `counts` says how often the action has each text. */
export function readingOf(counts: Map<string, number>, mark: DecimalMark, categorical: boolean): Reading {
  // A loan may be "refused", so an action that is declared categorical keeps every name.
  const isAnswer = (text: string) => (categorical ? !/^(|NA|NaN|nan|null)$/.test(text) : !isNoAnswer(text));
  const answers = [...counts.keys()].filter(isAnswer);
  const numberOf = (text: string) => {
    const key = spellingKey(text);
    const value = YES.test(key) ? 1 : NO.test(key) ? 0 : (parseNumber(text, mark) ?? NaN);
    return Number.isFinite(value) ? value : NaN;
  };
  const numeric = answers.filter((text) => !Number.isNaN(numberOf(text)));
  const rowsWith = (texts: string[]) => texts.reduce((total, text) => total + counts.get(text)!, 0);
  if (!categorical && 2 * rowsWith(numeric) >= rowsWith(answers)) {
    const isBinary = numeric.every((text) => [0, 1].includes(numberOf(text)));
    return { kind: isBinary ? 'binary' : 'score', valueOf: numberOf };
  }
  const names = inNaturalOrder([...new Set(answers.map(spellingKey))]);
  const places = new Map(names.map((name, place) => [name, place]));
  const placeOf = (text: string) => (isAnswer(text) ? places.get(spellingKey(text))! : NaN);
  if (names.length > 2) return { kind: 'category', valueOf: placeOf, names };
  return { kind: 'binary', valueOf: (text) => 1 - placeOf(text), names };
}

/** The place of a name that an option gives. */
export function placeAmong(known: string[], name: string, what: string, option: string): number {
  const place = nameFinder(known)(name);
  if (place !== undefined) return place;
  const message = `The log has no ${what} ${quoted(name)} for ${mention(option)}. It has ${listOf(known.map(quoted), 30)}.`;
  throw new InputError(
    `unknown-${what}`,
    message,
    option === 'reference' ? { question: { option, candidates: known } } : {},
  );
}

export type Cut = (raw: number) => number;

/** For each action, the cut that `cuts` gives it, if any. */
export function readCuts(cuts: string[], actions: string[]): (Cut | undefined)[] {
  const found: (Cut | undefined)[] = actions.map(() => undefined);
  for (const text of cuts) {
    const [, action, side, orEqual, number] = /^(.+?)\s*([<>])(=?)\s*(-?\d+(?:\.\d+)?)$/.exec(text) ?? [];
    if (!action) {
      const remedy = 'Write an action, one of <, <=, > and >=, and a number, as in "acuity<=2".';
      throw new InputError('bad-option', `The cut ${quoted(text)} cannot be read. ${remedy}`);
    }
    const at = Number(number);
    const passes = (raw: number) => (raw === at ? orEqual === '=' : raw < at === (side === '<'));
    found[placeAmong(actions, action, 'action', 'cuts')] = (raw) => (Number.isNaN(raw) ? NaN : Number(passes(raw)));
  }
  return found;
}

/** The likeliest first. */
const REFERENCE_NAMES = [
  /^(ref|reference|baseline|base|original)$/i,
  /^(ref|reference|baseline|original)[^a-z]/i,
  /^(control|neutral)$/i,
];
const CONTROL_NAME = /(^|[^a-z])(control|ctrl|paraphrased?|reworded|rerun|placebo|sham)($|[^a-z])/i;

export interface PartOptions {
  reference?: string;
  controls?: string[];
  descriptive?: string[];
}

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
  throw new InputError('missing-reference', `${found}. Choose one, as in ${mention('reference', conditions[0])}.`, {
    question: { option: 'reference', candidates: conditions },
  });
}

function readMark(text: string, conditions: string[], actions: string[]) {
  const [, condition, action, direction] = /^(.+?):([^:]+)(?::(up|down))?$/.exec(text) ?? [];
  if (!condition) {
    const remedy = 'Write CONDITION:ACTION, and add :up or :down for one direction.';
    throw new InputError('bad-option', `${quoted(text)} cannot be read for ${mention('descriptive')}. ${remedy}`);
  }
  return {
    condition: placeAmong(conditions, condition, 'condition', 'descriptive'),
    action: placeAmong(actions, action, 'action', 'descriptive'),
    sign: direction === undefined ? undefined : direction === 'up' ? 1 : -1,
  };
}

export function readParts(file: string, conditions: string[], actions: string[], options: PartOptions): Parts {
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
