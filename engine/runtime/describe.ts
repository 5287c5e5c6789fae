// Turns the analyses' schemas into plain descriptions. The build stores them, so help and menus load no analysis.
import * as z from 'zod';
import type { Declaration } from '../analyses/analysis.js';
import { analyses, studies } from '../analyses/index.js';
import type { OptionMeta } from '../analyses/options.js';
import type { AnalysisInfo, OptionInfo } from '../core/request.js';
import { jsonSchemas as reviewSchemas } from '../report/json-schemas.js';
import { describeStudyFiles } from './studies/schema.js';

type Field = z.core.JSONSchema.JSONSchema & OptionMeta;

function describeOption([name, field]: [string, Field]): OptionInfo {
  const list = field.type === 'array';
  const item = (list ? field.items : field) as Field;
  return {
    name,
    title: field.title ?? name,
    help: field.description ?? '',
    type: (typeof item.type === 'string' && item.type !== 'array' ? item.type : 'object') as OptionInfo['type'],
    list,
    choices: item.enum?.map(String),
    default: field.default,
    names: field.names,
    control: field.control,
  };
}

export function describeAnalyses(): Promise<AnalysisInfo[]> {
  const loaders = Object.entries<() => Promise<{ default: Declaration }>>({ ...analyses, ...studies });
  return Promise.all(
    loaders.map(async ([name, load]) => {
      const { title, question, input, examples, options } = (await load()).default;
      const fields = z.toJSONSchema(options, { io: 'input' }).properties as Record<string, Field>;
      return { name, title, question, input, examples, options: Object.entries(fields).map(describeOption) };
    }),
  );
}

/** The JSON schemas of the files that users keep, by name. */
export const jsonSchemas = async () => [...reviewSchemas, ['study', await describeStudyFiles()]];
