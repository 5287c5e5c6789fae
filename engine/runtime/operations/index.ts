// The one list of operations. The command line, API, worker, kernel and Python bridge are adapters over it.
// Each entry loads on first use, and is a function of its input and its call.
import { analyses, studies } from '../../analyses/index.js';
import { InputError } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import type { Call, Operation, Product } from './operation.js';

/** These are commands, as every analysis and study is: their flags, help and checks come from `defineTool`. */
export const tools = {
  predict: async () => (await import('./predict.js')).predict,
  export: async () => (await import('./export.js')).exportReports,
  diff: async () => (await import('./review.js')).diff,
  check: async () => (await import('./review.js')).check,
  policy: async () => (await import('./review.js')).policy,
  verify: async () => (await import('./review.js')).verify,
};

const operations = {
  ...tools,
  analyse: async () => (await import('./analyse.js')).analyse,
  preview: async () => (await import('./analyse.js')).preview,
  explore: async () => (await import('./cases.js')).explore,
  cases: async () => (await import('./cases.js')).cases,
  suggest: async () => (await import('./suggest.js')).suggest,
  open: async () => (await import('./reports.js')).openSource,
  rerun: async () => (await import('./review.js')).rerun,
  inspect: async () => (await import('./review.js')).inspect,
  study: async () => (await import('./study.js')).study,
  exchanges: async () => (await import('./study.js')).exchanges,
  testModel: async () => (await import('./study.js')).testModel,
  listModels: async () => (await import('./study.js')).listModels,
} satisfies Record<string, () => Promise<Operation>>;

type Operations = { [Name in keyof typeof operations]: Awaited<ReturnType<(typeof operations)[Name]>> };
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = Parameters<Operations[Name]>[0];
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]>>;

export async function perform<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  call: Call,
): Promise<ResultOf<Name>> {
  const operation: Operation = await operations[name]();
  return (await operation(input as never, call)) as ResultOf<Name>;
}

/** A command as a person gives it. A table among its operands is a `Source`, and a report a `ReportSource`. */
export interface Command {
  name: string;
  operands: unknown[];
  options: Record<string, unknown>;
}

/** Runs any analysis, study or tool by its name. */
export async function runCommand({ name, operands, options }: Command, call: Call): Promise<Product> {
  const [source, ...others] = operands as Source[];
  if (Object.hasOwn(analyses, name)) {
    return perform('analyse', { analysis: name, source, others, options, folder: call.folder }, call);
  }
  if (Object.hasOwn(studies, name)) return (await import('./study.js')).studyCommand(name, source, options, call);
  if (!Object.hasOwn(tools, name)) {
    const known = Object.keys({ ...analyses, ...studies }).join(', ');
    throw new InputError('unknown-analysis', `There is no analysis "${name}". The analyses are ${known}.`);
  }
  const tool = await tools[name as keyof typeof tools]();
  const named = tool.declared.operands.map(({ name, many }, i) => [name, many ? operands.slice(i) : operands[i]]);
  return tool({ ...options, ...Object.fromEntries(named) } as never, call);
}
