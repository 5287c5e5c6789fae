// The two passes over a large matrix, scoring true labels and counting sets, in runs of rows that any thread may take.
import { isShared, type Job, oneThread, type Threads } from '../../core/jobs.js';
import type { Matrix } from '../../core/columns.js';
import type { Codes } from '../../stats/arrays.js';
import { applySets, type SetBatch, type Sets } from '../apply/apply.js';
import type { Rule, SetCalibration } from '../apply/calibration.js';
import { Scorer } from '../apply/scorer.js';
import { joinParts, type LabelledRows, type Rows, scoreLabels } from '../rows.js';

/** A run has at least so many rows and cells, since each sets up every rule again. */
const FEWEST_ROWS = 2048;
const FEWEST_CELLS = 2 ** 20;

/** How many rows a run has. A matrix that threads would have to copy is taken in one. */
const stepFor = ({ values, rows, columns }: Matrix) =>
  isShared(values) ? Math.max(FEWEST_ROWS, Math.ceil(FEWEST_CELLS / columns)) : rows;

const runOf = <Column extends Codes | Float64Array>(column: Column, piece: number, step: number) =>
  column.subarray(piece * step, (piece + 1) * step) as Column;

/** The runs' columns end to end. */
const joined = <Columns extends object>(runs: Columns[], rows: number, step: number): Columns =>
  joinParts(runs, rows, (own, piece, all) => all.set(own, piece * step));

type Labelling = Pick<Scorer, 'probabilities' | 'spec' | 'seed' | 'draws'> &
  Pick<LabelledRows, 'index' | 'labels'> & { withRanks: boolean; step: number };

export const labelJob: Job<Labelling, Pick<LabelledRows, 'scores' | 'ranks'>> = {
  name: 'label',
  start({ probabilities, spec, seed, draws, index, labels, withRanks, step }) {
    const scorer = new Scorer(probabilities, spec, seed, draws);
    return (piece) => scoreLabels(runOf(index, piece, step), runOf(labels, piece, step), scorer, withRanks);
  },
};

export function labelInPieces(
  rows: Rows,
  labels: Codes,
  scorer: Scorer,
  withRanks: boolean,
  threads: Threads = oneThread,
): LabelledRows {
  const { probabilities, spec, seed, draws } = scorer;
  const [{ index }, step] = [rows, stepFor(probabilities)];
  if (index.length <= step) return { ...rows, labels, ...scoreLabels(index, labels, scorer, withRanks) };
  const input = { probabilities, spec, seed, draws, index, labels, withRanks, step };
  return { ...rows, labels, ...joined(threads(labelJob, input, Math.ceil(index.length / step)), index.length, step) };
}

interface Counting {
  calibration: Pick<SetCalibration, 'score' | 'seed' | 'empty'>;
  rules: Rule[];
  batch: Pick<SetBatch, 'probabilities' | 'draws' | 'index' | 'labels'> & { groups?: Codes };
  step: number;
}

export const countJob: Job<Counting, Sets[]> = {
  name: 'count',
  start:
    ({ calibration, rules, batch, step }) =>
    (piece) => {
      const { index, groups, labels } = batch;
      return applySets(
        calibration,
        rules.map((rule) => ({ ...rule, byRow: rule.byRow && runOf(rule.byRow, piece, step) })),
        {
          ...batch,
          index: runOf(index, piece, step),
          groups: groups && runOf(groups, piece, step),
          labels: labels && runOf(labels, piece, step),
        },
      );
    },
};

export function applyInPieces(
  calibration: Counting['calibration'],
  rules: Rule[],
  batch: SetBatch,
  threads: Threads = oneThread,
): Sets[] {
  const { probabilities, draws, index, labels } = batch;
  const step = stepFor(probabilities);
  if (index.length <= step || batch.list) return applySets(calibration, rules, batch);
  const input = {
    calibration,
    rules,
    batch: { probabilities, draws, index, labels, groups: batch.groups as Codes },
    step,
  };
  const runs = threads(countJob, input, Math.ceil(index.length / step));
  return rules.map((_, k) =>
    joined(
      runs.map((sets) => sets[k]),
      index.length,
      step,
    ),
  );
}
