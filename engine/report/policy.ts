// A team's limits on the figures of its reports.
import * as z from 'zod';
import { ANALYSIS_NAMES } from '../core/analysis-names.js';
import type { Column } from './report.js';
import { REVIEWS } from './review.js';
import { assertShape, parseJson, refuseRepeatedKeys, type Stored } from './stored.js';

const UNITS = 'Rates and their gaps are fractions, unless the unit is "percent": 0.05 is 5%.';
const KNOWN = [...ANALYSIS_NAMES, ...REVIEWS];

// A misspelt field or analysis must not pass for a rule that does not apply, so whatever is unknown is refused.
const rule = z
  .strictObject({
    analysis: z
      .enum(KNOWN, {
        error: ({ input }) => `there is no analysis ${JSON.stringify(input)}; there are ${ANALYSIS_NAMES.join(', ')}`,
      })
      .describe('The analysis whose reports this rule applies to, such as "audit".'),
    table: z.string().describe('The table of the report, such as "methods".'),
    where: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe('The rows, by their cells, such as {"method": "marginal"}. Without it, every row.'),
    column: z.string().describe('The column to limit, such as "sizeGap".'),
    min: z.number().optional().describe(`The least that the figure may be. ${UNITS}`),
    max: z.number().optional().describe(`The most that the figure may be. ${UNITS}`),
    unit: z
      .enum(['fraction', 'percent', 'labels', 'count', 'number'])
      .optional()
      .describe("What the limits are in. It must suit the column's own unit."),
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

export type Rule = Omit<z.output<typeof rule>, 'analysis'> & { analysis: string };

export interface Policy {
  rules: Rule[];
}

/** The unit in which a column's cells are stored, as a rule names it. */
export const storedUnit = ({ unit }: Column): Rule['unit'] =>
  unit === 'rate' || unit === 'points' ? 'fraction' : unit === 'name' ? 'number' : unit;

/** A rule's limits, in the unit of the cells. */
export function limitsOf({ min = -Infinity, max = Infinity, unit }: Rule): { min: number; max: number } {
  const stored = (limit: number) => (unit === 'percent' ? Number((limit / 100).toPrecision(12)) : limit);
  return { min: stored(min), max: stored(max) };
}

export function parsePolicy(text: string, name: string): Policy {
  const remedy = 'Correct it, or draft a policy from a report.';
  const stored: Stored = { kind: 'policy', name, text: text.replace(/^\uFEFF/, ''), remedy };
  const value = parseJson(stored);
  refuseRepeatedKeys(stored);
  assertShape(stored, value, policySchema);
  return value;
}

export const policyToJson = ({ rules }: Policy): string =>
  `{\n  "rules": [\n${rules.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]\n}\n`;
