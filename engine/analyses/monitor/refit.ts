// With no report and no served sets: calibrate on the earliest rows, and run a fixed threshold and ACI over the rest.
import { NO_LABEL, Part } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { targetOf } from '../../core/words.js';
import { applyIntervals, applySets, type Outcomes } from '../../conformal/apply/apply.js';
import { boundScores } from '../../conformal/apply/bounds.js';
import { independentRows } from '../../conformal/coverage-law/law.js';
import { aciBound, adapt, ScorePool } from '../../conformal/monitor/aci.js';
import { labelRows } from '../../conformal/rows.js';
import { pick, positionsByCode } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { summariseByGroup } from '../../stats/summary.js';
import { formatNumber } from '../../report/format.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { openRows } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { scoreSets } from '../shared/prepare-sets.js';
import { readEither, withoutScoring } from '../shared/read-either.js';
import { measuredCoverage, promised } from './baselines.js';
import type { Log, Run } from './log.js';
import type { MonitorOptions } from './options.js';
import { findTime, readTimeline, type Timeline } from './timeline.js';

const GAMMA = 0.01;

interface Scoring {
  /** The rows that may set a threshold. */
  calibrates: Int32Array;
  scoresOf: (rows: Int32Array) => Float64Array;
  apply: (rows: Int32Array, thresholds: Float64Array) => Outcomes;
  options: Record<string, unknown>;
  findings: Finding[];
}

async function setScoring(read: ReadPredictions, parts: Uint8Array, given: MonitorOptions): Promise<Scoring> {
  const { experiment, options, findings } = await scoreSets({ ...read, parts }, given);
  const { scorer } = experiment;
  const calibration = { score: scorer.spec, seed: scorer.seed, empty: given.empty };
  const rowsAt = (index: Int32Array) => ({ index, groups: pick(read.groups.codes, index) });
  return {
    calibrates: experiment.split.calibration,
    scoresOf: (rows) => labelRows(rowsAt(rows), pick(read.labels, rows), scorer).scores,
    apply: (index, byRow) =>
      applySets(calibration, [{ threshold: Infinity, byRow }], {
        ...{ index, probabilities: read.probabilities, draws: scorer.draws },
        labels: pick(read.labels, index),
      })[0],
    options,
    findings,
  };
}

function intervalScoring(read: ReadIntervals, calibrates: Int32Array, given: MonitorOptions): Scoring {
  if (read.folds) {
    const message = `${read.table.name} has out-of-fold rows, and monitor needs one model's predictions throughout. Add ${mention('fold', '')} to take them as that.`;
    throw new InputError('bad-option', message);
  }
  const { truth } = read;
  const point = (read.quantiles ?? read.point)!;
  return {
    calibrates,
    scoresOf: (rows) => boundScores(point, truth, rows),
    apply: (index, byRow) => applyIntervals({ threshold: Infinity, byRow }, { index, point, truth }),
    options: { ...withoutScoring(given), ...read.roles },
    findings: read.findings,
  };
}

/** Which rows calibrate: those before `until`, or those that are marked, or else the earliest fifth. */
function partRows(
  { table, parts: marked }: Pick<ReadPredictions, 'table' | 'parts'>,
  { order, times, timeOf, cutAt, findings }: Timeline,
  isLabelled: (row: number) => boolean,
  until: string | undefined,
): Uint8Array {
  const parts = marked?.slice() ?? new Uint8Array(order.length).fill(Part.test);
  const inUse = order.filter((row) => parts[row] !== Part.unused);
  if (until) {
    const end = cutAt(until);
    for (const row of inUse) parts[row] = times[row] < end ? Part.calibration : Part.test;
  } else if (!parts.includes(Part.calibration)) {
    const labelled = inUse.filter(isLabelled);
    const first = labelled[Math.floor(labelled.length / 5)];
    for (const row of inUse.subarray(0, Math.max(0, inUse.indexOf(first)))) parts[row] = Part.calibration;
    const text = `The earliest fifth of the labelled rows calibrate, up to ${first === undefined ? 'none' : timeOf(first)}. Set the day of launch with ${mention('calibrateUntil')}, or watch what you shipped with ${mention('report')}.`;
    findings.push(info('earliest-fifth', text));
  }
  for (const part of [Part.calibration, Part.test]) {
    if (inUse.some((row) => parts[row] === part && isLabelled(row))) continue;
    const dated = inUse.filter((row) => Number.isFinite(times[row]));
    const span =
      dated.length > 0
        ? ` Its rows run from ${timeOf(dated[0])} to ${timeOf(dated.at(-1)!)}; set ${mention('calibrateUntil')} between the two.`
        : '';
    const lacking = part === Part.test ? 'to watch' : 'to calibrate on';
    throw new InputError('too-few-rows', `${table.name} has no labelled rows ${lacking}.${span}`);
  }
  return parts;
}

