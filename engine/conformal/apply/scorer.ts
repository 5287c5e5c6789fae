import type { Matrix } from '../../core/columns.js';
import { bitsAt, streamKey } from '../../stats/random.js';
import { type Draws, uniformOfHash } from './draws.js';
import { OrderedRanking, Ranking } from './ranking.js';
import { hinge, type ScoreFunction, scoreFunction, type ScoreSpec } from './scores.js';

/** Softens or sharpens one row in place. */
export function temper(row: Float64Array, temperature: number): void {
  // Dividing by the largest first keeps a low temperature from turning the whole row to zero.
  let largest = 0;
  let total = 0;
  for (let k = 0; k < row.length; k++) largest = Math.max(largest, row[k]);
  for (let k = 0; k < row.length; k++) total += row[k] = Math.exp(Math.log(row[k] / largest) / temperature);
  for (let k = 0; k < row.length; k++) row[k] /= total;
}

/**
 * Walks a row's labels in the order of their scores. Calibration and test rows both go through it, so a score and
 * its threshold are always computed the same way. It holds no labels.
 */
export class Scorer {
  readonly classes: number;
  /** Whether a label's score depends on the labels before it. */
  readonly walksToScore: boolean;
  /** The label that the walk has reached: its rank from 1, and its probability after temperature. */
  rank = 0;
  label = 0;
  probability = 0.5;
  score = 0.5;
  /** Of no use, but a read whose value went nowhere would be compiled away. */
  fetched = 0.5;

  private readonly scoreOf: ScoreFunction;
  private readonly ranking: Ranking | OrderedRanking;
  private readonly key: number;
  private readonly adjusted?: Float64Array;
  private values: Float32Array | Float64Array;
  private offset = 0;
  private above = 0.5;
  private top = 0.5;
  private u = 0.5;

  constructor(
    readonly probabilities: Matrix,
    readonly spec: ScoreSpec,
    readonly seed: number,
    readonly draws: Draws = 0,
  ) {
    this.classes = probabilities.columns;
    this.values = probabilities.values;
    this.scoreOf = scoreFunction(spec);
    this.walksToScore = this.scoreOf !== hinge || spec.order !== undefined;
    this.ranking = spec.order ? new OrderedRanking(spec.order) : new Ranking(this.classes);
    this.key = streamKey(seed, 'score');
    if (spec.temperature !== 1 || spec.classShares) this.values = this.adjusted = new Float64Array(this.classes);
  }

  /** A scorer that ranks by probability, for methods that define their own score. */
  byProbability(): Scorer {
    if (!this.spec.classShares) return this;
    return new Scorer(this.probabilities, { ...this.spec, name: 'hinge', classShares: undefined }, this.seed);
  }

  /** The 32 random bits behind a row's draw. */
  hashOf(row: number): number {
    return typeof this.draws === 'number' ? bitsAt(this.key, this.draws + row) : this.draws[row];
  }

  /** Reads the ends of some rows, so that the processor fetches them together and does not wait for each in turn. */
  fetch(index: Int32Array, from: number, to: number): void {
    const { values, columns } = this.probabilities;
    let total = 0;
    for (let i = from; i < to; i++) total += values[index[i] * columns] + values[(index[i] + 1) * columns - 1];
    this.fetched = total;
  }

  open(row: number): void {
    this.point(row);
    this.ranking.open(this.values, this.offset);
    this.rank = 0;
    this.above = 0;
    this.u = uniformOfHash(this.hashOf(row));
  }

  /** Steps to the next label and gives its score. Call it at most once for each class. */
  next(): number {
    const { ranking } = this;
    ranking.next();
    const p = ranking.probability;
    if (++this.rank === 1) this.top = p;
    this.label = ranking.label;
    // An ordered walk can pass a dip and rise again. What lies beyond the dip counts as no likelier than the dip.
    this.probability = this.rank === 1 || p < this.probability ? p : this.probability;
    this.score = this.scoreOf(this.scoreOf === hinge ? this.probability : p, this.rank, this.above, this.top, this.u);
    this.above += p;
    return this.score;
  }

  /** Sets `rank`, `probability` and `score` to those of one label. The walk cannot go on from there. */
  seek(row: number, label: number): void {
    if (this.walksToScore) {
      this.open(row);
      do this.next();
      while (this.label !== label && this.rank < this.classes);
      return;
    }
    this.point(row);
    const { values, offset, classes } = this;
    const p = values[offset + label];
    let rank = 1;
    let asLikely = 0;
    // One loop of a fixed length: two that met at the label would each end where the processor did not expect.
    for (let k = 0; k < classes; k++) {
      rank += +(values[offset + k] > p);
      asLikely += +(values[offset + k] >= p);
    }
    // Where another label ties with it, the lower class comes first.
    if (asLikely > rank) for (let k = 0; k < label; k++) rank += +(values[offset + k] === p);
    this.rank = rank;
    this.probability = p;
    this.score = hinge(p);
  }

  /** What `probability` would be at one label. */
  probabilityOf(row: number, label: number): number {
    if (this.spec.order) this.seek(row, label);
    else this.point(row);
    return this.spec.order ? this.probability : this.values[this.offset + label];
  }

  private point(row: number): void {
    if (this.adjusted) this.adjust(row, this.adjusted);
    else this.offset = row * this.classes;
  }

  private adjust(row: number, adjusted: Float64Array): void {
    const { classes, spec, probabilities } = this;
    adjusted.set(probabilities.values.subarray(row * classes, (row + 1) * classes));
    if (spec.temperature !== 1) temper(adjusted, spec.temperature);
    if (spec.classShares) for (let k = 0; k < classes; k++) adjusted[k] /= spec.classShares[k];
  }
}
