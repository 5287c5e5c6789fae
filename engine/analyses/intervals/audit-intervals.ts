import { mention } from '../../core/mention.js';
import { targetOf } from '../../core/words.js';
import type { IntervalExperiment } from '../../conformal/intervals/experiment.js';
import { INTERVAL_METHOD_NAMES, INTERVAL_METHODS, type IntervalMethodName } from '../../conformal/intervals/methods.js';
import type { Result } from '../../report/report.js';
import { readIntervals } from '../../inputs/read-intervals.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { intervalsOf } from '../cases.js';
import { groupFindings } from '../group-findings.js';
import { widthColumn } from '../../report/columns.js';
import { advise } from '../shared/advice/advise.js';
import { type Aim, choose } from '../shared/advice/choose.js';
import { answerFields, redrawer } from '../shared/advice/recommend.js';
import { judge } from '../shared/advice/standing.js';
import { verdictOn } from '../shared/advice/verdict.js';
import { INTERVALS, sentences, type Setting } from '../shared/advice/words.js';
import { testOnLater } from '../shared/later.js';
import { standAlone } from '../shared/calibration.js';
import { HOLD_OUT, intervalFindings } from './interval-findings.js';
import { groupsTable, methodsTable } from './interval-tables.js';
import type { IntervalsOptions } from './options.js';
import { chooseIntervalFolds, chooseMethods, leadingMethod, prepareIntervals } from '../shared/prepare-intervals.js';
import { foldsTable, repeatSplits } from './spread-tables.js';

export async function auditIntervals(inputs: Inputs, given: IntervalsOptions, context: Context): Promise<Result> {
  const read = await readIntervals(inputs, given, [], { weight: true, time: true });
  const methods = chooseMethods(read, given.methods);
  const { alpha, seed, cover, repeats, minGroup } = given;
  const options = { ...given, ...read.roles, methods, folds: chooseIntervalFolds(read, given.folds) };
  const prepared = prepareIntervals(read, options);
  const { experiment } = prepared;
  const groups = read.groups.levels;
  const testedIn = ({ grouping }: IntervalExperiment): Setting => ({
    words: INTERVALS,
    groups,
    columns: options.group,
    alpha,
    seed,
    minGroup,
    grouping,
  });
  const test = testedIn(experiment);
  const measured = methods.map((name, i) => {
    context.progress({ stage: `Calibrating ${name}`, fraction: i / methods.length });
    return judge(experiment.measure([experiment.fit(name)], { lucky: true })[0], INTERVAL_METHODS[name], test);
  });
  context.offerCases?.({
    read,
    truth: read.truth,
    test: experiment.test.index,
    methods: measured.map(({ name, counts }) => ({ name, ...counts, membersAt: intervalsOf(counts) })),
  });
  const named = (name: IntervalMethodName) => measured[methods.indexOf(name)];
  const lead = named(leadingMethod(methods));
  const repeated = repeats > 1 ? repeatSplits(prepared, methods, lead.name, repeats, context) : undefined;

  const aim: Aim = { alpha, cover, evens: 'coverage' };
  const simplestFirst = [...new Set([lead.name, ...INTERVAL_METHOD_NAMES])]
    .filter((name) => methods.includes(name))
    .map(named);
  const choice = choose(simplestFirst, lead, aim, redrawer(experiment, testedIn));
  const chosen = (choice.method ?? lead).name as IntervalMethodName;
  const later = testOnLater(experiment, read, read.folds ? [] : [chosen], { width: widthColumn });
  const verdict = verdictOn(lead, test, { repeats: repeated?.leads, drift: later.evidence });
  const toCoverGroups = read.folds && HOLD_OUT;
  const whenFull = `Raise ${mention('alpha')}, or collect more calibration rows.`;
  const { action, cost } = advise(choice, { methods: simplestFirst, lead, aim, whenFull, toCoverGroups }, test);

  const fitted = Object.fromEntries(measured.map((method) => [method.name, method.fitted]));
  return {
    ...answerFields({ ...verdict, action: sentences(action, later.action), cost }, choice.method?.name ?? null),
    options,
    findings: [
      ...prepared.findings,
      ...verdict.findings,
      ...groupFindings(read.groups.levels, lead.sizeByGroup, minGroup),
      ...later.findings,
      ...intervalFindings(measured, lead, prepared),
    ],
    guarantees: methods.map((method) => ({ method, text: INTERVAL_METHODS[method].guarantee(targetOf(alpha)) })),
    tables: {
      methods: methodsTable(measured, alpha, experiment.grouping.weights),
      groups: groupsTable(measured, prepared, alpha),
      ...later.tables,
      ...(read.byFold && { folds: foldsTable(prepared, alpha) }),
      ...(repeated && { repeats: repeated.table }),
    },
    calibration: standAlone({ groups: read.groups.levels, methods: fitted }, options),
  };
}
