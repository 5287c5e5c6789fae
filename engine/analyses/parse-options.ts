import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { joinColumns } from '../core/roles.js';
import { listOf, quoted } from '../core/words.js';

/** `{ group: "sex" }` means `{ group: ["sex"] }`, the scores' columns may come as a list, and a null or undefined option is one left out. */
function loosen(schema: z.ZodObject, given: Record<string, unknown>): Record<string, unknown> {
  const wantsList = (field: unknown): boolean =>
    field instanceof z.ZodOptional || field instanceof z.ZodDefault
      ? wantsList(field.unwrap())
      : field instanceof z.ZodArray;
  const loosened = (name: string, value: unknown) => {
    if (!Array.isArray(value)) return wantsList(schema.shape[name]) ? [value] : value;
    return name === 'probabilities' || name === 'logits' ? joinColumns(value.map(String)) : value;
  };
  return Object.fromEntries(
    Object.entries(given)
      .filter(([, value]) => value != null)
      .map(([name, value]) => [name, loosened(name, value)]),
  );
}

function remedy(issue: z.core.$ZodIssue): string {
  const isNumber = 'origin' in issue && ['number', 'int'].includes(issue.origin ?? '');
  if (issue.code === 'too_big' && isNumber)
    return `It must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}`;
  if (issue.code === 'too_small' && isNumber)
    return `It must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
  if (issue.code === 'invalid_value') return `It must be one of ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'invalid_type' && issue.expected === 'int') return 'It must be a whole number';
  return issue.message;
}

type IsKey = (option: string) => boolean;

function explain(issue: z.core.$ZodIssue, schema: z.ZodObject, isKey: IsKey): string {
  if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
    const known = Object.keys(schema.shape).map((name) => (issue.keys.some(isKey) ? name : mention(name)));
    return `There is no option ${listOf(issue.keys.map(quoted))}. The options are ${known.join(', ')}.`;
  }
  const found = issue.input === undefined ? 'missing' : JSON.stringify(issue.input).slice(0, 80);
  const [name, ...within] = issue.path;
  // A plain item of a list is known by its value, which follows.
  const isItem = within.length === 1 && typeof within[0] === 'number' && typeof issue.input !== 'object';
  const named = isKey(String(name)) ? String(name) : mention(String(name));
  const option = within.length === 0 || isItem ? named : toDotPath(issue.path);
  return `The option ${option} is ${found}. ${remedy(issue)}.`;
}

/** Checks options from any front end and fills in the defaults. `isKey` tells those that a file gave, which messages name as it does. */
export function parseOptions<Schema extends z.ZodObject>(
  schema: Schema,
  given: Record<string, unknown>,
  isKey: IsKey = () => false,
): z.output<Schema> {
  const parsed = schema.safeParse(loosen(schema, given), { reportInput: true, jitless: true });
  if (parsed.success) return parsed.data;
  throw new InputError('bad-option', parsed.error.issues.map((issue) => explain(issue, schema, isKey)).join('\n'));
}
