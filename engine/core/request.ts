import type { Categorical, Matrix } from './columns.js';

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
}

export interface AnalysisInfo {
  name: string;
  /** The editor command's title. */
  title: string;
  /** The user's question that it answers. */
  question: string;
  input: 'table' | 'study' | 'none';
  /** Command lines, without the leading `fairset`. */
  examples: string[];
  options: OptionInfo[];
}
