// What an action's values mean: yes or no, one of several names, or a score. Anything else is no answer.
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import type { Kind } from '../../decisions/flips/answers.js';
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
  const message = `The log has no ${what} ${quoted(name)} for --${option}. It has ${listOf(known.map(quoted), 30)}.`;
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
