// The one path of sets and of intervals: split the rows, fit methods, apply them to the test rows, and measure.
import { Part } from '../core/columns.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { pick, pickCodes, range, scatter, where } from '../stats/arrays.js';
import { gapReach } from '../stats/gap.js';
import type { Grouping } from '../stats/summary.js';
import type { Outcomes } from './apply/apply.js';
import { type Fitted, type Rule, usesGroup } from './apply/calibration.js';
import { matchedGap, movedAlphas, movedRules, type Recount, sampleRows } from './luck.js';
import { measure, type Measurement } from './measure.js';
import type { Method, Settings, Training } from './method.js';
import { joinParts, type Rows, rowsAt } from './rows.js';
import { foldSplits, type Split, splitOf, splitRows, withTuningRows } from './split.js';

/** What every row of an input has, whatever its model gives. */
export interface Dataset {
  groups: Int32Array;
  groupCount: number;
  units?: Int32Array;
  parts?: Uint8Array;
  weights?: Float64Array;
  /** Folds take alike shares of each of these. */
  strata?: Int32Array;
}

export interface SplitSettings extends Settings {
  /** Above 1, every row in use is tested once against the other folds, and all of them set the stored thresholds. */
  folds?: number;
  /** Splits the rows in use at random, even if the input has its own split. */
  resplit?: boolean;
}

export interface Fit<Name extends string = string, Learns = Training> {
  name: Name;
  alpha: number;
  /** What is stored, and what it was learned from. */
  fitted: Fitted;
  training: Learns;
  /** With folds, these are what the test rows get. */
  folds?: Fit<Name, Learns>[];
}

export type Measured<Some extends Fit, Counts extends Outcomes> = Some &
  Measurement & { counts: Counts; recount?: Recount<Counts> };

/** The outcomes of all the folds, each row at its place. */
const joinFolds = <Counts extends Outcomes>(folds: Counts[], places: Int32Array[], rows: number): Counts =>
  joinParts(folds, rows, (own, fold, all) => scatter(own, places[fold], all));

export abstract class Experiment<
  Name extends string = string,
  Learns extends Training = Training,
  Takes extends SplitSettings = SplitSettings,
  Batch = unknown,
  Counts extends Outcomes = Outcomes,
