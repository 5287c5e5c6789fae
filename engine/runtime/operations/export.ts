import * as z from 'zod';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { codeOptions } from '../code/options.js';
import { saveReports } from '../save.js';
import { pathIn, type Product } from './operation.js';
import { openSource, type ReportSource } from './reports.js';
import { defineTool, operand, textOption } from './tool.js';

const SAMPLE = 'samples/review/v1.fairset.json';

export const exportReports = defineTool(
  {
    question: 'Save a report as a document, a chart, a table, or code that makes its sets.',
    examples: [
      `export ${SAMPLE}`,
      `export ${SAMPLE} --out audit.html`,
      `export ${SAMPLE} --table groups --out groups.csv`,
      `export ${SAMPLE} --table groups --out groups.tex`,
      `export ${SAMPLE} --card --out card.md`,
      `export ${SAMPLE} --chart size-gap-by-method --out gaps.svg`,
      `export ${SAMPLE} --out sets.py`,
      `export ${SAMPLE} --out sets.sql --dialect postgres --from predictions`,
    ],
    gives: 'report',
    operands: [{ name: 'reports', kind: 'report', help: 'The report to read. Several make a model card.', many: true }],
    input: z.strictObject({
      reports: z.array(operand<ReportSource>()).min(1),
      out: textOption(
        'File',
        'Where to save it. The ending chooses the format: .md, .html, .svg, .csv, .tex, .py, .mjs or .sql. Without it, the report is printed.',
      ),
      table: textOption('Name', 'The table to save as .csv or .tex. Default: the first.'),
      chart: textOption(
        'Name',
        'The chart to save as .svg: its title, a part of that, or its number. Default: the first.',
      ),
      card: z
        .boolean()
        .optional()
        .meta({ title: 'Card', description: 'Makes a model card, as .md or .html, even of one report.' }),
      ...codeOptions,
    }),
  },
  async ({ reports, out, ...choices }, call): Promise<Product> => {
    const opened = await Promise.all(reports.map((source) => openSource(source, call)));
    const [{ report, folder }] = opened;
    if (out === undefined) {
      const [choice] = Object.keys(choices);
      if (choice === undefined && opened.length === 1) return { report, folder };
      const given = choice === undefined ? 'A document of several reports' : mention(choice);
      throw new InputError('bad-option', `${given} needs ${mention('out')} with a file's name.`);
    }
    // A result in memory may come from a file that Fairset never saw, and so could not keep safe.
    if ('report' in reports[0] && choices.table === undefined && /\.csv$/i.test(out)) {
      throw new InputError('unknown-format', `A .csv holds one table. Name it with ${mention('table')}.`);
    }
    const notes = await saveReports(opened, pathIn(call, out), choices, call.read);
    return { report, folder, notes, saved: `Saved ${out}` };
  },
);
