import type { Categorical, Matrix } from '../core/columns.js';
import type { Finding } from '../core/finding.js';

/** The options that say which column plays which part in any table of rows. */
export interface RowRoles {
  /** Several columns are intersected. An empty list means no groups. */
  group?: string[];
  /** Cuts numeric group columns: one number is how many bands, several are the cut points. */
  bands?: number[];
  /** The group column that `bands` cuts, where several hold numbers. */
  banded?: string;
  /** "" means that there is none. */
  split?: string;
  /** "" means that there is none. */
  unit?: string;
  /** A file of calibration rows; the main file then holds the test rows. */
  calibration?: string;
  /** Each is COLUMN=VALUE. Only the rows that meet them all are read. */
  where?: string[];
  /** For each of these four, "" means that there is none. */
  key?: string;
  weight?: string;
  count?: string;
  time?: string;
}

/** The further roles that a run has a use for. Only those are inferred, read and recorded. */
export interface Uses {
  key?: boolean;
  weight?: boolean;
  time?: boolean;
  /** A column with no role that the run will ask for. Read with the others, it saves a pass over the file. */
  alsoRead?: string;
}

export interface Times {
  values: Float64Array;
  /** False where the column only counts, as steps or years do: `values` are then its own numbers. */
  calendar: boolean;
  /** A value that a user typed, on the scale of `values`, or undefined if it is not one. */
  parse(text: string): number | undefined;
}

export interface PredictionRoles extends RowRoles {
  label?: string;
  /** A prefix ("" for bare class names), a pattern with one `*`, one column, a list of them, or an .npy or .npz file. */
  probabilities?: string;
  logits?: string;
  /** Names the entries of a matrix or list, in order. With one probability column, that is the second class's. */
  classes?: string[];
  /** A lone probability column is in percent. Several columns show their scale in each row's sum. */
  percent?: boolean;
  /** The top of a lone column's scale, such as 10 for deciles. */
  outOf?: number;
  /** Where each row names the classes of its own scores: a column, or the prefix of one for each rank. */
  scoreLabels?: string;
}

/** Who each row is about and what it is for. The main file's rows come first. */
export interface RowFacts {
  /** Levels in natural order. With no group column there is one level, "all". */
  groups: Categorical;
  /** Each row's `Part`, when the input says. With no calibration rows, the test rows are to be split at random. */
  parts?: Uint8Array;
  /** The input marks calibration rows and no test rows. `parts` then calls them all test rows. */
  allCalibrate?: boolean;
  /** Each row's person, coded from 0, when rows share one. */
  units?: Int32Array;
  /** Each row's identifier, as written. */
  keys?: Categorical;
  /** Finite, and none below 0. */
  weights?: Float64Array;
  times?: Times;
  findings: Finding[];
}

export interface Predictions extends RowFacts {
  /** In natural order of their names, so that the order of columns changes nothing. */
  classes: string[];
  /** Indexes into `classes`, lowest first: as `classes` was given, or by number, or else as the file has them. */
  classOrder: number[];
  probabilities: Matrix;
  /** Indexes into `classes`, or `NO_LABEL`. */
  labels: Int32Array;
  /** The roles as resolved: given again, they read the same rows with no inference. */
  roles: PredictionRoles;
}
