// Where rows have a time: do thresholds from the earlier ones cover the later ones?
import { type Finding, info, warning } from '../../core/finding.js';
import { quoted, targetOf } from '../../core/words.js';
import type { Experiment } from '../../conformal/experiment.js';
import { splitsInTime } from '../../conformal/later.js';
import { rowsBehind } from '../../conformal/threshold.js';
import { sizeEstimate } from '../../stats/by-group.js';
import { shortfalls } from '../../stats/shortfall.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import { column, coverageColumn, methodColumn, rowsColumn } from '../../report/columns.js';
import { formatCell } from '../../report/format.js';
import type { Column, ReportTable } from '../../report/report.js';
import type { RowFacts, RowRoles } from '../../inputs/predictions.js';
import { timeWriter } from '../../inputs/times.js';

export interface Later {
  tables: { later?: ReportTable };
  findings: Finding[];
  /** Only when the later rows are surely short: a sentence for the verdict, and one for the advice. */
  evidence?: string;
  action?: string;
}

/** The first of `methods` that fails is the one that is spoken of. `size` is the column of set sizes or of widths. */
export function testOnLater<Name extends string>(
  experiment: Experiment<Name>,
  { times, roles }: RowFacts & { roles: RowRoles },
  methods: Name[],
  size: Record<string, Column>,
): Later {
  const { settings, data } = experiment;
  const { alpha } = settings;
  const names = [...new Set(methods)].filter((name) => !experiment.methods[name].ruleFor);
  const splits =
    times && names.length > 0 ? splitsInTime(experiment.rowsInUse(), times.values, settings, data.units) : [];
  if (!times || splits.length === 0) return { tables: {}, findings: [] };
  const write = timeWriter(times, roles.time!);
  const trials = splits.flatMap(({ from, split }) => {
    const again = experiment.redo(settings, split);
    const fits = names.map((name) => again.fit(name));
    return again.count(fits).map(({ covered, sizes }, m) => ({
      method: names[m],
      from: write(from),
      summary: summarise(covered, again.grouping),
      sizes: summarise(sizes, again.grouping),
      calibrated: rowsBehind(fits[m].training.calibration, fits[m].fitted.threshold),
    }));
  });
  const verdicts = shortfalls(trials, 1 - alpha);
  const [worst] = trials
    .filter((_, i) => verdicts[i])
    .sort((a, b) => names.indexOf(a.method) - names.indexOf(b.method) || a.summary.mean - b.summary.mean);
  const later: ReportTable = {
    title: 'Calibrated on earlier rows, tested on later ones',
    detail: !worst,
    keys: ['method', 'from'],
    columns: {
      method: methodColumn,
      from: column('From', 'name', 'The rows before this time calibrate, and all the others are tested.'),
      n: rowsColumn,
      coverage: coverageColumn(alpha),
      ...size,
    },
    rows: names
      .flatMap((name) => trials.filter(({ method }) => method === name))
      .map(({ method, from, summary, sizes }) => ({
        ...{ method, from, n: summary.rows, coverage: rateEstimate(summary) },
        [Object.keys(size)[0]]: sizeEstimate(sizes),
      })),
  };
  if (!worst) {
    const text = `Calibrated on the earlier rows by ${quoted(roles.time!)}, coverage of the later ones is not surely below target.`;
    return { tables: { later }, findings: [info('no-drift', text)] };
  }
  const coverage = formatCell(rateEstimate(worst.summary), coverageColumn(alpha));
  const evidence = `The rows drift: calibrated on those before ${worst.from}, ${worst.method} covers only ${coverage} of the later ones, against a target of ${targetOf(alpha)}.`;
  const action = 'Since the rows drift, recalibrate on recent rows, and watch the coverage with monitor.';
  const text = `${evidence} The other figures mix the times at random, which hides this. ${action}`;
  return { tables: { later }, findings: [warning('drift', text)], evidence, action };
}
