// Plans a study, has its estimate accepted, asks the model, writes the log and analyses it.
import { setMaxListeners } from 'node:events';
import { dirname } from 'node:path';
import * as z from 'zod';
import { parseOptions } from '../../analyses/parse-options.js';
import type { Plan } from '../../analyses/study.js';
import { mention } from '../../core/mention.js';
import { type ModelChoice, RUN_COLUMNS } from '../../core/model-run.js';
import { cancellation, InputError, type Problem } from '../../core/problem.js';
import { count } from '../../core/words.js';
import { Caller, type Connection } from '../../models/caller.js';
import { Embeddings } from '../../models/embeddings.js';
import { Journal } from '../../models/journal.js';
import { openModel } from '../../models/connect.js';
import { dryRun } from '../../models/dry-run.js';
import type { AskEditor } from '../../models/providers/editor.js';
import { redactor } from '../../models/server.js';
import type { LogRow } from '../../models/task.js';
import type { Session } from '../session.js';
import { type Answered, askAll, whileShowing } from './ask-all.js';
import { estimateOf } from './estimate.js';
import { requireReplaceable, writeLog } from './log-file.js';
import { prepareStudy } from './prepare.js';
import type { StudyOutcome, StudyRequest, StudySettings } from './request.js';

const limitsSchema = z.strictObject({
  concurrency: z.int().min(1).max(256).optional(),
  maxCalls: z.int().min(0).optional(),
  maxCost: z.number().min(0).optional(),
});

function checkLimits({ limits, model }: StudyRequest) {
  const checked = parseOptions(limitsSchema, { ...limits });
  if (checked.maxCost === undefined || model.price || model.provider === 'simulated') return checked;
  throw new InputError(
    'bad-option',
    `A cap on cost needs the model's price. Give ${mention('price')}, or set it in the editor.`,
  );
}

async function connect(
  choice: ModelChoice,
  study: { journal: string; earlierJournal?: string },
  askEditor?: AskEditor,
) {
  if (choice.provider === 'simulated') return undefined;
  const journal = new Journal(study.journal, redactor(choice.key), study.earlierJournal);
  const connection: Connection = { choice, model: await openModel(choice, askEditor), journal };
  await journal.read();
  return connection;
}

/** The log says what the report must, so that a saved report says it too, and still verifies. */
function withRunColumns({ columns }: Plan, { rows, run, stopped }: Answered): [string[], LogRow[]] {
  const notes = Object.entries({
    [RUN_COLUMNS.stopped]: stopped && `${count(run.done)} of ${count(run.total)}`,
    [RUN_COLUMNS.caveats]: run.caveats.map((caveat) => caveat.replace(/\.?$/, '.')).join(' '),
  }).filter(([, note]) => note);
  if (notes.length === 0) return [columns, rows];
  const noted = rows.map((row, at) => [...row, ...notes.map(([, note]) => (at === 0 ? note : ''))]);
  return [[...columns, ...notes.map(([column]) => column)], noted];
}

async function conclude(session: Session, plan: Plan, answered: Answered, wanted: string, { progress }: StudySettings) {
  const { rows, run } = answered;
  const state = `${count(run.done)} of ${count(run.total)} decisions are made. Run the study again to go on from there.`;
  const stopped = answered.stopped && { ...answered.stopped, message: `${answered.stopped.message}\n${state}` };
  const noReport = ({ code, message }: Problem, why: string) =>
    new InputError(code, `${message}\nThere is no report yet: ${why}`);
  if (stopped && rows.length === 0) throw noReport(stopped, 'no item has all its answers.');
  const log = await writeLog(wanted, ...withRunColumns(plan, answered));
  const outcome = await session
    .run({ ...plan.report, source: { path: log }, folder: dirname(log) }, { progress })
    .catch((error: unknown) => {
      // A log that was cut short may be too small to analyse, and then the stop is the news.
      throw stopped && error instanceof InputError ? noReport(stopped, error.marked) : error;
    });
  return { ...outcome, log, run, highlights: plan.highlights?.(rows) ?? [], stopped };
}

/** It rejects with the code `declined` if the estimate is not accepted, and with that of a stop that leaves no report. */
export async function runStudy(session: Session, request: StudyRequest, given: StudySettings): Promise<StudyOutcome> {
  const settings = { ...given, signal: given.signal ?? new AbortController().signal };
  const { signal, progress = () => {} } = settings;
  const limits = checkLimits(request);
  const study = await prepareStudy(session, request, progress);
  const { sampling } = study;
  const connection = await connect(request.model, study, settings.askEditor);
  const embeddings = connection?.model.embedder && new Embeddings(connection, connection.model.embedder);
  const countCalls = (plan: Plan) => {
    progress({ stage: 'Counting the calls' });
    return dryRun(plan.blocks, sampling, connection?.model.identity ?? '', connection?.journal);
  };

  let plan = await study.plan(embeddings?.offline);
  let dry = await countCalls(plan);
  if (request.log) await requireReplaceable(study.log, plan.columns, dry.rows);
  for (const kind of dry.media) await connection?.model.requireMedia(kind);
  const toEmbed = embeddings?.missing.size ?? 0;
  if (dry.calls + toEmbed > 0) {
    const route = { onward: await connection?.model.passesOnTo?.(), inEditor: settings.askEditor !== undefined };
    const accepted = await settings.confirm(estimateOf(request, plan, dry, toEmbed, route));
    if (!accepted) throw new InputError('declined', 'The estimate was not accepted, so nothing was sent.');
  }

  const finish = async (caller?: Caller) => {
    const answered = await askAll({ plan, sampling, model: request.model, expectedCalls: dry.calls, caller }, settings);
    return conclude(session, plan, answered, study.log, settings);
  };
  if (!connection) return finish();
  return connection.journal.whileOpen(async () => {
    const caller = new Caller(connection, limits, signal);
    const cancel = () => caller.stop(cancellation());
    if (signal.aborted) cancel();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', cancel);
    try {
      if (embeddings && toEmbed > 0) {
        const show = () =>
          progress({ stage: caller.pacer.waiting ?? `Embedding ${count(toEmbed)} texts`, notice: caller.pacer.notice });
        plan = await whileShowing(show, () => study.plan((texts) => embeddings.fetch(texts, caller, signal)));
        dry = await countCalls(plan);
      }
      for (const tokens of dry.spent) caller.spend(tokens);
      return await finish(caller);
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  });
}
