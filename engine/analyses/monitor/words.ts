// The answer and the findings of a watch.
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { rowsIn } from '../../conformal/monitor/windows.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { pick } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { isShortOverall, shortfalls } from '../../stats/shortfall.js';
import { summarise } from '../../stats/summary.js';
import { formatCell, formatNumber, formatRate } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { groupPhrase } from '../gap-words.js';
import { optionalGroupFindings } from '../shared/optional-group.js';
import type { Log } from './log.js';
import { boundedSize, coverageOf, unboundedShare } from './tables.js';
import type { Lane, Watch } from './watch.js';

const whoOf = ({ groupColumns }: Log, { family, code, name }: Pick<Lane, 'family' | 'code' | 'name'>): string =>
  code === undefined
    ? 'all rows together'
    : family === 'classes'
      ? `the class ${quoted(name)}`
      : groupPhrase(groupColumns, name);

/** The first alarm of each lane that has one, in the order in which they would have been raised. */
function firstAlarms({ arrivals }: Log, lanes: Lane[]) {
  return lanes
    .flatMap((lane) => {
      const alarm = lane.windows.find(({ status }) => status === 'alarm')?.alarm;
      return alarm ? [{ lane, ...alarm, place: arrivals.indexOf(alarm.rows.at(-1)!) }] : [];
    })
    .sort((a, b) => a.place - b.place);
}

/** Who is under the target over the whole run, though no window of theirs has fallen from where they started. */
function standingGaps(log: Log, { runs: [fixed], lanes }: Watch): string[] {
  const { alpha, labelled, groups, baselines } = log;
  const hasFallen = (code?: number) =>
    lanes.some((lane) => lane.family === 'groups' && lane.code === code && lane.windows.some(({ alarm }) => alarm));
  const calibrated = baselines.groups.all?.n;
  const summary = summarise(pick(fixed.covered, labelled), groupingOf(log, labelled));
  if (isShortOverall({ summary, calibrated }, 1 - alpha) && !hasFallen())
    return [`all rows together, at ${formatRate(fixed.coverage.overall)}`];
  if (groups.levels.length < 2 || hasFallen()) return [];
  const rates = fixed.coverage.summaries.map((own, g) => ({
    summary: own,
    calibrated: baselines.groups.each[g]?.n ?? calibrated,
  }));
  return shortfalls(rates, 1 - alpha).flatMap((short, g) =>
    short && !hasFallen(g)
      ? `${groupPhrase(log.groupColumns, groups.levels[g])}, at ${formatRate(fixed.coverage.byGroup[g])}`
      : [],
  );
}

export function monitorAnswer(log: Log, watch: Watch): Answer {
  const { kind, alpha, labelled, sized, counts, origin, timeOf } = log;
  const [fixed, aci] = watch.runs;
  const [sizeName, unit] = kind === 'sets' ? (['Set sizes', 'labels'] as const) : (['Widths', 'number'] as const);
  const alarms = firstAlarms(log, watch.lanes);
  const [fallen, drifted] = [false, true].map((ofSize) =>
    alarms.filter(({ lane }) => (lane.family === 'sizes') === ofSize),
  );
  const names = (own: typeof alarms) =>
    listOf(
      own.map(({ lane }) => whoOf(log, lane)),
      3,
    );
  const began = ({ lane, rows }: (typeof alarms)[0]) =>
    `For ${whoOf(log, lane)}, in ${plural(rowsIn(rows, counts), 'row')} up to ${timeOf(rows.at(-1)!)},`;
  const windows = watch.lanes.flatMap((lane) => lane.windows);
  const tested = windows.length;
  const standing = standingGaps(log, watch);
  const meanSize = (run: typeof fixed) => formatNumber(boundedSize(log, run, sized)?.value ?? Infinity, unit);

  const evidence = [
    fallen[0] &&
      `${began(fallen[0])} coverage was ${formatRate(coverageOf(log, fixed, fallen[0].rows))}, against ${percent(Math.min(1, fallen[0].lane.baseline.mean))} ${origin}.`,
    drifted[0] &&
      `${began(drifted[0])} the mean ${kind === 'sets' ? 'size' : 'width'} was ${formatCell(boundedSize(log, fixed, drifted[0].rows), { unit })}, against ${formatNumber(drifted[0].lane.baseline.mean, unit)} ${origin}.`,
    standing.length > 0 && `Under the ${targetOf(alpha)} target over the whole run: ${listOf(standing, 3)}.`,
    labelled.length > 0
      ? `Over all ${plural(rowsIn(labelled, counts), 'labelled row')} coverage is ${formatRate(fixed.coverage.overall)}${alarms.length > 0 ? `, and ${count(windows.filter(({ alarm }) => alarm).length)} of ${plural(tested, 'window')} raised an alarm` : ''}.`
      : `No row has a label yet, so coverage is not known. The mean ${kind === 'sets' ? 'size' : 'width'} is ${formatCell(fixed.size.overall, { unit })}.`,
  ].filter((line): line is string => !!line);

  if (fallen.length > 0) {
    const fell = `fell for ${names(fallen)}, first by ${timeOf(fallen[0].rows.at(-1)!)}`;
    const isUnder = watch.lanes.some(
      ({ family, windows: own }) => family !== 'sizes' && own.some(({ alarm }) => alarm && alarm.mean < 1 - alpha),
    );
    return {
      headline: isUnder ? `Coverage did not hold: it ${fell}.` : `Coverage ${fell}, though not yet under its target.`,
      evidence,
      action: `Audit recent labelled rows and ship their calibration${aci ? ', or let the threshold adapt' : ''}.`,
      cost:
        aci &&
        `A threshold that adapts after each label (ACI) would have covered ${formatRate(aci.coverage.overall)}, with a mean ${kind === 'sets' ? 'size' : 'width'} of ${meanSize(aci)} against ${meanSize(fixed)}.`,
    };
  }
  if (drifted.length > 0) {
    return {
      headline: `${sizeName} have drifted for ${names(drifted)}, so the rows are not like those ${origin}.`,
      evidence,
      action:
        'Check that the model and its inputs are unchanged, and label some recent rows to see whether coverage holds.',
    };
  }
  if (tested === 0)
    return { headline: `Too few rows for one window of ${count(watch.window)}, so nothing was tested.`, evidence };
  const what = watch.lanes.some(({ family, windows: own }) => family !== 'sizes' && own.length > 0)
    ? ''
    : ` on ${sizeName.toLowerCase()}`;
  const but =
    standing.length > 0 ? ', but coverage has been under its target all along' : what && ', but coverage is untested';
  return {
    headline: `No alarm${what} in ${plural(tested, 'window')}${but}.`,
    evidence,
    action:
      standing.length > 0
        ? 'That is a standing gap, and no drift: audit these rows for a method that closes it.'
        : undefined,
  };
}

