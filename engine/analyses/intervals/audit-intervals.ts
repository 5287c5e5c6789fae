import { targetOf } from '../../core/words.js';
import { INTERVAL_METHODS, type IntervalMethodName } from '../../conformal/intervals/methods.js';
import type { Result } from '../../report/report.js';
import { readIntervals } from '../../inputs/read-intervals.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { groupFindings } from '../group-findings.js';
import { widthColumn } from '../../report/columns.js';
import { testOnLater } from '../shared/later.js';
import { standAlone } from '../shared/calibration.js';
import { intervalFindings, intervalVerdict, recommendIntervals } from './interval-findings.js';
import { groupsTable, methodsTable } from './interval-tables.js';
import type { IntervalsOptions } from './intervals.js';
import { chooseIntervalFolds, chooseMethods, leadingMethod, prepareIntervals } from '../shared/prepare-intervals.js';
import { foldsTable, repeatsTable } from './spread-tables.js';

export async function auditIntervals(inputs: Inputs, given: IntervalsOptions, context: Context): Promise<Result> {
  const read = await readIntervals(inputs, given, [], { weight: true, time: true });
  const methods = chooseMethods(read, given.methods);
  const { alpha, repeats, minGroup } = given;
  const options = { ...given, ...read.roles, methods, folds: chooseIntervalFolds(read, given.folds) };
  const prepared = prepareIntervals(read, options);
  const { experiment } = prepared;
  const measured = methods.map((name, i) => {
    context.progress({ stage: `Calibrating ${name}`, fraction: i / methods.length });
    return experiment.measure([experiment.fit(name)])[0];
  });
  const lead = measured[methods.indexOf(leadingMethod(methods))];
  const fitted = Object.fromEntries(measured.map((method) => [method.name, method.fitted]));
  const { method, text } = recommendIntervals(measured);
  const later = testOnLater(experiment, read, read.folds ? [] : [method as IntervalMethodName], { width: widthColumn });
  return {
    verdict: [intervalVerdict(lead, prepared), later.evidence].filter(Boolean).join(' '),
    recommendation: { method, text: [text, later.action].filter(Boolean).join(' ') },
    options,
    findings: [
      ...prepared.findings,
      ...groupFindings(read.groups.levels, lead.sizeByGroup, minGroup),
      ...later.findings,
      ...intervalFindings(measured, prepared, alpha),
    ],
    guarantees: methods.map((method) => ({ method, text: INTERVAL_METHODS[method].guarantee(targetOf(alpha)) })),
    tables: {
      methods: methodsTable(measured, alpha, experiment.grouping.weights),
      groups: groupsTable(measured, prepared, alpha),
      ...later.tables,
      ...(read.byFold && { folds: foldsTable(prepared, alpha) }),
      ...(repeats > 1 && { repeats: repeatsTable(prepared, methods, given, context) }),
    },
    calibration: standAlone({ groups: read.groups.levels, methods: fitted }, options),
  };
}
