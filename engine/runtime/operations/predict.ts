import { predictOptions } from '../../analyses/shared/prediction.js';
import { info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import type { Source } from '../../core/request.js';
import { plural } from '../../core/words.js';
import { collect, type Prediction, streamPrediction } from '../predict.js';
import { asCsv, formatFor } from '../predicted-files.js';
import { writeWhole } from '../write.js';
import { pathIn, type Product } from './operation.js';
import { openSource, type ReportSource } from './reports.js';
import { defineTool, operand, textOption } from './tool.js';

export const predict = defineTool(
  {
    question: "Make sets or intervals for new rows, from a saved report's calibration.",
    examples: [
      'audit samples/wages.csv --group parttime --out wages.fairset.json',
      'predict wages.fairset.json samples/wages.csv --method equal-size --out sets.csv',
    ],
    gives: 'document',
    operands: [
      { name: 'report', kind: 'report', help: 'A report saved by audit, intervals or defer.' },
      { name: 'file', kind: 'table', help: "The new rows, with columns named as in the report's input, and no label." },
    ],
    input: predictOptions.extend({
      report: operand<ReportSource>(),
      file: operand<Source>(),
      out: textOption(
        'File',
        'Save the rows as .csv or .parquet instead of printing them, or the sets as an .npy matrix of booleans.',
      ),
    }),
  },
  async ({ report, file, out, ...options }, call): Promise<Product & { prediction?: Prediction; rows?: number }> => {
    const request = { source: file, options, folder: call.folder };
    const stream = await streamPrediction(call.session, await openSource(report, call), request, call);
    const { method } = stream;
    if (out !== undefined) {
      await writeWhole(pathIn(call, out), formatFor(out)(stream), call.read);
      const { rows, findings } = stream;
      return { rows, notes: findings, saved: `Saved ${plural(rows, 'row')} to ${out}, by the method ${method}.` };
    }
    if (call.takesValues) return { prediction: await collect(stream), notes: stream.findings };
    const notes = options.method
      ? []
      : [info('method', `The method is ${method}. ${mention('method')} names another.`)];
    async function* content() {
      try {
        yield* asCsv(stream);
      } finally {
        notes.unshift(...stream.findings);
      }
    }
    return { notes, content: content() };
  },
);
