import { FLIP_NEEDS } from '../../inputs/logs/flip-layout.js';
import { readFlipLog } from '../../inputs/logs/flip-log.js';
import { readRanges } from '../../inputs/logs/flip-ranges.js';
import { answered, type Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import { type Context, defineAnalysis } from '../analysis.js';
import { flipsAnswer } from './answer.js';
import { comparisonTables } from './comparison-tables.js';
import { flipsFindings } from './findings.js';
import { measureAgreement, measureLog } from './measure.js';
import { conditionTables, floorTables } from './model-tables.js';
import { type FlipsOptions, options } from './options.js';

async function reportFlips(inputs: Inputs, options: FlipsOptions, context: Context): Promise<Result> {
  const table = await inputs.main();
  const log = await readFlipLog(table, options);
  const ranges = await readRanges(options.ranges ? await inputs.named('ranges', options.ranges) : table, table, log);
  const measures = measureLog(log, ranges, options, context);
  const reruns = floorTables(measures, measureAgreement(measures, log.models.levels, options.seed));
  const tables = { ...comparisonTables(measures.comparisons), ...reruns, ...conditionTables(measures) };
  const conditions = log.conditions.levels;
  return {
    ...answered(flipsAnswer(log, measures)),
    options: {
      ...options,
      ...log.roles,
      reference: conditions[log.reference],
      controls: log.controls.map((at) => conditions[at]),
    },
    findings: [...log.findings, ...flipsFindings(log, measures, options), ...(ranges?.findings ?? [])],
    tables: Object.fromEntries(
      Object.entries(tables).filter(([name, { rows }]) => name === 'floors' || rows.length > 0),
    ),
  };
}

export default defineAnalysis({
  title: 'Find Counterfactual Flips',
  question: 'Does a decision change with who is asking, more than it changes when nothing does?',
  input: 'table',
  needs: FLIP_NEEDS,
  examples: [
    'flips samples/loan_decisions.csv',
    'flips samples/loan_decisions.csv --descriptive age_72:review:up --details',
    'flips samples/loan_decisions.csv --out loans.fairset.json',
  ],
  options,
  run: reportFlips,
});
