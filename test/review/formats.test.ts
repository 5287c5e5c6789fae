import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { inferSchema, initParser } from 'udsv';
import { describe, expect, it } from 'vitest';
import { tableToCsv, toCsv } from '../../engine/report/csv.js';
import { reportToJson } from '../../engine/report/json.js';
import { literal, reportToMarkdown } from '../../engine/report/markdown.js';
import { parseReport } from '../../engine/report/parse.js';
import { around, HOSTILE, reportOf, sampleText } from './reports.js';

const text = sampleText('v1');
function codeFor(given: string) {
  try {
    parseReport(given, 'r');
  } catch (error: any) {
    return error.problem.code;
  }
}

describe('reading a report', () => {
  it('gives back the same bytes, with fields that it does not know', () => {
    const later = text.replace('"analysis"', '"later": {"a":1},\n  "analysis"').replace('"floor"', '"later":1,"floor"');
    expect(reportToJson(parseReport(later, 'r'))).toBe(later);
  });

  it('does not mind a byte-order mark or Windows line endings', () => {
    expect(reportToJson(parseReport(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'r'))).toBe(text);
  });

  it('says that it is truncated, wherever it was cut', () => {
    const cuts = fc.integer({ min: 0, max: text.length - 2 });
    fc.assert(
      fc.property(cuts, (at) => codeFor(text.slice(0, at)) === 'truncated-report'),
      { seed: 1, numRuns: 300 },
    );
  });

  it.each([
    ['merge-conflict', text.replace('\n', '\n<<<<<<< HEAD\n')],
    ['newer-report', '{"fairset": 2, "anything": []}'],
    ['not-a-report', '{"rules": []}'],
    ['not-a-report', 'null'],
    ['not-a-report', 'a,b\n1,2'],
    ['damaged-report', text.replace('"analysis":', '"analysis"')],
    ['damaged-report', text.replace('"verdict"', '"verdikt"')],
    ['damaged-report', text.replace(/"low":[\d.]+/, '"low":99')],
    ['damaged-report', text.replace('"keys": ["method"]', '"keys": ["constructor"]')],
    ['report-too-large', ' '.repeat(50_000_001)],
  ])('refuses with %s (case %#)', (code, given) => {
    expect(codeFor(given)).toBe(code);
  });

  it('names the line and the cell that was edited', () => {
    const edited = text.replace(/"value":[\d.]+/, '"value":"small"');
    const line = edited.split('\n').findIndex((found) => found.includes('"small"')) + 1;
    expect(() => parseReport(edited, 'r')).toThrow(`r, line ${line}: tables.methods.rows[0].sizeGap`);
  });
});

describe('Markdown, as markdown-it reads it', () => {
  const markdown = new MarkdownIt({ html: true });
  const render = (source: string) => markdown.render(source).replaceAll('<!-- -->', '');
  const { escapeHtml } = markdown.utils;

  it('keeps names as text, each in its own cell', () => {
    const html = render(
      reportToMarkdown(
        reportOf(
          HOSTILE.map(() => 1),
          { names: HOSTILE },
        ),
      ),
    );
    const cells = [...html.matchAll(/<tr>\n<td[^>]*>(.*)<\/td>\n<td[^>]*>1<\/td>\n<\/tr>/g)].map((match) => match[1]);
    expect(cells).toEqual(HOSTILE.map(escapeHtml));
  });

  it('keeps any line as text', () => {
    const line = fc
      .string({ unit: fc.constantFrom(...'a1 _*`[]()<>&#!|\\~$@:/.-+='), minLength: 1 })
      .filter((s) => s.trim() !== '');
    fc.assert(
      fc.property(line, (given) => render(literal(given)) === `<p>${escapeHtml(given.trim())}</p>\n`),
      { seed: 1, numRuns: 3000 },
    );
  });

  it('puts the verdict first, leaves out details, and cuts a long table with a count', () => {
    const report = reportOf(Array(100).fill(around(1, 0.5, 0.2)), { names: [...Array(100).keys()].map(String) });
    report.tables.hidden = { ...report.tables.t, title: 'Hidden', detail: true };
    const written = reportToMarkdown(report);
    expect(written.split('\n\n')[1]).toBe('A verdict.');
    expect(written).toContain('| 29 | 1 <sub>(0.5 to 1.5; floor 0.2)</sub> |\n\n… and 70 more rows.');
    expect(written).not.toContain('Hidden');
  });
});

describe('CSV', () => {
  it('keeps formulas as text and numbers as numbers', () => {
    expect(toCsv([['=1+1', '@a', '+a', '-a', '-1', -1, false, null]])).toBe("'=1+1,'@a,'+a,'-a,-1,-1,false,\n");
  });

  it('gives each part of a figure a column, and reads back', () => {
    const names = ['a,"b"\nc', 'Zoë'];
    const written = tableToCsv(reportOf([around(1, 0.5, 0.25), null], { names }).tables.t);
    const content = written.slice(1);
    expect(written[0]).toBe('\uFEFF');
    expect(content.split('\n')[0]).toBe('name,x,x_low,x_high,x_floor');
    expect(initParser(inferSchema(content, { encl: '"' })).stringArrs(content)).toEqual([
      [names[0], '1', '0.5', '1.5', '0.25'],
      [names[1], '', '', '', ''],
    ]);
  });
});
