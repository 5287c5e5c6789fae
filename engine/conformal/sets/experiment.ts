import { type Matrix, NO_LABEL, Part } from '../../core/columns.js';
import { METHODS, type MethodName } from '../methods/index.js';
import type { MethodSettings, Training } from '../methods/method.js';
import { predictedShares } from '../scores/pas.js';
import type { ScoreSpec } from '../scores/score.js';
import { Scorer } from '../scores/scorer.js';
import { type Split, splitRows, withTuningRows } from '../split.js';
import { pick, pickCodes, sum, tally } from '../../stats/arrays.js';
import { countSets, listSets, type SetCounts } from './count.js';
import { labelRows, type Rows } from './rows.js';
import type { Fitted, Rule } from './rule.js';
import { tuneScore } from './tune.js';

/** Every row of an input. */
export interface Dataset {
  probabilities: Matrix;
  labels: Int32Array;
  groups: Int32Array;
  groupCount: number;
  units?: Int32Array;
  parts?: Uint8Array;
  /** Standardised features, given the rows that may set their scale. */
  features?: (tuningRows: Int32Array) => Matrix;
}

export interface ExperimentSettings extends MethodSettings {
  score: ScoreSpec;
  tune?: 'size' | 'gap';
  /** Splits the rows in use at random, even if the input has its own split. */
  resplit?: boolean;
}

/** A method, fitted and ready for the test rows. */
export interface Fit {
  name: MethodName;
  fitted: Fitted;
  rule: Rule;
  training: Training;
}

/** One split of a data set and one score: methods are fitted on it, and their sets counted on its test rows. */
export class Experiment {
  readonly split: Split;
  readonly borrowsTuningRows: boolean;
  readonly scorer: Scorer;
  readonly test: Rows;
  /** For measuring only. */
  readonly testLabels: Int32Array;

  private readonly withTuning: () => Split;
  private readonly plainScorer: Scorer;
  private readonly trainings: { split: Split; training: Training }[] = [];

  constructor(
    readonly data: Dataset,
    readonly settings: ExperimentSettings,
  ) {
    const { labels, parts, units, probabilities } = data;
    const { seed, tune, score, resplit } = settings;
    const usable = (row: number) => labels[row] !== NO_LABEL && parts?.[row] !== Part.unused;
    const given = splitRows(labels.length, seed, { parts: resplit ? undefined : parts, units, usable });
    this.borrowsTuningRows = given.tuning.length === 0;
    let borrowed: Split | undefined;
    this.withTuning = () => (borrowed ??= withTuningRows(given, seed, units));
    // A score that is learned from tuning rows keeps them out of every method's calibration.
    this.split = tune || score.name === 'pas' ? this.withTuning() : given;
    this.test = this.rowsOf(given.test);
    this.testLabels = pick(labels, given.test);

    let spec = score.name === 'pas' ? { ...score, classShares: this.classShares() } : score;
    if (tune) {
      const tuning = { ...this.rowsOf(this.split.tuning), labels: pick(labels, this.split.tuning) };
      spec = tuneScore(spec, tune, { probabilities, tuning, groupCount: data.groupCount }, settings);
    }
    this.scorer = new Scorer(probabilities, spec, seed);
    this.plainScorer = this.scorer.byProbability();
  }

  /** The same split, scores and labelled rows, under settings that change none of them. */
  with(settings: ExperimentSettings): Experiment {
    return Object.assign(Object.create(Experiment.prototype) as Experiment, this, { settings });
  }

  /** What the method called `name` may learn from. */
  training(name: MethodName): Training {
    const { needsTuning, ownScore, needsFeatures } = METHODS[name];
    const split = needsTuning ? this.withTuning() : this.split;
    const scorer = ownScore ? this.plainScorer : this.scorer;
    let training = this.trainings.find((kept) => kept.split === split && kept.training.scorer === scorer)?.training;
    if (!training) {
      const labelled = (index: Int32Array) => labelRows(this.rowsOf(index), pickCodes(this.data.labels, index), scorer);
      const [tuning, calibration] = [labelled(split.tuning), labelled(split.calibration)];
      training = { scorer, tuning, calibration, groupCount: this.data.groupCount };
      this.trainings.push({ split, training });
    }
    if (needsFeatures) training.features ??= this.data.features?.(split.tuning);
    return training;
  }

  fit(name: MethodName, changes: Partial<MethodSettings> = {}): Fit {
    const settings = { ...this.settings, ...changes };
    const training = this.training(name);
    const fitted = METHODS[name].fit(training, settings);
    const target = { scorer: training.scorer, rows: this.test, features: training.features };
    return { name, fitted, training, rule: METHODS[name].ruleFor?.(fitted, target, settings, training) ?? fitted };
  }

  /** Each fit's sets on the test rows, from one pass over the matrix for each way of ranking. */
  count(fits: Pick<Fit, 'rule' | 'training'>[]): SetCounts[] {
    const counts = new Array<SetCounts>(fits.length);
    for (const scorer of new Set(fits.map(({ training }) => training.scorer))) {
      const places = [...fits.keys()].filter((i) => fits[i].training.scorer === scorer);
      const rules = places.map((i) => fits[i].rule);
      countSets(scorer, this.test, rules, this.settings.empty, this.testLabels).forEach((counted, k) => {
        counts[places[k]] = counted;
      });
    }
    return counts;
  }

  /** A fit's sets themselves, one for each test row. */
  list({ rule, training }: Fit): number[][] {
    return listSets(training.scorer, this.test, rule, this.settings.empty);
  }

  private rowsOf(index: Int32Array): Rows {
    const { groups, units } = this.data;
    return { index, groups: pickCodes(groups, index), units: units && pick(units, index) };
  }

  /** The classes' shares among the input's training rows if every class is there, and otherwise as predicted. */
  private classShares(): number[] {
    const { labels, parts, probabilities } = this.data;
    const trained = labels.filter((label, row) => parts?.[row] === Part.unused && label !== NO_LABEL);
    const counts = tally(trained, probabilities.columns);
    if (counts.includes(0)) return predictedShares(probabilities, this.split.tuning);
    const total = sum(counts);
    return Array.from(counts, (rows) => rows / total);
  }
}
