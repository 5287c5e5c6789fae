// What is diagnosed: each method's sets or intervals on the test rows, reduced to what the two have in common.
import { NO_LABEL, Part } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, targetOf } from '../../core/words.js';
import { INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import { METHODS } from '../../conformal/methods/index.js';
import { pick, range } from '../../stats/arrays.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { readSets } from '../../inputs/read-sets.js';
import type { RowFacts, RowRoles } from '../../inputs/predictions.js';
import type { Rows } from '../../inputs/roles/rows.js';
import type { Inputs } from '../../tables/table.js';
import { intervalsOf, type MethodCases, setsOf, writtenSets } from '../cases.js';
import { withOptionalGroup } from '../shared/optional-group.js';
import { readEither, withoutScoring } from '../shared/read-either.js';
import { shapeFindings } from '../shared/threshold-findings.js';
import { chooseMethods, leadingMethod, prepareIntervals } from '../shared/prepare-intervals.js';
import { scoreSets } from '../shared/prepare-sets.js';
import type { DiagnoseOptions } from './options.js';
import { readSearchFeatures } from './hidden.js';

export interface Subject extends MethodCases {
  guarantee: string;
  /** The rows that it calibrated on, where they are known. */
  calibration?: Int32Array;
  fitted?: { threshold: number; byGroup?: number[]; byLabel?: number[] };
}

export interface Examined {
  kind: 'sets' | 'intervals';
  read: RowFacts & { table: Rows; taken: string[]; roles: RowRoles & { label?: string }; truth?: Float64Array };
  /** For sets: each row's label, and the classes. */
  classes?: { codes: Int32Array; levels: string[] };
  test: Int32Array;
  subjects: Subject[];
  options: Record<string, unknown>;
  findings: Finding[];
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
  const { experiment, options, findings } = await scoreSets(read, { ...given, features }, { withFeatures });
  const fits = methods.map((name) => experiment.fit(name));
  const subjects = experiment.count(fits).map(({ covered, sizes }, m) => {
    const { name, fitted, training } = fits[m];
    const guarantee = METHODS[name].guarantee(targetOf(given.alpha));
    const membersAt = setsOf(experiment, fits[m], read.classes);
    return { name, guarantee, covered, sizes, membersAt, fitted, calibration: training.calibration.index };
  });
  const classes = { codes: read.labels, levels: read.classes };
  return {
    kind: 'sets',
    read,
    classes,
    test: experiment.test.index,
    subjects,
    options: { ...options, methods },
    findings,
  };
}

function madeIntervals(read: ReadIntervals, given: DiagnoseOptions): Examined {
  const asked = methodsOf(INTERVAL_METHODS, 'intervals', read.table.name, given.methods);
  const methods = asked ? chooseMethods(read, asked) : [leadingMethod(chooseMethods(read))];
  const { experiment } = prepareIntervals(read, given);
  const { calibration, test } = experiment.split;
  const fits = methods.map((name) => experiment.fit(name));
  const counted = experiment.count(fits).map((counts, m) => ({ ...fits[m], counts }));
  const subjects = counted.map(({ name, fitted, counts }) => {
    return {
      ...counts,
      membersAt: intervalsOf(counts),
      name,
      guarantee: INTERVAL_METHODS[name].guarantee(targetOf(given.alpha)),
      fitted,
      calibration,
    };
  });
  const findings = [...read.findings, ...counted.flatMap((method) => shapeFindings(method, read))];
  return {
    kind: 'intervals',
    read,
    test,
    subjects,
    options: { ...withoutScoring(given), ...read.roles, methods },
    findings,
  };
}

async function givenSets(inputs: Inputs, given: DiagnoseOptions & { sets: string }): Promise<Examined> {
  const read = await withOptionalGroup(given, (roles) => readSets(inputs, roles));
  const { labels, parts, table } = read;
  const test = range(labels.length).filter((row) => labels[row] !== NO_LABEL && (!parts || parts[row] === Part.test));
  if (test.length === 0) throw new InputError('too-few-rows', `${table.name} has no labelled test rows to diagnose.`);
  const guarantee =
    'Only what the tool that made them promises. Its calibration is not known, so no floor allows for its luck.';
  return {
    ...{ kind: 'sets', read, test, classes: { codes: labels, levels: read.classes } },
    subjects: [
      {
        name: 'given',
        guarantee,
        covered: pick(read.covered, test),
        sizes: pick(read.sizes, test),
        membersAt: writtenSets(table, read.roles.sets!, test),
      },
    ],
    options: { ...withoutScoring(given), ...read.roles, methods: undefined },
    findings: read.findings.filter(({ code }) => code !== 'random-split'),
  };
}

export async function examine(inputs: Inputs, given: DiagnoseOptions): Promise<Examined> {
  if (given.sets !== undefined) return givenSets(inputs, { ...given, sets: given.sets });
  const { kind, read } = await readEither(inputs, given);
  return kind === 'sets' ? madeSets(read, given) : madeIntervals(read, given);
}
