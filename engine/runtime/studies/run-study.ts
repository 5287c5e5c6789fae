// Plans a study, has its estimate accepted, asks the model, writes the log and analyses it.
import { setMaxListeners } from 'node:events';
import { dirname } from 'node:path';
import * as z from 'zod';
import { parseOptions } from '../../analyses/parse-options.js';
import type { Plan } from '../../analyses/study.js';
import { InputError, type Problem } from '../../core/problem.js';
import { count } from '../../core/words.js';
import { Caller, type Connection } from '../../models/caller.js';
import { Embeddings } from '../../models/embeddings.js';
import { Journal } from '../../models/journal.js';
import { openModel } from '../../models/open.js';
import { rehearse } from '../../models/rehearse.js';
import { redactor } from '../../models/server.js';
import type { Session } from '../session.js';
import { estimateOf } from './estimate.js';
import { requireReplaceable, writeLog } from './log-file.js';
import { prepareStudy } from './prepare.js';
import type { StudyOutcome, StudyRequest, StudySettings } from './request.js';
import { sit, type Sitting } from './sitting.js';

const limitsSchema = z.strictObject({
  concurrency: z.int().min(1).max(256).optional(),
  maxCalls: z.int().min(0).optional(),
  maxCost: z.number().min(0).optional(),
});

function checkLimits({ limits, model }: StudyRequest) {
  const checked = parseOptions(limitsSchema, { ...limits });
  if (checked.maxCost === undefined || model.price || model.provider === 'simulated') return checked;
  throw new InputError('bad-option', "A cap on cost needs the model's price. Give --price, or set it in the editor.");
}

async function connect({ model: choice }: StudyRequest, path: string, { askEditor }: StudySettings) {
  if (choice.provider === 'simulated') return undefined;
  const connection: Connection = {
    choice,
    model: await openModel(choice, askEditor),
    journal: new Journal(path, redactor(choice.key)),
  };
  await connection.journal.read();
  return connection;
}

function explainStop({ stopped, run }: Sitting): Problem | undefined {
  const state = `${count(run.done)} of ${count(run.total)} decisions are made. Run the study again to go on from there.`;
  return stopped && { ...stopped, message: `${stopped.message}\n${state}` };
}

async function conclude(session: Session, plan: Plan, sitting: Sitting, log: string, settings: StudySettings) {
  const stopped = explainStop(sitting);
  const giveUp = (problem: Problem) => new InputError(problem.code, problem.message);
  if (stopped && sitting.rows.length === 0) throw giveUp(stopped);
  await writeLog(log, plan.columns, sitting.rows);
  const outcome = await session
    .run({ ...plan.report, source: { path: log }, folder: dirname(log) }, { progress: settings.progress })
    .catch((error: unknown) => {
      // A log that was cut short may be too small to analyse, and then the stop is the news.
      if (!stopped || !(error instanceof InputError)) throw error;
      throw giveUp({ ...stopped, message: `${stopped.message}\nThere is no report yet: ${error.message}` });
    });
  return { ...outcome, log, run: sitting.run, highlights: plan.highlights?.(sitting.rows) ?? [], stopped };
}

/** It rejects with the code `declined` if the estimate is not accepted. */
export async function runStudy(session: Session, request: StudyRequest, given: StudySettings): Promise<StudyOutcome> {
  const settings = { ...given, signal: given.signal ?? new AbortController().signal };
  const { signal, progress = () => {} } = settings;
  const limits = checkLimits(request);
  const study = await prepareStudy(session, request, progress);
  const { sampling } = study;
  const connection = await connect(request, study.journal, settings);
  const embeddings = connection?.model.embedder && new Embeddings(connection, connection.model.embedder);
  const rehearsed = (plan: Plan) => {
    progress({ stage: 'Counting the calls' });
    return rehearse(plan.blocks.flat(), sampling, connection?.model.identity ?? '', connection?.journal);
  };

  let plan = await study.plan(embeddings?.rehearse);
  await requireReplaceable(study.log, plan.columns);
  let rehearsal = await rehearsed(plan);
  for (const kind of rehearsal.media) await connection?.model.requireMedia(kind);
  const estimate = estimateOf(request, plan, rehearsal, embeddings?.missing.size ?? 0);
  if (estimate.calls + estimate.embeddings > 0 && !(await settings.confirm(estimate))) {
    throw new InputError('declined', 'The estimate was not accepted, so nothing was sent.');
  }

  const ask = (caller?: Caller) =>
    sit({ plan, sampling, model: request.model, expectedCalls: rehearsal.calls, caller }, settings);
  if (!connection) return conclude(session, plan, await ask(), study.log, settings);
  return connection.journal.whileOpen(async () => {
    const caller = new Caller(connection, limits, signal);
    const cancel = () => caller.stop(new InputError('cancelled', 'Cancelled.'));
    if (signal.aborted) cancel();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', cancel);
    try {
      if (embeddings && estimate.embeddings > 0) {
        progress({ stage: `Embedding ${count(estimate.embeddings)} texts` });
        plan = await study.plan((texts) => embeddings.fetch(texts, caller, signal));
        rehearsal = await rehearsed(plan);
      }
      for (const tokens of rehearsal.spent) caller.spend(tokens);
      return await conclude(session, plan, await ask(caller), study.log, settings);
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  });
}
