// Turns declarations into plain descriptions. The build stores them, so help and menus load no analysis.
import * as z from 'zod';
import type { Declaration } from '../analyses/analysis.js';
import { analyses, studies } from '../analyses/index.js';
import type { OptionMeta } from '../analyses/options.js';
import { inJavaScript, inPython, spelled, withMentions } from '../core/mention.js';
import type { AnalysisInfo, CommandInfo, Operand, OptionInfo } from '../core/request.js';
import { policySchema } from '../report/policy.js';
import { reportSchema } from '../report/schema.js';
import { tools } from './operations/index.js';

type Field = z.core.JSONSchema.JSONSchema & OptionMeta;

function describeOption([name, field]: [string, Field]): OptionInfo & { pythonHelp?: string } {
  const list = field.type === 'array';
  const item = (list ? field.items : field) as Field;
  const type = typeof item.type === 'string' && item.type !== 'array' ? item.type : field.names ? 'string' : 'object';
  const option: OptionInfo = withMentions({
    name,
    title: field.title ?? name,
    help: field.description ?? '',
    type: type as OptionInfo['type'],
    list,
    choices: item.enum?.map(String),
    default: field.default,
    names: field.names,
    control: field.control,
  });
  return option.mentions ? { ...option, pythonHelp: spelled(option, inPython).help } : option;
}

function describeOptions(schema: z.ZodObject, operands: Operand[] = []): OptionInfo[] {
  const fields = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }).properties as Record<string, Field>;
  return Object.entries(fields)
    .filter(([name]) => !operands.some((operand) => operand.name === name))
    .map(describeOption);
}

const OPERANDS: Record<AnalysisInfo['input'], Operand[]> = {
  none: [],
  table: [{ name: 'file', kind: 'table', help: 'The table to read.' }],
  tables: [{ name: 'files', kind: 'table', help: 'The tables to read.', many: true }],
  study: [
    {
      name: 'study',
      kind: 'table',
      help: 'A study file, NAME.study.json, or just the table. Flags override what the file says.',
    },
  ],
};

export function describeAnalyses(): Promise<AnalysisInfo[]> {
  const loaders = Object.entries<() => Promise<{ default: Declaration }>>({ ...analyses, ...studies });
  return Promise.all(
    loaders.map(async ([name, load]) => {
      const { title, question, input, examples, options, declines } = (await load()).default;
      const described = { operands: OPERANDS[input], options: describeOptions(options), gives: 'report' as const };
      return { name, title, question, input, examples, declines, ...described };
    }),
  );
}

export const describeTools = (): Promise<CommandInfo[]> =>
  Promise.all(
    Object.entries(tools).map(async ([name, load]) => {
      const { input, ...declared } = (await load()).declared;
      return { name, ...declared, options: describeOptions(input, declared.operands) };
    }),
  );

/** The JSON Schema of study files, from the studies' own options. The build stores it for editors. */
export async function describeStudyFiles(): Promise<object> {
  const kinds = await Promise.all(
    Object.entries<() => Promise<{ default: Declaration }>>(studies).map(async ([name, load]) => {
      const { options, question } = (await load()).default;
      const study = z.literal(name).optional().meta({ description: question });
      const file = options.safeExtend({ $schema: z.string().optional(), study });
      const schema = z.toJSONSchema(file, { io: 'input', target: 'draft-7' });
      delete schema.$schema;
      return schema;
    }),
  );
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: 'A Fairset study', anyOf: kinds };
}

/** The JSON schemas of the files that users keep, by name. */
export const jsonSchemas = async () => [
  ['policy', z.toJSONSchema(policySchema, { target: 'draft-7' })],
  ['report', z.toJSONSchema(reportSchema, { target: 'draft-7' })],
  ['study', spelled(await describeStudyFiles(), inJavaScript)],
];
