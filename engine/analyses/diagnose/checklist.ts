// Is it ready to ship? What the input cannot show is "not checked", and never a pass.
import { mention } from '../../core/mention.js';
import { chanceText, count, listOf, plural, quoted } from '../../core/words.js';
import { independentRows } from '../../conformal/coverage-law/law.js';
import { calibrationRows, DEFAULT_RISK, DEFAULT_TOLERANCE } from '../../conformal/coverage-law/planner.js';
import { pick, positionsByCode, tally } from '../../stats/arrays.js';
import { rateEstimate } from '../../stats/summary.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { profileOf, TIME } from '../../inputs/roles/kinds.js';
import { columnKey } from '../../tables/names.js';
import { type Concentration, CONCENTRATION_LIMIT } from './concentration.js';
import type { DiagnoseOptions } from './options.js';
import { dependsOnFeatures, groupName, lowGroups, slabRows } from './diagnosis-words.js';
import type { Diagnosis } from './diagnosis.js';
import { SEARCH_ROWS } from './hidden.js';
import type { Examined } from './subjects.js';

type Status = 'pass' | 'warn' | 'fail' | 'not checked';
type CheckResult = [status: Status, evidence: string];
export type Checked = { item: string; status: Status; evidence: string };

interface Evidence {
  diagnosis: Diagnosis;
  examined: Examined;
  options: DiagnoseOptions;
  concentration?: Concentration;
}

const WIDEST_INTERVAL = 0.1;
/** The commonest class has so many times the rows of the rarest. */
const IMBALANCE = 10;

const TARGETS = {
  marginal: 'coverage over all rows',
  macro: 'coverage averaged over classes',
  class: 'coverage of every class',
  group: 'coverage of every group',
};
const PROMISE_NOTHING = ['backward', 'average-k', 'adaptive-level', 'cv-plus', 'pooled'];

function promisesOf(method: string): (keyof typeof TARGETS)[] {
  if (method === 'class-conditional') return ['marginal', 'macro', 'class'];
  if (method === 'label-weighted') return ['macro'];
  return PROMISE_NOTHING.includes(method) ? [] : method.endsWith('mondrian') ? ['marginal', 'group'] : ['marginal'];
}

function target({ diagnosis: { subject, groups }, options: { target } }: Evidence): CheckResult {
  if (!target) return ['not checked', `Say what you promise with ${mention('target')}.`];
  if (!subject.fitted) return ['not checked', 'The method behind the sets is not known.'];
  if (target === 'group' && groups.strata.length < 2) return ['fail', `No groups are named; add ${mention('group')}.`];
  const keeps = promisesOf(subject.name).includes(target);
  return [keeps ? 'pass' : 'fail', `${subject.name} ${keeps ? 'promises' : 'does not promise'} ${TARGETS[target]}.`];
}

function calibrationSize({ diagnosis: { subject }, examined, options }: Evidence): CheckResult {
  const { calibration, fitted } = subject;
  if (!calibration || !fitted) return ['not checked', 'The calibration rows are not known.'];
  const byClass = subject.name === 'class-conditional';
  const { codes, levels } = byClass ? examined.classes! : examined.read.groups;
  const nameOf = (level: string) => (byClass ? quoted(level) : groupName(examined, level));
  const thresholds = byClass ? fitted.byLabel : fitted.byGroup;
  const isTooFew = calibration.length < rowsNeeded(options.alpha);
  const isEndless = isTooFew || (subject.name === 'label-weighted' && fitted.threshold === Infinity);
  const endless = levels.filter((_, k) => isEndless || thresholds?.[k] === Infinity);
  if (endless.length > 0) return ['fail', `The threshold is infinite for ${listOf(endless.map(nameOf), 3)}.`];
  const needed = calibrationRows(options.alpha, DEFAULT_TOLERANCE, DEFAULT_RISK);
  const rows = positionsByCode(pick(codes, calibration), levels.length).map((positions) =>
    independentRows(pick(calibration, positions), examined.read.units),
  );
  const few = levels.flatMap((level, k) => (rows[k] < needed ? [`${nameOf(level)} (${count(rows[k])})`] : []));
  if (few.length === 0)
    return ['pass', `The fewest rows are ${count(Math.min(...rows))}; plan asks for ${count(needed)}.`];
  const macro = byClass ? ' Consider label-weighted.' : '';
  return ['warn', `Under the ${count(needed)} rows that plan asks for: ${listOf(few, 3)}.${macro}`];
}

