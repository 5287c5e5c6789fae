import type { Preview } from '../../../core/messages.js';
import type { Source } from '../../../core/request.js';
import type { JobContext } from '../job.js';
import { sameSource } from '../same-source.js';

const ROWS = 8;
const EXAMPLES = 5;
const DESCRIBED_COLUMNS = 200;

export default async function preview(source: Source, { session, progress }: JobContext): Promise<Preview> {
  const { inputs } = session.inputsFor({ source: sameSource(source), folder: '' }, { progress });
  const { columns, sample } = await inputs.main();
  const examples = columns
    .slice(0, DESCRIBED_COLUMNS)
    .map((_, i) => [...new Set(sample.map((row) => row[i]))].slice(0, EXAMPLES));
  return { columns, rows: sample.slice(0, ROWS), examples };
}
