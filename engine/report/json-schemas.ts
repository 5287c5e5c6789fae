// The build writes these to dist/NAME.schema.json, for completion and validation in editors.
import * as z from 'zod';
import { policySchema } from './policy.js';
import { reportSchema } from './schema.js';

export const jsonSchemas = Object.entries({ policy: policySchema, report: reportSchema }).map(([name, schema]) => [
  name,
  z.toJSONSchema(schema, { target: 'draft-7' }),
]);
