/** What a method fits: plain data, which the report stores and `predict` reads back. */
export interface Fitted {
  /** A label is in the set when its score is at most this. Beside `byGroup`, it serves groups that were not seen. */
  threshold: number;
  byGroup?: number[];
  byLabel?: number[];
  /** Added to a score once for each step of its rank. */
  rankPenalty?: number;
  /** So many of the likeliest labels are in every set. */
  atLeast?: number;
  /** The cluster of each label or group; −1 is the null cluster. */
  clusters?: number[];
  /** `backward`: the mean level, leaving one calibration row out. */
  level?: number;
  /** `adaptive-level`: the sum and number of calibration scores, and the labels that a whole unit of level is worth. */
  budget?: { total: number; count: number; price: number; meanSize: number };
  /** `localized`: the kernel's width, in standard deviations of the features. */
  bandwidth?: number;
}

/** How to make the sets of some particular rows. The arrays here have one entry a row. */
export interface Rule extends Fitted {
  byRow?: Float64Array;
  /** Each set is this many of the likeliest labels. */
  sizes?: Uint16Array;
  /** Each row's own chance of a miss. */
  levels?: Float64Array;
}

/** An empty set gets the likeliest label (`fill`) or stays empty (`keep`). */
export type EmptySets = 'fill' | 'keep';
