// Columns as a matrix for methods that measure distance: numbers standardised, categories one-hot.
import type { Categorical, Matrix } from '../core/columns.js';
import { pick, tally } from '../stats/arrays.js';
import { summarise } from '../stats/summary.js';

/** Rarer levels share the all-zero code, so that a column of names cannot swamp the rest. */
const MOST_LEVELS = 20;

/** One column of the matrix: a standardised number, or one level of a category. */
export type Dimension = { feature: number; centre: number; scale: number } | { feature: number; level: string };

/** Learns the coding from `rows` alone. A feature that does not vary there gets no dimension. */
export function learnCoding(features: (Float64Array | Categorical)[], rows: Int32Array): Dimension[] {
  return features.flatMap((values, feature): Dimension[] => {
    if (values instanceof Float64Array) {
      const { mean, variance } = summarise(pick(values, rows).filter(Number.isFinite));
      return variance > 0 ? [{ feature, centre: mean, scale: Math.sqrt(variance) }] : [];
    }
    const counts = tally(pick(values.codes, rows), values.levels.length);
    return [...counts.keys()]
      .filter((code) => counts[code] > 0 && counts[code] < rows.length)
      .sort((a, b) => counts[b] - counts[a] || (values.levels[a] < values.levels[b] ? -1 : 1))
      .slice(0, MOST_LEVELS)
      .map((code) => ({ feature, level: values.levels[code] }));
  });
}

/** A blank number takes the centre. Levels match by name, so the coding serves other files too. */
export function encodeFeatures(features: (Float64Array | Categorical)[], coding: Dimension[], rows: number): Matrix {
  const columns = coding.length;
  const values = new Float32Array(rows * columns);
  coding.forEach((dimension, d) => {
    const feature = features[dimension.feature];
    if ('level' in dimension && 'levels' in feature) {
      const code = feature.levels.indexOf(dimension.level);
      for (let row = 0; row < rows; row++) values[row * columns + d] = +(feature.codes[row] === code);
    } else if ('scale' in dimension && feature instanceof Float64Array) {
      for (let row = 0; row < rows; row++) {
        if (Number.isFinite(feature[row]))
          values[row * columns + d] = (feature[row] - dimension.centre) / dimension.scale;
      }
    }
  });
  return { values, rows, columns };
}
