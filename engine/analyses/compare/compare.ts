import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { listOf, quoted, targetOf } from '../../core/words.js';
import { METHODS } from '../../conformal/methods/index.js';
import { ALL_ROWS, classColumn, column, groupColumn, rowsColumn } from '../../report/columns.js';
import { answered, type Result } from '../../report/report.js';
import { shortfalls } from '../../stats/shortfall.js';
import { defineAnalysis } from '../analysis.js';
import { groupFindings } from '../group-findings.js';
import { scoreSets } from '../shared/prepare-sets.js';
import { infiniteThresholds } from '../shared/threshold-findings.js';
import { compareAnswer, type Names } from './answer.js';
import { type Change, comparer, type Figure, type MeasuredModels, measureColumns, measureModels } from './changes.js';
import { readModels } from './models.js';
import { compareOptions } from './options.js';

const modelColumn = column('Model', 'name', 'Named after its file.');
const outcomeColumn = column(
  'Outcome',
  'name',
  'Better or worse only where the interval of the change leaves out zero.',
);
const CHANGE_HELP =
  'From the first model, on the same cases. Its interval allows for luck in calibration and for the number of figures.';

function compareTables(figures: Figure[], changes: Change[], names: Names): Result['tables'] {
  const { accuracy, logLoss, coverage, size, sizeGap, coverageGap } = names.columns;
  const cellsOf = (own: Figure[], model: number) =>
    Object.fromEntries(own.map(({ measure, estimates }) => [measure, estimates[model]]));
  const those = (wanted: Figure['of']) => figures.filter(({ of }) => of === wanted);
  const groups = those('group').filter(({ measure }) => measure === 'coverage');
  const changeOf = ({ change, outcome }: Partial<Change> = {}) => ({
    change: change ?? null,
    outcome: outcome ?? null,
  });
  return {
    models: {
      title: 'Models',
      keys: ['model'],
      columns: { model: modelColumn, accuracy, logLoss, coverage, size, sizeGap, coverageGap },
      rows: names.models.map((model, m) => ({ model, ...cellsOf(those('all'), m) })),
    },
    groups: {
      title: 'Groups',
      keys: ['model', 'group'],
      columns: { model: modelColumn, group: groupColumn, n: rowsColumn, accuracy, logLoss, coverage, size },
      rows: names.models.flatMap((model, m) =>
        groups.map(({ code, rows }) => ({
          model,
          group: names.groups[code],
          n: rows,
          ...cellsOf(
            those('group').filter((one) => one.code === code),
            m,
          ),
        })),
      ),
    },
    changes: {
      title: `Changes from ${names.models[0]}`,
      detail: true,
      keys: ['model', 'measure', 'group'],
      columns: {
        model: modelColumn,
        measure: column(
          'Measure',
          'name',
          'A column of the table of models. Rates and their gaps change by fractions.',
        ),
        group: groupColumn,
        change: column('Change', 'number', CHANGE_HELP),
        outcome: outcomeColumn,
      },
      rows: changes
        .filter(({ figure }) => figure.of !== 'class')
        .map((one) => ({
          model: names.models[one.to],
          measure: one.figure.measure,
          group: one.figure.of === 'all' ? ALL_ROWS : names.groups[one.figure.code],
          ...changeOf(one),
        })),
    },
    classes: {
      title: 'Classes',
      detail: true,
      keys: ['model', 'class'],
      columns: {
        model: modelColumn,
        class: classColumn,
        n: rowsColumn,
        coverage,
        change: column('Change', 'points', CHANGE_HELP),
        outcome: outcomeColumn,
      },
      rows: names.models.flatMap((model, m) =>
        those('class').map((figure) => ({
          model,
          class: names.classes[figure.code],
          n: figure.rows,
          coverage: figure.estimates[m],
          ...changeOf(changes.find((one) => one.figure === figure && one.to === m)),
        })),
      ),
    },
  };
}

/** The better of two models may still be unfit to use with these sets. */
function leftBehind({ sets, byClass }: MeasuredModels, names: Names, alpha: number): Finding[] {
  return sets.flatMap(({ name: method, coverageByGroup }, m) => {
    const families = [
      [byClass[m], names.classes, 'class'],
      [coverageByGroup, names.groups, 'group'],
    ] as const;
    return families.flatMap(([summaries, levels, kind]) => {
      const found = shortfalls(
        summaries.map((summary) => ({ summary, calibrated: summary.n })),
        1 - alpha,
        2 * sets.length,
      );
      const missed = levels.filter((_, code) => found[code] === 'left behind').map(quoted);
      const remedy = mention('method', kind === 'class' ? 'guarded' : 'mondrian');
      const text = `With ${method} sets, ${names.models[m]} covers the ${kind} ${listOf(missed)} far less often than ${targetOf(alpha)}. Compare the models with ${remedy} too.`;
      return missed.length > 0 ? [warning(`under-covered-${kind}`, text)] : [];
    });
  });
}

export default defineAnalysis({
  title: 'Compare Models',
  question: 'Which model is better on the same cases, and for whom?',
  input: 'tables',
  examples: [
    'compare samples/review/v1.csv samples/review/v2.csv --group parttime',
    'compare samples/review/v1.csv samples/review/v2.csv --group parttime --method guarded --out models.fairset.json',
  ],
  options: compareOptions,
  async run(inputs, given, { progress }) {
    const { models, findings, roles } = await readModels(inputs, given);
    const { method, alpha, minGroup, folds } = given;
    const prepared = [];
    for (const { predictions } of models) {
      prepared.push(
        await scoreSets(predictions, given, { sampling: true, withFeatures: METHODS[method].needsFeatures }),
      );
    }
    const experiments = prepared.map(({ experiment }) => experiment);
    progress({ stage: 'Measuring the sets' });
    const measured = measureModels(experiments, method);
    const judge = comparer(experiments, measured, (fraction) => progress({ stage: 'Calibrating again', fraction }));
    const changes = judge(models.slice(1).map((_, m) => [0, m + 1]));

    const [{ predictions: first }] = models;
    const names: Names = {
      models: models.map(({ name }) => name),
      groups: first.groups.levels,
      groupColumns: first.roles.group,
      classes: first.classes,
      columns: measureColumns(alpha),
    };
    const { penalty, features } = prepared[0].options;
    return {
      ...answered(compareAnswer(changes, judge, names, experiments[0].test.index.length)),
      options: { ...given, ...roles, penalty, features },
      findings: [
        ...leftBehind(measured, names, alpha),
        ...names.models
          .filter((_, m) => measured.isFull[m])
          .map((name) =>
            warning(
              'full-sets',
              `The sets of ${name} hold nearly every label, so their coverage and gaps are no merit. Audit it to see why.`,
            ),
          ),
        ...measured.sets.flatMap((sets, m) =>
          infiniteThresholds(sets, models[m].predictions).map((one) => ({
            ...one,
            text: `${names.models[m]}, ${one.text}`,
          })),
        ),
        ...groupFindings(names.groups, measured.sets[0].coverageByGroup, minGroup),
        ...findings,
        info(
          'folds',
          `Each is tested once, against thresholds from the other ${folds - 1} of ${folds} folds, which all models share.`,
        ),
      ],
      guarantees: [{ method, text: METHODS[method].guarantee(targetOf(alpha)) }],
      tables: compareTables(measured.figures, changes, names),
    };
  },
});
