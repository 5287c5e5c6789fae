import type { Categorical, Matrix } from './columns.js';
import type { Placed } from './mention.js';

/** Where a table comes from. Only a path can be rerun; `name` is what messages call the others. */
export type Source =
  { path: string } | { name: string; text: string } | { name: string; bytes: Uint8Array } | MemorySource;

export interface MemorySource {
  name: string;
  columns: Map<string, ArrayLike<unknown> | Matrix | Categorical>;
  /** By column, a file that holds exactly its bytes, so that another thread can hash them. */
  copies?: Map<string, string>;
}

export interface AnalysisRequest {
  analysis: string;
  source?: Source;
  /** The second table and later ones, for an analysis of several. */
  others?: Source[];
  options: Record<string, unknown>;
  /** The folder that relative paths start from. */
  folder: string;
}

/** One option of an analysis, as flags, controls, completions and the reference page need it. */
export interface OptionInfo {
  name: string;
  title: string;
  help: string;
  type: 'number' | 'integer' | 'string' | 'boolean' | 'object';
  list: boolean;
  choices?: string[];
  default?: unknown;
  /** Its value names a column of the input, or another file. */
  names?: 'column' | 'file';
  /** It has a control in the dashboard's bar. */
  control?: boolean;
  /** The other options that its help names. */
  mentions?: Placed[];
}

/** What a command takes by position. */
export interface Operand {
  name: string;
  kind: 'table' | 'report';
  help: string;
  optional?: boolean;
  /** It takes all that remain. */
  many?: boolean;
}

/** An analysis, a study or a tool, as help, menus and the Python client need it. */
export interface CommandInfo {
  name: string;
  /** The user's question that it answers. */
  question: string;
  /** Command lines, without the leading `fairset`. */
  examples: string[];
  operands: Operand[];
  options: OptionInfo[];
  gives: 'report' | 'document';
  /** Options that other analyses take and this one cannot, each with the reason. */
  declines?: Record<string, string>;
}

export interface AnalysisInfo extends CommandInfo {
  /** The editor command's title. */
  title: string;
  input: 'table' | 'tables' | 'study' | 'none';
}
