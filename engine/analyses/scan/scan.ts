import { targetOf } from '../../core/words.js';
import { marginal } from '../../conformal/methods/marginal.js';
import { answered } from '../../report/report.js';
import { defineAnalysis } from '../analysis.js';
import { scanColumns } from './measure.js';
import { scanOptions } from './options.js';
import { columnsTable, scanAnswer, scanFindings } from './words.js';

export default defineAnalysis({
  title: 'Scan Columns for Gaps',
  question: 'By which columns are groups treated unequally?',
  input: 'table',
  needs: ['probabilities'],
  examples: ['scan samples/wages.csv', 'scan samples/insurance.csv --columns gender,ethnicity,age --threshold 0.3'],
  options: scanOptions,
  async run(inputs, given, context) {
    const { scanned, options, findings } = await scanColumns(inputs, given, context);
    return {
      ...answered(scanAnswer(scanned)),
      options,
      findings: [...findings, ...scanFindings(scanned)],
      guarantees: [{ method: 'marginal', text: marginal.guarantee(targetOf(options.alpha)) }],
      tables: { columns: columnsTable(scanned, options.alpha) },
    };
  },
});
