import type { PredictionRoles, Predictions } from './predictions.js';
import { readRowFacts } from './roles/facts.js';
import { requireColumn } from './roles/find.js';
import { LABEL } from './roles/kinds.js';
import { labelsIn, matchLabels } from './roles/labels.js';
import { openRows, remember, type Rows } from './roles/rows.js';
import { checkCalibrationClasses, findScores, scoreLikeColumns } from './roles/score-columns.js';
import { readScores, scoreRequest } from './roles/scores.js';
import type { Inputs } from '../tables/table.js';

export interface ReadPredictions extends Predictions {
  /** The table behind them, for an analysis that needs further columns. */
  table: Rows;
  /** Every column that has a role, but for the groups. */
  taken: string[];
}

/** Labels, probabilities and row facts. `alsoTaken` are columns that the analysis uses for something else. */
export async function readPredictions(
  inputs: Inputs,
  roles: PredictionRoles,
  alsoTaken: string[] = [],
): Promise<ReadPredictions> {
  const table = await openRows(inputs, roles);
  const others = [...alsoTaken, ...(roles.group ?? []), roles.split, roles.unit];
  const label = requireColumn(table, LABEL, roles.label, others);
  const free = table.columns.filter((column) => column !== label && !others.includes(column));
  const scores = await remember(
    table,
    'score columns',
    [roles.probabilities, roles.logits, label, free.join('\n')],
    () => findScores({ table, free, labels: () => labelsIn(table, label, true) }, roles),
  );
  checkCalibrationClasses(table, scores);
  const taken = [...alsoTaken, ...scoreLikeColumns(table)];
  const facts = await readRowFacts(table, roles, { ...scoreRequest(scores), text: [label], taken });
  const hints = {
    given: roles.classes,
    percent: roles.percent,
    labels: () => labelsIn(table, label),
    labelColumn: async () => (await table.read({ text: [label] })).text[0],
  };
  const {
    classes,
    probabilities,
    numbered,
    findings,
    roles: inferred,
  } = await readScores(inputs, table, scores, hints, label);
  const { labels, findings: labelFindings } = await matchLabels(table, label, classes, numbered);
  return {
    ...facts,
    ...{ table, classes, probabilities, labels },
    findings: [...facts.findings, ...findings, ...labelFindings],
    roles: {
      ...facts.roles,
      label,
      [scores.option]: scores.value,
      ...(roles.classes && { classes: roles.classes }),
      ...inferred,
    },
  };
}
