// What can stand at a cursor, with its documentation. Completions list these, and a hover finds its word among them.
import { functionName } from '../../engine/core/notebook.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { optionHelp, optionType, parameters } from '../../engine/runtime/api/signatures.js';
import type { Cursor } from './cursor.js';

export interface Suggestion {
  kind: 'Function' | 'Property' | 'EnumMember' | 'Field' | 'File';
  name: string;
  /** TypeScript. */
  signature?: string;
  /** Plain text. */
  help?: string;
}

export type FileKind = 'table' | 'report' | 'study' | 'policy' | 'sample' | 'open';

interface Surroundings {
  catalog: AnalysisInfo[];
  /** Each column of the call's data, with a few of its values. */
  columns: (data?: string) => Promise<[string, string[]][]>;
  files: (kind: FileKind) => Promise<string[]>;
}

const TOOLS = [
  ['frame', 'data: Data): Promise<DataFrame>', 'Reads a table of any format into a Danfo.js data frame.'],
  ['openFile', 'name?: string): Promise<Data>', 'The table that is open in the editor, with its unsaved edits.'],
  ['sample', 'name: string): string', 'The path of a sample that comes with Fairset, such as "wages.csv".'],
  ['open', 'path: string): Promise<Result>', 'Opens a saved report.'],
  ['diff', 'before: Result | string, after: Result | string)', 'What changed between two reports by more than noise.'],
  ['check', 'report: Result | string, policy?: string | object)', 'Holds a report to the limits of a policy.'],
  ['verify', 'report: Result | string)', 'Runs a report again on its recorded inputs, and compares every figure.'],
  ['export', 'reports: Result | string, options: { out: string })', 'Saves a report as a document, a chart or code.'],
  ['run', 'analysis: string, data?: Data, options?: Options): Promise<Result>', 'Runs an analysis by its name.'],
];

/** What each argument of a tool names. */
const OPERANDS: Record<string, FileKind[]> = {
  frame: ['table'],
  openFile: ['open'],
  sample: ['sample'],
  open: ['report'],
  diff: ['report', 'report'],
  check: ['report', 'policy'],
  verify: ['report'],
  export: ['report'],
};

const RUN_OPTIONS = [
  ['model', 'string', 'The model to ask. Unless set, the one from Fairset: Choose Model. "simulated" needs no server.'],
  ['maxCalls', 'number', 'Stop after so many new calls.'],
  ['maxCost', 'number', 'Stop before the study has cost so many dollars.'],
  ['concurrency', 'number', 'The most calls at once.'],
  ['log', 'string', 'Where the decision log goes.'],
  ['yes', 'boolean', 'Accept the estimate without asking.'],
];

function members(catalog: AnalysisInfo[]): Suggestion[] {
  const analyses = catalog.map((info) => [
    functionName(info.name),
    `${parameters(info)}): Promise<Result>`,
    info.question,
  ]);
  return [...analyses, ...TOOLS].map(([name, rest, help]) => ({
    kind: 'Function',
    name,
    signature: `${name}(${rest}`,
    help,
  }));
}

function keys({ options, input }: AnalysisInfo): Suggestion[] {
  const own = options.map((option) => [option.name, optionType(option), optionHelp(option)]);
  const all = input === 'study' ? [...own, ...RUN_OPTIONS] : own;
  return all.map(([name, type, help]) => ({ kind: 'Property', name, signature: `${name}?: ${type}`, help }));
}

export async function suggestionsAt(cursor: Cursor, { catalog, columns, files }: Surroundings): Promise<Suggestion[]> {
  if (cursor.at === 'member') return members(catalog);
  const info = catalog.find(({ name }) => functionName(name) === cursor.call);
  if (cursor.at === 'key') return info ? keys(info).filter(({ name }) => !cursor.used.includes(name)) : [];
  const filesOf = async (...kinds: FileKind[]): Promise<Suggestion[]> =>
    (await Promise.all(kinds.map(files))).flat().map((name) => ({ kind: 'File', name }));
  if (cursor.at === 'operand') {
    const { call, place } = cursor;
    if (call === 'run' && place === 0)
      return catalog.map(({ name, question }) => ({ kind: 'EnumMember', name, help: question }));
    if (!info) return Object.hasOwn(OPERANDS, call) ? filesOf(...OPERANDS[call].slice(place, place + 1)) : [];
    return place > 0 || info.input === 'none'
      ? []
      : info.input === 'study'
        ? filesOf('study', 'table')
        : filesOf('table');
  }
  const option = info?.options.find(({ name }) => name === cursor.key);
  if (option?.names === 'file') return filesOf(option.name === 'report' ? 'report' : 'table');
  if (option?.names !== 'column') return option?.choices?.map((name) => ({ kind: 'EnumMember', name })) ?? [];
  return (await columns(cursor.data)).map(([name, values]) => ({
    kind: 'Field',
    name,
    help: `A column, with values such as ${values.join(', ')}.`,
  }));
}
