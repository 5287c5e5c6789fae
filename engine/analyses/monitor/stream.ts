// A file as scores in time order, whether it gives sets or intervals.
import { NO_LABEL, Part } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { boundScores, countIntervals, widen } from '../../conformal/apply/bounds.js';
import { countSets, type SetSizes } from '../../conformal/apply/count.js';
import { labelRows } from '../../conformal/rows.js';
import { pick } from '../../stats/arrays.js';
import type { RowFacts, RowRoles } from '../../inputs/predictions.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { openRows } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { readEither, withoutScoring } from '../shared/read-either.js';
import { scoreSets } from '../shared/prepare-sets.js';
import type { MonitorOptions } from './options.js';
import { findTime, readTimeline, type Timeline } from './timeline.js';

interface Scoring {
  /** The rows that may set a threshold. */
  calibrates: Int32Array;
  scoresOf: (rows: Int32Array) => Float64Array;
  /** Sizes are widths, for intervals. */
  apply: (rows: Int32Array, thresholds: Float64Array) => { covered: Uint8Array; sizes: SetSizes | Float64Array };
  options: Record<string, unknown>;
  findings: Finding[];
}

export interface Stream extends Omit<Scoring, 'calibrates'> {
  kind: 'sets' | 'intervals';
  facts: RowFacts & { roles: RowRoles };
  /** Labelled rows, in time order. */
  calibration: Int32Array;
  watched: Int32Array;
  /** The rows after calibration, labelled or not, in time order. */
  arrivals: Int32Array;
  label: Timeline['label'];
}

async function setScoring(read: ReadPredictions, parts: Uint8Array, given: MonitorOptions): Promise<Scoring> {
  const { experiment, options, findings } = await scoreSets({ ...read, parts }, given);
  const rowsAt = (index: Int32Array) => ({ index, groups: pick(read.groups.codes, index) });
  return {
    calibrates: experiment.split.calibration,
    scoresOf: (rows) => labelRows(rowsAt(rows), pick(read.labels, rows), experiment.scorer).scores,
    apply: (rows, byRow) =>
      countSets(
        experiment.scorer,
        rowsAt(rows),
        [{ threshold: Infinity, byRow }],
        given.empty,
        pick(read.labels, rows),
      )[0],
    options,
    findings,
  };
}

function intervalScoring(read: ReadIntervals, calibrates: Int32Array, given: MonitorOptions): Scoring {
  if (read.folds) {
    const message = `${read.table.name} has out-of-fold rows, and monitor needs one model's predictions throughout. Add --fold "" to take them as that.`;
    throw new InputError('bad-option', message);
  }
  const bounds = (read.quantiles ?? read.point)!;
  return {
    calibrates,
    scoresOf: (rows) => boundScores(bounds, read.truth, rows),
    apply: (rows, thresholds) => countIntervals(widen(bounds, rows, thresholds), read.truth, rows),
    options: { ...withoutScoring(given), ...read.roles },
    findings: read.findings,
  };
}

export async function readStream(inputs: Inputs, given: MonitorOptions): Promise<Stream> {
  const time = findTime(await openRows(inputs, given), given);
  const { kind, read } = await readEither(inputs, given, time === undefined ? [] : [time]);
  const isLabelled = (row: number) =>
    kind === 'sets' ? read.labels[row] !== NO_LABEL : !Number.isNaN(read.truth[row]);
  const { order, parts, label, findings } = await readTimeline(read, time, isLabelled, given.calibrateUntil);
  const marked = order.filter((row) => parts[row] === Part.calibration && isLabelled(row));
  const scoring = kind === 'sets' ? await setScoring(read, parts, given) : intervalScoring(read, marked, given);
  // A score that is learned keeps some of the marked rows for itself.
  const calibrates = new Uint8Array(parts.length);
  for (const row of scoring.calibrates) calibrates[row] = 1;
  const arrivals = order.filter((row) => parts[row] === Part.test);
  return {
    ...scoring,
    ...{ kind, facts: read, label, arrivals },
    calibration: marked.filter((row) => calibrates[row]),
    watched: arrivals.filter(isLabelled),
    options: { ...scoring.options, time: time ?? '' },
    findings: [...scoring.findings.filter(({ code }) => code !== 'random-split'), ...findings],
  };
}
