import { pick, valuesByCode } from '../../stats/arrays.js';
import { applyIntervals, boundsFor, type IntervalBatch, type Intervals } from '../apply/apply.js';
import { type Bounds, boundScores } from '../apply/bounds.js';
import type { Rule } from '../apply/calibration.js';
import { type Dataset, Experiment, type Fit, type Measured, type SplitSettings } from '../experiment.js';
import type { IntervalTraining } from '../method.js';
import type { Split } from '../split.js';
import { INTERVAL_METHODS, type IntervalMethodName } from './methods.js';

/** A regression model's output for every row of an input. */
export interface Regression extends Dataset, Pick<IntervalBatch, 'point' | 'quantiles' | 'byFold'> {
  /** NaN where a row has no label. */
  truth: Float64Array;
  /** The fold that each row was held out of, or −1. Only where `point` was predicted out of fold. */
  heldOutOf?: { codes: Int32Array; count: number };
}

export type IntervalFit = Fit<IntervalMethodName, IntervalTraining>;
export type MeasuredIntervals = Measured<IntervalFit, Intervals>;

export class IntervalExperiment extends Experiment<
  IntervalMethodName,
  IntervalTraining,
  SplitSettings,
  IntervalBatch,
  Intervals
> {
  readonly methods = INTERVAL_METHODS;

  private readonly trainings: { bounds: Bounds; needsTuning: boolean; training: IntervalTraining }[] = [];

  constructor(
    override readonly data: Regression,
    settings: SplitSettings,
    split?: Split,
  ) {
    super(data, settings, (row) => !Number.isNaN(data.truth[row]), { split });
  }

  redo(settings: SplitSettings, split?: Split): this {
    return new IntervalExperiment(this.data, settings, split) as this;
  }

  training(name: IntervalMethodName): IntervalTraining {
    const [bounds, split] = [boundsFor(INTERVAL_METHODS[name], this.data), this.splitFor(name)];
    const { needsTuning = false } = INTERVAL_METHODS[name];
    let training = this.trainings.find((kept) => kept.bounds === bounds && kept.needsTuning === needsTuning)?.training;
    if (!training) {
      training = this.scoreRows(bounds, split, needsTuning);
      this.trainings.push({ bounds, needsTuning, training });
    }
    return training;
  }

  private scoreRows(bounds: Bounds, split: Split, needsTuning: boolean): IntervalTraining {
    const { truth, heldOutOf, groupCount } = this.data;
    const scored = (index: Int32Array) => ({ ...this.rowsOf(index), scores: boundScores(bounds, truth, index) });
    const calibration = scored(split.calibration);
    const [byFold, weightsByFold] = [calibration.scores, calibration.weights].map(
      (values) =>
        heldOutOf && values && valuesByCode(values, pick(heldOutOf.codes, calibration.index), heldOutOf.count),
    );
    return {
      tuning: scored(needsTuning ? split.tuning : new Int32Array(0)),
      calibration,
      groupCount,
      byFold,
      weightsByFold,
    };
  }

  protected batch(): IntervalBatch {
    const { point, quantiles, byFold, truth } = this.data;
    return { ...this.test, point, quantiles, byFold, truth };
  }

  protected apply(rules: Rule[], batch: IntervalBatch): Intervals[] {
    return rules.map((rule) => applyIntervals(rule, batch));
  }
}
