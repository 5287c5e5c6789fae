import { expect, it } from 'vitest';
import { csvOf } from '../support/rows.js';
import { analyse, refusal } from '../support/run.js';
import { experimentOn, setsOf, simulate } from './simulate.js';

const experiment = experimentOn(simulate({ rows: 5000, classes: 5, groups: 3 }));
const rows = setsOf(experiment, 'marginal').map((set, i) => ({
  group: `g${experiment.test.groups[i]}`,
  label: i % 50 === 0 ? '' : `c${experiment.testLabels[i]}`,
  set: set.map((label) => `c${label}`),
}));

function talliesOf(some: typeof rows, period: string) {
  const tallies = new Map<string, any>();
  for (const { group, label, set } of some) {
    const line = { period, group, label, set_size: set.length, hit: label && +set.includes(label) };
    const key = JSON.stringify(line);
    tallies.set(key, { ...line, n: (tallies.get(key)?.n ?? 0) + 1 });
  }
  return [...tallies.values()];
}

const audit = (lines: object[], options) =>
  analyse('audit', { name: 'log.csv', text: csvOf(lines) }, { group: 'group', ...options });
const rounded = (tables) =>
  JSON.parse(JSON.stringify(tables, (_, value) => (typeof value === 'number' ? +value.toPrecision(7) : value)));

it('tallies of any batches, put together, give every table that the rows give', async () => {
  const whole = await audit(
    rows.map((row) => ({ ...row, set: row.set.join('|') })),
    { sets: 'set' },
  );
  const none = { period: '2024-04', group: 'g0', label: 'c0', set_size: 5, hit: 0, n: 0 };
  const batches = [...talliesOf(rows.slice(0, 700), '2024-01'), ...talliesOf(rows.slice(700), '2024-02'), none];
  const tallied = await audit(batches, { count: 'n' });
  expect(batches.length).toBeLessThan(200);
  expect(rounded(tallied.tables)).toEqual(rounded(whole.tables));
  expect(tallied.verdict).toBe(whole.verdict);
});

it('counts beyond 32 bits stay whole', async () => {
  const report = await audit(
    talliesOf(rows, '2024').map((line) => ({ ...line, n: line.n * 1e7 })),
    { count: 'n' },
  );
  expect(report.tables.groups.rows.reduce((total, { n }) => total + n, 0)).toBe(1960e7);
});

it.each(['unit', 'weight'])('refuses a %s, which needs the rows', async (option) => {
  expect((await refusal(audit(talliesOf(rows, '2024'), { count: 'n', [option]: 'period' }))).message).toContain(
    'needs the rows themselves',
  );
});
