/** A text column: row i holds `levels[codes[i]]`. */
export interface Categorical {
  codes: Int32Array;
  levels: string[];
}

/** Numbers in row-major order. */
export interface Matrix {
  values: Float32Array | Float64Array;
  rows: number;
  columns: number;
}

/** What a row is used for. */
export const Part = { unused: 0, tuning: 1, calibration: 2, test: 3 } as const;

/** The label code of a row that has none. */
export const NO_LABEL = -1;

/** Where a table holds each class's score: a column, or an entry of a list. Null for the class that a lone column leaves. */
export type ScoreCells = ({ column: string; entry?: number } | null)[];
