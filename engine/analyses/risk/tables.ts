import { SCALES } from '../../stats/by-group.js';
import { summarise } from '../../stats/summary.js';
import { column, detail, gapColumn, groupColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { Sentences } from '../../inputs/read-sentences.js';
import { applyCuts, type Control, riskScale } from './control.js';
import type { Task } from './tasks.js';

const ALPHAS = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4];

export const ruleOf = (task: Task, cut: number, read: Sentences): string =>
  cut === -Infinity
    ? 'every sentence'
    : cut === Infinity
      ? 'no sentence'
      : task.rule(String(task.shown(cut) || 0), read);

const COLUMNS = {
  task: column(
    'Task',
    'name',
    'False sentences in the summary, or important sentences of the source that it leaves out.',
  ),
  method: column('Method', 'name', 'marginal sets one cut for all documents, and mondrian one for each group.'),
  rule: column('Flag', 'name', 'The sentences to flag.'),
  n: column('Documents', 'count', 'How many test documents the figures rest on.'),
  risk: column(
    'Risk',
    'rate',
    "The share of documents with a false sentence unflagged, or the mean share of a document's omissions unflagged.",
    'lower',
  ),
  flagged: column('Flagged', 'rate', "The mean share of a document's sentences that a person must review.", 'lower'),
};

export function riskTables(controls: Control[], read: Sentences, alpha: number) {
  const { task, method, rule, n, risk, flagged } = COLUMNS;
  const names = read.groups.levels;
  const compared = names.length > 1;
  const threshold = detail(column('Threshold', 'number', 'The number in the rule.'));
  const ruleCells = (control: Control, g: number) => ({
    rule: ruleOf(control.task, control.cuts[g], read),
    threshold: control.task.shown(control.cuts[g]),
  });
  const methods: ReportTable = {
    title: 'What to flag',
    keys: ['task', 'method'],
    columns: {
      ...{ task, method, rule, threshold, risk, flagged },
      ...(compared && {
        riskGap: gapColumn('Risk gap', 'points', 'risk'),
        flaggedGap: gapColumn('Flag gap', 'points', 'share flagged'),
      }),
    },
    rows: controls.map((control) => ({
      ...{ task: control.task.name, method: control.method },
      ...(control.method === 'marginal' ? ruleCells(control, 0) : { rule: 'by group', threshold: null }),
      ...{ risk: control.risk.overall, flagged: control.flagged.overall },
      ...(compared && { riskGap: control.risk.gap?.gap ?? null, flaggedGap: control.flagged.gap?.gap ?? null }),
    })),
  };
  const groups: ReportTable = {
    title: 'Groups',
    keys: ['task', 'method', 'group'],
    columns: { task, method, group: groupColumn, n, risk, flagged, rule, threshold },
    rows: controls.flatMap((control) =>
      names.map((group, g) => ({
        ...{ task: control.task.name, method: control.method, group, n: control.risk.summaries[g].rows },
        ...{ risk: control.risk.byGroup[g], flagged: control.flagged.byGroup[g], ...ruleCells(control, g) },
      })),
    ),
  };
  const alphas: ReportTable = {
    title: 'Other values of α, with one cut for all',
    detail: true,
    keys: ['task', 'alpha'],
    columns: { task, alpha: column('α', 'rate', 'The risk that is accepted.'), risk, flagged },
    rows: [...new Set(controls.map((control) => control.task))].flatMap((one) =>
      [...new Set([...ALPHAS, alpha])]
        .sort((a, b) => a - b)
        .map((level) => {
          const cut = one.loss.calibrate(one.calibration, level);
          const { losses, shares } = applyCuts(one, () => cut);
          return {
            task: one.name,
            alpha: level,
            risk: SCALES[riskScale(one)].estimate(summarise(losses)),
            flagged: SCALES.share.estimate(summarise(shares)),
          };
        }),
    ),
  };
  return { methods, ...(compared && { groups }), alphas };
}
