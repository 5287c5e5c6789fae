import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { comparisonTables } from './comparison-tables.js';
import { conditionTables } from './condition-tables.js';
import { flipsFindings } from './findings.js';
import type { FlipsOptions } from './flips.js';
import { floorTables } from './floor-tables.js';
import { measureAgreement } from './measure-agreement.js';
import { measureLog } from './measure-log.js';
import { readLog } from './read-log.js';
import { readRanges } from './read-ranges.js';
import { flipsVerdict } from './verdict.js';

export async function reportFlips(inputs: Inputs, options: FlipsOptions, context: Context): Promise<Result> {
  const table = await inputs.main();
  const log = await readLog(table, options);
  const ranges = await readRanges(options.ranges ? await inputs.named('ranges', options.ranges) : table, table, log);
  const measures = measureLog(log, ranges, options, context);
  const { floors, ...others } = floorTables(measures, measureAgreement(measures, log.models.levels, options.seed));
  const tables = { floors, ...comparisonTables(measures.comparisons), ...others, ...conditionTables(measures) };
  const conditions = log.conditions.levels;
  return {
    verdict: flipsVerdict(log, measures),
    options: {
      ...options,
      ...log.roles,
      reference: conditions[log.reference],
      controls: log.controls.map((at) => conditions[at]),
    },
    findings: [...log.findings, ...flipsFindings(log, measures), ...(ranges?.findings ?? [])],
    tables: Object.fromEntries(
      Object.entries(tables).filter(([name, { rows }]) => name === 'floors' || rows.length > 0),
    ),
  };
}
