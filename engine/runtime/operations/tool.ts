import * as z from 'zod';
import { about } from '../../analyses/options.js';
import { parseOptions } from '../../analyses/parse-options.js';
import type { CommandInfo } from '../../core/request.js';
import type { Call, Product } from './operation.js';

interface Declared<Schema> extends Omit<CommandInfo, 'name' | 'options'> {
  /** Each field is an operand, if `operands` names it, or else an option. */
  input: Schema;
}

/** Declares a command that is no analysis. It is the operation, which checks its input first. */
export function defineTool<Schema extends z.ZodObject, Made extends Product>(
  declared: Declared<Schema>,
  run: (input: z.output<Schema>, call: Call) => Promise<Made>,
) {
  const operation = (input: z.input<Schema>, call: Call) => run(parseOptions(declared.input, input), call);
  return Object.assign(operation, { declared });
}

/** A table or a report. Whatever opens it checks it. */
export const operand = <Value>() => z.custom<Value>((value) => value != null, 'It must be given');

/** Help shows the title as what the flag takes. */
export const textOption = (title: string, help: string) => about(z.string().optional(), title, help);
