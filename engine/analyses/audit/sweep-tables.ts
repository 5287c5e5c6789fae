// The audit again with one thing changed: the strength of equal-size, α, or the split.
import { type Estimate, isReal } from '../../core/estimate.js';
import type { MethodName } from '../../conformal/methods/index.js';
import { spreadOf } from '../../stats/spread.js';
import { mean } from '../../stats/arrays.js';
import { column, methodColumn } from '../../report/columns.js';
import type { Measured, ReportTable } from '../../report/report.js';
import type { Context } from '../analysis.js';
import type { Tested } from '../shared/advice/standing.js';
import { figureCells, figureColumns } from '../shared/method-figures.js';
import { redrawSplits } from '../shared/repeats.js';
import type { Prepared } from '../shared/prepare-sets.js';
import type { MeasuredFit, SetExperiment } from '../../conformal/sets/experiment.js';

export const frontierStrengths = (chosen: number): number[] =>
  [...new Set([0, 0.25, 0.5, 0.75, 1, chosen])].sort((a, b) => a - b);

export function frontierTable(frontier: MeasuredFit[], strengths: number[], alpha: number): ReportTable {
  return {
    title: 'What closing the gap costs',
    keys: ['strength'],
    columns: {
      strength: column(
        'Strength',
        'number',
        'How far equal-size goes: 0 keeps one threshold for all groups, 1 aims at equal sizes.',
      ),
      ...figureColumns(alpha),
    },
    rows: frontier.map((audited, i) => ({ strength: strengths[i], ...figureCells(audited) })),
  };
}

export function alphaTable(
  prepared: Prepared,
  methods: MethodName[],
  alphas: number[],
  { progress }: Context,
): ReportTable {
  const levels = [...new Set(alphas)].sort((a, b) => a - b);
  const columns = figureColumns(prepared.options.alpha);
  return {
    title: 'Other values of α',
    keys: ['alpha', 'method'],
    columns: {
      alpha: column('α', 'number', 'The share of rows that may be missed.'),
      method: methodColumn,
      ...columns,
      coverage: { ...columns.coverage, better: 'neither' },
    },
    rows: levels.flatMap((alpha, i) => {
      progress({ stage: `Auditing at α = ${alpha}`, fraction: i / levels.length });
      const fits = methods.map((name) => prepared.experiment.fit(name, { alpha }));
      return prepared.experiment
        .measure(fits, { lucky: true })
        .map((audited) => ({ alpha, method: audited.name, ...figureCells(audited) }));
    }),
  };
}

/** The mean of a figure, between the ends of the middle 95% of splits. */
function acrossSplits(figures: ((Estimate & { floor?: number }) | null)[]): Measured | null {
  const known = figures.filter((figure) => figure !== null);
  if (known.length === 0) return null;
  const { value, low, high } = spreadOf(known.map((figure) => figure.value));
  const floor = known[0].floor === undefined ? undefined : mean(known.map((figure) => figure.floor ?? 0));
  return { value, low: Math.min(low, value), high: Math.max(high, value), floor };
}

export function repeatSplits(
  experiment: SetExperiment,
  methods: MethodName[],
  lead: MethodName,
  repeats: number,
  { classes, guard }: Tested,
  context: Context,
) {
  const { settings } = experiment;
  const redrawn = redrawSplits(experiment, { methods, lead, withGaps: true, classes, guard }, repeats, context);
  const splits = redrawn.map(({ figures }) => figures.map((method) => figureCells(method)));
  const columns = Object.entries(figureColumns(settings.alpha));
  const table: ReportTable = {
    title: `Across ${repeats} splits: the mean, and the middle 95% of splits`,
    keys: ['method'],
    columns: {
      method: methodColumn,
      ...Object.fromEntries(columns),
      realGaps: column('Real in', 'rate', 'The share of splits in which the size gap was more than noise.'),
    },
    rows: methods.map((method, m) => {
      const figures = splits.map((split) => split[m]);
      const spreads = columns.map(([name]) => [name, acrossSplits(figures.map((all) => all[name]))] as const);
      return { method, ...Object.fromEntries(spreads), realGaps: mean(figures.map(({ sizeGap }) => +isReal(sizeGap))) };
    }),
  };
  return { table, leads: redrawn.map((split) => split.lead) };
}
