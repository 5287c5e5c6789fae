import { mention } from '../../core/mention.js';
import { targetOf } from '../../core/words.js';
import { guardOf } from '../../conformal/methods/guarded.js';
import { METHOD_NAMES, type MethodName, METHODS } from '../../conformal/methods/index.js';
import type { SetExperiment } from '../../conformal/sets/experiment.js';
import { LEFT_BEHIND } from '../../stats/shortfall.js';
import { sizeColumn } from '../../report/columns.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { setsOf } from '../cases.js';
import { groupFindings } from '../group-findings.js';
import { advise } from '../shared/advice/advise.js';
import { type Aim, choose } from '../shared/advice/choose.js';
import { answerFields, judgeIn, redrawer } from '../shared/advice/recommend.js';
import { judge } from '../shared/advice/standing.js';
import { verdictOn } from '../shared/advice/verdict.js';
import { sentences, SETS } from '../shared/advice/words.js';
import { standAlone } from '../shared/calibration.js';
import { testOnLater } from '../shared/later.js';
import { prepareSets } from '../shared/prepare-sets.js';
import { tieRemedy } from '../shared/threshold-findings.js';
import type { TestRows } from './audited.js';
import { cellTable, classTables } from './class-tables.js';
import { decompositionTable } from './decomposition-table.js';
import { levelTable } from './level-table.js';
import { methodFindings } from './method-findings.js';
import { groupTables, methodsTable, placesBySize } from './method-tables.js';
import { type AuditOptions, DEFAULT_METHODS } from './options.js';
import { alphaTable, frontierStrengths, frontierTable, repeatSplits } from './sweep-tables.js';

/** The methods that the aim calls for join the default list. A list that a person has cut down stays as it is. */
function methodsFor(options: AuditOptions): MethodName[] {
  const { methods, cover, alpha } = options;
  if (!DEFAULT_METHODS.every((name) => methods.includes(name))) return [...new Set(methods)];
  const isGuardTooLow = !cover && guardOf(options) <= 1 - alpha - LEFT_BEHIND + 1e-9;
  const more: (MethodName | false)[] = [
    (cover === 'classes' || isGuardTooLow) && 'class-conditional',
    cover !== undefined && cover !== 'overall' && 'mondrian-class',
  ];
  return [...new Set([...methods, ...more.filter((name) => name !== false)])];
}

