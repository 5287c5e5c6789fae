// Every format that a report is saved in, by the ending of the file's name.
import { readFile, stat } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import type { Finding } from '../core/finding.js';
import { mention } from '../core/mention.js';
import { InputError, toProblem } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { reportToJson } from '../report/json.js';
import { reportToMarkdown } from '../report/markdown.js';
import { own, type Report, type ReportTable } from '../report/report.js';
import { isReview } from '../report/review.js';
import type { CodeOptions } from './code/options.js';
import { inputPaths, type Outcome, relocate } from './outcome.js';
import { checkTarget, type Content, writeWhole } from './write.js';

/** The options of `export`, which say what to take from a report. */
export interface Choices extends CodeOptions {
  table?: string;
  chart?: string;
  card?: boolean;
}

interface Format {
  endings: string[];
  /** The choices that it heeds. Any other is refused. */
  takes?: (keyof Choices)[];
  one(outcome: Outcome, choices: Choices, path: string): Content | Promise<Content>;
  /** What whoever saves it should know. */
  notes?(outcome: Outcome, choices: Choices): Promise<Finding[]>;
  /** A model card of one report or several, if the format has such a thing. It heeds only `method`. */
  card?(outcomes: Outcome[], choices: Choices, path: string): Content | Promise<Content>;
}

const codeFormat = (ending: string, takes: Format['takes'], load: () => Promise<Format['one']>): Format => ({
  ...{ endings: [ending], takes },
  async one(outcome, choices, path) {
    await (await import('./code/shipped.js')).checkIsExported(path);
    return (await load())(outcome, choices, path);
  },
  notes: async (outcome, { method }) => (await import('./code/shipped.js')).ship(outcome, method).warnings,
});

const FORMATS: Format[] = [
  {
    endings: ['.json'],
    async one(outcome, _, path) {
      await checkReplaceable(path, isReview(outcome.report));
      return reportToJson(relocate(outcome, dirname(resolve(path))).report);
    },
  },
  {
    endings: ['.md', '.markdown'],
    one: ({ report }) => reportToMarkdown(report),
    card: async (...given) => (await import('./review/card.js')).markdownCard(...given),
  },
  {
    endings: ['.html', '.htm'],
    async one({ report }) {
      const { reportToHtml } = await import('../report/html.js');
      return reportToHtml(report, await readFile(join(import.meta.dirname, 'webview.js'), 'utf8'));
    },
    card: async (outcomes, choices) => (await import('./review/card.js')).htmlCard(outcomes, choices),
  },
  {
    endings: ['.csv'],
    takes: ['table'],
    one: async ({ report }, { table }) => (await import('../report/csv.js')).tableToCsv(tableOf(report, table)),
  },
  {
    endings: ['.tex'],
    takes: ['table'],
    async one({ report }, { table }) {
      const [{ tableToLatex }, { subjectOf }] = await Promise.all([
        import('../report/latex.js'),
        import('../../views/figures.js'),
      ]);
      return tableToLatex(tableOf(report, table), subjectOf(report));
    },
  },
  {
    endings: ['.svg'],
    takes: ['chart', 'method'],
    one: async ({ report }, choice) => (await (await import('../../views/figures.js')).figureOf(report, choice)).svg(),
  },
  codeFormat('.py', ['method'], async () => (await import('./code/python.js')).pythonCode),
  codeFormat('.mjs', ['method'], async () => (await import('./code/javascript.js')).javascriptCode),
  codeFormat(
    '.sql',
    ['method', 'dialect', 'from', 'key', 'tallies', 'label', 'time', 'period'],
    async () => (await import('./code/sql.js')).sqlCode,
  ),
];

/** The table of that name, or else the first. */
function tableOf({ tables }: Report, name?: string): ReportTable {
  const names = Object.keys(tables);
  const table = own(tables, name ?? names[0]);
  if (table) return table;
  const present = listOf(names.map(quoted), 30) || 'none';
  throw new InputError('no-table', `The report has no table${name ? ` ${quoted(name)}` : ''}. It has ${present}.`);
}

const endingsOf = (formats: Format[]) =>
  listOf(
    formats.map(({ endings: [first] }) => first.replace('.json', '.fairset.json')),
    20,
  ).replace(' and ', ' or ');

function formatOf(path: string, among = FORMATS): Format {
  const format = among.find(({ endings }) => endings.includes(extname(path).toLowerCase()));
  if (format) return format;
  throw new InputError('unknown-format', `Cannot tell what to save as ${path}. End its name in ${endingsOf(among)}.`);
}

/** A report may replace only a report that this release can read: anything else may be someone's only copy. */
async function checkReplaceable(path: string, byReview: boolean): Promise<void> {
  if (!(await stat(path).catch(() => undefined))?.size) return;
  const refusal = (reason: string) =>
    new InputError(
      'not-replaceable',
      `${reason}\n${path} was not overwritten. Choose another name, or delete it first.`,
    );
  const { openReport } = await import('./review/open-report.js');
  const { report } = await openReport(path).catch((error: unknown) =>
    Promise.reject(refusal(toProblem(error).message)),
  );
  if (byReview && !isReview(report)) throw refusal(`${path} is a report, and this is only a review of one.`);
}

/** Saves reports in the format that the path's ending names, and never over their inputs or one of `read`. */
export async function saveReports(
  outcomes: Outcome[],
  path: string,
  choices: Choices,
  read: string[],
): Promise<Finding[] | undefined> {
  const kept = [...read, ...outcomes.flatMap(inputPaths)];
  await checkTarget(path, kept);
  const { card, ...others } = choices;
  const isCard = card || outcomes.length > 1;
  const format = formatOf(path, isCard ? FORMATS.filter((format) => 'card' in format) : FORMATS);
  for (const choice of Object.keys(others) as (keyof Choices)[]) {
    if (choices[choice] === undefined || (isCard ? choice === 'method' : format.takes?.includes(choice))) continue;
    const endings = endingsOf(FORMATS.filter(({ takes }) => takes?.includes(choice)));
    const one = isCard ? 'give one report and ' : '';
    throw new InputError('unknown-format', `With ${mention(choice)}, ${one}end the name ${path} in ${endings}.`);
  }
  const content = isCard ? format.card!(outcomes, choices, path) : format.one(outcomes[0], choices, path);
  await writeWhole(path, await content, kept);
  return format.notes?.(outcomes[0], choices);
}

/** Refuses a path that a report yet to be made could not be saved to. One table would hold too little of it. */
export async function checkSavable(path: string, read: string[]): Promise<void> {
  await checkTarget(path, read);
  const others = FORMATS.filter(({ endings }) => !['.csv', '.tex'].includes(endings[0]));
  if (formatOf(path, others) === FORMATS[0]) await checkReplaceable(path, false);
}

export async function saveReport(outcome: Outcome, path: string, read: string[] = []): Promise<void> {
  await checkSavable(path, [...read, ...inputPaths(outcome)]);
  await saveReports([outcome], path, {}, read);
}
