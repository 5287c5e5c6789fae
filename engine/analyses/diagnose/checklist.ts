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
import type { Promises } from '../shared/advice/standing.js';
import { type Concentration, CONCENTRATION_LIMIT } from './concentration.js';
import type { DiagnoseOptions } from './options.js';
import { dependsOnFeatures, groupName, lowCells, lowClasses, lowGroups, slabRows } from './words.js';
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
const KEEPS: Record<Promises['covers'], (keyof typeof TARGETS)[]> = {
  nothing: [],
  overall: ['marginal'],
  macro: ['macro'],
  group: ['marginal', 'group'],
  class: ['marginal', 'macro', 'class'],
  cell: ['marginal', 'macro', 'class', 'group'],
};

function target({ diagnosis: { subject, groups }, options: { target } }: Evidence): CheckResult {
  const { covers } = subject.judged.promises;
  if (covers === 'nothing') return ['fail', `${subject.name} promises no coverage.`];
  if (!target) return ['not checked', `Say what you promise with ${mention('target')}.`];
  if (!subject.calibration) return ['not checked', 'The method behind the sets is not known.'];
  if (target === 'group' && groups.strata.length < 2) return ['fail', `No groups are named; add ${mention('group')}.`];
  const keeps = KEEPS[covers].includes(target);
  return [keeps ? 'pass' : 'fail', `${subject.name} ${keeps ? 'promises' : 'does not promise'} ${TARGETS[target]}.`];
}

function calibrationSize({ diagnosis: { subject }, examined, options }: Evidence): CheckResult {
  const { calibration } = subject;
  const { fitted, promises } = subject.judged;
  if (!calibration || !fitted) return ['not checked', 'The calibration rows are not known.'];
  const byClass = promises.covers === 'class';
  const { codes, levels } = byClass ? examined.classes! : examined.read.groups;
  const nameOf = (level: string) => (byClass ? quoted(level) : groupName(examined, level));
  const thresholds = byClass ? fitted.byLabel : (fitted.byCell?.map((own) => Math.max(...own)) ?? fitted.byGroup);
  const isTooFew = calibration.length < rowsNeeded(options.alpha);
  const isEndless = isTooFew || (promises.covers === 'macro' && fitted.threshold === Infinity);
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
  if (!subject.calibration) return ['not checked', 'The score behind the sets is not known.'];
  const counts = classes ? tally(pick(classes.codes, test), classes.levels.length).sort() : [1];
  const { covers, guardsClasses } = subject.judged.promises;
  const mindsClasses = options.score === 'pas' || guardsClasses || KEEPS[covers].includes('macro');
  if (counts.at(-1)! > IMBALANCE * counts[0] && !mindsClasses) {
    return [
      'warn',
      `Some classes are over ${IMBALANCE} times rarer than others; try ${mention('methods', 'guarded')}.`,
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

function classCoverage({ diagnosis: { classes, cellsBehind }, examined }: Evidence): CheckResult | undefined {
  if (!classes) return undefined;
  if (classes.low.length > 0)
    return [classes.low.some(({ shortfall }) => shortfall === 'left behind') ? 'fail' : 'warn', lowClasses(classes)];
  return cellsBehind.length > 0
    ? ['warn', lowCells(cellsBehind, examined)]
    : ['pass', 'No class is lower than chance explains.'];
}

function hiddenSubgroups({ diagnosis }: Evidence): CheckResult {
  const { hidden } = diagnosis;
  if (!hidden) return ['not checked', `It needs feature columns, and ${SEARCH_ROWS} test rows with no weights.`];
  if (dependsOnFeatures(diagnosis)) return ['warn', `Coverage depends on the features (p ${chanceText(hidden.p)}).`];
  if (slabRows(diagnosis)) return ['warn', 'The worst slab is short by more than chance explains.'];
  return ['pass', `Neither search found any (p ${chanceText(hidden.p)}), which is weak evidence.`];
}

function leaning({ concentration }: Evidence): CheckResult {
  const top = concentration?.top;
  if (!top) return ['not checked', `Give the model's importances with ${mention('importance')}.`];
  return [top.share > CONCENTRATION_LIMIT ? 'warn' : 'pass', top.text];
}

const ITEMS: Record<string, (subject: Evidence) => CheckResult | undefined> = {
  target,
  'calibration size': calibrationSize,
  score,
  exchangeability,
  'group coverage': groupCoverage,
  'class coverage': classCoverage,
  'hidden subgroups': hiddenSubgroups,
  concentration: leaning,
  monitoring: () => ['not checked', 'After launch, label some rows and run monitor on them.'],
};

export const checklistOf = (subject: Evidence): Checked[] =>
  Object.entries(ITEMS).flatMap(([item, check]) => {
    const [status, evidence] = check(subject) ?? [];
    return status && evidence ? { item, status, evidence } : [];
  });

/** The checks with some result, by name. */
export const itemsWith = (checklist: Checked[], wanted: Status): string[] =>
  checklist.filter(({ status }) => status === wanted).map(({ item }) => item);
