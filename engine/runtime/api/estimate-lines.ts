import type { RunEstimate } from '../../core/model-run.js';
import { estimateFacts } from '../../core/run-words.js';

export const estimateLines = (estimate: RunEstimate): string =>
  [...estimateFacts(estimate).map((fact) => fact.join(': ')), ...estimate.notes.map(({ text }) => text)].join('\n');
