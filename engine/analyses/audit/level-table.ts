import { meanEstimate, summariseByGroup } from '../../stats/summary.js';
import { column, groupColumn, methodColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { MeasuredFit } from '../../conformal/sets/experiment.js';
import type { TestRows } from './audited.js';

/** For a method that gives each row its own level: a hard group may be given low coverage instead of large sets. */
export function levelTable(
  { name: method, counts }: MeasuredFit,
  levels: Float64Array,
  { grouping, groups }: TestRows,
): ReportTable {
  const missesPerLevel = levels.map((level, i) => (counts.covered[i] ? 0 : 1 / level));
  const [level, missed] = [levels, missesPerLevel].map((values) =>
    summariseByGroup(values, grouping).map(meanEstimate),
  );
  return {
    title: 'Levels',
    keys: ['method', 'group'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      level: column('Mean level', 'rate', 'The chance of a miss that the rows were allowed, on average.', 'lower'),
      missesPerLevel: column(
        'Misses per level',
        'number',
        'Each miss divided by its level. Over all rows, it averages at most 1.',
        'lower',
      ),
    },
    rows: groups.map((group, g) => ({ method, group, level: level[g], missesPerLevel: missed[g] })),
  };
}
