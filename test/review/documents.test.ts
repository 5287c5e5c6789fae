import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import markdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { reportToJson } from '../../engine/report/json.js';
import { tableToLatex } from '../../engine/report/latex.js';
import { describeWith, root } from '../support/needs.js';
import { analyse, fairset, sample, scratch } from '../support/run.js';
import { around, HOSTILE, reportOf } from './reports.js';

const fixtures = path.join(root, 'test/fixtures/reports/format-1');
const saved = (name: string) => path.join(fixtures, `${name}.fairset.json`);

function exported(words: string[], out: string) {
  const cwd = scratch();
  expect(fairset(['export', ...words, '--out', out], { cwd }).stderr).toBe('');
  return { cwd, text: readFileSync(path.join(cwd, out), 'utf8') };
}

it('saves the named table as LaTeX, with a caption that says what it is of', () => {
  const { text } = exported([saved('audit'), '--table', 'groups'], 't.tex');
  expect(text).toMatch(
    /\\caption\{Groups\. Fairset audit of wages\.csv \(15,000 rows\), by parttime, aiming at 90\\% coverage/,
  );
  expect(text).toContain('label-clustered & yes');
});

describeWith(['latex'], 'LaTeX, as pdflatex sets it', () => {
  function typeset(body: string) {
    const cwd = scratch({ 'a.tex': `\\documentclass{article}\\begin{document}\n${body}\\end{document}` });
    const log = execFileSync('pdflatex', ['-halt-on-error', '-no-shell-escape', 'a.tex'], { cwd, encoding: 'utf8' });
    return { log, text: execFileSync('pdftotext', ['-layout', 'a.pdf', '-'], { cwd, encoding: 'utf8' }) };
  }

  it('keeps names as text', () => {
    const names = [
      '\\input{nothing}',
      '50% & #1 {a} $x$',
      '[3cm]',
      '*a',
      'a--b <c> |d|',
      'α ≥ ∞',
      'x\n\ny',
      '^^41 a~b',
      ...HOSTILE,
    ];
    const { text } = typeset(
      tableToLatex(
        reportOf(
          names.map(() => around(-1, 0.5)),
          { names },
        ).tables.t,
        '100% of a_b',
      ),
    );
    for (const name of names.slice(0, 5)) expect(text).toContain(name);
    expect(text).toContain('−1.5 to −0.5');
  });

  it('fits every table of every analysis on the page', () => {
    const tables = readdirSync(fixtures).flatMap((name) =>
      Object.values<any>(JSON.parse(readFileSync(path.join(fixtures, name), 'utf8')).tables),
    );
    const { log } = typeset(
      tables
        .map((table) => tableToLatex({ ...table, rows: table.rows.slice(0, 40) }, 'A report'))
        .join('\\clearpage\n'),
    );
    expect(log.match(/Overfull \\hbox \(\d\d+.*|Float too large.*/g)).toBeNull();
  }, 60_000);
});

describe('a model card', () => {
  it('gives the data, the promise, who is served worse and the limits, with figures beside its Markdown', () => {
    const { cwd, text } = exported(
      [saved('audit'), saved('diagnose'), saved('compare'), '--method', 'marginal'],
      'my card (1).md',
    );
    const headings = ['The data', 'The method and its promise', 'Who is served worse', 'Limits'];
    expect(text.match(/(?<=^## ).*/gm)).toEqual(headings);
    expect(text).toMatch(/\| wages\.csv \| 15,000 \|/);
    expect(text).toMatch(/\*\*marginal:\*\* At least 90% coverage.*It is not recommended here; equal-size is/);
    expect(text).toMatch(/The class covered least \| 1100_plus \| \d+ \| Coverage 75\.2% \(71\.6 to 78\.5\)/);
    const images = [
      ...markdownIt()
        .render(text)
        .matchAll(/<img src="(.*?)"/g),
    ].map(([, address]) => decodeURIComponent(address));
    expect(images.length).toBeGreaterThanOrEqual(5);
    expect(images.filter((image) => !existsSync(path.join(cwd, image)))).toEqual([]);
  });

  it('gives the figures and limits of the method in use, not of the one that the audit advises against', async () => {
    const file = path.join(scratch(), 'r.fairset.json');
    writeFileSync(file, reportToJson(await analyse('audit', sample('insurance.csv'), { group: 'ethnicity' })));
    const { text } = exported([file, '--card'], 'card.md');
    expect(text.split('## The data')[0]).toMatch(/With the method guarded: coverage 95\.\d%.*worst class 77\.9%/);
    expect(text.split('## Limits')[1]).toMatch(
      /guarded, coverage is surely short of its target for uninsured at 77\.9%/,
    );
    expect(text.split('## Limits')[1]).not.toContain('49.6%');
  });

  it('is one page as HTML, in which names stay text', async () => {
    const [header, ...rows] = readFileSync(sample('review/v2.csv'), 'utf8').trim().split('\n');
    const named = rows.map(
      (row, i) => `"${HOSTILE[i % HOSTILE.length].replaceAll('"', '""')}"${row.slice(row.indexOf(','))}`,
    );
    const report = await analyse(
      'audit',
      { name: 'n.csv', text: [header, ...named].join('\n') },
      { group: 'parttime', methods: 'marginal' },
    );
    const file = path.join(scratch(), 'r.fairset.json');
    writeFileSync(file, reportToJson(report));
    const { text, cwd } = exported([file, '--card'], 'card.html');
    expect([text.match(/<svg/g).length, readdirSync(cwd)]).toEqual([2, ['card.html']]);
    expect(text).toContain('&lt;img src=x');
    expect(text).not.toMatch(/<(script|img|a )/);
  });

  it.each([
    [['--out', 'card.csv'], /\.md or \.html/],
    [['--out', 'card.md', '--table', 'groups'], /give one report/],
    [['--out', 'card.md', '--method', 'nothing'], /No report has the method "nothing"/],
  ])('refuses %j, and writes nothing', (flags, message) => {
    const cwd = scratch();
    expect(fairset(['export', saved('audit'), saved('scan'), ...flags], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(cwd)).toEqual([]);
  });
});
