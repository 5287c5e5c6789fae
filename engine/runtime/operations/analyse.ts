import type { Preview } from '../../core/messages.js';
import type { AnalysisRequest, Source } from '../../core/request.js';
import { loadAnalysis } from '../session.js';
import type { Call } from './operation.js';

const ROWS = 8;
const EXAMPLES = 5;
const DESCRIBED_COLUMNS = 200;

export async function analyse(request: AnalysisRequest, call: Call) {
  const outcome = await call.session.run(request, call);
  return { ...outcome, exit: (await loadAnalysis(request.analysis)).exitStatus?.(outcome.report) };
}

export async function preview(source: Source, call: Call): Promise<Preview> {
  const { columns, sample } = await call.session.inputsFor({ source, folder: call.folder }, call).inputs.main();
  const examples = columns
    .slice(0, DESCRIBED_COLUMNS)
    .map((_, i) => [...new Set(sample.map((row) => row[i]))].slice(0, EXAMPLES));
  return { columns, rows: sample.slice(0, ROWS), examples };
}