/** The values of some rows, at their places among all the rows of the file. */
function scatter<Values extends Run['sizes']>(values: Values, rows: Int32Array, length: number): Values {
  const all = new (values.constructor as new (length: number) => Values)(length);
  for (let i = 0; i < rows.length; i++) all[rows[i]] = values[i];
  return all;
}

export async function refitLog(inputs: Inputs, asked: MonitorOptions): Promise<Log> {
  for (const option of ['weight', 'method'] as const) {
    const message = `${mention(option)} is for watching what was shipped. Name its audit with ${mention('report')}, or leave it out.`;
    if (asked[option]) throw new InputError('conflicting-options', message);
  }
  const given = { ...asked, gamma: asked.gamma ?? GAMMA };
  const { alpha, gamma, recent, perGroup } = given;
  const time = findTime(await openRows(inputs, given), given);
  const { kind, read } = await readEither(inputs, given, time === undefined ? [] : [time]);
  const { groups, units } = read;
  const isLabelled = (row: number) =>
    kind === 'sets' ? read.labels[row] !== NO_LABEL : !Number.isNaN(read.truth[row]);
  const timeline = await readTimeline(read.table, time);
  const { order, timeOf } = timeline;
  const parts = partRows(read, timeline, isLabelled, given.calibrateUntil);
  const marked = order.filter((row) => parts[row] === Part.calibration && isLabelled(row));
  const scoring = kind === 'sets' ? await setScoring(read, parts, given) : intervalScoring(read, marked, given);
  // A score that is learned keeps some of the marked rows for itself.
  const calibrates = new Uint8Array(order.length);
  for (const row of scoring.calibrates) calibrates[row] = 1;
  const calibration = marked.filter((row) => calibrates[row]);
  const arrivals = order.filter((row) => parts[row] === Part.test);
  const labelled = arrivals.filter(isLabelled);

  const [known, scores] = [scoring.scoresOf(calibration), scoring.scoresOf(labelled)];
  const [own, members] = [calibration, labelled].map((rows) =>
    positionsByCode(pick(groups.codes, rows), groups.levels.length),
  );
  const shared = new ScorePool(known);
  const [fixed, adapted, levels] = [0, 1, 2].map(() => new Float64Array(labelled.length));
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
  const byRow = <Values extends Run['sizes']>(values: Values) => scatter(values, labelled, order.length);
  const runOf = (name: Run['name'], thresholds: Float64Array): Run => {
    const { covered, sizes } = scoring.apply(labelled, thresholds);
    return { name, thresholds: byRow(thresholds), covered: byRow(covered), sizes: byRow(sizes) };
  };

  const promisedBy = (rows: Int32Array) => promised(independentRows(rows, units), alpha);
  const all = promisedBy(calibration);
  const atStart = scoring.apply(calibration, new Float64Array(calibration.length).fill(shared.threshold(alpha)));
  const each = summariseByGroup(atStart.covered, groupingOf(read, calibration)).map((summary, g) => {
    if (perGroup) return promisedBy(pick(calibration, own[g]));
    return given.against === 'target' || summary.rows === 0 ? all : measuredCoverage(summary, alpha);
  });
  const fewest = Math.min(...members.map(({ length }) => length || Infinity));
  const bound = formatNumber(Math.min(1, aciBound(alpha, gamma, fewest)), 'points');
  return {
    ...{ kind, alpha, groups, units, arrivals, labelled, timeOf },
    groupColumns: read.roles.group ?? [],
    sized: labelled,
    runs: [runOf('static', fixed), { ...runOf('aci', adapted), levels: byRow(levels) }],
    baselines: { groups: { all, each } },
    origin: 'at calibration',
    options: { ...scoring.options, time: time ?? '' },
    findings: [...scoring.findings.filter(({ code }) => code !== 'random-split'), ...timeline.findings],
    guarantees: [
      {
        method: 'static',
        text: `At least ${targetOf(alpha)} coverage ${perGroup ? 'in every group' : 'over all rows'} while rows stay like the calibration rows, and nothing once they drift.`,
      },
      {
        method: 'aci',
        text: `However the rows drift, coverage over the whole run ends no more than ${bound} below ${targetOf(alpha)}${groups.levels.length > 1 ? ' in every group' : ''}. Nothing for any one window, and each label must arrive before the next row.`,
      },
    ],
  };
}
