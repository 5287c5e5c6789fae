// The model of "Beyond Procedure" (arXiv 2602.16794): logit E[correct] = arm × group + difficulty + adopted.
import { range } from '../../stats/arrays.js';
import { type Combination, covarianceOf } from './covariance.js';
import { type Correlation, type Counts, type DesignMatrix, type Fit, fitGee } from './gee.js';
import type { Bins } from './means.js';
import { type Tallies, totalByBin } from './tallies.js';

export type Covariate = 'difficulty' | 'adopted';

export interface LogitModel {
  design: DesignMatrix;
  /** The covariates asked for that have a finite coefficient. */
  covariates: Covariate[];
  /** Null if it did not converge. */
  fit: Fit | null;
}

/** A cell that is all right or all wrong has an infinite coefficient, and says nothing about the others. */
function estimableCells(tallies: Tallies, { of, rows }: Bins) {
  const right = totalByBin(tallies.correct, of, rows.length);
  let cells = 0;
  const coefficientOf = Int32Array.from(right, (count, cell) => (count > 0 && count < rows[cell] ? cells++ : -1));
  return { coefficientOf, cells };
}

/** Under independence, items matter only to the errors: the coefficients come from a few counts pooled over them. */
function poolItems(tallies: Tallies, values: Record<Covariate, Float64Array>) {
  const byDifficulty = new Map<number, number>();
  const places = new Map<number, number>();
  const firsts: number[] = [];
  const of = new Int32Array(tallies.cell.length);
  for (let k = 0; k < of.length; k++) {
    if (!byDifficulty.has(values.difficulty[k])) byDifficulty.set(values.difficulty[k], byDifficulty.size);
    const level = byDifficulty.get(values.difficulty[k])!;
    const key = 2 * (level * tallies.arms * tallies.groups + tallies.cell[k]) + (values.adopted[k] > 0 ? 1 : 0);
    if (!places.has(key)) places.set(key, firsts.push(k) - 1);
    of[k] = places.get(key)!;
  }
  const [rows, correct] = [tallies.rows, tallies.correct].map((totals) => totalByBin(totals, of, firsts.length));
  const cell = Int32Array.from(firsts, (k) => tallies.cell[k]);
  const counts: Counts = { cell, rows, correct, byItem: { order: range(cell.length), cluster: range(cell.length) } };
  return { counts, valuesOf: (name: Covariate) => Float64Array.from(firsts, (k) => values[name][k]) };
}

/**
 * Null if no cell has both right and wrong decisions. A covariate that repeats the cells or separates right from wrong
 * (adoption does when every answer outside the set is wrong) has no finite coefficient, and is left out.
 */
export function fitModel(
  tallies: Tallies,
  byCell: Bins,
  wanted: Covariate[],
  correlation: Correlation,
): LogitModel | null {
  const cells = estimableCells(tallies, byCell);
  if (cells.cells === 0) return null;
  const values = { difficulty: tallies.difficulty, adopted: new Float64Array(tallies.cell.length) };
  for (let k = 0; k < tallies.cell.length; k++) values.adopted[k] = tallies.adopted[k] / tallies.rows[k];
  const pooled = poolItems(tallies, values);
  for (const covariates of [wanted, ...(wanted.length > 1 ? wanted.map((one) => [one]) : []), []]) {
    const start = fitGee(pooled.counts, { ...cells, covariates: covariates.map(pooled.valuesOf) }, 'independence');
    const design = { ...cells, covariates: covariates.map((name) => values[name]) };
    if (start) return { design, covariates, fit: fitGee(tallies, design, correlation, start.coefficients) };
  }
  return null;
}

export interface Coefficient {
  coefficient: number;
  standardError: number;
}

function estimate(fit: Fit | null, contrast: Combination): Coefficient | null {
  if (!fit || contrast.some(([index]) => index < 0)) return null;
  return {
    coefficient: contrast.reduce((total, [index, weight]) => total + weight * fit.coefficients[index], 0),
    standardError: Math.sqrt(covarianceOf(fit.covariance, contrast)),
  };
}

export function covariateTerm({ design, covariates, fit }: LogitModel, name: Covariate): Coefficient | null {
  return covariates.includes(name) ? estimate(fit, [[design.cells + covariates.indexOf(name), 1]]) : null;
}

/**
 * A term in treatment coding, against the control arm and the first group: the intercept when `arm` and `group` are
 * both 0, a main effect when one is, and else an interaction.
 */
export function cellTerm({ design, fit }: LogitModel, groups: number, arm: number, group: number): Coefficient | null {
  const againstFirst = (level: number): Combination => [[level, 1], ...(level > 0 ? [[0, -1] as const] : [])];
  const contrast = againstFirst(arm).flatMap(([t, first]) =>
    againstFirst(group).map(([a, second]) => [design.coefficientOf[t * groups + a], first * second] as const),
  );
  return estimate(fit, contrast);
}
