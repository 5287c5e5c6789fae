import { InputError } from '../../core/problem.js';
import { count, plural } from '../../core/words.js';
import { measureImpact, MOST_CELLS, MOST_MODEL_CELLS, needsModel } from '../../decisions/impact/impact.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { impactFindings } from './impact-findings.js';
import { impactTables } from './impact-tables.js';
import { impactVerdict } from './impact-verdict.js';
import type { ImpactOptions } from './impact.js';
import { readLog } from './read-log.js';

export async function reportImpact(inputs: Inputs, options: ImpactOptions, { progress }: Context): Promise<Result> {
  const table = await inputs.main();
  const log = await readLog(table, options);
  const { arms, groups } = log.decisions;
  const most = needsModel(options) ? MOST_MODEL_CELLS : MOST_CELLS;
  if (arms * groups > most) {
    const found = `${table.name} has ${plural(arms, 'arm')} and ${plural(groups, 'group')}, and the limit is ${count(most)} pairs of them`;
    const when = needsModel(options) ? ' with --no-adoption or an exchangeable correlation' : '';
    throw new InputError('limit-cells', `${found}${when}. Choose a coarser group column, or check --arm.`);
  }
  progress({ stage: 'Fitting the model' });
  const impact = measureImpact(log.decisions, options);
  return {
    verdict: impactVerdict(log, impact),
    options: { ...options, ...log.roles },
    findings: [...log.findings, ...impactFindings(log, impact, options.minGroup)],
    tables: impactTables(log, impact),
  };
}
