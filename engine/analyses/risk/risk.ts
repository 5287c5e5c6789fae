import { SENTENCE_NEEDS } from '../../inputs/read-sentences.js';
import { targetOf } from '../../core/words.js';
import { answered } from '../../report/report.js';
import { readSentences } from '../../inputs/read-sentences.js';
import { defineAnalysis } from '../analysis.js';
import { noGroupFinding, withOptionalGroup } from '../shared/optional-group.js';
import { controlRisk } from './control.js';
import { options } from './options.js';
import { riskTables } from './tables.js';
import { tasksOf } from './tasks.js';
import { controlFindings, riskAnswer } from './words.js';

export default defineAnalysis({
  title: 'Bound the Errors Left Unflagged',
  question: 'What must be flagged for review, to bound the errors that are missed?',
  input: 'table',
  needs: SENTENCE_NEEDS,
  examples: [
    'risk samples/synthetic_summaries.csv',
    'risk samples/synthetic_summaries.csv --group category --alpha 0.1',
  ],
  options,
  declines: {
    weight: 'its rows are sentences, and its guarantee needs every document to count alike',
    folds: 'its guarantee is for one cut from one set of calibration documents',
    ordered: 'it flags sentences, and makes no sets of classes',
  },
  async run(inputs, given) {
    const read = await withOptionalGroup(given, (roles) => readSentences(inputs, roles));
    const count = read.groups.levels.length;
    const methods = (['marginal', 'mondrian'] as const).slice(0, count > 1 ? 2 : 1);
    const controls = tasksOf(read, given).flatMap((task) =>
      methods.map((method) => controlRisk(task, method, count, given)),
    );
    const bound = `On average over new documents, a risk of at most ${targetOf(1 - given.alpha)} in each task`;
    const promises = {
      marginal: `${bound}. Nothing for any one document or group, nor for errors that the labels miss.`,
      mondrian: `${bound} and each group. Nothing for any one document, and harder groups get more flags.`,
    };
    return {
      ...answered(riskAnswer(controls, read, given.alpha)),
      options: { ...given, ...read.roles },
      findings: [
        ...read.findings,
        ...noGroupFinding(read.groups.levels),
        ...controls.flatMap((control) => controlFindings(control, read, given)),
      ],
      guarantees: methods.map((method) => ({ method, text: promises[method] })),
      tables: riskTables(controls, read, given.alpha),
    };
  },
});
