// Generalised estimating equations (Liang and Zeger 1986): binomial, logit link, clustered by item.
// The design has one coefficient for each cell (arm × group), then one for each covariate.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { clusteredCovariance, type Covariance, SparseSum } from './covariance.js';
import type { Tallies } from './tallies.js';

export type Correlation = 'independence' | 'exchangeable';

/** What the model reads of the tallies. */
export type Counts = Pick<Tallies, 'cell' | 'rows' | 'correct' | 'byItem' | 'people'>;

export interface DesignMatrix {
  /** Each cell's coefficient, or -1 for a cell whose decisions are left out. */
  coefficientOf: Int32Array;
  cells: number;
  /** One value for each tally. */
  covariates: Float64Array[];
}

export interface Fit {
  coefficients: Float64Array;
  /** The robust (sandwich) covariance of the coefficients. */
  covariance: Covariance;
  /** The working correlation of two decisions on one item. */
  correlation: number;
  /** The expected number of right decisions in each tally. */
  fitted: Float64Array;
}

/** Newton's method needs about 7 steps, or else a coefficient is running off to infinity; with a correlation it creeps. */
const MOST_STEPS = { independence: 25, exchangeable: 300 };
const TOLERANCE = 1e-9;

/** Null where the matrix is singular: a term repeats the others, or no information about it is left. */
function factorise(values: Float64Array, size: number): CholeskyDecomposition | null {
  const matrix = Matrix.from1DArray(size, size, values);
  const cholesky = new CholeskyDecomposition(matrix.add(matrix.transpose()).div(2));
  const pivots = cholesky.lowerTriangularMatrix.diag();
  const isRegular = pivots.every((pivot, i) => pivot ** 2 > 1e-10 * matrix.get(i, i));
  return isRegular && cholesky.isPositiveDefinite() ? cholesky : null;
}

class Equations {
  readonly size: number;
  readonly fitted: Float64Array;
  correlation = 0;
  /** For each tally: the standard deviation of one decision, and its part in the score per unit of each term. */
  readonly #deviation: Float64Array;
  readonly #residual: Float64Array;
  /** For each item: its decisions, and the sum of their Pearson residuals. */
  readonly #rows: Float64Array;
  readonly #pearson: Float64Array;
  #squares = 0;

  constructor(
    readonly tallies: Counts,
    readonly design: DesignMatrix,
  ) {
    this.size = design.cells + design.covariates.length;
    this.fitted = tallies.correct.slice(0, tallies.cell.length);
    [this.#deviation, this.#residual] = [0, 1].map(() => new Float64Array(tallies.cell.length));
    [this.#rows, this.#pearson] = [0, 1].map(() => new Float64Array(tallies.byItem.cluster.at(-1)! + 1));
  }

  /** Adds a tally's row of the design, times `weight`. */
  #addRow(k: number, weight: number, sum: SparseSum): void {
    const { coefficientOf, cells, covariates } = this.design;
    const own = coefficientOf[this.tallies.cell[k]];
    if (own < 0) return;
    sum.add(own, weight);
    for (let j = 0; j < covariates.length; j++) sum.add(cells + j, weight * covariates[j][k]);
  }

  moveTo(coefficients: Float64Array): void {
    const { cell, rows, correct, byItem } = this.tallies;
    const { coefficientOf, cells, covariates } = this.design;
    this.#rows.fill(0);
    this.#pearson.fill(0);
    let squares = 0;
    for (let i = 0; i < byItem.order.length; i++) {
      const k = byItem.order[i];
      if (coefficientOf[cell[k]] < 0) continue;
      let logit = coefficients[coefficientOf[cell[k]]];
      for (let j = 0; j < covariates.length; j++) logit += coefficients[cells + j] * covariates[j][k];
      const odds = Math.exp(logit);
      this.fitted[k] = (rows[k] * odds) / (1 + odds);
      this.#deviation[k] = Math.sqrt(odds) / (1 + odds);
      this.#rows[byItem.cluster[i]] += rows[k];
      this.#pearson[byItem.cluster[i]] += (correct[k] - this.fitted[k]) / this.#deviation[k];
      squares += correct[k] / odds + (rows[k] - correct[k]) * odds;
    }
    this.#squares = squares;
  }

  /** The moment estimate, with the degrees of freedom that statsmodels takes off. */
  estimateCorrelation(): void {
    let [rows, pairs, products] = [0, 0, -this.#squares / 2];
    this.#rows.forEach((n, item) => {
      rows += n;
      pairs += (n * (n - 1)) / 2;
      products += this.#pearson[item] ** 2 / 2;
    });
    this.correlation = pairs <= this.size ? 0 : products / (pairs - this.size) / (this.#squares / (rows - this.size));
  }

  /** The inverse of an exchangeable matrix is proportional to I − c·11ᵀ, so no item needs a matrix of its own. */
  linearise(): { score: Float64Array; information: CholeskyDecomposition | null } {
    const { rows, correct, byItem } = this.tallies;
    const information = new Float64Array(this.size ** 2);
    const [score, own, shared] = [0, 1, 2].map(() => new SparseSum(this.size));
    for (let item = 0, i = 0; item < this.#rows.length; item++) {
      const c = this.correlation / (1 + this.correlation * (this.#rows[item] - 1));
      for (; i < byItem.order.length && byItem.cluster[i] === item; i++) {
        const k = byItem.order[i];
        const deviation = this.#deviation[k];
        this.#residual[k] = correct[k] - this.fitted[k] - c * rows[k] * deviation * this.#pearson[item];
        this.#addRow(k, this.#residual[k], score);
        this.#addRow(k, deviation, own);
        own.flushInto(information, rows[k]);
        if (c !== 0) this.#addRow(k, rows[k] * deviation, shared);
      }
      shared.flushInto(information, -c);
    }
    return { score: score.values, information: factorise(information, this.size) };
  }

  sandwich(information: CholeskyDecomposition): Covariance {
    const { size } = this;
    const bread = information.solve(Matrix.eye(size));
    const meat = clusteredCovariance(this.tallies, size, (k, sum) => this.#addRow(k, this.#residual[k], sum));
    const wrap = (values: Float64Array) => bread.mmul(Matrix.from1DArray(size, size, values)).mmul(bread);
    return { size, estimates: meat.estimates.map((values) => Float64Array.from(wrap(values).to1DArray())) };
  }
}

/** Null if it does not converge. An exchangeable fit should `start` from the independence one. */
export function fitGee(
  tallies: Counts,
  design: DesignMatrix,
  correlation: Correlation,
  start?: Float64Array,
): Fit | null {
  const equations = new Equations(tallies, design);
  const coefficients = start?.slice() ?? new Float64Array(equations.size);
  for (let steps = 0; steps < MOST_STEPS[correlation]; steps++) {
    equations.moveTo(coefficients);
    if (correlation === 'exchangeable') equations.estimateCorrelation();
    if (!(equations.correlation < 1)) return null;
    const { score, information } = equations.linearise();
    if (!information) return null;
    const step = information.solve(Matrix.columnVector(score)).to1DArray();
    if (step.every((change) => Math.abs(change) < TOLERANCE)) {
      const { fitted } = equations;
      return { coefficients, fitted, correlation: equations.correlation, covariance: equations.sandwich(information) };
    }
    step.forEach((change, i) => (coefficients[i] += change));
  }
  return null;
}
