// A team's limits on the figures of its reports.
import * as z from 'zod';
import { assertShape, parseJson, type Stored } from './stored.js';

const UNITS = 'Rates and their gaps are fractions: 0.05 is 5%.';

// A misspelt "max" must not pass for a rule without one, so unknown fields are refused.
const rule = z
  .strictObject({
    analysis: z.string().describe('The analysis whose reports this rule applies to, such as "audit".'),
    table: z.string().describe('The table of the report, such as "methods".'),
    where: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe('The rows, by their cells, such as {"method": "marginal"}. Without it, every row.'),
    column: z.string().describe('The column to limit, such as "sizeGap".'),
    min: z.number().optional().describe(`The least that the figure may be. ${UNITS}`),
    max: z.number().optional().describe(`The most that the figure may be. ${UNITS}`),
    reason: z.string().optional().describe('Why the limit exists. It is shown when the rule does not pass.'),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'it needs a "max" or a "min"')
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'its "min" is above its "max"')
  .meta({ anyOf: [{ required: ['max'] }, { required: ['min'] }] });

export const policySchema = z
  .strictObject({
    $schema: z.string().optional(),
    rules: z
      .array(rule)
      .describe('A rule passes when the whole interval is inside the limit, and fails when all of it is outside.'),
  })
  .meta({ title: 'Fairset policy' });

export type Policy = z.output<typeof policySchema>;
export type Rule = Policy['rules'][number];

export function parsePolicy(text: string, name: string): Policy {
  const remedy = 'Correct it, or draft a policy with "fairset policy REPORT".';
  const stored: Stored = { kind: 'policy', name, text: text.replace(/^\uFEFF/, ''), remedy };
  const value = parseJson(stored);
  assertShape(stored, value, policySchema);
  return value;
}

export const policyToJson = ({ rules }: Policy): string =>
  `{\n  "rules": [\n${rules.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]\n}\n`;
