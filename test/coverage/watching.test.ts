// Watching what was shipped, and how often monitor cries wolf.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { coverageTest, openHorizon } from '../../engine/conformal/monitor/windows.js';
import { reportToJson } from '../../engine/report/json.js';
import { analyse, codesOf, fairset, refusal, rowOf, sample, scratch } from '../support/run.js';
import { average, csv, generator, times } from './support.js';

const columnsOf = (rows: any[]) => ({
  name: 'rows',
  columns: new Map(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])])),
});
const without = (column: string) => (row: object) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => name !== column));
const isAlarmed = (report: any) => codesOf(report).some((code) => code === 'alarm' || code === 'size-drift');

async function alarmRate(runs: number, run: (seed: number) => Promise<any>) {
  const alarms = [];
  for (let seed = 1; seed <= runs; seed++) alarms.push(+isAlarmed(await run(seed)));
  return average(alarms);
}

/** Three classes, of which `c` is rare, in groups of which `hard` is. `change` alters a row's logits or its label. */
function cases(rows: number, seed: number, change: (row: any, i: number) => void = () => {}) {
  const { uniform, normal } = generator(seed);
  return times(rows, (i) => {
    const [group, u] = [uniform() < 0.3 ? 'hard' : 'easy', uniform()];
    const label = u < 0.5 ? 0 : u < 0.88 ? 1 : 2;
    const row = {
      group,
      label,
      logits: [0.5, 0.3, -0.8].map((lead, k) => lead + normal() + (k === label ? (group === 'hard' ? 1 : 2) : 0)),
    };
    change(row, i);
    const weights = row.logits.map(Math.exp);
    const [p_a, p_b, p_c] = weights.map((weight) => weight / (weights[0] + weights[1] + weights[2]));
    const day = new Date(Date.UTC(2025, 0, 1 + Math.floor(i / 150))).toISOString().slice(0, 10);
    return { id: `${seed}-${i}`, day, group, label: 'abc'[row.label], p_a, p_b, p_c };
  });
}

const folder = scratch();
async function audited(seed: number, options = {}) {
  const rows = cases(3000, 1000 + seed).map(without('day'));
  const report = path.join(folder, `${seed}.fairset.json`);
  writeFileSync(report, reportToJson(await analyse('audit', columnsOf(rows), { methods: ['marginal'], ...options })));
  return report;
}

it("against a measured coverage, a window's test is Fisher's exact one", () => {
  // scipy.stats.fisher_exact([[160, 40], [270, 30]], alternative="less")
  expect(coverageTest({ n: 300, mean: 0.9 }, 200).p(0.8)).toBeCloseTo(0.0013645828, 8);
});

it('spends no more than the whole chance of a false alarm, however long the log grows', () => {
  const shares = new Map<string, number>();
  for (let rows = 100; rows < 1e10; rows = Math.ceil(1.05 * rows))
    for (const { size, share } of openHorizon(rows, 200, 200))
      for (let number = 1; number <= rows / size; number++) shares.set(`${size} ${number}`, share(number));
  const spent = [...shares.values()].reduce((a, b) => a + b);
  expect([spent > 0.9, spent < 1]).toEqual([true, true]);
});

describe('false alarms with no drift are at most 8%', () => {
  it.each([1, 0.5])('with 20 adjacent rows a person, who share %s of their variance', async (shared) => {
    const rate = await alarmRate(100, (seed) => {
      const { normal } = generator(seed);
      const rows = times(300, normal).flatMap((own, person) =>
        times(20, () => ({
          patient_id: person,
          y: shared ** 0.5 * own + (1 - shared) ** 0.5 * normal(),
          prediction: 0,
        })),
      );
      return analyse('monitor', columnsOf(rows));
    });
    expect(rate).toBeLessThanOrEqual(0.08);
  });

  it('with one group always harder', async () =>
    expect(await alarmRate(100, (seed) => analyse('monitor', columnsOf(cases(4000, seed))))).toBeLessThanOrEqual(0.08));

  it.each([
    { methods: ['marginal'] },
    { methods: ['guarded'], score: 'aps' },
    { methods: ['mondrian-class'] },
    { methods: ['equal-size'], score: 'raps' },
    { methods: ['backward'] },
  ])('against a report of %o', async (options) => {
    const rate = await alarmRate(30, async (seed) =>
      analyse('monitor', columnsOf(cases(6000, seed)), {
        report: await audited(seed, options),
        method: options.methods[0],
      }),
    );
    expect(rate).toBeLessThanOrEqual(0.08);
  });
});

