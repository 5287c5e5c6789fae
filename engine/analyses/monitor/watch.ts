// The fixed threshold and ACI, run side by side over the watched rows, and cut into windows.
import { InputError } from '../../core/problem.js';
import { count } from '../../core/words.js';
import { independentRows, type Law } from '../../conformal/coverage-law/law.js';
import { adapt, ScorePool } from '../../conformal/monitor/aci.js';
import { windowsOf, windowTest, windowWorth } from '../../conformal/monitor/windows.js';
import { type Measurement, measure } from '../../conformal/measure.js';
import { pick, positionsByCode, range, sum } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import type { Grouping } from '../../stats/summary.js';
import type { MonitorOptions } from './options.js';
import type { Stream } from './stream.js';

const ALL_ROWS = '(all)';
const USUAL_WINDOW = 200;
const USUAL_HORIZON = 12;
const MOST_WINDOWS = { usual: 200, ever: 5000 };

/** One method's run. The arrays have an entry for each watched row. */
export interface Run extends Measurement, ReturnType<Stream['apply']> {
  name: 'static' | 'aci';
  thresholds: Float64Array;
  levels?: Float64Array;
}

/** A window's rows are positions among the watched rows. */
export type Window = { number: number; rows: Int32Array } & ReturnType<ReturnType<typeof windowTest>['judge']>;

/** All rows, or one group's. */
export interface Lane {
  name: string;
  group?: number;
  windows: Window[];
  limits: ReturnType<typeof windowTest>['limits'];
}

export interface Watch {
  runs: [fixed: Run, aci: Run];
  lanes: Lane[];
  grouping: Grouping;
  window: number;
  horizon: number;
}

function windowSize(rows: number, given: number | undefined): number {
  if (given === undefined) return USUAL_WINDOW * Math.ceil(rows / (USUAL_WINDOW * MOST_WINDOWS.usual));
  if (rows / given <= MOST_WINDOWS.ever) return given;
  const message = `--window ${given} makes more than ${count(MOST_WINDOWS.ever)} windows, which is the limit. Use at least ${Math.ceil(rows / MOST_WINDOWS.ever)}.`;
  throw new InputError('limit-windows', message);
}

export function watchStream(stream: Stream, options: MonitorOptions): Watch {
  const { alpha, gamma, recent, perGroup } = options;
  const { calibration, watched, facts } = stream;
  const { codes, levels: names } = facts.groups;
  const grouping = groupingOf(facts, watched);
  const [known, scores] = [stream.scoresOf(calibration), stream.scoresOf(watched)];
  const members = positionsByCode(grouping.codes, names.length);
  const own = positionsByCode(pick(codes, calibration), names.length);
  const shared = new ScorePool(known);
  const [fixed, adapted, levels] = [0, 1, 2].map(() => new Float64Array(watched.length));
  members.forEach((rows, g) => {
    const source = perGroup ? pick(known, own[g]) : known;
    const pool = perGroup ? new ScorePool(source) : shared;
    const steps = adapt(recent ? new ScorePool(source, recent) : pool, pick(scores, rows), alpha, gamma);
    const threshold = pool.threshold(alpha);
    for (let i = 0; i < rows.length; i++) {
      fixed[rows[i]] = threshold;
      adapted[rows[i]] = steps.thresholds[i];
      levels[rows[i]] = steps.levels[i];
    }
  });
  const runOf = (name: Run['name'], thresholds: Float64Array): Run => {
    const { covered, sizes } = stream.apply(watched, thresholds);
    return { name, thresholds, covered, sizes, ...measure({ covered, sizes }, grouping, options) };
  };
  const runs: Watch['runs'] = [runOf('static', fixed), { ...runOf('aci', adapted), levels }];

  const window = windowSize(watched.length, options.window);
  const horizon = options.horizon ?? Math.max(USUAL_HORIZON, Math.floor(watched.length / window));
  const lawOf = (rows: Int32Array): Law => ({ n: independentRows(rows, facts.units), alpha });
  const overall = lawOf(calibration);
  const watchedGroups = names.length > 1 ? [...names.keys()].filter((g) => members[g].length >= window) : [];
  const laneOf = (name: string, rows: Int32Array, law: Law, group?: number): Lane => {
    const cut = windowsOf(rows, window);
    const worth = grouping.units && cut.length > 0 ? windowWorth(cut, runs[0].covered, grouping.units) : window;
    const test = windowTest(worth, law, horizon * (1 + watchedGroups.length));
    const windows = cut.map((one, w) => ({
      number: w + 1,
      rows: one,
      ...test.judge(sum(pick(runs[0].covered, one)), window),
    }));
    return { name, group, windows, limits: test.limits };
  };
  const lanes = [
    laneOf(ALL_ROWS, range(watched.length), overall),
    ...watchedGroups.map((g) => laneOf(names[g], members[g], perGroup ? lawOf(pick(calibration, own[g])) : overall, g)),
  ];
  return { runs, lanes, grouping, window, horizon };
}
