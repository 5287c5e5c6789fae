import { info } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { count, quoted } from '../../core/words.js';
import { measure } from '../../conformal/measure.js';
import { pick, sum } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import type { Result } from '../../report/report.js';
import { readSets, testedRows } from '../../inputs/read-sets.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { writtenSets } from '../cases.js';
import { groupFindings } from '../group-findings.js';
import { choose } from '../shared/advice/choose.js';
import { answerFields } from '../shared/advice/recommend.js';
import { judge } from '../shared/advice/standing.js';
import { verdictOn } from '../shared/advice/verdict.js';
import { SETS } from '../shared/advice/words.js';
import type { AuditOptions } from './options.js';
import { cellTable, classTables } from './class-tables.js';
import { groupTables, methodsTable, placesBySize } from './method-tables.js';

const METHOD = 'given';

/** The audit of sets that another tool made, or of tallies of them. Nothing is calibrated, so every row that is not set aside is a test row. */
export async function auditGivenSets(inputs: Inputs, options: AuditOptions, context: Context): Promise<Result> {
  const { alpha, seed, minGroup } = options;
  const read = await readSets(inputs, options, [], { weight: true });
  const { table, groups, labels, classes, sizes, covered, roles, findings } = read;
  const rows = testedRows(read);
  if (rows.length === 0) throw new InputError('too-few-rows', `${table.name} has no labelled test rows to audit.`);

  const grouping = groupingOf(read, rows);
  const counts = { sizes: Uint16Array.from(pick(sizes, rows)), covered: pick(covered, rows) };
  const test = {
    words: SETS,
    groups: groups.levels,
    columns: roles.group,
    classes,
    alpha,
    seed,
    minGroup,
    grouping,
    labels: pick(labels, rows),
  };
  const sets = judge({ name: METHOD, counts, ...measure(counts, grouping, options) }, { covers: 'overall' }, test);
  if (roles.sets && !read.counts) {
    const [membersAt, subgroups] = [writtenSets(table, roles.sets, rows), { size: () => placesBySize(counts.sizes) }];
    const methods = [{ name: METHOD, ...counts, membersAt, subgroups }];
    context.offerCases?.({ read, truth: { codes: labels, levels: classes }, test: rows, methods });
  }
  const [byClass, byCell] = [classTables([sets], test), cellTable([sets], test)];
  const verdict = verdictOn(sets, test, { cells: { name: METHOD, standings: byCell.standings.get(METHOD) ?? [] } });
  const { method } = choose([sets], sets, { alpha, evens: 'size' }, () => []);
  const action = method
    ? 'No other method can be tried without the probabilities behind these sets.'
    : 'Do not rely on these sets as they are. Audit the probabilities behind them, to find a method that does better.';
  const all = sets.coverageOverall;
  const scope = `The sets ${roles.sets ? `in ${quoted(roles.sets)}` : 'that were tallied'} are audited as they are, on ${count(all.rows)} of ${count(read.counts ? sum(read.counts) : labels.length)} rows${all.weighted ? `, which by their weights have an effective sample size of ${count(all.n)}` : ''}. No option about methods, scores or repeats applies: for those, audit the probabilities.`;
  return {
    ...answerFields({ ...verdict, action }, method && METHOD),
    options: { alpha, seed, minGroup, ...roles },
    findings: [
      ...findings.filter(({ code }) => code !== 'random-split'),
      info('given-sets', scope),
      ...verdict.findings,
      ...groupFindings(groups.levels, sets.sizeByGroup, minGroup),
      ...byClass.findings,
      ...byCell.findings,
    ],
    guarantees: [
      {
        method: METHOD,
        text: 'Only what the tool that made them promises. Rows that it calibrated on will look better than new ones, and if it set a threshold for each group, a gap may be the luck of that calibration.',
      },
    ],
    tables: {
      methods: methodsTable([sets], byClass.tables.classCoverage, test),
      ...groupTables([sets], test),
      ...byClass.tables,
      ...byCell.tables,
    },
  };
}
