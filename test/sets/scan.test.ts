import { randomLcg } from 'd3-random';
import { expect, it } from 'vitest';
import { analyse, rowOf, sample } from '../support/run.js';

it('gives each column the figures that audit and parity give it, with wider intervals', async () => {
  const file = sample('insurance.csv');
  const scan = await analyse('scan', file, { columns: ['gender', 'married', 'ethnicity'], threshold: 0.3 });
  const row = rowOf(scan, 'columns', { column: 'married' });
  const { gap } = rowOf(await analyse('parity', file, { group: 'married', threshold: 0.3 }), 'gaps', {
    measure: 'selectionRate',
  });
  expect([row.selectionGap.value, row.selectedClass]).toEqual([gap.value, 'uninsured']);
  expect(row.selectionGap.low).toBeLessThan(gap.low);
  const cells = (await analyse('audit', file, { group: 'married', methods: ['marginal'] })).tables.cells.rows;
  const worst = cells.reduce((a, b) => (b.coverage.value < a.coverage.value ? b : a));
  expect(row).toMatchObject({
    worstGroup: worst.group,
    worstClass: worst.class,
    worstCell: { value: worst.coverage.value },
  });
  expect(row.worstCell.high).toBeGreaterThan(worst.coverage.high);
  expect(scan.answer.headline).toMatch(/decisions differ by married/);
  expect(await analyse('scan', file, scan.options)).toEqual(scan);
});

it('says that anything differs by ten columns of noise in at most 8% of runs', async () => {
  const RUNS = 50;
  let alarms = 0;
  for (let seed = 0; seed < RUNS; seed++) {
    const random = randomLcg(seed / 100.7 + 0.2);
    const draw = <Value>(each: (row: number) => Value) => Array.from({ length: 600 }, (_, row) => each(row));
    const prob = draw(() => random());
    const noise = Array.from({ length: 10 }, (_, k): [string, unknown[]] => [
      `x${k}`,
      draw(() => 'abc'[Math.floor(random() * (2 + (k % 2)))]),
    ]);
    const columns = new Map([['prob', prob], ['y', draw((row) => +(random() < prob[row]))], ...noise]);
    const { answer } = await analyse('scan', { name: 'noise', columns }, { seed });
    alarms += +!answer.headline.includes('no gap in size, coverage or decisions is distinguishable');
  }
  expect(alarms / RUNS).toBeLessThanOrEqual(0.08);
}, 60_000);
