import { type Matrix, NO_LABEL, Part } from '../../core/columns.js';
import type { Threads } from '../../core/jobs.js';
import { pick, pickCodes, sum, tally } from '../../stats/arrays.js';
import type { SetBatch, Sets } from '../apply/apply.js';
import type { Rule } from '../apply/calibration.js';
import type { Draws } from '../apply/draws.js';
import { Scorer } from '../apply/scorer.js';
import type { ScoreSpec } from '../apply/scores.js';
import { type Dataset, Experiment, type Fit, type Measured, type SplitSettings } from '../experiment.js';
import type { SetSettings, SetTraining } from '../method.js';
import { METHODS, type MethodName } from '../methods/index.js';
import type { Split } from '../split.js';
import { applyInPieces, labelInPieces } from './pieces.js';
import { tuneScore } from './tune.js';

const SMALLEST_SHARE = 1e-12;

/** A classifier's output for every row of an input. */
export interface Classified extends Dataset {
  probabilities: Matrix;
  labels: Int32Array;
  draws?: Draws;
  /** Standardised features, given the rows that may set their scale. */
  features?: (tuningRows: Int32Array) => Matrix;
  threads?: Threads;
}

export interface ScoredSettings extends SetSettings, SplitSettings {
  score: ScoreSpec;
  tune?: 'size' | 'gap';
  /** Those that will be fitted. If one needs ranks, they come from the pass that scores the rows. */
  methods?: readonly MethodName[];
}

export type SetFit = Fit<MethodName, SetTraining>;
export type MeasuredFit = Measured<SetFit, Sets>;

export class SetExperiment extends Experiment<MethodName, SetTraining, ScoredSettings, SetBatch, Sets> {
  readonly methods = METHODS;
  readonly scorer: Scorer;
  /** For measuring only. */
  readonly testLabels: Int32Array;

  private readonly plainScorer: Scorer;
  private readonly trainings: { tunes: boolean; training: SetTraining }[] = [];

  constructor(
    override readonly data: Classified,
    settings: ScoredSettings,
    split?: Split,
  ) {
    const { labels, probabilities, draws } = data;
    const { seed, tune, score } = settings;
    // A score that is learned from tuning rows keeps them out of every method's calibration.
    super(data, settings, (row) => labels[row] !== NO_LABEL, { split, alwaysTunes: !!tune || score.name === 'pas' });
    this.testLabels = pick(labels, this.split.test);

    let spec = score.name === 'pas' ? { ...score, classShares: this.classShares() } : score;
    if (tune) {
      const tuning = { ...this.rowsOf(this.split.tuning), labels: pick(labels, this.split.tuning) };
      spec = tuneScore(new Scorer(probabilities, spec, seed, draws), tune, { ...data, tuning }, settings);
    }
    this.scorer = new Scorer(probabilities, spec, seed, draws);
    this.plainScorer = this.scorer.byProbability();
  }

  redo(settings: ScoredSettings, split?: Split): this {
    return new SetExperiment(this.data, settings, split) as this;
  }

  training(name: MethodName): SetTraining {
    const { basis, needsFeatures, needsRanks = false } = METHODS[name];
    const split = this.splitFor(name);
    const { threads } = this.data;
    const tunes = split.tuning.length > 0;
    const scorer = basis === 'probability' ? this.plainScorer : this.scorer;
    let training = this.trainings.find((kept) => kept.tunes === tunes && kept.training.scorer === scorer)?.training;
    if (!training) {
      const withRanks = needsRanks || !!this.settings.methods?.some((other) => METHODS[other].needsRanks);
      const labelled = (index: Int32Array) =>
        labelInPieces(this.rowsOf(index), pickCodes(this.data.labels, index), scorer, withRanks, threads);
      const [tuning, calibration] = [labelled(split.tuning), labelled(split.calibration)];
      training = { scorer, tuning, calibration, groupCount: this.data.groupCount, threads };
      this.trainings.push({ tunes, training });
    }
    for (const rows of needsRanks ? [training.tuning, training.calibration] : [])
      rows.ranks ??= labelInPieces(rows, rows.labels, scorer, true, threads).ranks;
    if (needsFeatures) training.features ??= this.data.features?.(split.tuning);
    return training;
  }

  protected batch({ features }: SetTraining): SetBatch {
    const { probabilities, draws } = this.data;
    return { ...this.test, probabilities, draws, features, labels: this.testLabels };
  }

  protected override sample() {
    return super.sample(this.testLabels, this.scorer.classes);
  }

  protected apply(rules: Rule[], batch: SetBatch): Sets[] {
    const { seed, empty } = this.settings;
    return applyInPieces({ score: this.scorer.spec, seed, empty }, rules, batch, this.data.threads);
  }

  /** π of PAS: the classes' shares among the input's training rows if every class is there, and otherwise as predicted. */
  private classShares(): number[] {
    const { labels, parts, probabilities } = this.data;
    const { values, columns } = probabilities;
    const trained = labels.filter((label, row) => parts?.[row] === Part.unused && label !== NO_LABEL);
    const counts = tally(trained, columns);
    const total = sum(counts);
    if (!counts.includes(0)) return Array.from(counts, (rows) => rows / total);
    const { tuning } = this.split;
    if (tuning.length === 0) return new Array<number>(columns).fill(1 / columns);
    const predicted = new Float64Array(columns);
    for (const row of tuning) for (let k = 0; k < columns; k++) predicted[k] += values[row * columns + k];
    return Array.from(predicted, (mass) => Math.max(SMALLEST_SHARE, mass / tuning.length));
  }
}
