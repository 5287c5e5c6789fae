// A log cut into lanes, each of which is watched window by window, and its figures over the whole run.
import type { Categorical } from '../../core/columns.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count } from '../../core/words.js';
import {
  type Baseline,
  fixedHorizon,
  openHorizon,
  rowsIn,
  type Series,
  USUAL_WINDOW,
  watchSeries,
  type Window,
} from '../../conformal/monitor/windows.js';
import { ALL_ROWS } from '../../report/columns.js';
import { pick, positionsByCode } from '../../stats/arrays.js';
import { type ByGroup, groupingOf, measureByGroup } from '../../stats/by-group.js';
import type { Baselines, Log, Run } from './log.js';
import type { MonitorOptions } from './options.js';

const USUAL_HORIZON = 12;
const MOST_WINDOWS = { usual: 200, ever: 5000, ofAllLanes: 4000, atLeast: 10 };

/** One figure of all rows, of a group or of a class. */
export interface Lane {
  family: keyof Log['baselines'];
  name: string;
  /** The group or class. All rows together have none. */
  code?: number;
  rows: Int32Array;
  baseline: Baseline;
  windows: Window[];
}

export interface Watch {
  runs: (Run & { coverage: ByGroup; size: ByGroup })[];
  lanes: Lane[];
  /** The smallest window. */
  window: number;
  /** Unless there is one, the log may grow for ever. */
  horizon?: number;
}

function windowSize(rows: number, given: number | undefined): number {
  if (given === undefined) return USUAL_WINDOW * Math.ceil(rows / (USUAL_WINDOW * MOST_WINDOWS.usual));
  if (rows / given <= MOST_WINDOWS.ever) return given;
  const message = `${mention('window', given)} makes more than ${count(MOST_WINDOWS.ever)} windows, which is the limit. Use at least ${Math.ceil(rows / MOST_WINDOWS.ever)}.`;
  throw new InputError('limit-windows', message);
}

function lanesOf(
  family: Lane['family'],
  baselines: Baselines | undefined,
  by: Categorical | undefined,
  rows: Int32Array,
) {
  if (!baselines || !by) return [];
  const members = by.levels.length > 1 ? positionsByCode(pick(by.codes, rows), by.levels.length) : [];
  const each = members.map((own, code) => ({
    name: by.levels[code],
    code,
    rows: pick(rows, own),
    baseline: baselines.each[code],
  }));
  return [{ name: ALL_ROWS, rows, baseline: baselines.all }, ...each].flatMap(({ baseline, ...lane }) =>
    baseline ? [{ ...lane, family, baseline }] : [],
  );
}

export function watchLog(log: Log, options: MonitorOptions): Watch {
  const { baselines, groups, classes, labelled, sized, counts } = log;
  const total = rowsIn(sized, counts);
  const isOpen = !!options.report && options.horizon === undefined;
  const window = isOpen ? (options.window ?? USUAL_WINDOW) : windowSize(total, options.window);
  const horizon = isOpen ? undefined : (options.horizon ?? Math.max(USUAL_HORIZON, Math.floor(total / window)));
  // A report settles the lanes once and for all, so that a longer log repeats the tests of a shorter one.
  const planned = [
    ...lanesOf('groups', baselines.groups, groups, labelled),
    ...lanesOf('classes', baselines.classes, classes, labelled),
    ...lanesOf('sizes', baselines.sizes, groups, sized),
  ].filter((lane) => options.report || !('code' in lane) || rowsIn(lane.rows, counts) >= window);
  const share = Math.floor(MOST_WINDOWS.ofAllLanes / planned.length);
  const most = Math.max(MOST_WINDOWS.atLeast, Math.min(MOST_WINDOWS.usual, share));

  const [{ covered, sizes }] = log.runs;
  const lanes = planned.map((lane): Lane => {
    const { rows, family, baseline } = lane;
    const { units, weights, periods } = log;
    const figure =
      family === 'sizes'
        ? ({ measure: 'size', values: sizes } as const)
        : ({ measure: 'coverage', values: covered } as const);
    const series: Series = { ...figure, rows, units, weights, counts, periods };
    const scales = horizon ? fixedHorizon(window, horizon) : openHorizon(rowsIn(rows, counts), window, most);
    return { ...lane, windows: watchSeries(series, baseline, scales, planned.length) };
  });
  const [withLabel, withSize] = [labelled, sized].map((rows) => groupingOf(log, rows));
  const runs = log.runs.map((run) => ({
    ...run,
    coverage: measureByGroup(pick(run.covered, labelled), withLabel, 'rate', options),
    size: measureByGroup(pick(run.sizes, sized), withSize, 'size', options),
  }));
  return { runs, lanes, window, horizon };
}