export function monitorFindings(log: Log, watch: Watch): Finding[] {
  const { groups, labelled, arrivals, sized, counts, kind, alpha } = log;
  const { runs, lanes, window, horizon } = watch;
  const names = groups.levels;
  const alarms = firstAlarms(log, lanes).map(({ lane }) => lane);
  const [fallen, drifted] = [false, true].map((ofSize) =>
    listOf(
      alarms.filter(({ family }) => (family === 'sizes') === ofSize).map((lane) => whoOf(log, lane)),
      20,
    ),
  );
  const standing = listOf(standingGaps(log, watch), 20);
  const everything = kind === 'sets' ? 'every label' : 'an infinite interval';
  const [fixedShare, aciShare = 0] = runs.map((run) => unboundedShare(run, sized));
  const isWatched = (g: number) =>
    lanes.some(({ family, code, windows }) => family !== 'classes' && code === g && windows.length > 0);
  const unwatched = names.length > 1 ? names.filter((_, g) => runs[0].size.summaries[g].rows > 0 && !isWatched(g)) : [];
  const [overall] = lanes.filter(({ code, rows }) => code === undefined && rows.length > 0);
  const windows = overall?.windows ?? [];
  const [all, withLabel] = [arrivals, labelled].map((rows) => rowsIn(rows, counts));
  const open = overall
    ? rowsIn(overall.rows, counts) - windows.reduce((rows, one) => rows + rowsIn(one.rows, counts), 0)
    : 0;

  return thoseFound([
    ...optionalGroupFindings(names, runs[0].size.summaries, Number(log.options.minGroup)),
    fallen !== '' &&
      warning('alarm', `Coverage fell further than chance explains for ${fallen}. Calibrate again on recent rows.`),
    drifted !== '' &&
      warning(
        'size-drift',
        `${kind === 'sets' ? 'Set sizes' : 'Widths'} moved further than chance explains for ${drifted}.`,
      ),
    standing !== '' &&
      warning(
        'standing-gap',
        `Under the target from the start, with no sign of drift: ${standing}. See audit for a method that closes the gap.`,
      ),
    fixedShare > 0 &&
      warning(
        'infinite-threshold',
        `${percent(fixedShare)} of rows get ${everything} from the fixed threshold, and can raise no alarm: α = ${alpha} needs at least ${plural(rowsNeeded(alpha), 'calibration row')} for each threshold.`,
      ),
    aciShare > 0 &&
      (aciShare > 0.01 ? warning : info)(
        'aci-unbounded',
        `ACI buys some of its coverage by giving ${everything} to ${plural(aciShare * sized.length, 'row')} (${percent(aciShare)}). A smaller ${mention('gamma')}, or ${mention('recent', 500)}, may make that rarer.`,
      ),
    windows.length === 0 &&
      warning(
        'no-window',
        `A window needs ${count(window)} rows. Wait for more, or set a smaller ${mention('window')}.`,
      ),
    unwatched.length > 0 &&
      info(
        'no-group-window',
        `Watched only among all rows, for want of a full window or of a figure ${log.origin}: ${listOf(unwatched.map(quoted), 10)}.`,
      ),
    windows.length > 0 &&
      open > 0 &&
      info('open-window', `The last ${plural(open, 'row')} will be tested when their window is full.`),
    horizon !== undefined &&
      windows.length > horizon &&
      warning(
        'past-horizon',
        `There are more windows than the ${count(horizon)} planned, so a false alarm is likelier than 5%. Raise ${mention('horizon')}.`,
      ),
    withLabel > 0 &&
      withLabel < all &&
      warning(
        'partly-labelled',
        `${percent(withLabel / all)} of the watched rows have a label. The test holds only if chance decides which rows get one.`,
      ),
  ]);
}