describe('with a report', async () => {
  const shipped = { report: await audited(0), method: 'marginal' };
  const watch = (rows: any[], more = {}) => analyse('monitor', columnsOf(rows), { ...shipped, ...more });

  it("a longer log repeats a shorter one's tests, so a nightly run takes no further chances", async () => {
    const rows = cases(9000, 1);
    const [early, late] = [await watch(rows.slice(0, 6000)), await watch(rows)];
    for (const table of ['windows', 'classWindows', 'sizeWindows'])
      expect(late.tables[table].rows).toEqual(expect.arrayContaining(early.tables[table].rows));
    expect(late.verdict).toMatch(/^No alarm/);
  });

  it('finds one rare class falling, and names it', async () => {
    const report = await watch(cases(12_000, 2, (row, i) => i > 4000 && row.label === 2 && (row.logits[2] -= 1)));
    expect(rowOf(report, 'classAlarms', { class: 'c' }).firstAlarm > '2025-01-27').toBe(true);
    expect(rowOf(report, 'classAlarms', { class: 'a' }).alarms).toBe(0);
    expect(report.answer.headline).toMatch(/^Coverage did not hold.*the class "c"/);
  });

  it('finds set sizes drifting in one group before any label arrives', async () => {
    const rows = cases(
      6000,
      3,
      (row, i) => i > 3000 && row.group === 'hard' && (row.logits = row.logits.map((x) => x / 2)),
    );
    for (const unlabelled of [rows.map((row) => ({ ...row, label: '' })), rows.map(without('label'))]) {
      const report = await watch(unlabelled);
      expect(report.answer.headline).toMatch(/^Set sizes have drifted for .*group = hard/);
      expect(rowOf(report, 'sizeAlarms', { group: 'easy' }).alarms).toBe(0);
    }
  });

  it('watches the sets that predict makes, and their tallies, to the same figures', async () => {
    const rows = cases(6000, 4, (row, i) => i > 3000 && (row.logits[row.label] -= 1));
    writeFileSync(path.join(folder, 'log.csv'), csv(rows).text);
    fairset(['predict', shipped.report, 'log.csv', '--method', 'marginal', '--out', 'sets.csv'], { cwd: folder });
    const applied = await watch(rows);
    const served = await analyse('monitor', path.join(folder, 'sets.csv'), { ...shipped, sets: 'set' });
    expect(served.tables).toEqual(applied.tables);

    const tallies = new Map<string, any>();
    const lines = readFileSync(path.join(folder, 'sets.csv'), 'utf8').trim().split('\n').slice(1);
    rows.forEach(({ day, group, label }, i) => {
      const set = /\[.*\]/.exec(lines[i])![0].match(/[abc]/g)!;
      const key = { period: day, group, label, set_size: set.length, hit: +set.includes(label) };
      tallies.set(JSON.stringify(key), { ...key, n: (tallies.get(JSON.stringify(key))?.n ?? 0) + 1 });
    });
    const counts = csv([
      ...tallies.values(),
      { period: '2025-01-01', group: 'easy', label: 'a', set_size: '', hit: 0, n: 7 },
    ]);
    for (const more of [shipped, { group: 'group' }]) {
      const counted = await analyse('monitor', counts, { ...more, count: 'n' });
      for (const table of ['methods', 'groups']) expect(counted.tables[table].rows).toEqual(served.tables[table].rows);
      expect(rowOf(counted, 'windows', { group: '(all)', window: 2 })).toMatchObject({
        from: '2025-01-03',
        to: '2025-01-04',
      });
      expect(codesOf(counted)).toEqual(expect.arrayContaining(['alarm', 'rows-without-sets']));
    }
    for (const more of [{ gamma: 0.02 }, { recent: 500 }, { unit: 'group' }, { weight: 'n' }])
      expect((await refusal(analyse('monitor', counts, { count: 'n', ...more }))).code).toBe('conflicting-options');
  });

  it("says when a weighted report's figures are held against rows that count alike", async () => {
    const weighed = (rows: any[]) => rows.map((row, i) => ({ ...row, w: 1 + (i % 3) }));
    const report = path.join(folder, 'weighted.fairset.json');
    const options = { methods: ['marginal'], weight: 'w' };
    writeFileSync(report, reportToJson(await analyse('audit', columnsOf(weighed(cases(3000, 1))), options)));
    const warns = async (rows: any[], more = {}) =>
      codesOf(await analyse('monitor', columnsOf(rows), { report, method: 'marginal', ...more })).includes(
        'weights-not-logged',
      );
    const log = cases(600, 2);
    expect([await warns(log), await warns(weighed(log)), await warns(log, { weight: '' })]).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('watches intervals too', async () => {
    const report = path.join(folder, 'intervals.fairset.json');
    const file = sample('earnings_intervals.csv');
    writeFileSync(
      report,
      reportToJson(
        await analyse('intervals', { name: 'e.csv', text: readFileSync(file, 'utf8') }, { group: 'gender' }),
      ),
    );
    const watched = await analyse('monitor', file, { report, method: 'cqr-mondrian' });
    expect([watched.verdict, watched.tables.sizeAlarms.rows.length]).toEqual([expect.stringMatching(/^No alarm/), 3]);
  });

  it('exits 1 on an alarm, and its own report verifies', () => {
    const run = (...words: string[]) => fairset(words, { cwd: folder }).status;
    writeFileSync(path.join(folder, 'steady.csv'), csv(cases(3000, 5)).text);
    writeFileSync(path.join(folder, 'fallen.csv'), csv(cases(3000, 5, (row) => (row.logits[row.label] -= 1))).text);
    const flags = ['--report', shipped.report, '--method', 'marginal', '--out', 'watch.fairset.json'];
    expect([run('monitor', 'steady.csv', ...flags), run('monitor', 'fallen.csv', ...flags)]).toEqual([0, 1]);
    expect([run('verify', 'watch.fairset.json'), run('monitor', 'fallen.csv')]).toEqual([0, 0]);
  });
});
