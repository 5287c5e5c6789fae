import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, plural } from '../../core/words.js';
import { measureImpact, MOST_CELLS, MOST_MODEL_CELLS, needsModel } from '../../decisions/impact/impact.js';
import { DECISION_NEEDS, readDecisionLog } from '../../inputs/logs/decision-log.js';
import { answered, type Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import { type Context, defineAnalysis } from '../analysis.js';
import { impactAnswer } from './answer.js';
import { impactFindings } from './findings.js';
import { type ImpactOptions, options } from './options.js';
import { impactTables } from './tables.js';

async function reportImpact(inputs: Inputs, options: ImpactOptions, { progress }: Context): Promise<Result> {
  const table = await inputs.main();
  const log = await readDecisionLog(table, options);
  const { arms, groups } = log.decisions;
  const most = needsModel(options) ? MOST_MODEL_CELLS : MOST_CELLS;
  if (arms * groups > most) {
    const found = `${table.name} has ${plural(arms, 'arm')} and ${plural(groups, 'group')}, and the limit is ${count(most)} pairs of them`;
    const when = needsModel(options) ? ` with ${mention('adoption', false)} or an exchangeable correlation` : '';
    throw new InputError('limit-cells', `${found}${when}. Choose a coarser group column, or check ${mention('arm')}.`);
  }
  progress({ stage: 'Fitting the model' });
  const impact = measureImpact(log.decisions, log.marginal, options);
  return {
    ...answered(impactAnswer(log, impact)),
    options: { ...options, ...log.roles },
    findings: [...log.findings, ...impactFindings(log, impact, options.minGroup)],
    tables: impactTables(log, impact),
  };
}

export default defineAnalysis({
  title: 'Measure Impact on Decisions',
  question: "Do the sets help every group's decisions equally?",
  input: 'table',
  needs: DECISION_NEEDS,
  examples: [
    'impact samples/decisions.csv',
    'impact samples/decisions.csv --correlation exchangeable --no-adoption --details',
    'impact samples/decisions.csv --out decisions.fairset.json',
  ],
  options,
  run: reportImpact,
});
