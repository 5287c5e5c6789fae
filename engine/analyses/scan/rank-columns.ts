import { isReal } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted, targetOf } from '../../core/words.js';
import { marginal } from '../../conformal/methods/marginal.js';
import { measure } from '../../conformal/measure.js';
import { pick } from '../../stats/arrays.js';
import { column, coverageGapColumn, sizeGapColumn } from '../../report/columns.js';
import { answered, type Result } from '../../report/report.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { groupCandidates } from '../../inputs/roles/facts.js';
import { givenColumn } from '../../inputs/roles/find.js';
import { groupBy } from '../../inputs/roles/groups.js';
import { isIdentifier, profileOf } from '../../inputs/roles/kinds.js';
import { sharedColumns } from '../../inputs/roles/rows.js';
import type { Inputs, Table } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { judge } from '../shared/advice/standing.js';
import { shortGroupsLine, sizeLine } from '../shared/advice/verdict.js';
import { SETS } from '../shared/advice/words.js';
import { marginalFindings } from '../shared/threshold-findings.js';
import { prepareSets } from '../shared/prepare-sets.js';
import type { ScanOptions } from './scan.js';

/** Whatever could be the group, and identifiers that many rows share, such as a site's. */
function usualColumns({ table, taken }: ReadPredictions): string[] {
  const isShared = (name: string) => 2 * profileOf(table, name).distinct < profileOf(table, name).cells.length;
  const shared = sharedColumns(table, taken).filter((name) => isIdentifier(name) && isShared(name));
  return [...groupCandidates(table, taken), ...shared];
}

async function groupsOf(table: Table, name: string, findings: Finding[]) {
  try {
    return [{ name, ...(await groupBy(table, { group: [name] })) }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    findings.push(info('column-skipped', `${quoted(name)} is left out. ${error.message}`));
    return [];
  }
}

/** Marginal sets do not depend on the groups, so one set of sets serves every column. */
export async function rankColumns(inputs: Inputs, given: ScanOptions, { progress }: Context): Promise<Result> {
  const prepared = await prepareSets(inputs, { ...given, group: [] }, { sampling: true });
  const { predictions, experiment, options, findings } = prepared;
  const { table, taken } = predictions;
  const names = [
    ...new Set(given.columns?.map((name) => givenColumn(table, 'columns', name)) ?? usualColumns(predictions)),
  ];
  if (names.length === 0)
    throw new InputError(
      'no-columns',
      `${table.name} has no column that could hold groups. Add one, or name it with ${mention('columns')}.`,
    );
  await table.read({ text: names });
  const candidates = [];
  for (const name of names) candidates.push(...(await groupsOf(table, name, findings)));

  const [overall] = experiment.measure([experiment.fit('marginal')]);
  findings.push(...marginalFindings(overall, predictions));
  const measured = candidates.map(({ name, groups }, i) => {
    progress({ stage: `Measuring ${name}`, fraction: i / candidates.length });
    const grouping = {
      ...experiment.grouping,
      codes: pick(groups.codes, experiment.test.index),
      count: groups.levels.length,
    };
    const setting = {
      ...options,
      words: SETS,
      groups: groups.levels,
      columns: [name],
      grouping,
      comparisons: candidates.length,
    };
    const sets = judge({ ...overall, ...measure(overall.counts, grouping, setting) }, marginal, setting);
    return { ...sets, name, levels: groups.levels, setting };
  });
  const ranked = measured.toSorted((a, b) => (b.sizeGap?.gap.value ?? -1) - (a.sizeGap?.gap.value ?? -1));

  const passedOver = sharedColumns(table, [...taken, ...names]).map(quoted);
  if (passedOver.length > 0)
    findings.push(
      info(
        'columns-not-scanned',
        `Not looked at: ${listOf(passedOver, 10)}. Name any that holds groups in ${mention('columns')}.`,
      ),
    );
  const partial = ranked
    .filter(({ sizeByGroup }) => sizeByGroup.some(({ n }) => n < options.minGroup))
    .map(({ name }) => quoted(name));
  if (partial.length > 0) {
    findings.push(
      info(
        'small-group',
        `Groups with fewer than ${options.minGroup} test rows are left out of the gaps of ${listOf(partial, 10)}. Audit by such a column to see them.`,
      ),
    );
  }
  const shortfalls = ranked.flatMap((sets) => shortGroupsLine(sets, sets.setting) ?? []);
  findings.push(...shortfalls.map((text) => warning('under-covered-group', text)));
  const real = ranked.filter(({ sizeGap }) => isReal(sizeGap?.gap));
  const looked = `Allowing for the ${plural(candidates.length, 'column')} looked at,`;
  const [shown] = [...real, ...ranked].filter(({ sizeGap }) => sizeGap);
  const sizes =
    real.length === 0
      ? 'no size gap is distinguishable from noise'
      : `set size really differs by ${listOf(real.map(({ name }) => name))}`;
  const uncovered = ranked.filter((sets) => shortGroupsLine(sets, sets.setting)).map(({ name }) => name);
  const short =
    uncovered.length > 0
      ? `${real.length > 0 ? ', and' : ', but'} some group is under-covered by ${listOf(uncovered)}`
      : '';
  return {
    ...answered({
      headline: `${looked} ${sizes}${short}.`,
      evidence: [...(shown ? [sizeLine(shown, shown.setting)] : []), ...shortfalls.slice(0, 3)],
      action:
        real.length + uncovered.length > 0
          ? `Audit with ${mention('group', real[0]?.name ?? uncovered[0])} to see what to do about it.`
          : undefined,
    }),
    options: { ...options, group: undefined, columns: names },
    findings,
    guarantees: [{ method: 'marginal', text: marginal.guarantee(targetOf(options.alpha)) }],
    tables: {
      columns: {
        title: 'Columns, by the size gap of marginal sets',
        keys: ['column'],
        columns: {
          column: column('Column', 'name', 'A column whose values, or quartile bands, are taken as the groups.'),
          groups: column('Groups', 'count', 'How many groups it makes.'),
          sizeGap: sizeGapColumn,
          coverageGap: coverageGapColumn,
          larger: column('Larger sets', 'name', 'The group with the larger sets, of the pair that shows the gap.'),
          smaller: column('Smaller sets', 'name', 'The group with the smaller sets, of that pair.'),
        },
        rows: ranked.map(({ name, levels, sizeGap, coverageGap }) => ({
          column: name,
          groups: levels.length,
          sizeGap: sizeGap?.gap ?? null,
          coverageGap: coverageGap?.gap ?? null,
          larger: sizeGap && levels[sizeGap.pair[0]],
          smaller: sizeGap && levels[sizeGap.pair[1]],
        })),
      },
    },
  };
}
