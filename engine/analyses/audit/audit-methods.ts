import { targetOf } from '../../core/words.js';
import { METHODS } from '../../conformal/methods/index.js';
import { sizeColumn } from '../../report/columns.js';
import { describeGap } from '../../report/format.js';
import type { Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { groupFindings } from '../group-findings.js';
import { standAlone } from '../shared/calibration.js';
import { testOnLater } from '../shared/later.js';
import { prepareSets } from '../shared/prepare-sets.js';
import type { AuditOptions } from './audit.js';
import type { TestRows } from './audited.js';
import { classTables } from './class-tables.js';
import { groupShortfall, shortfallFindings } from './coverage-findings.js';
import { decompositionTable } from './decomposition-table.js';
import { levelTable } from './level-table.js';
import { methodFindings } from './method-findings.js';
import { groupTables, methodsTable } from './method-tables.js';
import { isCovering, recommend, sizeCost } from './recommend.js';
import { alphaTable, frontierStrengths, frontierTable, repeatsTable } from './sweep-tables.js';
import { sizeVerdict } from './verdict.js';

/** The audit of sets that Fairset makes itself. */
export async function auditMethods(inputs: Inputs, given: AuditOptions, context: Context): Promise<Result> {
  const methods = [...new Set(given.methods)];
  const prepared = await prepareSets(inputs, given, {
    withFeatures: methods.some((name) => METHODS[name].needsFeatures),
    sampling: true,
    time: true,
  });
  const { predictions, experiment, grouping, options } = prepared;
  const { alpha, strength, alphas, repeats } = options;
  const groupNames = predictions.groups.levels;
  const test: TestRows = {
    grouping,
    groupNames,
    labels: experiment.testLabels,
    classNames: predictions.classes,
    alpha,
  };

  // Marginal sets are the reference even when they are not listed, and the frontier shares the one pass.
  const names = [...new Set([...methods, 'marginal' as const])];
  const strengths = methods.includes('equal-size') && groupNames.length > 1 ? frontierStrengths(strength) : [];
  const fits = names.map((name, i) => {
    context.progress({ stage: `Calibrating ${name}`, fraction: i / names.length });
    return experiment.fit(name);
  });
  const steps = strengths
    .filter((step) => step !== strength)
    .map((step) => experiment.fit('equal-size', { strength: step }));
  context.progress({ stage: 'Measuring the sets' });
  const all = experiment.measure([...fits, ...steps]);
  const audited = all.slice(0, methods.length);
  const marginal = all[names.indexOf('marginal')];

  const byClass = classTables(audited, test);
  const { groups, sizes } = groupTables(audited, test);
  const tables: Result['tables'] = { methods: methodsTable(audited, test), groups, sizes, ...byClass.tables };
  if (strengths.length > 0 && marginal.sizeGap) {
    const frontier = all
      .slice(names.length)
      .toSpliced(strengths.indexOf(strength), 0, all[names.indexOf('equal-size')]);
    tables.frontier = frontierTable(frontier, strengths, alpha);
  }
  if (marginal.sizeGap) {
    const { fitted } = fits.find(({ name }) => name === 'label-clustered') ?? experiment.fit('label-clustered');
    tables.decomposition = decompositionTable(marginal, marginal.sizeGap.pair, fitted.clusters!, test);
  }
  for (const method of audited)
    if (method.counts.levels) tables.levels = levelTable(method, method.counts.levels, test);
  if (alphas?.length) tables.alphas = alphaTable(prepared, methods, [alpha, ...alphas], context);
  if (repeats > 1) tables.repeats = repeatsTable(prepared, methods, repeats, context);

  const named = { names: groupNames, columns: options.group };
  const { choice, text } = recommend(audited, marginal, alpha);
  const remedy =
    choice === marginal
      ? ''
      : `${choice.name} cuts the size gap to ${describeGap(choice.sizeGap!.gap, 'labels')}, for ${sizeCost(choice, marginal)}.`;
  const fitted = Object.fromEntries(fits.map((fit) => [fit.name, fit.fitted]));
  const { classes } = predictions;
  const later = testOnLater(experiment, predictions, [choice.name, 'marginal'], { size: sizeColumn });
  return {
    verdict: [sizeVerdict('marginal', marginal, named), groupShortfall(marginal, named, alpha), later.evidence, remedy]
      .filter(Boolean)
      .join(' '),
    recommendation: { method: choice.name, text: [text, later.action].filter(Boolean).join(' ') },
    options,
    findings: [
      ...prepared.findings,
      ...shortfallFindings(marginal, named, alpha, !isCovering(marginal, alpha)),
      ...groupFindings(groupNames, marginal.sizeByGroup, options.minGroup),
      ...later.findings,
      ...byClass.findings,
      ...methodFindings(audited, marginal, prepared),
    ],
    guarantees: methods.map((method) => ({ method, text: METHODS[method].guarantee(targetOf(alpha)) })),
    tables: { ...tables, ...later.tables },
    calibration: standAlone(
      {
        classes,
        groups: groupNames,
        score: experiment.scorer.spec,
        scoreCells: predictions.scoreCells,
        methods: fitted,
      },
      options,
    ),
  };
}