> {
  abstract readonly methods: Record<Name, Method<Learns, Takes, Batch>>;
  /** With folds, every row in use both calibrates and is tested. */
  readonly split: Split;
  /** No rows were given for tuning, so whatever needs them takes them from the calibration rows. */
  readonly borrowsTuningRows: boolean;
  readonly test: Rows;
  /** The groups, people and weights of the test rows. */
  readonly grouping: Grouping;
  /** Every labelled row that is not set aside. */
  readonly rowsInUse: () => Int32Array;

  private readonly isFolded: boolean;
  private borrowed?: Split;
  private folds?: this[];

  /** `split` replaces the one that the input and the settings would give. */
  constructor(
    readonly data: Dataset,
    readonly settings: Takes,
    isLabelled: (row: number) => boolean,
    { split, alwaysTunes }: { split?: Split; alwaysTunes?: boolean },
  ) {
    const { groups, parts, units, weights, groupCount } = data;
    const { seed, resplit, folds = 1 } = settings;
    const usable = (row: number) => isLabelled(row) && parts?.[row] !== Part.unused && (!weights || weights[row] > 0);
    this.rowsInUse = () => where(range(groups.length), usable);
    this.isFolded = !split && folds > 1;
    const all = this.isFolded && this.rowsInUse();
    const given = all
      ? splitOf(all, all, seed, units)
      : (split ?? splitRows(groups.length, seed, { parts: resplit ? undefined : parts, units, usable }));
    this.borrowsTuningRows = given.tuning.length === 0;
    this.split = alwaysTunes ? withTuningRows(given, seed, units) : given;
    this.test = this.rowsOf(given.test);
    this.grouping = { codes: this.test.groups, count: groupCount, units: this.test.units, weights: this.test.weights };
  }

  /** The same rows and methods under other settings, split afresh unless `split` is given. */
  abstract redo(settings: Takes, split?: Split): this;
  /** What the method called `name` may learn from. */
  abstract training(name: Name): Learns;
  /** The test rows, as `apply` takes them. */
  protected abstract batch(training: Learns): Batch;
  protected abstract apply(rules: Rule[], batch: Batch): Counts[];

  /** The same split, scores and scored rows, under settings that change none of them. */
  with(settings: Takes): this {
    const folds = this.foldsOf()?.map((fold) => fold.with(settings));
    return Object.assign(Object.create(Object.getPrototypeOf(this) as object) as this, this, { settings, folds });
  }

  fit(name: Name, changes: Partial<Takes> = {}): Fit<Name, Learns> {
    if (this.data.weights && this.methods[name].unweighted) {
      const message = `${name} has no weighted form that keeps its promise. Leave it out of ${mention('methods')}, or add ${mention('weight', '')}.`;
      throw new InputError('method-takes-no-weights', message);
    }
    const settings = { ...this.settings, ...changes };
    const training = this.training(name);
    const folds = this.foldsOf()?.map((fold) => fold.fit(name, changes));
    return { name, alpha: settings.alpha, training, fitted: this.methods[name].fit(training, settings), folds };
  }

  /** What each fit gives the test rows. `more` is added to the batch. */
  count(fits: Fit<Name, Learns>[], more: Partial<Batch> = {}): Counts[] {
    const folds = this.foldsOf();
    if (folds) {
      const placeOf = scatter(range(this.test.index.length), this.test.index, new Int32Array(this.data.groups.length));
      const places = folds.map(({ test }) => pick(placeOf, test.index));
      const counted = folds.map((fold, f) =>
        fold.count(
          fits.map((fit) => fit.folds![f]),
          more,
        ),
      );
      return fits.map((_, k) =>
        joinFolds(
          counted.map((own) => own[k]),
          places,
          this.test.index.length,
        ),
      );
    }
    const rules = fits.map((fit) => this.ruleOf(fit, this.batch(fit.training)));
    return fits.length === 0 ? [] : this.apply(rules, { ...this.batch(fits[0].training), ...more });
  }

  /** What a fit gives some of the test rows, which `places` are the positions of. */
  countAt(fit: Fit<Name, Learns>, places: Int32Array, more: Partial<Batch> = {}): Counts {
    const folds = this.foldsOf();
    if (!folds) {
      const batch = { ...this.batch(fit.training), ...rowsAt(this.test, places), labels: undefined, ...more };
      return this.apply([this.ruleOf(fit, batch)], batch)[0];
    }
    const wanted = new Map(Array.from(places, (place, i) => [this.test.index[place], i]));
    const own = folds.map(({ test }) => range(test.index.length).filter((place) => wanted.has(test.index[place])));
    return joinFolds(
      folds.map((fold, f) => fold.countAt(fit.folds![f], own[f], more)),
      folds.map(({ test }, f) => own[f].map((place) => wanted.get(test.index[place])!)),
      places.length,
    );
  }

  /** A method with thresholds by group always gets its luck, which its gaps need. `lucky` asks for everyone's. */
  measure(fits: Fit<Name, Learns>[], { lucky = false } = {}): Measured<Fit<Name, Learns>, Counts>[] {
    const recounts = this.recount(fits.filter(({ fitted }) => lucky || usesGroup(fitted)));
    return this.count(fits).map((counts, k) => {
      const recount = recounts.get(fits[k]);
      const measured = measure(counts, this.grouping, this.settings, recount);
      const matchedOn = this.methods[fits[k].name].sizesMatchedOn?.(fits[k].training);
      if (matchedOn && new Set(recount?.pools).size > 1)
        measured.sizeGap = matchedGap(measured.sizeByGroup, matchedOn, this.settings);
      return { ...fits[k], counts, recount, ...measured };
    });
  }

  private ruleOf({ name, alpha, fitted, training }: Fit<Name, Learns>, batch: Batch): Rule {
    const method = this.methods[name];
    return {
      ...(method.ruleFor?.(fitted, batch, training, { ...this.settings, alpha }) ?? fitted),
      basis: method.basis,
    };
  }

  /** A budget of levels has no threshold to move. */
  private recount(given: Fit<Name, Learns>[]): Map<Fit<Name, Learns>, Recount<Counts>> {
    const fits = given.filter(({ fitted }) => !fitted.budget);
    if (fits.length === 0) return new Map();
    const { sample, rows } = this.sample();
    const batchOf = ({ training }: Fit<Name, Learns>) => ({ ...this.batch(training), ...rows });
    const plans = fits.map((fit) => {
      const { name, alpha, fitted, training } = fit;
      const { basis } = this.methods[name];
      const reach = gapReach(usesGroup(fitted) ? this.data.groupCount : 2);
      if (this.methods[name].ruleFor) {
        const alphas = [alpha, ...movedAlphas(alpha, training.calibration.index.length, reach)];
        return { reach, rules: alphas.map((moved) => this.ruleOf({ ...fit, alpha: moved }, batchOf(fit))) };
      }
      const { rules, pools } = movedRules({ ...fitted, basis }, training.calibration, alpha, reach);
      return { reach, pools, rules: [{ ...fitted, basis }, ...rules.flat()] };
    });
    const counts = this.apply(
      plans.flatMap(({ rules }) => rules),
      batchOf(fits[0]),
    );
    return new Map(
      plans.map(({ reach, pools, rules }, k) => {
        const [fitted, ...others] = counts.splice(0, rules.length);
        const moved = Array.from({ length: others.length / 2 }, (_, i): [Counts, Counts] => [
          others[2 * i],
          others[2 * i + 1],
        ]);
        return [fits[k], { ...sample, reach, pools, fitted, moved }];
      }),
    );
  }

  /** The test rows that are counted again, and what a batch must be told of them. */
  protected sample(labels?: Int32Array, classes?: number) {
    const sample = sampleRows(this.grouping, labels, classes);
    return { sample, rows: { ...rowsAt(this.test, sample.places), labels: labels && pick(labels, sample.places) } };
  }

  /** A method that tunes keeps its tuning rows out of its calibration rows. */
  protected splitFor(name: Name): Split {
    if (!this.methods[name].needsTuning) return this.split;
    return (this.borrowed ??= withTuningRows(this.split, this.settings.seed, this.data.units));
  }

  protected rowsOf(index: Int32Array): Rows {
    const { groups, units, weights } = this.data;
    return {
      index,
      groups: pickCodes(groups, index),
      units: units && pick(units, index),
      weights: weights && pick(weights, index),
    };
  }

  private foldsOf(): this[] | undefined {
    if (!this.isFolded) return undefined;
    const { settings, data, test } = this;
    this.folds ??= foldSplits(test.index, settings.folds!, settings.seed, data.units, data.strata).map((split) =>
      this.redo(settings, split),
    );
    return this.folds;
  }
}
