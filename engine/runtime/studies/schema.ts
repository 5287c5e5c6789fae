import * as z from 'zod';
import type { Declaration } from '../../analyses/analysis.js';
import { studies } from '../../analyses/index.js';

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
