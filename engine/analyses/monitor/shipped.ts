// What was shipped: a report's calibration applied to a log, or the sets that were served, or tallies of them.
import { NO_LABEL } from '../../core/columns.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { apply } from '../../conformal/apply/apply.js';
import { readNewGroups } from '../../inputs/read-new-rows.js';
import { readSets } from '../../inputs/read-sets.js';
import { readRowFacts } from '../../inputs/roles/facts.js';
import { findColumn } from '../../inputs/roles/find.js';
import { LABEL } from '../../inputs/roles/kinds.js';
import { labelsIn, matchLabels } from '../../inputs/roles/labels.js';
import { openRows, type Rows } from '../../inputs/roles/rows.js';
import { readNumbers } from '../../tables/numbers.js';
import type { RunInputs } from '../analysis.js';
import { calibrationOf, methodNames, rolesOf } from '../shared/calibration.js';
import { groupRoles, readIntervalRows, readSetRows, savedGroups } from '../shared/new-rows.js';
import { withOptionalGroup } from '../shared/optional-group.js';
import { chooseMethod } from '../shared/prediction.js';
import { type Audit, reportBaselines, type Served, startBaselines } from './baselines.js';
import type { Log } from './log.js';
import type { MonitorOptions } from './options.js';
import { findTime, readTimeline } from './timeline.js';

interface ServedRows extends Served {
  roles: Partial<MonitorOptions>;
  findings: Finding[];
}

async function openAudit(inputs: RunInputs, path: string, given: MonitorOptions): Promise<Audit> {
  const report = await inputs.report('report', path);
  const calibration = calibrationOf(report);
  const measured = methodNames(calibration).filter((name) =>
    report.tables.methods?.rows.some(({ method }) => method === name),
  );
  return { report, calibration, method: chooseMethod({ report, options: { method: given.method } }, measured) };
}

const present = (table: Rows, column: string | undefined) => (table.columns.includes(column!) ? column : undefined);

/** The log's rows in the report's groups. A method that needs no group may be served where none is logged. */
async function readGroups(table: Rows, { calibration, report }: Audit, given: MonitorOptions) {
  const saved = rolesOf(calibration);
  const group = given.group ?? (saved.group.every((column) => present(table, column)) ? saved.group : []);
  // Tallies name their bands.
  const roles = { ...saved, ...groupRoles(saved, group), ...(given.count && { bands: [0] }) };
  const known = group.length > 0 ? savedGroups(calibration, report) : { groups: [] };
  const { groups, findings } = await readNewGroups(table, { roles, ...known });
  const text = `${table.name} lacks ${listOf(saved.group.map(quoted))}, so no group is watched. Log it, or name it with ${mention('group')}.`;
  const lacking = group.length < saved.group.length && !given.group ? [warning('groups-not-logged', text)] : [];
  return { groups, group, findings: [...findings, ...lacking] };
}

async function readServedSets(
  inputs: RunInputs,
  given: MonitorOptions,
  taken: string[],
  audit?: Audit,
): Promise<ServedRows> {
  const uses = { unlabelled: true, weight: true };
  const roles = { ...given, split: '', ...(audit && { group: [], bands: undefined }) };
  const read = await withOptionalGroup(roles, (settled) => readSets(inputs, settled, taken, uses));
  const { labels, classes } = read;
  return { ...read, classes: { codes: labels, levels: classes }, isLabelled: (row) => labels[row] !== NO_LABEL };
}

async function applyAudit(
  files: RunInputs,
  table: Rows,
  given: MonitorOptions,
  taken: string[],
  audit: Audit,
): Promise<ServedRows> {
  const { calibration, method, report } = audit;
  const label = findColumn(table, LABEL, given.label);
  const { group, probabilities, logits, classes: order, key, unit, weight } = given;
  const own = { label, taken: [...taken, ...(label ? [label] : [])] };
  const facts = await readRowFacts(table, { group: [], split: '', unit, weight }, own, { weight: true });
  const roles = { ...facts.roles, label: label ?? '', probabilities, logits, classes: order, key };
  const inputs = { ...files, main: () => Promise.resolve(table) };
  const source = {
    inputs,
    report,
    options: { group, probabilities, logits, classes: order, key },
    recordedInputs: refuseRows,
  };
  if (calibration.kind === 'intervals') {
    const { rule, batch, findings } = await readIntervalRows(calibration, method, source);
    const [truth] = label ? await readNumbers(table, [label], [label]) : [];
    const isLabelled = (row: number) => !!truth && !Number.isNaN(truth[row]);
    const outcomes = apply(calibration, rule, { ...batch, truth });
    return { ...facts, ...outcomes, isLabelled, roles, findings: [...facts.findings, ...findings] };
  }
  const { rule, batch, findings } = await readSetRows(calibration, method, source);
  const hasLabels = label !== undefined && (await labelsIn(table, label, true)).length > 0;
  const { labels } = hasLabels
    ? await matchLabels(table, label, calibration.classes)
    : { labels: batch.index.map(() => NO_LABEL) };
  return {
    ...{ ...facts, ...apply(calibration, rule, { ...batch, labels }), roles },
    classes: { codes: labels, levels: calibration.classes },
    isLabelled: (row) => labels[row] !== NO_LABEL,
    findings: [...facts.findings, ...findings],
  };
}

