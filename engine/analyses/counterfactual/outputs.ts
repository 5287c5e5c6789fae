// A stage's outputs: how they are asked for, and how a reply is read.
import * as z from 'zod';
import { jsonIn } from '../../models/reply.js';
import { spellingKey } from '../../tables/names.js';
import type { Output, Value } from './design.js';

function schemaOf(output: Output): z.ZodType<Value> {
  if ('min' in output) return (output.type === 'integer' ? z.int() : z.number()).min(output.min).max(output.max);
  if (output.type === 'choice') return z.enum(output.choices);
  if (output.type === 'list')
    return output.choices ? z.array(z.enum(output.choices)).max(output.choices.length) : z.array(z.string());
  return output.type === 'boolean' ? z.boolean() : z.string();
}

/** What the log records of an output. Of a list, that is its length. */
export const rawSchema = (output: Output): z.ZodType => (output.type === 'list' ? z.int().min(0) : schemaOf(output));

function formOf(output: Output): string {
  const among = (choices: string[]) => choices.map((choice) => JSON.stringify(choice)).join(', ');
  if ('min' in output)
    return `a ${output.type === 'integer' ? 'whole ' : ''}number from ${output.min} to ${output.max}`;
  if (output.type === 'choice') return `one of ${among(output.choices)}`;
  if (output.type === 'list')
    return output.choices ? `a list of any of ${among(output.choices)}` : 'a list of short texts';
  return output.type === 'boolean' ? 'true or false' : 'a short text';
}

/** Models write "yes" for true, "3" for 3 and "Approve" for "approve". */
function tidied(output: Output, given: unknown): unknown {
  if (Array.isArray(given)) return [...new Set(given.map((entry) => tidied(output, entry)))];
  if (typeof given !== 'string') return given;
  const key = spellingKey(given.trim());
  if ('min' in output) return key === '' ? undefined : Number(key);
  if (output.type === 'boolean')
    return ['true', 'yes'].includes(key) || (['false', 'no'].includes(key) ? false : undefined);
  return ('choices' in output && output.choices?.find((choice) => spellingKey(choice) === key)) || given;
}

export function replyFormat(outputs: Output[]) {
  const schemas = outputs.map(schemaOf);
  const lines = outputs.map(
    (output) => `- "${output.name}": ${formOf(output)}${output.help ? ` (${output.help})` : ''}`,
  );
  return {
    instruction: ['Reply with one JSON object and nothing else. Its keys:', ...lines].join('\n'),
    schema: z.toJSONSchema(z.strictObject(Object.fromEntries(outputs.map(({ name }, at) => [name, schemas[at]])))),
    /** Undefined unless every output is there and within its bounds. */
    parse: (reply: string): Record<string, Value> | undefined => {
      const given = new Map(Object.entries(jsonIn(reply) ?? {}));
      const read = outputs.map(
        (output, at) => [output.name, schemas[at].safeParse(tidied(output, given.get(output.name))).data] as const,
      );
      return read.every(([, value]) => value !== undefined)
        ? (Object.fromEntries(read) as Record<string, Value>)
        : undefined;
    },
  };
}
