import { NO_LABEL, Part } from '../../core/columns.js';
import { info } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { count, quoted } from '../../core/words.js';
import { measure } from '../../conformal/measure.js';
import { pick, range, sum } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { isShortOverall } from '../../stats/shortfall.js';
import { summarise } from '../../stats/summary.js';
import type { Result } from '../../report/report.js';
import { readSets } from '../../inputs/read-sets.js';
import type { Inputs } from '../../tables/table.js';
import { groupFindings } from '../group-findings.js';
import type { AuditOptions } from './audit.js';
import { classTables } from './class-tables.js';
import { groupShortfall, shortfallFindings } from './coverage-findings.js';
import { groupTables, methodsTable } from './method-tables.js';
import { sizeVerdict } from './verdict.js';

const METHOD = 'given';

/** The audit of sets that another tool made, or of tallies of them. Nothing is calibrated, so every row that is not set aside is a test row. */
export async function auditGivenSets(inputs: Inputs, options: AuditOptions): Promise<Result> {
  const { alpha, seed, minGroup } = options;
  const read = await readSets(inputs, options, [], { weight: true });
  const { table, groups, parts, labels, classes, sizes, covered, roles, findings } = read;
  const times = read.counts ?? read.weights;
  const rows = range(labels.length).filter(
    (row) => labels[row] !== NO_LABEL && (!parts || parts[row] === Part.test) && times?.[row] !== 0,
  );
  if (rows.length === 0) throw new InputError('too-few-rows', `${table.name} has no labelled test rows to audit.`);

  const grouping = groupingOf(read, rows);
  const counts = { sizes: Uint16Array.from(pick(sizes, rows)), covered: pick(covered, rows) };
  const sets = { name: METHOD, counts, ...measure(counts, grouping, options) };
  const test = { grouping, groupNames: groups.levels, labels: pick(labels, rows), classNames: classes, alpha };
  const named = { names: groups.levels, columns: roles.group };
  const byClass = classTables([sets], test);
  const all = summarise(counts.covered, grouping);
  const scope = `The sets ${roles.sets ? `in ${quoted(roles.sets)}` : 'that were tallied'} are audited as they are, on ${count(all.rows)} of ${count(read.counts ? sum(read.counts) : labels.length)} rows${all.weighted ? `, which by their weights have an effective sample size of ${count(all.n)}` : ''}. No option about methods, scores or repeats applies: for those, audit the probabilities.`;
  return {
    verdict: [sizeVerdict(METHOD, sets, named), groupShortfall(sets, named, alpha)].filter(Boolean).join(' '),
    recommendation: {
      method: METHOD,
      text: 'No other method can be tried without the probabilities behind these sets.',
    },
    options: { alpha, seed, minGroup, ...roles },
    findings: [
      ...findings.filter(({ code }) => code !== 'random-split'),
      info('given-sets', scope),
      ...shortfallFindings(sets, named, alpha, isShortOverall({ summary: all }, 1 - alpha)),
      ...groupFindings(groups.levels, sets.sizeByGroup, minGroup),
      ...byClass.findings,
    ],
    guarantees: [
      {
        method: METHOD,
        text: 'Only what the tool that made them promises. Rows that it calibrated on will look better than new ones.',
      },
    ],
    tables: { methods: methodsTable([sets], test), ...groupTables([sets], test), ...byClass.tables },
  };
}
