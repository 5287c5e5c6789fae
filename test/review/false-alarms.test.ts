// With no real effect, how often the gates cry wolf; and that they still see what is real.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { compareReports } from '../../engine/report/diff.js';
import { applyPolicy } from '../../engine/report/rulings.js';
import { seededRandom, shuffle } from '../../engine/stats/random.js';
import { root } from '../support/needs.js';
import { analyse, sample } from '../support/run.js';
import { simulatedModels, withRows } from './simulated.js';

const diff = (before, after): any => compareReports({ report: before, name: 'old' }, { report: after, name: 'new' });
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed + 1);
const shuffled = (rows: number[], seed: number) => shuffle([...rows], seededRandom(seed, 'rows'));

/** The review sample's first model, whose probabilities are full of ties. */
function tiedModel() {
  const [header, ...rows] = readFileSync(sample('review/v1.csv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const cells = (name: string, k: number) => rows.map((row) => (name.startsWith('p_') ? Number(row[k]) : row[k]));
  return {
    name: 'v1',
    columns: new Map(header.map((name, k) => [name === 'parttime' ? 'group' : name, cells(name, k)])),
  };
}

describe('diff of one model, over every method at once', () => {
  const tied = tiedModel();
  const changes = {
    'its rows reordered': (rows) => shuffled(rows.slice(0, 3000), 0),
    'one row added': (rows) => rows.slice(0, 3001),
    'a fresh sample': (rows) => rows.slice(3000),
  };

  it('raises at most 8% false alarms with rows reordered, one row added or a fresh sample', async () => {
    const alarms = Object.fromEntries(Object.keys(changes).map((change) => [change, 0]));
    const trials = seeds(26);
    for (const seed of trials) {
      const [smooth] = simulatedModels({ rows: 6000, seed, signal: (_, group) => (group === 'few' ? 1 : 1.8) });
      const rows = shuffled([...Array(6000).keys()], seed);
      const options = { group: 'group', methods: METHOD_NAMES.filter((name) => name !== 'localized') };
      const audit = (some: number[]) => analyse('audit', withRows(seed % 2 ? smooth : tied, some), options);
      const before = await audit(rows.slice(0, 3000));
      for (const [change, rowsOf] of Object.entries(changes)) {
        alarms[change] += Number(diff(before, await audit(rowsOf(rows))).tables.moved.rows.length > 0);
      }
    }
    expect(Object.entries(alarms).filter(([, count]) => count > 0.08 * trials.length)).toEqual([]);
  }, 240_000);
});

describe('diff of two models', () => {
  const audit = (file: string) =>
    analyse('audit', file, { group: 'parttime', methods: ['marginal', 'mondrian', 'equal-size'] });

  it("flags the review sample's size gap, leading with the recommended method", async () => {
    const after = await audit(sample('review/v2.csv'));
    const { status, answer } = diff(await audit(sample('review/v1.csv')), after);
    expect([status, after.recommendation.method]).toEqual(['worse', 'marginal']);
    expect(answer.headline).toMatch(/^With marginal, the recommended method, the newer report is worse in size gap/);
    expect(answer.action).toContain('compare');
  });

  it('names a regression that only a table of details shows', async () => {
    const worse = await audit(path.join(root, 'test/fixtures/cases/one-class-worse.csv'));
    const { status, verdict } = diff(await audit(sample('review/v1.csv')), worse);
    expect([status, verdict]).toEqual([
      'worse',
      expect.stringMatching(/650_to_849\) is worse: it fell from 94\.0%.*? to 77\.8%/),
    ]);
  });
});

describe('a least coverage of 0.85 in each of 200 groups', () => {
  const methods = METHOD_NAMES.filter((name) => !['localized', 'adaptive-level'].includes(name));
  async function failing(seed: number, signal?) {
    const [model] = simulatedModels({ rows: 15_000, seed, groupOf: (u) => `g${Math.floor(200 * u)}`, signal });
    const report = await analyse('audit', model, { group: 'group', methods: signal ? 'marginal' : methods });
    const rule = (method) => ({ analysis: 'audit', table: 'groups', where: { method }, column: 'coverage', min: 0.85 });
    return report.tables.methods.rows.map(({ method }) =>
      applyPolicy(report, { rules: [rule(method)] }, 'p').flatMap(({ status, table, rowIndex }) =>
        status === 'fail' ? [table.rows[rowIndex].group] : [],
      ),
    );
  }

  it('fails at most 8% of the time when they are alike', async () => {
    const found = [];
    for (const seed of seeds(5)) found.push(...(await failing(seed)));
    expect(found.filter((groups) => groups.length > 0).length / found.length).toBeLessThanOrEqual(0.08);
  }, 120_000);

  it('fails the one group that is far below it', async () => {
    expect(await failing(1, (_, group) => (group === 'g7' ? -1 : 1.5))).toEqual([['g7']]);
  });
});
