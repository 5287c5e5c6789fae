import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { reportToHtml } from '../../report/html.js';
import type { Report } from '../../report/report.js';

export const selfContainedPage = async (_title: string, _summary: string, report: Report): Promise<string> =>
  reportToHtml(report, await readFile(join(import.meta.dirname, 'webview.js'), 'utf8'));
