import { stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { InputError, toProblem } from '../core/problem.js';
import { reportToJson } from '../report/json.js';
import { reportTitle, reportToMarkdown } from '../report/markdown.js';
import type { Report } from '../report/report.js';
import { isReview } from '../report/review.js';
import { inputPaths, type Outcome, relocate } from './outcome.js';
import { checkTarget, writeWhole } from './write.js';

type Format = 'json' | 'md' | 'html';

const FORMATS = new Map<string, Format>([
  ['.json', 'json'],
  ['.md', 'md'],
  ['.markdown', 'md'],
  ['.html', 'html'],
  ['.htm', 'html'],
]);

function formatOf(path: string): Format {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  throw new InputError(
    'unknown-format',
    `Cannot tell what to save as ${path}. End its name in .fairset.json, .md or .html.`,
  );
}

/** A report may replace only a report that this release can read: anything else may be someone's only copy. */
async function checkReplaceable(path: string, replacement: Report): Promise<void> {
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
  if (isReview(replacement) && !isReview(report))
    throw refusal(`${path} is a report, and this is only a review of one.`);
}

async function render(outcome: Outcome, path: string): Promise<string> {
  const { report } = outcome;
  switch (formatOf(path)) {
    case 'json':
      await checkReplaceable(path, report);
      return reportToJson(relocate(outcome, dirname(resolve(path))).report);
    case 'md':
      return reportToMarkdown(report);
    case 'html': {
      const { selfContainedPage } = await import('./review/html.js');
      return selfContainedPage(reportTitle(report), report.verdict, { ...report, calibration: undefined });
    }
  }
}

/** Saves a report in the format that the path's ending names. */
export async function saveReport(outcome: Outcome, path: string): Promise<void> {
  await checkTarget(path, inputPaths(outcome));
  await writeWhole(path, await render(outcome, path), inputPaths(outcome));
}

export { checkTarget, writeWhole as saveText };
