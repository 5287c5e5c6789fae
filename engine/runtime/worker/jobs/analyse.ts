import type { AnalysisRequest } from '../../../core/request.js';
import type { JobContext } from '../job.js';
import { sameSource } from '../same-source.js';

export default function analyse(request: AnalysisRequest, { session, progress }: JobContext) {
  return session.run({ ...request, source: request.source && sameSource(request.source) }, { progress });
}
