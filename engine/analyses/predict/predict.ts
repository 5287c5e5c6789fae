// A saved calibration's sets or intervals for new rows.
import { warning } from '../../core/finding.js';
import { plural } from '../../core/words.js';
import { apply } from '../../conformal/apply/apply.js';
import type { IntervalCalibration, SetCalibration } from '../../conformal/apply/calibration.js';
import { calibrationOf, methodNames } from '../shared/calibration.js';
import { type NewRowsSource, readIntervalRows, readSetRows } from '../shared/new-rows.js';
import { besideInput, chooseMethod, type Prediction, type PredictionTask, setColumns } from '../shared/prediction.js';

/** "low to high", for a set of ordered classes. */
function rangeOf(set: number[], order: number[], classes: string[]): string {
  const ends = [order.find((label) => set.includes(label)), order.findLast((label) => set.includes(label))];
  return [...new Set(ends)].map((label) => classes[label!]).join(' to ');
}

async function predictSets(calibration: SetCalibration, method: string, source: NewRowsSource): Promise<Prediction> {
  const { table, scoreColumns, rule, batch, findings } = await readSetRows(calibration, method, source);
  const { members, levels } = apply(calibration, rule, { ...batch, list: true });
  const sets = { classes: calibration.classes, members: members! };
  const { order } = calibration.score;
  function added() {
    const columns = setColumns(sets);
    if (order)
      columns.set(
        'range',
        sets.members.map((set) => rangeOf(set, order, sets.classes)),
      );
    return levels ? columns.set('level', levels) : columns;
  }
  return { method, rows: batch.index.length, findings, sets, columns: () => besideInput(table, scoreColumns, added()) };
}

async function predictIntervals(
  calibration: IntervalCalibration,
  method: string,
  source: NewRowsSource,
): Promise<Prediction> {
  const { table, rule, batch, findings } = await readIntervalRows(calibration, method, source);
  const { low, high, empty } = apply(calibration, rule, batch);
  if (empty > 0) {
    const text = `The ends cross in ${plural(empty, 'row')}. Those intervals are empty, and have width 0.`;
    findings.push(warning('empty-intervals', text));
  }
  const width = high.map((end, row) => Math.max(0, end - low[row]));
  const added = new Map(Object.entries({ interval_lower: low, interval_upper: high, width }));
  return { method, rows: low.length, findings, columns: () => besideInput(table, [], added) };
}

export function predictCalibrated(task: PredictionTask): Promise<Prediction> {
  const calibration = calibrationOf(task.report);
  const method = chooseMethod(task, methodNames(calibration));
  const source = { ...task, auditedRows: task.report.inputs[0]?.rows };
  return calibration.kind === 'sets'
    ? predictSets(calibration, method, source)
    : predictIntervals(calibration, method, source);
}
