import type { Source } from '../../core/request.js';
import { lacking } from '../../inputs/needs.js';
import { loadAnalysis } from '../session.js';
import type { Call } from './operation.js';

interface Asked {
  source: Source;
  analyses: string[];
  /** Those that were set by hand. */
  roles?: Record<string, unknown>;
}

/** For each analysis, what it lacks in the table, or null if nothing. Only names and the first rows are read. */
export async function suggest({ source, analyses, roles }: Asked, call: Call) {
  const table = await call.session.inputsFor({ source, folder: call.folder }, call).inputs.main();
  return Promise.all(analyses.map(async (name) => lacking(table, (await loadAnalysis(name)).needs ?? [], roles)));
}
