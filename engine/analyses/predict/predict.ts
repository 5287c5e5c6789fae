// A saved calibration's sets or intervals for new rows.
import type { Matrix } from '../../core/columns.js';
import { aboutRows, warning } from '../../core/finding.js';
import { plural } from '../../core/words.js';
import { apply } from '../../conformal/apply/apply.js';
import type { IntervalCalibration, SetCalibration } from '../../conformal/apply/calibration.js';
import { cautions } from '../shared/advice/cautions.js';
import { calibrationOf, methodNames } from '../shared/calibration.js';
import { firstDraw, intervalReader, readSetRows, setNeeds } from '../shared/new-rows.js';
import {
  besideInput,
  flatSets,
  inBatches,
  type PredictedBatch,
  type Predictor,
  setColumns,
} from '../shared/predicted.js';
import { chooseMethod, type PredictionTask } from '../shared/prediction.js';

/** "low to high", for a set of ordered classes. */
function rangeOf(set: number[], order: number[], classes: string[]): string {
  const ends = [order.find((label) => set.includes(label)), order.findLast((label) => set.includes(label))];
  return [...new Set(ends)].map((label) => classes[label!]).join(' to ');
}

async function* predictSets(
  calibration: SetCalibration,
  method: string,
  task: PredictionTask,
): AsyncGenerator<PredictedBatch> {
  const { classes, score } = calibration;
  const needs = await setNeeds(calibration, method, task);
  let [rows, first]: [number, number | undefined] = [0, undefined];
  // Draws by place run on from one batch to the next.
  const nextDraw = async (probabilities: Matrix) =>
    rows + (first ??= await firstDraw(await task.inputs.main(), probabilities, task.report.inputs[0]?.rows));
  for await (const inputs of inBatches(task, needs, classes.length)) {
    const source = { ...task, inputs, firstDraw: nextDraw };
    const { table, rule, batch, findings } = await readSetRows(calibration, method, source);
    const { members, levels } = apply(calibration, rule, { ...batch, list: true });
    const sets = flatSets(members!, classes);
    const added = setColumns(sets);
    if (score.order) {
      const ranges = members!.map((set) => rangeOf(set, score.order!, classes));
      added.range = { holds: 'text', codes: batch.index, levels: ranges };
    }
    if (levels) added.level = { holds: 'numbers', values: levels };
    rows += batch.index.length;
    yield { rows: batch.index.length, columns: await besideInput(table, needs.dropped, added), sets, findings };
  }
}

const emptyIntervals = (rows: number) =>
  warning('empty-intervals', `The ends cross in ${plural(rows, 'row')}. Those intervals are empty, and have width 0.`);

async function* predictIntervals(
  calibration: IntervalCalibration,
  method: string,
  task: PredictionTask,
): AsyncGenerator<PredictedBatch> {
  const { needs, read } = await intervalReader(calibration, method, task);
  for await (const inputs of inBatches(task, needs, 0)) {
    const { table, rule, batch, findings } = await read(await inputs.main());
    const { low, high, empty } = apply(calibration, rule, batch);
    if (empty > 0) findings.push(aboutRows(empty, emptyIntervals));
    const columns = await besideInput(table, [], {
      interval_lower: { holds: 'numbers', values: low },
      interval_upper: { holds: 'numbers', values: high },
      width: { holds: 'numbers', values: high.map((end, row) => Math.max(0, end - low[row])) },
    });
    yield { rows: low.length, columns, findings };
  }
}

export function predictCalibrated(task: PredictionTask): Predictor {
  const calibration = calibrationOf(task.report);
  const method = chooseMethod(task, methodNames(calibration));
  const warnings = cautions(task.report, calibration, method);
  async function* batches() {
    const predicted =
      calibration.kind === 'sets'
        ? predictSets(calibration, method, task)
        : predictIntervals(calibration, method, task);
    for await (const batch of predicted) yield { ...batch, findings: [...warnings.splice(0), ...batch.findings] };
  }
  return { method, classes: calibration.kind === 'sets' ? calibration.classes : undefined, batches: batches() };
}
