import type { Categorical, Matrix } from '../core/columns.js';
import type { Finding } from '../core/finding.js';
import type { Place } from '../core/problem.js';
import type { Progress } from '../core/progress.js';

export type DecimalMark = '.' | ',';

/** Columns to read: by name, or within a format's reader by position. */
export interface ColumnRequest<Column = string> {
  /** Trimmed, with levels in order of first appearance. A blank cell is the level "". */
  text?: readonly Column[];
  /** A blank cell is NaN; a cell that is not a number is refused. */
  numbers?: readonly Column[];
  /** Read like `numbers`, side by side in this order. */
  matrix?: readonly Column[];
  /** One column whose cells are lists of numbers, all of one length. It is read in place of `matrix`. */
  list?: Column;
  /** Leaves vectors and spare axes in `text` as the file has them. */
  verbatim?: boolean;
}

/** In the order asked for. The table keeps these, so callers must not change them. */
export interface Columns {
  rows: number;
  text: Categorical[];
  numbers: Float64Array[];
  matrix?: Matrix;
}

/** What a typed format says that a column holds. Its text loses nothing, so the values can be written back. */
export type ColumnType =
  | { kind: 'integer' | 'float32' | 'float64' | 'boolean' | 'date' | 'unreadable' }
  | { kind: 'time'; digits: number; zoned: boolean };

/** What is known of a table once it is opened. */
export interface TableFacts {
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
  /** For each nested field among the columns, such as `doc.sex`, the file's own column that holds it. */
  readonly parents?: ReadonlyMap<string, string>;
  readonly types?: ReadonlyMap<string, ColumnType>;
}

/** One input, whatever its format. */
export interface Table extends TableFacts {
  /** Reads in one pass whatever it has not read before. */
  read(request: ColumnRequest): Promise<Columns>;
  /** Where a cell is, with its line in a text file. `row` indexes the columns that `read` gives. It reads nothing. */
  place(row: number, column: string | undefined, text: string): Promise<Place>;
  identify(): Promise<{ sha256: string; rows: number }>;
}

/** The columns without the nested fields, which repeat what their parents hold. */
export const ownColumns = ({ columns, parents }: TableFacts): string[] => columns.filter((name) => !parents?.has(name));

export interface ReadSettings {
  threads: number;
  /** The built thread.ts. Without it, one thread reads. */
  threadScript?: string | URL;
  progress: (progress: Progress) => void;
  /** The rows are gone through in batches, so a format keeps none of them, and nothing is hashed ahead. */
  streaming?: boolean;
}

/** The files of one run. Each that is opened is recorded in the report. */
export interface Inputs {
  main(): Promise<Table>;
  /** A further file, which the option called `option` names. */
  named(option: string, path: string): Promise<Table>;
}
