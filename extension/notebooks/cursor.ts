// Where a cursor stands in a call such as fairset.audit("wages.csv", { group: "parttime" }). The code is being typed,
// so it rarely parses, and only its brackets, strings and names are read.

import { functionName } from '../../engine/core/notebook.js';

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|(["'`])(?:\\.|(?!\1)[^\\\n])*\1?|[\w$]+|\S/g;
const CLOSED_STRING = /^(["'`])(?:\\.|(?!\1)[^\\])*\1$/;

export type Cursor = {
  /** What has been typed of the name or string at the cursor, with any opening quote. */
  typed: string;
} & (
  | { at: 'member' }
  | { at: 'operand'; call: string; place: number }
  | { at: 'key'; call: string; used: string[] }
  | { at: 'value'; call: string; key: string; data?: string }
);

interface Bracket {
  mark: string;
  /** The function of `fairset` that it calls. */
  call?: string;
  /** The tokens of each of its items, without those of deeper brackets. */
  items: string[][];
}

const tokensOf = (code: string) => [...code.matchAll(TOKEN)].filter(([token]) => !/^\/[/*]/.test(token));

/** `before` is the cell's text up to the cursor. */
export function cursorAt(before: string): Cursor | undefined {
  const last = [...before.matchAll(TOKEN)].at(-1);
  const touches = last !== undefined && last.index + last[0].length === before.length;
  if (touches && (/^\/[/*]/.test(last[0]) || CLOSED_STRING.test(last[0]))) return undefined;
  const tokens = tokensOf(before).map(([token]) => token);
  const typed = touches && /^[\w$"'`]/.test(last[0]) ? tokens.pop()! : '';
  if (tokens.slice(-2).join('') === 'fairset.') return { at: 'member', typed };

  const open: Bracket[] = [];
  tokens.forEach((token, i) => {
    if (')]}'.includes(token)) return void open.pop();
    if (token === ',') return void open.at(-1)?.items.push([]);
    open.at(-1)?.items.at(-1)!.push(token);
    const call = tokens[i - 3] === 'fairset' && tokens[i - 2] === '.' ? tokens[i - 1] : undefined;
    if ('([{'.includes(token)) open.push({ mark: token, call, items: [[]] });
  });
  const inside = open.slice(
    Math.max(
      0,
      open.findLastIndex(({ call }) => call !== undefined),
    ),
  );
  const [{ call: called, items } = {}, object] = inside;
  if (!called || !items) return undefined;
  // After its first argument, run("audit", …) reads as audit(…).
  const named = called === 'run' && items.length > 1 && CLOSED_STRING.test(items[0][0] ?? '');
  const [call, values] = named ? [functionName(items[0][0].slice(1, -1)), items.slice(1)] : [called, items];
  const marks = inside.map(({ mark }) => mark).join('');
  if (marks === '(' || marks === '([') return { at: 'operand', call, place: values.length - 1, typed };
  if (marks !== '({' && marks !== '({[') return undefined;
  const [key, colon] = object.items.at(-1)!;
  if (colon === ':') return { at: 'value', call, key, data: values[0][0], typed };
  return key === undefined
    ? { at: 'key', call, used: object.items.flatMap((item) => item.slice(0, 1)), typed }
    : undefined;
}

/** The file that `data` stands for: itself if it is a string, or what the variable was last made from in `code`. */
export function fileBehind(data: string | undefined, code: string, samples: string): string | undefined {
  if (data === undefined || CLOSED_STRING.test(data)) return data?.slice(1, -1).replace(/\\(.)/g, '$1');
  const tokens = tokensOf(code);
  const at = tokens.findLastIndex(([token], i) => token === data && tokens[i + 1]?.[0] === '=');
  if (at < 0) return undefined;
  const value = tokens
    .slice(at + 2, at + 9)
    .map(([token]) => token)
    .filter((token) => token !== 'await');
  const file = fileBehind(value[0] === 'fairset' ? value[4] : value[0], code.slice(0, tokens[at].index), samples);
  return value[2] === 'sample' ? `${samples}/${file}` : file;
}
