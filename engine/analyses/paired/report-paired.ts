import { seededRandom } from '../../stats/random.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { gainsTable, groupsTable } from './accuracy-tables.js';
import { armsTable } from './arms-table.js';
import { gatherArms } from './gather-arms.js';
import { lipschitzTables } from './lipschitz-tables.js';
import { measureGaps } from './match-gaps.js';
import { pairTables } from './pair-tables.js';
import type { PairedOptions } from './paired.js';
import { readCalls } from './read-calls.js';
import { pairedFindings, pairedVerdict } from './words.js';

export async function reportPaired(inputs: Inputs, options: PairedOptions, { progress }: Context): Promise<Result> {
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
    ...lipschitzTables(gaps, options.lipschitz, randomFor('lipschitz')),
    ...pairTables(log, arms[1], gaps, options.lipschitz),
  };
  const tables = Object.fromEntries(Object.entries(all).filter(([, { rows }]) => rows.length > 0));
  return {
    verdict: pairedVerdict(log, tables, options.lipschitz),
    options,
    findings: [...table.findings, ...log.findings, ...pairedFindings(log, arms[1], alone, tables)],
    tables,
  };
}