/** The audit of sets that Fairset makes itself. */
export async function auditMethods(inputs: Inputs, given: AuditOptions, context: Context): Promise<Result> {
  const methods = methodsFor(given);
  const prepared = await prepareSets(
    inputs,
    { ...given, methods },
    {
      withFeatures: methods.some((name) => METHODS[name].needsFeatures),
      sampling: true,
      time: true,
      threads: context.threads,
    },
  );
  const { predictions, experiment, options } = prepared;
  const { alpha, seed, minGroup, cover, strength, alphas, repeats } = options;
  const { classes, scoreCells } = predictions;
  const groups = predictions.groups.levels;
  const guard = guardOf(options);
  const testedIn = ({ grouping, testLabels: labels }: SetExperiment): TestRows => ({
    ...{ words: SETS, groups, columns: options.group, classes },
    ...{ alpha, guard, seed, minGroup, grouping, labels },
  });
  const test = testedIn(experiment);

  // Marginal sets are fitted even when they are not listed, and the frontier shares the one pass.
  const names = [...new Set([...methods, 'marginal' as const])];
  const strengths = methods.includes('equal-size') && groups.length > 1 ? frontierStrengths(strength) : [];
  const fits = names.map((name, i) => {
    context.progress({ stage: `Calibrating ${name}`, fraction: i / names.length });
    return experiment.fit(name);
  });
  const steps = strengths
    .filter((step) => step !== strength)
    .map((step) => experiment.fit('equal-size', { strength: step }));
  context.progress({ stage: 'Measuring the sets' });
  const all = experiment.measure([...fits, ...steps], { lucky: true });
  const judged = names.map((name, i) => judge(all[i], METHODS[name], test));
  const named = (wanted: string) => judged.find(({ name }) => name === wanted);
  const audited = judged.slice(0, methods.length);
  const marginal = named('marginal')!;
  const lead = methods.includes('marginal') ? marginal : audited[0];

  context.offerCases?.({
    read: predictions,
    truth: { codes: predictions.labels, levels: classes },
    test: experiment.test.index,
    methods: methods.map((name, i) => {
      const { covered, sizes } = all[i].counts;
      const membersAt = setsOf(experiment, fits[i], classes);
      return { name, covered, sizes, membersAt, subgroups: { size: () => placesBySize(sizes) } };
    }),
  });

  const byClass = classTables(audited, test);
  const byCell = cellTable(audited, test);
  const tables: Result['tables'] = {
    methods: methodsTable(audited, byClass.tables.classCoverage, test),
    ...groupTables(audited, test),
    ...byClass.tables,
    ...byCell.tables,
  };
  if (strengths.length > 0 && marginal.sizeGap) {
    const frontier = all.slice(names.length).toSpliced(strengths.indexOf(strength), 0, named('equal-size')!);
    tables.frontier = frontierTable(frontier, strengths, alpha);
  }
  if (marginal.sizeGap) {
    const { fitted } = named('label-clustered') ?? experiment.fit('label-clustered');
    tables.decomposition = decompositionTable(marginal, marginal.sizeGap.pair, fitted.clusters!, test);
  }
  for (const method of audited)
    if (method.counts.levels) tables.levels = levelTable(method, method.counts.levels, test);
  if (alphas?.length) tables.alphas = alphaTable(prepared, methods, [alpha, ...alphas], context);
  const repeated = repeats > 1 ? repeatSplits(experiment, methods, lead.name, repeats, test, context) : undefined;
  if (repeated) tables.repeats = repeated.table;

  context.progress({ stage: 'Choosing a method' });
  const aim: Aim = { alpha, cover, evens: 'size' };
  const simplestFirst = METHOD_NAMES.filter((name) => methods.includes(name)).map((name) => named(name)!);
  const choice = choose(simplestFirst, lead, aim, redrawer(experiment, testedIn));
  const chosen = (choice.method ?? lead).name as MethodName;
  const later = testOnLater(experiment, predictions, [chosen, lead.name], { size: sizeColumn });
  const cells = { name: chosen, standings: byCell.standings.get(chosen) ?? [] };
  const verdict = verdictOn(lead, test, { repeats: repeated?.leads, cells, drift: later.evidence });
  const whenFull =
    tieRemedy(marginal) ?? `Raise ${mention('alpha')}, collect more calibration rows, or improve the model.`;
  const byGroup = () => named('mondrian') ?? judgeIn(experiment, 'mondrian', test);
  const known = { methods: simplestFirst, lead, aim, whenFull, byGroup, cells: cells.standings };
  const { action, cost } = advise(choice, known, test);

  const fitted = Object.fromEntries(fits.map((fit) => [fit.name, fit.fitted]));
  return {
    ...answerFields({ ...verdict, action: sentences(action, later.action), cost }, choice.method?.name ?? null),
    options,
    findings: [
      ...prepared.findings,
      ...verdict.findings,
      ...groupFindings(groups, lead.sizeByGroup, minGroup),
      ...later.findings,
      ...byClass.findings,
      ...byCell.findings,
      ...methodFindings(audited, marginal, prepared),
    ],
    guarantees: methods.map((method) => ({
      method,
      text: METHODS[method].guarantee(targetOf(alpha), targetOf(1 - guard)),
    })),
    tables: { ...tables, ...later.tables },
    calibration: standAlone({ classes, groups, score: experiment.scorer.spec, scoreCells, methods: fitted }, options),
  };
}
