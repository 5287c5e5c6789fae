// What reading a report and reading a policy share: JSON text, its faults, and the place of each value in it.
import { findNodeAtLocation, type Node, type ParseError, parseTree, visit } from 'jsonc-parser';
import type * as z from 'zod';
import { InputError } from '../core/problem.js';
import { count, quoted } from '../core/words.js';

type JsonPath = (string | number)[];

/** A file's text, what messages call it, and what to do when it is damaged. */
export interface Stored {
  kind: 'report' | 'policy';
  name: string;
  text: string;
  remedy: string;
}

const STRICT = { disallowComments: true, allowTrailingComma: false };
const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

/** A stretch of one line. Lines count from 1, and characters from 0. */
export interface Span {
  line: number;
  from: number;
  to: number;
}

/** Finds where values stand in `text`. A path that leads nowhere gives the nearest value around it. */
export function locator(text: string): (path: JsonPath) => Span {
  let tree: Node | undefined;
  return function locate(path): Span {
    tree ??= parseTree(text);
    const node = tree && findNodeAtLocation(tree, [...path]);
    if (!node) return path.length > 0 ? locate(path.slice(0, -1)) : { line: 1, from: 0, to: 0 };
    const from = node.offset - text.lastIndexOf('\n', node.offset) - 1;
    return { line: lineAt(text, node.offset), from, to: from + node.length };
  };
}

function fault({ name, remedy }: Stored, code: string, line: number, what: string, advice = remedy): InputError {
  return new InputError(code, `${name}, line ${count(line)}: ${what} ${advice}`, {
    places: [{ file: name, line, text: what }],
  });
}

function syntaxFault(stored: Stored): InputError {
  const { kind, text } = stored;
  const conflict = text.search(/^(<{7}|={7}|>{7})(\s|$)/m);
  if (conflict >= 0) {
    const advice = `Keep one side of the merge${kind === 'report' ? ' whole, then run the analysis again' : ''}.`;
    return fault(stored, 'merge-conflict', lineAt(text, conflict), `the ${kind} has merge-conflict markers.`, advice);
  }
  if (text.trim() === '') return fault(stored, `truncated-${kind}`, 1, 'the file is empty.');
  if (text.startsWith('version https://git-lfs')) {
    return fault(stored, `not-a-${kind}`, 1, `this is a Git LFS pointer to the ${kind}.`, 'Run "git lfs pull".');
  }
  if (!/^\s*[{/]/.test(text))
    return fault(stored, `not-a-${kind}`, 1, `this is not a Fairset ${kind}.`, 'It is not JSON.');
  const errors: ParseError[] = [];
  parseTree(text, errors, STRICT);
  const { offset = 0, length = 0 } = errors.at(0) ?? {};
  const atEnd = offset + length >= text.trimEnd().length && errors.at(-1)?.length === 0;
  return atEnd
    ? fault(stored, `truncated-${kind}`, lineAt(text, offset), `the ${kind} is truncated: it stops before its end.`)
    : fault(stored, `damaged-${kind}`, lineAt(text, offset), `the ${kind} is not valid JSON here.`);
}

export function parseJson(stored: Stored): unknown {
  try {
    return JSON.parse(stored.text);
  } catch {
    throw syntaxFault(stored);
  }
}

/** `JSON.parse` keeps the last of two equal keys, which would drop a limit, or a whole list of rules, in silence. */
export function refuseRepeatedKeys(stored: Stored): void {
  const open: Set<string>[] = [];
  visit(stored.text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const seen = open[open.length - 1];
      if (seen.has(key)) throw fault(stored, `damaged-${stored.kind}`, line + 1, `${quoted(key)} is given twice.`);
      seen.add(key);
    },
  });
}

/** Refuses `value` at its first departure from `schema`. */
export function assertShape<Shape>(stored: Stored, value: unknown, schema: z.ZodType<Shape>): asserts value is Shape {
  const issue = schema.safeParse(value, { reportInput: true }).error?.issues[0];
  if (!issue) return;
  const path = issue.path as JsonPath;
  const where = path.map((step, i) => (typeof step === 'number' ? `[${step}]` : i ? `.${step}` : step)).join('');
  const reason = issue.message.replace(/^Invalid input: /, '').replace(/^\w/, (letter) => letter.toLowerCase());
  const what = `${where || `the ${stored.kind}`} ${issue.input === undefined ? 'is missing' : `is not valid (${reason})`}.`;
  throw fault(stored, `damaged-${stored.kind}`, locator(stored.text)(path).line, what);
}
