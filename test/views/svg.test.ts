import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { parseReport } from '../../engine/report/parse.js';
import { figureOf, figuresOf } from '../../views/figures.js';
import { describeWith, locate, root } from '../support/needs.js';
import { analyse, refusal, sample } from '../support/run.js';

const saved = new Map(
  ['test/fixtures/reports/format-1', 'test/fixtures/views'].flatMap((folder) =>
    readdirSync(path.join(root, folder)).map((file) => [
      `${path.basename(folder)}/${file.replace('.fairset.json', '')}`,
      parseReport(readFileSync(path.join(root, folder, file), 'utf8'), file),
    ]),
  ),
);
const audit = saved.get('format-1/audit')!;

/** What svg/marks.ts draws, and what only a pointer or Plotly's own layout needs. */
const KNOWN = {
  scatter: 'x y mode line marker fill fillcolor error_x error_y',
  bar: 'x y base width marker error_x orientation',
  waterfall: 'x y measure text width increasing decreasing totals connector orientation textposition',
  heatmap: 'z text texttemplate textfont colorscale zmin zmax colorbar xgap ygap hoverongaps',
};
const UNDRAWN = 'type name hoverinfo hovertext customdata showlegend cliponaxis';

it.each([...saved.keys()])('every chart of %s is drawn whole, and small', async (name) => {
  for (const figure of await figuresOf(saved.get(name)!)) {
    const { data, layout } = figure.plotly();
    for (const trace of data as any[]) {
      expect(`${KNOWN[trace.type]} ${UNDRAWN}`.split(' ')).toEqual(expect.arrayContaining(Object.keys(trace)));
      expect(trace.orientation ?? 'h').toBe('h');
    }
    expect(layout.annotations).toBeUndefined();
    const svg = figure.svg();
    expect(svg).not.toMatch(/NaN|undefined|Infinity|click|hover/i);
    expect(svg.length).toBeLessThan(30_000);
  }
});

it('puts each dot where the axis says that its figure is', async () => {
  const svg = (await figureOf(audit, { chart: 'size-gap-by-method' })).svg();
  const tick = (label: string) => Number(new RegExp(`x="([\\d.]+)"[^>]*"middle">${label}<`).exec(svg)![1]);
  const [, left, radius] = /M([\d.]+) [\d.]+a([\d.]+)/.exec(svg)!.map(Number);
  const { value } = audit.tables.methods.rows.find(({ method }) => method === 'marginal')!.sizeGap as any;
  expect((left + radius - tick('0')) / (tick('1') - tick('0'))).toBeCloseTo(value, 2);
});

describe('choosing a chart', () => {
  it('takes a name, a part of one or a number, and lists them when it cannot', async () => {
    const { name } = (await figuresOf(audit))[1];
    for (const chart of [name, name.slice(2).replaceAll('-', ' ').toUpperCase(), '2']) {
      expect((await figureOf(audit, { chart })).name).toBe(name);
    }
    for (const chart of ['nothing', 'size', '99']) {
      expect((await refusal(figureOf(audit, { chart }))).message).toContain(`2  ${name}`);
    }
  });

  it('reaches a chart that only a selector leads to', async () => {
    const figure = await figureOf(saved.get('format-1/parity')!, { chart: 'True positive rate by group' });
    expect(figure.svg()).toContain('Measure: True positive rate');
  });

  it('draws the method that is asked for, and says what the chart is of', async () => {
    const svg = (await figureOf(audit, { chart: 'coverage-by-parttime', method: 'backward' })).svg();
    expect(svg).toMatch(/Fairset audit of wages.csv \(15,000 rows\), by parttime.*backward/);
    expect((await refusal(figureOf(audit, { method: 'best' }))).code).toBe('unknown-method');
  });
});

describeWith(['chromium'], 'with long and hostile names', () => {
  it('is well-formed XML whose text stays text, inside the picture', async () => {
    const names = [
      'Self-identified as Black or African American alone, '.repeat(3),
      '<script>&\u202e\x1b',
      'W'.repeat(90),
    ];
    const text = ['south', 'midwest', 'west'].reduce(
      (csv, region, i) => csv.replace(new RegExp(`,${region},`, 'gi'), `,"${names[i]}",`),
      readFileSync(sample('wages.csv'), 'utf8'),
    );
    const figures = await figuresOf(await analyse('audit', { name: 'a&b.csv', text }, { group: 'region' }));
    const browser = await chromium.launch({ executablePath: locate('chromium', 'CHROMIUM') });
    const faults = await (
      await browser.newPage()
    )
      .evaluate(
        (files) =>
          files.flatMap((file) => {
            const svg = new DOMParser().parseFromString(file, 'image/svg+xml').documentElement;
            document.body.replaceChildren(svg);
            const box = svg.getBoundingClientRect();
            const outside = [...svg.querySelectorAll('text')].filter((label) => {
              const { left, right, top, bottom } = label.getBoundingClientRect();
              return left < box.left || right > box.right || top < box.top || bottom > box.bottom;
            });
            return [...svg.querySelectorAll('parsererror, script'), ...outside].map(({ outerHTML }) => outerHTML);
          }),
        figures.map((figure) => figure.svg()),
      )
      .finally(() => browser.close());
    expect(figures.some((figure) => figure.svg().includes('&lt;script&gt;&amp;'))).toBe(true);
    expect(faults).toEqual([]);
  });
});
