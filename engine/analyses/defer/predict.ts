import { info, recountable } from '../../core/finding.js';
import { count, plural } from '../../core/words.js';
import { Scorer } from '../../conformal/apply/scorer.js';
import { isRandomised } from '../../conformal/apply/scores.js';
import { decider, topOf } from '../../conformal/selection/triage.js';
import { range } from '../../stats/arrays.js';
import { findNewColumns, readNewRows } from '../../inputs/read-new-rows.js';
import { parseOptions } from '../parse-options.js';
import { firstDraw, groupColumns, groupRoles, scoreRoles, unseenGroups } from '../shared/new-rows.js';
import {
  besideInput,
  flatSets,
  inBatches,
  type PredictedBatch,
  type Predictor,
  setColumns,
} from '../shared/predicted.js';
import { chooseMethod, type PredictionTask } from '../shared/prediction.js';
import { readCalibrated, sortCases } from './batch.js';
import { options as deferOptions } from './options.js';

const actedOn = (acted: number, rows: number) =>
  info('acted-on', `Act on ${count(acted)} of ${plural(rows, 'case')}. The decisions hold for this batch as a whole.`);

/** Decides new rows against the report's calibration rows. A case that is acted on has its top label for a set. */
export async function predictDeferral(task: PredictionTask): Promise<Predictor> {
  const method = chooseMethod({ ...task, options: { method: task.options.method ?? 'stratcp' } }, ['stratcp']);
  const options = parseOptions(deferOptions, task.report.options, () => true);
  const calibrated = await readCalibrated(await task.recordedInputs(), options);
  const { classes } = calibrated.read;
  const known = calibrated.read.groups.levels;
  const { spec } = calibrated.scorer;
  const file = await task.inputs.main();
  const group = options.within === 'group' ? groupColumns(task, options.group ?? [], file, method, []) : [];
  const roles = { ...options, ...scoreRoles(task, options), ...groupRoles(options, group) };
  const saved = { roles, classes, groups: known };
  const needs = await findNewColumns(file, saved);

  /** A decision depends on how confident every other case is, so that is gathered first. */
  async function sortAll() {
    const { rows } = await file.read({});
    const top = { confidence: new Float64Array(rows), labels: new Int32Array(rows) };
    const groups = new Int32Array(rows);
    let first = 0;
    for await (const inputs of inBatches(task, needs, classes.length)) {
      const read = await readNewRows(inputs, saved);
      const own = topOf(new Scorer(read.probabilities, spec, options.seed), range(read.probabilities.rows));
      top.confidence.set(own.confidence, first);
      top.labels.set(own.labels, first);
      // The groups that calibration did not see all fare alike.
      groups.set(
        read.groups.codes.map((code) => Math.min(code, known.length)),
        first,
      );
      first += read.probabilities.rows;
    }
    const { strata } = sortCases(calibrated, top, { index: range(rows), groups }, [...known, '']);
    const stratumOf = new Int32Array(rows);
    strata.forEach(({ members }, k) => members.forEach((row) => (stratumOf[row] = k)));
    return { ...top, stratumOf, deciders: strata.map((stratum) => decider(stratum, options)) };
  }

  async function* batches(): AsyncGenerator<PredictedBatch> {
    const { confidence, labels, stratumOf, deciders } = await sortAll();
    let [first, draw]: [number, number | undefined] = [0, undefined];
    for await (const inputs of inBatches(task, needs, classes.length)) {
      const { table, probabilities, groups, findings } = await readNewRows(inputs, saved);
      const { rows } = probabilities;
      draw ??= isRandomised(spec.name) ? await firstDraw(file, probabilities) : 0;
      const scorer = new Scorer(probabilities, spec, options.seed, draw + first);
      const deferred = new Int32Array(rows);
      const members = Array.from({ length: rows }, (_, row) => {
        const set = deciders[stratumOf[first + row]](scorer, row, confidence[first + row]);
        deferred[row] = +(set !== undefined);
        return set ?? [labels[first + row]];
      });
      first += rows;
      const sets = flatSets(members, classes);
      const decision = { holds: 'text' as const, codes: deferred, levels: ['act', 'defer'] };
      const acted = rows - deferred.reduce((total, one) => total + one, 0);
      yield {
        rows,
        sets,
        columns: await besideInput(table, needs.dropped, { decision, ...setColumns(sets) }),
        findings: [
          ...findings,
          ...(group.length > 0 ? unseenGroups(groups, known.length, 'deferred, with every label') : []),
          recountable({ figures: acted, add: (a, b) => a + b, say: actedOn }, rows),
        ],
      };
    }
  }
  return { method, classes, batches: batches() };
}