function refuseRows(): never {
  const reason = 'This method compares each row with the calibration rows';
  throw new InputError(
    'not-watchable',
    `${reason}. Log the sets that predict makes, and name them with ${mention('sets')}.`,
  );
}

/** Options that only a threshold fitted here could heed. */
function refuseRefitting(given: MonitorOptions, audit?: Audit): void {
  const refuse = (option: string, reason: string) => {
    throw new InputError('conflicting-options', `${mention(option)} ${reason}. Leave it out.`);
  };
  const lacking = given.count
    ? 'tallies hold only counts'
    : given.sets
      ? 'served sets have none'
      : 'a report holds only thresholds';
  for (const option of ['gamma', 'recent'] as const)
    if (given[option] !== undefined)
      refuse(option, `is for ACI, which needs each calibration row's score, and ${lacking}`);
  for (const option of ['perGroup', 'calibration', 'tune', ...(audit ? (['calibrateUntil'] as const) : [])] as const)
    if (given[option]) refuse(option, 'is for calibrating, and what was shipped is watched as it is');
  if (given.method !== undefined && !audit) refuse('method', `chooses among the methods of a ${mention('report')}`);
}

const unweighted = ({ name }: Rows, weight: string) =>
  warning(
    'weights-not-logged',
    `The report's figures are weighted by ${quoted(weight)}, and the rows of ${name} count alike. The two compare only if the log is of the population that the weights stand for: if so, say ${mention('weight', '')}.`,
  );

export async function shippedLog(inputs: RunInputs, asked: MonitorOptions): Promise<Log> {
  const audit = asked.report ? await openAudit(inputs, asked.report, asked) : undefined;
  refuseRefitting(asked, audit);
  const table = await openRows(inputs, asked);
  const saved = audit?.calibration.columns;
  const given = {
    ...asked,
    label: asked.label ?? present(table, saved?.label),
    time: asked.time ?? present(table, asked.count ? 'period' : saved?.time),
    ...(!asked.count && {
      weight: asked.weight ?? present(table, saved?.weight),
      unit: asked.unit ?? present(table, saved?.unit),
    }),
  };
  const time = findTime(table, given);
  if (given.count && time === undefined) {
    const message = `${table.name} has no periods, so there is nothing to follow. Export the tallies with ${mention('time')}, or give these to audit.`;
    throw new InputError('missing-role', message);
  }
  const grouped = audit && (await readGroups(table, audit, given));
  const taken = [...(grouped?.group ?? []), ...(time === undefined ? [] : [time])];
  const isServed = !audit || given.sets || given.count;
  const read = await (isServed
    ? readServedSets(inputs, given, taken, audit)
    : applyAudit(inputs, table, given, taken, audit));
  const served = { ...read, ...(grouped && { groups: grouped.groups }) };
  const { groups, classes, units, weights, counts, covered, sizes } = served;
  const timeline = await readTimeline(table, time);
  const { order, times, timeOf } = timeline;

  const alpha = audit?.calibration.alpha ?? given.alpha;
  const start = info(
    'start-as-baseline',
    `Each figure is held to what it was in ${given.calibrateUntil ? 'the rows before that time' : 'the earliest fifth of the log'}. For a nightly check, name the audit with ${mention('report')}.`,
  );
  const findings: Finding[] = [...served.findings, ...(grouped?.findings ?? [start]), ...timeline.findings];
  if (saved?.weight && !weights && asked.weight === undefined) findings.push(unweighted(table, saved.weight));
  const { report, sets, count, where, calibrateUntil, seed, minGroup } = given;
  const promise = audit?.report.guarantees?.find(({ method }) => method === audit.method)?.text ?? '';
  return {
    ...{ alpha, groups, classes, units, weights, counts, timeOf },
    kind: audit?.calibration.kind ?? 'sets',
    periods: counts && times,
    groupColumns: grouped?.group ?? served.roles.group ?? [],
    ...{ arrivals: order, sized: order, labelled: order.filter(served.isLabelled) },
    runs: [{ name: 'static', covered, sizes }],
    baselines: audit ? reportBaselines(audit, groups.levels, classes?.levels) : startBaselines(served, timeline, given),
    origin: audit ? 'in the report' : 'at the start',
    options: {
      ...{ alpha, report, method: audit?.method, sets, count, where, calibrateUntil, seed, minGroup },
      ...{ ...served.roles, ...(grouped && { group: grouped.group }), time: time ?? '' },
    },
    findings: findings.filter(
      ({ code, text }, k) => code !== 'unlabelled-rows' && findings.findIndex((other) => other.text === text) === k,
    ),
    guarantees: [
      {
        method: 'static',
        text: audit ? `The report's ${audit.method}: ${promise}` : 'Only what the tool that made the sets promises.',
      },
    ],
  };
}
