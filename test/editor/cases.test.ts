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
