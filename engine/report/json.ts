import type { Report } from './report.js';

/** The parts of a report that open onto several lines; anything else takes one. */
const OPENED =
  /^(|\/(answer(\/evidence)?|mentions|inputs|options|findings|guarantees|tables|calibration)|\/tables\/[^/]+(\/(columns|rows))?|\/calibration\/methods)$/;

function write(value: unknown, path: string, indent: string): string {
  if (typeof value !== 'object' || value === null || !OPENED.test(path)) return JSON.stringify(value);
  const list = Array.isArray(value);
  const inner = `${indent}  `;
  const lines = list
    ? value.map((item) => inner + JSON.stringify(item))
    : Object.entries(value).map(
        ([key, item]) => `${inner}${JSON.stringify(key)}: ${write(item, `${path}/${key}`, inner)}`,
      );
  const [open, close] = list ? '[]' : '{}';
  return lines.length === 0 ? open + close : `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

/** The stored form: one table row a line, so that a text diff reads well. */
export const reportToJson = (report: Report): string => `${write(report, '', '')}\n`;
