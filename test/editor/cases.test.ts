// The list of cases, against the report that it lies under and against `predict`.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { cases, explore } from '../../engine/runtime/operations/cases.js';
import { newCall } from '../../engine/runtime/operations/operation.js';
import { Session } from '../../engine/runtime/session.js';
import { fairset, sample, scratch } from '../support/run.js';

const wages = readFileSync(sample('wages.csv'), 'utf8').split('\n').slice(0, 2401);
const folder = scratch({ 'wages.csv': wages.join('\n') });

async function explored(analysis: string, file: string, options: object) {
  const call = newCall(new Session());
  const { report } = await explore(
    { analysis, source: { path: path.resolve(folder, file) }, options: { ...options }, folder },
    call,
  );
  const list = (query: object) => cases(query, call);
  async function all(query: object) {
    const found = [];
    for (let page = 0, matching = 1; found.length < matching; page++) {
      const next = await list({ ...query, page });
      found.push(...next.cases);
      ({ matching } = next);
    }
    return found;
  }
  /** Each row of these tables has as many cases, and as many misses, as the report says. */
  async function agreesWith(...tables: string[]) {
    for (const { keys, rows } of tables.map((name) => report.tables[name])) {
      expect(rows.length).toBeGreaterThan(1);
      for (const row of rows.filter(({ coverage }) => coverage) as any[]) {
        const where = Object.fromEntries(keys.map((key) => [key, String(row[key])]));
        const { matching, missed } = await list({ method: row.method, where });
        expect(matching).toBe(row.n ?? matching);
        expect(1 - missed / matching).toBeCloseTo(row.coverage.value, 3);
      }
    }
  }
  return { report: report as any, list, all, agreesWith };
}

it('lists the rows of a hidden subgroup, of each size and of each interval', async () => {
  const sets = await explored('diagnose', 'wages.csv', { group: ['parttime'], methods: ['marginal', 'mondrian'] });
  await sets.agreesWith('groups', 'classes', 'sizes', 'tenths');
  const slab = await sets.list({ where: { search: 'worst slab', trait: 'any' } });
  const { estimate } = sets.report.tables.diagnostics.rows.find(({ measure }) => measure === 'worst-slab');
  expect(1 - slab.missed / slab.matching).toBeCloseTo(estimate.value, 3);

  const intervals = await explored('diagnose', sample('earnings_intervals.csv'), { group: ['gender'] });
  await intervals.agreesWith('groups', 'sizes');
  for (const { truth, sets } of (await intervals.list({ outcome: 'missed' })).cases) {
    const [low, high] = sets[0].members[0].split(' to ').map(Number);
    expect(+truth <= low || +truth >= high).toBe(true);
  }
});

it.each([{}, { folds: 5 }, { score: 'aps' }])('lists what the audit counted, with %j', async (more) => {
  const methods = ['marginal', 'guarded', 'mondrian-class', 'equal-size', 'localized'];
  const { report, list, all, agreesWith } = await explored('audit', 'wages.csv', {
    group: ['parttime'],
    methods,
    ...more,
  });
  await agreesWith('groups', 'classes', 'cells');
  for (const { method, group, size, share } of report.tables.sizes.rows) {
    const [some, whole] = [await list({ method, where: { group, size } }), await list({ method, where: { group } })];
    expect(some.matching / whole.matching).toBeCloseTo(share, 3);
  }
  for (const method of methods) {
    for (const { truth, sets } of await all({ method, where: { group: 'yes' } })) {
      const [{ members, size, covered }] = sets;
      expect([members.length, members.includes(truth)]).toEqual([size, covered]);
    }
  }
});

it('gives each row its line and the set that predict gives it, misses first, and counts the sets that change', async () => {
  const methods = ['marginal', 'class-conditional'];
  fairset(`audit wages.csv --group parttime --methods ${methods} --out a.fairset.json`.split(' '), { cwd: folder });
  const predicted = methods.map((method) =>
    fairset(['predict', 'a.fairset.json', 'wages.csv', '--method', method], { cwd: folder }).stdout.split('\n'),
  );
  const classes = wages[0].match(/(?<=p_)\w+/g);
  const setOn = (m: number, line: number) =>
    classes.filter((name) => predicted[m][line - 1].split('[')[1].includes(name)).sort();
  const { list, all } = await explored('audit', 'wages.csv', { group: ['parttime'], methods });
  const query = { method: methods[0], against: methods[1] };
  const found = await all(query);
  for (const { place, cells, sets } of found) {
    expect(wages[place.line - 1].startsWith(`${cells[0]},`)).toBe(true);
    expect(sets.map(({ members }) => members.toSorted())).toEqual([setOn(0, place.line), setOn(1, place.line)]);
  }
  const outcomes = found.map(({ sets }) => +sets[0].covered);
  expect(outcomes).toEqual(outcomes.toSorted());
  const changed = found.filter(({ place }) => setOn(0, place.line).join() !== setOn(1, place.line).join());
  expect(changed.some(({ sets }) => sets[0].size === sets[1].size)).toBe(true);
  expect((await list(query)).changes.changed).toBe(changed.length);
  expect(await all({ ...query, outcome: 'changed' })).toEqual(changed);
});

it('sorts by a column of numbers as numbers, and filters by text', async () => {
  const { list, all } = await explored('audit', 'wages.csv', { group: ['parttime'] });
  const { columns } = await list({});
  const years = (await all({ sort: { file: 'experience', descending: true } })).map(
    ({ cells }) => +cells[columns.indexOf('experience')],
  );
  expect(years).toEqual(years.toSorted((a, b) => b - a));
  const regions = (await all({ text: 'WEST' })).map(({ cells }) => cells[columns.indexOf('region')]);
  expect([...new Set(regions)].sort()).toEqual(['Midwest', 'West']);
});

it('lists the rows of an audit of intervals', async () => {
  await (await explored('intervals', sample('earnings_intervals.csv'), { group: ['gender'] })).agreesWith('groups');
});
