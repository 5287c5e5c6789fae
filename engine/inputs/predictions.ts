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
}

export interface PredictionRoles extends RowRoles {
  label?: string;
  /** A prefix ("" for bare class names), a pattern with one `*`, one column's name, or an .npy or .npz file. */
  probabilities?: string;
  logits?: string;
  /** Names the entries of a matrix or list, in order. With one probability column, that is the second class's. */
  classes?: string[];
  /** A lone probability column is in percent. Several columns show their scale in each row's sum. */
  percent?: boolean;
}

/** Who each row is about and what it is for. The main file's rows come first. */
export interface RowFacts {
  /** Levels in natural order. With no group column there is one level, "all". */
  groups: Categorical;
  /** Each row's `Part`, when the input says. With no calibration rows, the test rows are to be split at random. */
  parts?: Uint8Array;
  /** Each row's person, coded from 0, when rows share one. */
  units?: Int32Array;
  findings: Finding[];
}

export interface Predictions extends RowFacts {
  /** In natural order of their names, so that the order of columns changes nothing. */
  classes: string[];
  probabilities: Matrix;
  /** Indexes into `classes`, or `NO_LABEL`. */
  labels: Int32Array;
  /** The roles as resolved: given again, they read the same rows with no inference. */
  roles: PredictionRoles;
}
