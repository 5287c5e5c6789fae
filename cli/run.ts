// Runs one command, and shows what it gives.
import { relative, resolve } from 'node:path';
import { styleText } from 'node:util';
import { asFlag, spelled } from '../engine/core/mention.js';
import { InputError } from '../engine/core/problem.js';
import type { AnalysisInfo, CommandInfo } from '../engine/core/request.js';
import { UNFINISHED } from '../engine/core/run-words.js';
import { reportToJson } from '../engine/report/json.js';
import { answerOf, type Report } from '../engine/report/report.js';
import { type Command, type ResultOf, runCommand } from '../engine/runtime/operations/index.js';
import { type Call, newCall, type Product } from '../engine/runtime/operations/operation.js';
import { printable, printableLines } from '../engine/runtime/printable.js';
import { Session } from '../engine/runtime/session.js';
import { savesByItself } from './flags.js';
import { asData, print, ProgressLine, remark } from './terminal.js';

interface OutputFlags {
  json?: boolean;
  markdown?: boolean;
  details?: boolean;
  out?: string;
}

async function runPlain(command: Command, call: Call): Promise<Product> {
  const line = new ProgressLine();
  return runCommand(command, { ...call, progress: (step) => line.show(step) }).finally(() => line.clear());
}

async function runStudy({ options: { yes, ...options }, ...command }: Command, call: Call): Promise<Product> {
  const { confirmEstimate, LiveText, summaryText } = await import('./study-text.js');
  const live = new LiveText();
  const cancel = new AbortController();
  const interrupt = () => cancel.abort();
  const confirm: Call['confirm'] = async (estimate) => {
    live.clear();
    const accepted = await confirmEstimate(estimate, yes === true);
    // The first Ctrl+C ends the run tidily, and a second ends the process.
    process.once('SIGINT', interrupt);
    return accepted;
  };
  const asking: Call = { ...call, confirm, signal: cancel.signal, progress: (step) => live.show(step) };
  try {
    const outcome = (await runCommand({ ...command, options }, asking).finally(() =>
      live.clear(),
    )) as ResultOf<'study'>;
    console.error(summaryText(outcome.run, relative(call.folder, outcome.log)));
    return outcome;
  } catch (error) {
    // The user set the cap, so reaching it is no failure, even with too little for a report.
    if (!(error instanceof InputError) || error.problem.code !== 'capped') throw error;
    remark(error.message);
    return {};
  } finally {
    process.off('SIGINT', interrupt);
  }
}

async function textOf(
  report: Report,
  { json, markdown, details }: OutputFlags,
  catalog: AnalysisInfo[],
): Promise<string> {
  if (json) return printableLines(reportToJson(report));
  if (markdown) return printableLines((await import('../engine/report/markdown.js')).reportToMarkdown(report));
  const { reportToText } = await import('../engine/runtime/text.js');
  const { isTTY, columns, rows } = process.stdout;
  const style = isTTY && process.stdout.hasColors() ? styleText : undefined;
  const text = reportToText(report, { details, width: columns || undefined, style, more: '--details', catalog });
  // A terminal ends up showing the last screenful, so an answer that has scrolled away is said again.
  const { headline, action } = answerOf(report);
  const scrolls = isTTY && text.split('\n').length > rows;
  return scrolls ? `${text}\n${[headline, action ?? []].flat().map(printable).join('\n')}\n` : text;
}

export async function run(
  info: CommandInfo,
  isStudy: boolean,
  paths: string[],
  flags: OutputFlags,
  catalog: AnalysisInfo[],
): Promise<void> {
  const { json, markdown, details, ...given } = flags;
  const { out, ...rest } = given;
  const [options, target] = savesByItself(info) ? [given, undefined] : [rest, out];
  if (json && markdown) {
    throw new InputError('bad-option', 'Give --json or --markdown, not both. --out can save the other.');
  }
  const call = newCall(new Session());
  const operands = paths.map((path) => ({ path }));
  // Calls to a model cost money, so a name that cannot be saved to is refused before the first.
  if (isStudy && target !== undefined) {
    paths.forEach((path) => call.admit(resolve(path)));
    await (await import('../engine/runtime/save.js')).checkSavable(target, call.read);
  }
  const product = await (isStudy ? runStudy : runPlain)({ name: info.name, operands, options }, call);
  const { report, folder = '', content, notes = [], stopped } = product;
  process.exitCode = product.exit;

  if (content !== undefined) await print(asData(content));
  // Standard output may be data, so everything else goes beside it. A stream's notes are known once it has ended.
  for (const note of notes) remark(`${note.level === 'info' ? '-' : '!'} ${printable(spelled(note, asFlag).text)}`);
  // A report is printed and saved, and neither is lost if the other fails.
  const quiet = json || markdown;
  const printed =
    report && (quiet || !product.saved) ? print(await textOf(report, { json, markdown, details }, catalog)) : null;
  const [printing] = await Promise.allSettled([printed]);
  if (report && target !== undefined) {
    await (await import('../engine/runtime/save.js')).saveReport({ report, folder }, target, call.read);
  }
  if (printing.status === 'rejected') throw printing.reason;
  const saved = product.saved ?? (target && `\nSaved ${target}`);
  if (saved && !quiet) await print(`${printableLines(saved)}\n`);

  if (stopped?.code === 'capped') remark(`${stopped.message}\n${UNFINISHED}`);
  else if (stopped) throw new InputError(stopped.code, `${stopped.message}\n${UNFINISHED}`);
}
