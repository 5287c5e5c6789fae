// What is diagnosed: each method's sets or intervals on the test rows, reduced to what the two have in common.
import type { Finding } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, targetOf } from '../../core/words.js';
import { INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import { measure } from '../../conformal/measure.js';
import { guardOf } from '../../conformal/methods/guarded.js';
import { METHODS } from '../../conformal/methods/index.js';
import { pick } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { readFeatures } from '../../inputs/features.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { readSets, testedRows } from '../../inputs/read-sets.js';
import type { RowFacts, RowRoles } from '../../inputs/predictions.js';
import type { Rows } from '../../inputs/roles/rows.js';
import { columnKey } from '../../tables/names.js';
import type { Inputs } from '../../tables/table.js';
import { intervalsOf, type MethodCases, setsOf, writtenSets } from '../cases.js';
import { judge, type Judged, type Tested } from '../shared/advice/standing.js';
import { withOptionalGroup } from '../shared/optional-group.js';
import { readEither, withoutScoring } from '../shared/read-either.js';
import { shapeFindings } from '../shared/threshold-findings.js';
import { chooseIntervalFolds, chooseMethods, leadingMethod, prepareIntervals } from '../shared/prepare-intervals.js';
import { scoreSets } from '../shared/prepare-sets.js';
import type { DiagnoseOptions } from './options.js';

export interface Subject extends MethodCases {
  guarantee: string;
  /** Who is short, by the audit's own judgement. */
  judged: Judged;
  /** The rows that it calibrated on, where they are known. */
  calibration?: Int32Array;
}

export interface Examined {
  kind: 'sets' | 'intervals';
  read: RowFacts & { table: Rows; taken: string[]; roles: RowRoles & { label?: string }; truth?: Float64Array };
  /** For sets: each row's label, and the classes. */
  classes?: { codes: Int32Array; levels: string[] };
  test: Int32Array;
  tested: Tested;
  subjects: Subject[];
  options: Record<string, unknown>;
  findings: Finding[];
}

/** Columns worked out from the label would predict every miss. */
const FROM_THE_LABEL =
  /^((abs(olute)?|sq(uared)?|rel(ative)?|pred(iction)?)?(resid(ual)?|err(or)?|loss)|(is)?(miss(ed)?|hit|covered|wrong)|in(set|interval)|(non)?conformity(score)?|(true|label)(prob|rank)|label(name|idx|index|code))$/;

export function readSearchFeatures({ table, taken }: Examined['read'], given: string[] | undefined) {
  return readFeatures(table, given, [
    ...taken,
    ...table.columns.filter((column) => FROM_THE_LABEL.test(columnKey(column))),
  ]);
}

function methodsOf<Name extends string>(known: Record<Name, unknown>, kind: string, file: string, given?: string[]) {
  const foreign = given?.filter((name) => !Object.hasOwn(known, name)) ?? [];
  if (foreign.length === 0) return given && ([...new Set(given)] as Name[]);
  const message = `${file} gives ${kind}, which ${listOf(foreign)} cannot make. Choose from ${Object.keys(known).join(', ')}.`;
  throw new InputError('unknown-method', message);
}

async function madeSets(read: ReadPredictions, given: DiagnoseOptions): Promise<Examined> {
  const methods = methodsOf(METHODS, 'sets', read.table.name, given.methods) ?? ['marginal'];
  const withFeatures = methods.some((name) => METHODS[name].needsFeatures);
  // The features are settled first, so that localized and the searches see the same ones.
  const features = withFeatures ? (await readSearchFeatures(read, given.features)).columns : undefined;
  const { experiment, options, findings } = await scoreSets(
    read,
    { ...given, features },
    { withFeatures, sampling: true },
  );
  const { alpha } = given;
  const guard = guardOf(given);
  const tested = { alpha, guard, grouping: experiment.grouping, labels: experiment.testLabels, classes: read.classes };
  const subjects = experiment.measure(methods.map((name) => experiment.fit(name))).map((fit) => ({
    ...{ name: fit.name, ...fit.counts, membersAt: setsOf(experiment, fit, read.classes) },
    guarantee: METHODS[fit.name].guarantee(targetOf(alpha), targetOf(1 - guard)),
    judged: judge(fit, METHODS[fit.name], tested),
    calibration: fit.training.calibration.index,
  }));
  const classes = { codes: read.labels, levels: read.classes };
  return {
    kind: 'sets',
    read,
    classes,
    test: experiment.test.index,
    tested,
    subjects,
    options: { ...options, methods },
    findings,
  };
}

function madeIntervals(read: ReadIntervals, given: DiagnoseOptions): Examined {
  const asked = methodsOf(INTERVAL_METHODS, 'intervals', read.table.name, given.methods);
  const methods = asked ? chooseMethods(read, asked) : [leadingMethod(chooseMethods(read))];
  const options = { ...given, ...read.roles, methods, folds: chooseIntervalFolds(read, given.folds) };
  const { experiment, findings } = prepareIntervals(read, options);
  const tested = { alpha: given.alpha, grouping: experiment.grouping };
  const measured = experiment.measure(methods.map((name) => experiment.fit(name)));
  const subjects = measured.map((fit) => ({
    ...{ name: fit.name, ...fit.counts, membersAt: intervalsOf(fit.counts) },
    guarantee: INTERVAL_METHODS[fit.name].guarantee(targetOf(given.alpha)),
    judged: judge(fit, INTERVAL_METHODS[fit.name], tested),
    calibration: experiment.split.calibration,
  }));
  return {
    ...{ kind: 'intervals', read, test: experiment.test.index, tested, subjects },
    options: withoutScoring(options),
    findings: [...findings, ...measured.flatMap((method) => shapeFindings(method, read))],
  };
}

async function givenSets(inputs: Inputs, given: DiagnoseOptions & { sets: string }): Promise<Examined> {
  const read = await withOptionalGroup(given, (roles) => readSets(inputs, roles, [], { weight: true }));
  const { labels, table } = read;
  const test = testedRows(read);
  if (test.length === 0) throw new InputError('too-few-rows', `${table.name} has no labelled test rows to diagnose.`);
  const guarantee =
    'Only what the tool that made them promises. Its calibration is not known, so no floor allows for its luck.';
  const counts = { covered: pick(read.covered, test), sizes: pick(read.sizes, test) };
  const tested = {
    alpha: given.alpha,
    grouping: groupingOf(read, test),
    labels: pick(labels, test),
    classes: read.classes,
  };
  const judged = judge(
    { name: 'given', counts, ...measure(counts, tested.grouping, given) },
    { covers: 'overall' },
    tested,
  );
  return {
    ...{ kind: 'sets', read, test, tested, classes: { codes: labels, levels: read.classes } },
    subjects: [{ name: 'given', guarantee, judged, ...counts, membersAt: writtenSets(table, read.roles.sets, test) }],
    options: { ...withoutScoring(given), ...read.roles, methods: undefined },
    findings: read.findings.filter(({ code }) => code !== 'random-split'),
  };
}

export async function examine(inputs: Inputs, given: DiagnoseOptions): Promise<Examined> {
  if (given.sets !== undefined) return givenSets(inputs, { ...given, sets: given.sets });
  const { kind, read } = await readEither(inputs, given, [], { weight: true });
  return kind === 'sets' ? madeSets(read, given) : madeIntervals(read, given);
}
