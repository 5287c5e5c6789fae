// The stored format. Objects are loose, so that fields added by a later release do not stop a report from opening.
import * as z from 'zod';
import { FORMAT_VERSION, type Report } from './report.js';

const figure = z.union([z.number(), z.enum(['Infinity', '-Infinity'])]);

const measured = z
  .looseObject({ value: figure, low: figure, high: figure, floor: figure.optional(), luck: figure.optional() })
  .refine(({ low, high }) => Number(low) <= Number(high), 'its interval ends before it starts');

const cell = z.union([measured, z.string(), z.number(), z.boolean(), z.null()], {
  error: 'expected text, a number, or a figure with a numeric value, low and high',
});

const column = z.looseObject({
  title: z.string(),
  unit: z.enum(['name', 'count', 'rate', 'points', 'labels', 'number']),
  help: z.string(),
  better: z.union([z.enum(['lower', 'higher', 'neither']), z.looseObject({ near: z.number() })]),
  detail: z.boolean().optional(),
});

const table = z
  .looseObject({
    title: z.string(),
    keys: z.array(z.string()).describe('The columns that identify a row.'),
    columns: z.record(z.string(), column),
    rows: z.array(z.record(z.string(), cell)),
    order: z.array(z.string()).optional().describe('The names of the columns, in order.'),
    detail: z.boolean().optional(),
  })
  .refine(({ keys, columns }) => keys.every((key) => Object.hasOwn(columns, key)), 'a key is not among its columns');

const input = z.looseObject({
  path: z.string().nullable().describe('Relative to the report; null for unsaved text and data in memory.'),
  sha256: z.string(),
  rows: z.number(),
  option: z.string().optional().describe('The option that names this file. The main input has none.'),
});

const answer = z.looseObject({
  headline: z.string(),
  evidence: z.array(z.string()),
  action: z.string().optional(),
  cost: z.string().optional(),
});

const aboutMethod = z.looseObject({ method: z.string(), text: z.string() });

export const reportSchema = z
  .looseObject({
    fairset: z.literal(FORMAT_VERSION).describe('The version of the format.'),
    release: z.string().optional().describe('The release of Fairset that made it.'),
    analysis: z.string(),
    verdict: z.string(),
    answer: answer.optional(),
    recommendation: aboutMethod.extend({ method: z.string().nullable() }).optional(),
    inputs: z.array(input),
    options: z.record(z.string(), z.unknown()).describe('Every resolved option and column role.'),
    findings: z.array(
      z.looseObject({ level: z.enum(['info', 'warning', 'error']), code: z.string(), text: z.string() }),
    ),
    guarantees: z.array(aboutMethod).optional(),
    mentions: z
      .array(z.looseObject({ in: z.string(), at: z.number(), option: z.string(), value: z.unknown().optional() }))
      .optional()
      .describe('Where the text names an option.'),
    order: z.array(z.string()).optional().describe('The names of the tables, the most important first.'),
    tables: z.record(z.string(), table),
    calibration: z.unknown().optional().describe('Fitted state at full precision, for `fairset predict`.'),
  })
  .meta({ title: 'Fairset report' }) satisfies z.ZodType<Report>;
