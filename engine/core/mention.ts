// A message names an option as data, so that each front end can spell it in its own way.
//
// `mention` gives a mark to put in a sentence. Before the sentence leaves its thread, `withMentions` turns each mark
// into the command line's flag, and lists where it stands. `spelled` then rewrites just those places.
import { flagOf } from './words.js';

type Value = string | number | boolean | readonly (string | number)[];

export interface Mention {
  option: string;
  /** The value to give it. */
  value?: Value;
}

export interface Placed extends Mention {
  /** The path of the text, such as "findings/2/text". */
  in: string;
  /** Where the flag starts in that text. */
  at: number;
}

export type Spelling = (mention: Mention) => string;

export const asFlag: Spelling = ({ option, value }) => {
  if (value === undefined || value === true) return flagOf(option);
  if (value === false) return flagOf(option).replace('--', '--no-');
  return `${flagOf(option)} ${[value].flat().join(',') || '""'}`;
};

export const inJavaScript: Spelling = ({ option, value }) =>
  value === undefined ? `\`${option}\`` : `\`${option}: ${JSON.stringify(value)}\``;

export const inPython: Spelling = ({ option, value }) => {
  const literal = typeof value === 'boolean' ? (value ? 'True' : 'False') : (JSON.stringify(value) ?? '');
  return `${option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}=${literal}`;
};

/** By the title of the option's control. A value in capitals, such as COLUMN, only shows where one would go. */
export const asControl =
  (options: readonly { name: string; title: string }[]): Spelling =>
  ({ option, value = true }) => {
    const title = options.find(({ name }) => name === option)?.title;
    if (title === undefined) return asFlag({ option, value });
    const text = value === false ? 'off' : [value].flat().join(', ') || 'none';
    return value === true || /^[A-Z]{3,}$/.test(text) ? `“${title}”` : `“${title}: ${text}”`;
  };

/** Drawn afresh on each thread and never shown, so no text of a user's can hold a mark. */
const EDGE = `\u2063${Math.random().toString().slice(2)}\u2063`;

/** An option named in a message, with the value to give it, if any. */
export const mention = (option: string, value?: Value): string =>
  EDGE + encodeURIComponent(JSON.stringify({ option, value })) + EDGE;

/** Text that has marks, as its plain parts and its mentions. */
export const piecesOf = (text: string): (string | Mention)[] =>
  text.split(EDGE).map((piece, i) => (i % 2 ? (JSON.parse(decodeURIComponent(piece)) as Mention) : piece));

/** `value` with each text that holds `sign` rewritten. What does not change is not copied. */
function rewrite(value: unknown, sign: string, change: (text: string, path: string) => string, path: string[] = []) {
  if (typeof value === 'string') return value.includes(sign) ? change(value, path.join('/')) : value;
  if (typeof value !== 'object' || value === null || path[0] === 'calibration') return value;
  let result = value as Record<string, unknown>;
  for (const key of Object.keys(value)) {
    path.push(key);
    const item: unknown = rewrite(result[key], sign, change, path);
    path.pop();
    if (Object.is(item, result[key])) continue;
    result = Array.isArray(result) ? Object.assign([...result], { [key]: item }) : { ...result, [key]: item };
  }
  return result;
}

/** A report, a problem or any other plain object, with flags for its marks, and `mentions` if it had any. */
export function withMentions<Holder extends object>(holder: Holder): Holder & { mentions?: Placed[] } {
  const mentions: Placed[] = [];
  const plain = rewrite(holder, EDGE, (text, path) =>
    piecesOf(text).reduce<string>((before, piece) => {
      if (typeof piece === 'string') return before + piece;
      mentions.push({ in: path, at: before.length, ...piece });
      return before + asFlag(piece);
    }, ''),
  ) as Holder;
  return mentions.length === 0 ? plain : { ...plain, mentions };
}

/** The same in a front end's own spelling. A mention that the text does not bear out, as after an edit, is ignored. */
export function spelled<Holder extends object>(holder: Holder, spelling: Spelling): Holder {
  const { mentions, ...rest } = withMentions(holder);
  if (!mentions) return holder;
  return rewrite(rest, '--', (text, path) => {
    let [result, done] = ['', 0];
    for (const { at, option, value } of mentions.filter((placed) => placed.in === path)) {
      const flag = asFlag({ option, value });
      if (at < done || !text.startsWith(flag, at)) continue;
      result += text.slice(done, at) + spelling({ option, value });
      done = at + flag.length;
    }
    return result + text.slice(done);
  }) as Holder;
}

/** With its marks back, to be put in a longer message, or drawn by `piecesOf`. */
export const marked = <Holder extends object>(holder: Holder): Holder =>
  spelled(holder, ({ option, value }) => mention(option, value));
