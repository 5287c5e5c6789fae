import { readDecisions } from '../../inputs/read-decisions.js';
import { answered } from '../../report/report.js';
import { defineAnalysis } from '../analysis.js';
import { measureParity } from './measure.js';
import { parityOptions } from './options.js';
import { parityTables } from './tables.js';
import { parityAnswer, parityFindings } from './words.js';

export default defineAnalysis({
  title: "Compare the Model's Decisions",
  question: "Do the model's own decisions treat the groups alike?",
  input: 'table',
  needs: [['probabilities', 'decisions']],
  examples: [
    'parity samples/insurance.csv --group ethnicity --threshold 0.3',
    'parity samples/insurance.csv --group gender --positive insured',
    'parity samples/wages.csv --group parttime',
  ],
  options: parityOptions,
  declines: {
    folds: 'it sets no thresholds from the data, so every row is already tested',
    ordered: 'it judges single decisions, and makes no sets that could have holes',
  },
  async run(inputs, options) {
    const read = await readDecisions(inputs, options, options.threshold !== undefined);
    const parity = measureParity(read, options);
    return {
      ...answered(parityAnswer(parity)),
      options: { ...options, ...read.roles },
      findings: [...read.findings, ...parityFindings(parity)],
      tables: parityTables(parity),
    };
  },
});
