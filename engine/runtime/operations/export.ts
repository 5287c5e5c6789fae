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
    question: 'Print a saved report, or save it as Markdown or HTML, or one of its tables as CSV.',
    examples: [
      `export ${SAMPLE}`,
      `export ${SAMPLE} --out audit.html`,
      `export ${SAMPLE} --table groups --out groups.csv`,
      `export ${SAMPLE} --out sets.py`,
      `export ${SAMPLE} --out sets.sql --dialect postgres --from predictions`,
    ],
    gives: 'report',
    operands: [{ name: 'reports', kind: 'report', help: 'The report to read.', many: true }],
    input: z.strictObject({
      reports: z.array(operand<ReportSource>()).min(1),
      out: textOption('File', 'Where to save it. The ending chooses the format: .md, .html, .json or .csv.'),
      table: textOption('Name', 'The table to save. Default: the first.'),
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
    await saveReports(opened, pathIn(call, out), choices, call.read);
    return { report, folder, saved: `Saved ${out}` };
  },
);
