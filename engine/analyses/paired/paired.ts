import * as z from 'zod';
import { PAIRED_NEEDS, readCalls } from '../../inputs/logs/paired-log.js';
import { answered, type Result } from '../../report/report.js';
import { seededRandom } from '../../stats/random.js';
import type { Inputs } from '../../tables/table.js';
import { type Context, defineAnalysis } from '../analysis.js';
import { seed } from '../options.js';
import { lipschitz } from '../shared/logs.js';
import { armsTable, gainsTable, groupsTable, refusalTables } from './arm-tables.js';
import { gatherArms, measureGaps } from './gather.js';
import { lipschitzTables } from './lipschitz-tables.js';
import { pairTables } from './pair-tables.js';
import { pairedAnswer, pairedFindings } from './words.js';

const schema = z.strictObject({ lipschitz, seed });

async function reportPaired(inputs: Inputs, options: z.output<typeof schema>, { progress }: Context): Promise<Result> {
  const table = await inputs.main();
  const log = await readCalls(table);
  progress({ stage: 'Resampling' });
  const { arms, alone } = gatherArms(log);
  const gaps = measureGaps(log, arms);
  const randomFor = (purpose: string) => seededRandom(options.seed, purpose);
  const all = {
    arms: armsTable(log, arms, randomFor('arms')),
    gains: gainsTable(log, arms, randomFor('gains')),
    groups: groupsTable(log, arms, randomFor('groups')),
    ...refusalTables(log, arms, options.seed),
    ...lipschitzTables(gaps, options.lipschitz, randomFor('lipschitz')),
    ...pairTables(log, arms[1], gaps, options.lipschitz),
  };
  const tables = Object.fromEntries(Object.entries(all).filter(([, { rows }]) => rows.length > 0));
  return {
    ...answered(pairedAnswer(log, tables, options.lipschitz)),
    options,
    findings: [...table.findings, ...log.findings, ...pairedFindings(log, arms[1], alone, tables)],
    tables,
  };
}

export default defineAnalysis({
  title: 'Compare Paired Answers',
  question: 'In the log of a metric-fair study, did similar questions get similar scores, and did pairing them help?',
  input: 'table',
  needs: PAIRED_NEEDS,
  examples: ['paired samples/paired_answers.csv', 'paired samples/paired_answers.csv --lipschitz 0.5 --details'],
  options: schema,
  run: reportPaired,
});
