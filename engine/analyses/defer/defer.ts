import { targetOf } from '../../core/words.js';
import { answered } from '../../report/report.js';
import { defineAnalysis } from '../analysis.js';
import { readBatch } from './batch.js';
import { options } from './options.js';
import { everyBudget, measureBatch } from './outcomes.js';
import { deferralTables } from './tables.js';
import { deferralAnswer, deferralFindings, shareOf } from './words.js';

const WITHIN = { all: '', group: ' within each group', class: ' within each predicted class' };

export default defineAnalysis({
  title: 'Choose Which Cases to Defer',
  question: 'Which cases can be acted on, and what do the deferred ones get?',
  input: 'table',
  needs: ['probabilities'],
  examples: [
    'defer samples/insurance.csv --group ethnicity',
    'defer samples/insurance.csv --group gender --budget 0.12 --within group',
  ],
  options,
  declines: {
    weight: 'its budget is a share of the cases in the batch, and its guarantee needs every row to count alike',
    folds: 'it decides one batch as a whole, against one set of calibration rows',
    ordered: 'the likeliest label and the others get different thresholds, and no guarantee for ranges is known',
  },
  async run(inputs, given, context) {
    const batch = await readBatch(inputs, given);
    context.progress({ stage: 'Deciding each case' });
    const [figures, budgets] = [measureBatch(batch), everyBudget(batch)];
    const within = WITHIN[given.within];
    return {
      ...answered(deferralAnswer(batch, figures, budgets)),
      options: batch.options,
      findings: [
        ...batch.read.findings.filter(({ code }) => code !== 'unlabelled-rows'),
        ...deferralFindings(batch, figures, budgets),
      ],
      guarantees: [
        {
          method: 'stratcp',
          text: `On average over batches, at most ${shareOf(given.budget)} of the calls acted on are wrong${within}, and the sets cover at least ${targetOf(given.alpha)} of deferred cases${within}. Nothing for any one batch${given.within === 'group' ? '' : ' or group'}, and the confidence to act from holds for this batch only.`,
        },
      ],
      tables: deferralTables(batch, figures, budgets),
    };
  },
});