function score({ diagnosis, examined: { classes, test, options: resolved }, options }: Evidence): CheckResult {
  const { subject, sizes, hidden } = diagnosis;
  if (!subject.fitted) return ['not checked', 'The score behind the sets is not known.'];
  const counts = classes ? tally(pick(classes.codes, test), classes.levels.length).sort() : [1];
  const mindsClasses = options.score === 'pas' || ['class-conditional', 'label-weighted'].includes(subject.name);
  if (counts.at(-1)! > IMBALANCE * counts[0] && !mindsClasses) {
    return [
      'warn',
      `Some classes are over ${IMBALANCE} times rarer than others; try ${mention('score', 'pas')} with label-weighted.`,
    ];
  }
  const adapts = classes
    ? !['hinge', 'pas'].includes(options.score) || subject.name === 'localized'
    : subject.name.startsWith('cqr') || (subject.name.startsWith('split') && !!resolved.scale);
  if (adapts) return ['pass', 'It adapts to difficulty. No score protects against drift.'];
  if (dependsOnFeatures(diagnosis) || (sizes.strata.length > 1 && sizes.low.length > 0)) {
    return [
      'warn',
      `Difficulty is uneven; try ${classes ? `${mention('score', 'aps')} or raps` : `cqr or ${mention('scale')}`}.`,
    ];
  }
  return hidden
    ? ['pass', 'No uneven difficulty was found. No score protects against drift.']
    : ['not checked', 'Uneven difficulty cannot be seen without the search for hidden subgroups.'];
}

function peopleInSeveralParts(units: Int32Array, parts: Uint8Array): number {
  const seen = new Uint8Array(units.length);
  for (let row = 0; row < units.length; row++) seen[units[row]] |= 1 << parts[row];
  return seen.filter((bits) => (bits & (bits - 1)) !== 0).length;
}

function exchangeability({ examined: { read }, options }: Evidence): CheckResult {
  const { table, units, parts, roles } = read;
  const shared = units && parts ? peopleInSeveralParts(units, parts) : 0;
  if (shared > 0)
    return ['fail', `Training, calibration and test rows share ${plural(shared, 'value')} of ${quoted(roles.unit!)}.`];
  const timeKeys = TIME.names.map(columnKey);
  const time =
    options.time ??
    table.columns.find((column) => profileOf(table, column).kind === 'time' || timeKeys.includes(columnKey(column)));
  if (time) return ['warn', `${quoted(time)} orders the rows in time; check for drift with monitor.`];
  if (units) return ['warn', `${quoted(roles.unit!)} repeats, so there are fewer independent rows than rows.`];
  return roles.unit
    ? ['pass', `No ${quoted(roles.unit)} occurs twice in this file.`]
    : ['not checked', `Name the identifier with ${mention('unit')} to look for shared rows.`];
}

function groupCoverage({ diagnosis, examined }: Evidence): CheckResult {
  if (diagnosis.groups.low.length > 0) return ['fail', lowGroups(diagnosis, examined)];
  if (examined.read.groups.levels.length < 2)
    return ['not checked', `Name the protected groups with ${mention('group')}.`];
  const vague = diagnosis.strata.groups.filter(({ summary }) => {
    const coverage = rateEstimate(summary);
    return !coverage || coverage.high - coverage.low > WIDEST_INTERVAL;
  });
  return vague.length > 0
    ? [
        'warn',
        `Too few test rows to be sure of ${listOf(
          vague.map(({ name }) => groupName(examined, name)),
          3,
        )}.`,
      ]
    : ['pass', 'No group is lower than chance explains.'];
}

function hiddenSubgroups({ diagnosis }: Evidence): CheckResult {
  const { hidden } = diagnosis;
  if (!hidden) return ['not checked', `It needs feature columns and ${SEARCH_ROWS} test rows.`];
  if (dependsOnFeatures(diagnosis)) return ['warn', `Coverage depends on the features (p ${chanceText(hidden.p)}).`];
  if (slabRows(diagnosis)) return ['warn', 'The worst slab is short by more than chance explains.'];
  return ['pass', `Neither search found any (p ${chanceText(hidden.p)}), which is weak evidence.`];
}

function leaning({ concentration }: Evidence): CheckResult {
  const top = concentration?.top;
  if (!top) return ['not checked', `Give the model's importances with ${mention('importance')}.`];
  return [top.share > CONCENTRATION_LIMIT ? 'warn' : 'pass', top.text];
}

const ITEMS: Record<string, (subject: Evidence) => CheckResult> = {
  target,
  'calibration size': calibrationSize,
  score,
  exchangeability,
  'group coverage': groupCoverage,
  'hidden subgroups': hiddenSubgroups,
  concentration: leaning,
  monitoring: () => ['not checked', 'After launch, label some rows and run monitor on them.'],
};

export const checklistOf = (subject: Evidence): Checked[] =>
  Object.entries(ITEMS).map(([item, check]) => {
    const [status, evidence] = check(subject);
    return { item, status, evidence };
  });

export function readiness(method: string, checklist: Checked[]): string {
  const items = (wanted: Status) => checklist.filter(({ status }) => status === wanted).map(({ item }) => item);
  const [failed, warned, open] = [items('fail'), items('warn'), items('not checked')];
  if (failed.length > 0) return `Not ready to ship with ${method}: it fails on ${listOf(failed)}.`;
  const unchecked = `${count(open.length)} of ${count(checklist.length)} could not be checked`;
  return warned.length > 0
    ? `No check fails with ${method}, but there are warnings on ${listOf(warned, 8)}, and ${unchecked}.`
    : `No check fails with ${method}, but ${unchecked}.`;
}
