import { type Finding, info, warning } from '../../core/finding.js';
import { count, listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { aciBound } from '../../conformal/monitor/aci.js';
import { mean, pick } from '../../stats/arrays.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { formatNumber, formatRate } from '../../report/format.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { noGroupFinding } from '../shared/optional-group.js';
import { groupPhrase } from '../gap-words.js';
import { groupFindings } from '../group-findings.js';
import { boundedSize, monitorTables, unboundedShare } from './monitor-tables.js';
import type { MonitorOptions } from './options.js';
import { readStream, type Stream } from './stream.js';
import { type Watch, watchStream } from './watch.js';

/** Every alarm, in the order in which they would have been raised. */
const alarmsOf = ({ lanes }: Watch) =>
  lanes
    .flatMap((lane) => lane.windows.filter(({ status }) => status === 'alarm').map(({ rows }) => ({ lane, rows })))
    .sort((a, b) => a.rows.at(-1)! - b.rows.at(-1)!);

function verdictOf(stream: Stream, watch: Watch): string {
  const [fixed, aci] = watch.runs;
  const coverage = (run: typeof fixed) => formatRate(run.coverage);
  const size = (run: typeof fixed) =>
    formatNumber(boundedSize(run.sizes)?.value ?? Infinity, stream.kind === 'sets' ? 'labels' : 'number');
  const overall = `Over all ${plural(stream.watched.length, 'watched row')} the fixed threshold covers ${coverage(fixed)}`;
  const tested = watch.lanes.reduce((total, { windows }) => total + windows.length, 0);
  const alarms = alarmsOf(watch);
  if (tested === 0) return `Too few rows for one window of ${count(watch.window)}, so nothing was tested. ${overall}.`;
  const hasGroups = watch.lanes.length > 1;
  if (alarms.length === 0) {
    const windows = `${plural(watch.lanes[0].windows.length, 'window')} of ${count(watch.window)} rows`;
    return `No alarm in ${windows}${hasGroups ? ", nor in any group's own" : ''}. ${overall}.`;
  }
  const { lane, rows } = alarms[0];
  const who = lane.group === undefined ? '' : ` for ${groupPhrase(stream.facts.roles.group, lane.name)}`;
  const first = `The first came at ${stream.label(stream.watched[rows.at(-1)!])}${who}, when a window's coverage fell to ${percent(mean(pick(fixed.covered, rows)))}.`;
  const cost =
    stream.kind === 'sets'
      ? `${size(aci)} labels a set against ${size(fixed)}`
      : `a mean width of ${size(aci)} against ${size(fixed)}`;
  return `Coverage did not hold: ${count(alarms.length)} of ${plural(tested, 'window')} raised an alarm${hasGroups ? ", counting each group's own" : ''}. ${first} ${overall}; ACI would have covered ${coverage(aci)}, with ${cost}.`;
}

function monitorFindings({ facts, watched, arrivals, kind }: Stream, watch: Watch, options: MonitorOptions): Finding[] {
  const { runs, lanes, window, horizon } = watch;
  const names = facts.groups.levels;
  const findings =
    names.length > 1 ? groupFindings(names, runs[0].coverageByGroup, options.minGroup) : noGroupFinding(names);
  const add = (make: typeof info, code: string, when: unknown, text: string) => when && findings.push(make(code, text));
  const alarms = alarmsOf(watch);
  const everything = kind === 'sets' ? 'every label' : 'an infinite interval';
  const [fixedShare, aciShare] = runs.map(({ thresholds }) => unboundedShare(thresholds));
  const unwatched = names.length > 1 ? names.filter((_, g) => !lanes.some(({ group }) => group === g)) : [];
  const alarmed = [
    ...new Set(alarms.map(({ lane }) => (lane.group === undefined ? 'the rows as a whole' : quoted(lane.name)))),
  ];

  add(
    warning,
    'alarm',
    alarms.length,
    `Coverage fell further than chance explains for ${listOf(alarmed)}. Calibrate again on recent rows, or let ACI move the threshold.`,
  );
  add(
    info,
    'standing-gap',
    !options.perGroup && alarms.some(({ lane }) => lane.group !== undefined),
    "The groups share one threshold, so a group's alarm may be a gap that was always there, and not drift. Add --per-group to tell them apart.",
  );
  add(
    warning,
    'infinite-threshold',
    fixedShare,
    `${percent(fixedShare)} of rows get ${everything} from the fixed threshold, and can raise no alarm: α = ${options.alpha} needs at least ${plural(rowsNeeded(options.alpha), 'calibration row')} for each threshold.`,
  );
  add(
    aciShare > 0.01 ? warning : info,
    'aci-unbounded',
    aciShare,
    `ACI buys some of its coverage by giving ${everything} to ${plural(aciShare * watched.length, 'row')} (${percent(aciShare)}). A smaller --gamma, or --recent 500, may make that rarer.`,
  );
  add(
    warning,
    'no-window',
    lanes[0].windows.length === 0,
    `A window needs ${count(window)} labelled rows. Wait for more, or set a smaller --window.`,
  );
  add(
    info,
    'no-group-window',
    unwatched.length,
    `Too few rows for a window of their own: ${listOf(unwatched.map(quoted), 10)}. Set a smaller --window to watch them.`,
  );
  add(
    info,
    'open-window',
    lanes[0].windows.length && watched.length % window,
    `The last ${plural(watched.length % window, 'row')} will be tested when their window is full.`,
  );
  add(
    warning,
    'past-horizon',
    lanes[0].windows.length > horizon,
    `There are more windows than the ${count(horizon)} planned, so a false alarm is likelier than 5%. Raise --horizon.`,
  );
  add(
    warning,
    'partly-labelled',
    watched.length < arrivals.length,
    `${percent(watched.length / arrivals.length)} of the watched rows have a label. The test holds only if chance decides which rows get one.`,
  );

  return findings;
}

export async function runMonitor(inputs: Inputs, given: MonitorOptions, context: Context): Promise<Result> {
  const stream = await readStream(inputs, given);
  context.progress({ stage: 'Following the rows through time' });
  const watch = watchStream(stream, given);
  const { alpha, gamma, perGroup } = given;
  const { window, horizon, grouping, runs } = watch;
  const fewest = Math.min(...runs[1].coverageByGroup.map(({ rows }) => rows || Infinity));
  const bound = formatNumber(Math.min(1, aciBound(alpha, gamma, fewest)), 'points');
  return {
    verdict: verdictOf(stream, watch),
    options: { ...stream.options, window, horizon },
    findings: [...stream.findings, ...monitorFindings(stream, watch, given)],
    guarantees: [
      {
        method: 'static',
        text: `At least ${targetOf(alpha)} coverage ${perGroup ? 'in every group' : 'over all rows'} while rows stay like the calibration rows, and nothing once they drift. If they do stay so and are independent, the chance of any false alarm in ${count(horizon)} windows is at most 5%.`,
      },
      {
        method: 'aci',
        text: `However the rows drift, coverage over the whole run ends no more than ${bound} below ${targetOf(alpha)}${grouping.count > 1 ? ' in every group' : ''}. Nothing for any one window, and each label must arrive before the next row.`,
      },
    ],
    tables: monitorTables(stream, watch, alpha),
  };
}
