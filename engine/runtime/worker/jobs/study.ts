import type { RunEstimate } from '../../../core/model-run.js';
import type { EditorReply, EditorRequest } from '../../../models/providers/editor.js';
import { latestExchanges } from '../../studies/exchanges.js';
import type { StudyRequest } from '../../studies/request.js';
import { runStudy } from '../../studies/run-study.js';
import type { JobContext } from '../job.js';

/** What a run asks of the editor: to accept its estimate, or to ask one of the editor's own models. */
export type StudyQuestion = { estimate: RunEstimate } | { request: EditorRequest };

export default function study(request: StudyRequest, { session, progress, signal, ask }: JobContext) {
  latestExchanges.length = 0;
  return runStudy(session, request, {
    progress,
    signal,
    confirm: (estimate) => ask({ estimate } satisfies StudyQuestion) as Promise<boolean>,
    askEditor: (request) => ask({ request } satisfies StudyQuestion) as Promise<EditorReply>,
    onExchange: (exchange) => latestExchanges.push(exchange),
  });
}
