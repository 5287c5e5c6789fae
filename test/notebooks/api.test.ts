import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { fakeServer } from '../support/fake-server.js';
import { root } from '../support/needs.js';
import { fairset as command, sample, scratch } from '../support/run.js';

const api = await import(pathToFileURL(path.join(root, 'dist/api.js')).href);
const lines = readFileSync(sample('wages.csv'), 'utf8').split('\n').slice(0, 3001);
const [header, ...cells] = lines.map((line) => line.split(','));
const rows = cells.map((row) => Object.fromEntries(row.map((cell, k) => [header[k], k > 7 ? Number(cell) : cell])));
const folder = scratch({ 'wages.csv': lines.join('\n') });
const file = path.join(folder, 'wages.csv');
const options = { group: 'parttime' };
const report = await api.audit(file, options);

describe('the package', () => {
  it('gives the report that the command prints', () => {
    expect(JSON.parse(JSON.stringify(report))).toEqual(
      JSON.parse(command(['audit', file, '--group', 'parttime', '--json']).stdout),
    );
  });

  it.each([
    ['rows', () => rows],
    ['columns', () => Object.fromEntries(header.map((name) => [name, rows.map((row) => row[name])]))],
    ['text', () => ({ name: 'pasted', text: lines.join('\n') })],
    ['a frame', () => api.frame(file)],
  ])('gives the same tables for %s, with no path', async (_, data) => {
    const { tables, inputs } = await api.default.audit(await data(), options);
    expect([tables, inputs[0].path]).toEqual([report.tables, null]);
  });

  it('sees a change to data that it has audited before', async () => {
    const copy = structuredClone(rows);
    await api.audit(copy, options);
    copy.length = 2000;
    expect((await api.audit(copy, options)).inputs[0].rows).toBe(2000);
  });

  it('keeps codes and blanks as they are in a frame', async () => {
    const frame = await api.frame({ name: 'x.csv', text: 'zip;n;word\n01234;1,5;NA\n99999;;b\n' });
    expect(frame.values).toEqual([
      ['01234', 1.5, 'NA'],
      ['99999', NaN, 'b'],
    ]);
  });

  it.each([
    [undefined, /needs a file/],
    [{ group: 'sex' }, /Options come after the data/],
    [[[0.1, 0.9]], /row 1 is not an object/],
    [Promise.resolve([]), /Put await before it/],
    [[], /no rows|empty/],
    [{ label: [1, 2], p: [0.5] }, /same rows/],
  ])('refuses %j', async (data, message) => {
    await expect(api.audit(data)).rejects.toSatisfy(
      (error: any) => error instanceof api.InputError && message.test(error.message),
    );
  });

  it('prints as its answer, gives its charts, and saves a table only by name', async () => {
    expect(String(report).split('\n').length).toBeLessThan(40);
    await report.save(path.join(folder, 'second.svg'), { chart: (await report.charts())[1] });
    expect(readFileSync(path.join(folder, 'second.svg'), 'utf8')).toBe(await report.svg(2));
    await expect(report.save(path.join(folder, 'data.csv'))).rejects.toThrow('Name it with `table`');
  });

  it('predicts from data that were in memory as from a saved report', async () => {
    await report.save(path.join(folder, 'a.fairset.json'));
    const saved = await api.open(path.join(folder, 'a.fairset.json'));
    const fresh = await (await api.audit(rows, options)).predict(rows.slice(0, 50), { method: 'mondrian' });
    expect(fresh.columns.set).toEqual((await saved.predict(file, { method: 'mondrian' })).columns.set.slice(0, 50));
  });

  it('reviews results', async () => {
    const rule = { analysis: 'audit', table: 'methods', where: { method: 'marginal' }, column: 'sizeGap' };
    expect((await api.check(report, { rules: [{ ...rule, max: 0.25 }] })).status).toBe('fail');
    expect((await api.check(report, { rules: [{ ...rule, max: 5 }] })).status).toBe('pass');
    expect((await api.verify(report)).status).toBe('agrees');
    expect((await api.diff(report, await api.audit(file, { ...options, alpha: 0.3 }))).toMarkdown()).toMatch(/alpha/);
  });

  it('sends nothing to a model until the estimate is accepted, and warns of a run that was cut short', async () => {
    const server = await fakeServer(() => '{"answer": "under_200"}');
    const study = { ...options, items: 80, repeats: 1, methods: ['marginal'], model: 'm', baseUrl: server.baseUrl };
    await expect(api.evaluate(file, study, { folder })).rejects.toThrow(/Nothing was sent[^]*New calls: \d+/);
    await expect(api.evaluate(file, study, { folder, confirm: () => false })).rejects.toThrow(/not accepted/);
    expect(server.requests).toEqual([]);
    const warnings: string[] = [];
    const result = await api.evaluate(
      file,
      { ...study, yes: true, maxCalls: 140 },
      { folder, warn: (text) => warnings.push(text) },
    );
    expect([result.analysis, server.requests.length]).toEqual(['impact', 140]);
    expect(warnings.join()).toMatch(/only what is finished/);
  });

  it('has types that stand alone and know each option', () => {
    const project = scratch({
      'use.mts': `import fairset, { audit, type Measured } from 'fairset';
        const report = await audit([{ label: 'a' }], { group: 'sex', methods: ['marginal'], alpha: 0.2 });
        export const gap = report.tables.methods.rows[0].sizeGap as Measured;
        await fairset.evaluate('a.study.json', { model: 'simulated', items: 10 });
        await fairset.plan({ tolerance: 0.02 });
        // @ts-expect-error There is no such method.
        await audit('a.csv', { methods: ['marginl'] });
        // @ts-expect-error There is no such option.
        await fairset.clusters('a.csv', { grup: 'sex' });`,
    });
    mkdirSync(path.join(project, 'node_modules/fairset'), { recursive: true });
    for (const name of ['dist', 'package.json'])
      symlinkSync(path.join(root, name), path.join(project, 'node_modules/fairset', name));
    const flags = '--strict --noEmit --module nodenext --target es2022 --preserveSymlinks use.mts'.split(' ');
    const tsc = path.join(root, 'node_modules/typescript/bin/tsc');
    const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags], { cwd: project, encoding: 'utf8' });
    expect([stdout, status]).toEqual(['', 0]);
  });
});
