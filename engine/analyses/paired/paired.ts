import * as z from 'zod';
import { defineAnalysis } from '../analysis.js';
import { lipschitz } from './log-format.js';
import { seed } from '../options.js';
import { reportPaired } from './report-paired.js';

const options = z.strictObject({ lipschitz, seed });

export type PairedOptions = z.output<typeof options>;

export default defineAnalysis({
  title: 'Compare Paired Answers',
  question: 'In the log of a metric-fair study, did similar questions get similar scores, and did pairing them help?',
  input: 'table',
  examples: ['paired samples/paired_answers.csv', 'paired samples/paired_answers.csv --lipschitz 0.5 --details'],
  options,
  run: reportPaired,
});
