import type { Categorical, Matrix } from '../core/columns.js';
import type { Finding } from '../core/finding.js';
import type { Place } from '../core/problem.js';
import type { Progress } from '../core/progress.js';

export type DecimalMark = '.' | ',';

/** Columns to read, by name. */
export interface ColumnRequest {
  /** Trimmed, with levels in order of first appearance. A blank cell is the level "". */
  text?: readonly string[];
  /** A blank cell is NaN; a cell that is not a number is refused. */
  numbers?: readonly string[];
  /** Read like `numbers`, side by side in this order. */
  matrix?: readonly string[];
  /** One column whose cells are lists of numbers, all of one length. It is read in place of `matrix`. */
  list?: string;
}

/** In the order asked for. The table keeps these, so callers must not change them. */
export interface Columns {
  rows: number;
  text: Categorical[];
  numbers: Float64Array[];
  matrix?: Matrix;
}

/** One input, whatever its format. */
export interface Table {
  /** What messages call it: the file's name, without its folder. */
  readonly name: string;
  readonly columns: readonly string[];
  /** The first rows as text, for inferring roles and for previews. A long list is cut short. */
  readonly sample: readonly (readonly string[])[];
  /** What a reader should know about how the file was read. */
  readonly findings: readonly Finding[];
  /** How the text of this table writes a fraction. */
  readonly decimalMark: DecimalMark;
  /** The names that the file itself gives to the entries of a list column. */
  readonly classes?: readonly string[];
  /** Reads in one pass whatever it has not read before. */
  read(request: ColumnRequest): Promise<Columns>;
  /** Where a cell is, for a message. `row` indexes the columns that `read` gives. */
  place(row: number, column: string | undefined, text: string): Promise<Place>;
  identify(): Promise<{ sha256: string; rows: number }>;
}

export interface ReadSettings {
  threads: number;
  /** The built thread.ts. Without it, one thread reads. */
  threadScript?: string | URL;
  progress: (progress: Progress) => void;
}

/** The files of one run. Each that is opened is recorded in the report. */
export interface Inputs {
  main(): Promise<Table>;
  /** A further file, which the option called `option` names. */
  named(option: string, path: string): Promise<Table>;
}
