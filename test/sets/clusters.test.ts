import { expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { analyse, rowOf, sample } from '../support/run.js';
import { asSource, average, simulate } from './simulate.js';

const wages = sample('wages.csv');

it('sweeps K with parts that add up, and agrees with the audit at K = 1 and 2', async () => {
  const sweep = await analyse('clusters', wages, { group: 'parttime' });
  const audit = await analyse('audit', wages, { group: 'parttime' });
  expect(sweep.tables.sweep.rows.map(({ clusters }) => clusters)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  for (const { withinClusters, betweenClusters, betweenGroups, bound, sizeGap } of sweep.tables.sweep.rows) {
    expect(withinClusters + betweenClusters + betweenGroups).toBeCloseTo(sizeGap.value, 6);
    expect(bound).toBeGreaterThanOrEqual(sizeGap.value);
  }
  ['marginal', 'label-clustered'].forEach((method, i) => {
    const { sizeGap, size, coverage } = rowOf(sweep, 'sweep', { clusters: i + 1 });
    expect(rowOf(audit, 'methods', { method })).toMatchObject({ sizeGap, size, coverage });
  });
  expect(await analyse('clusters', wages, sweep.options)).toEqual(sweep);
});

it('explains any pair, with the sign of its order', async () => {
  const total = async (pair) => {
    const { withinClusters, betweenClusters, betweenGroups } = rowOf(
      await analyse('clusters', wages, { group: 'region', pair }),
      'sweep',
      { clusters: 2 },
    );
    return withinClusters + betweenClusters + betweenGroups;
  };
  expect(await total(['West', 'South'])).toBeCloseTo(-(await total(['South', 'West'])), 6);
  await expect(total(['West', 'Mars'])).rejects.toThrow(/The groups are "Midwest"/);
});

it('tries at most twenty values of K, up to the number of labels', async () => {
  const report = await analyse(
    'clusters',
    asSource(simulate({ rows: 12_000, classes: 40, sharpness: 1, alike: true })),
  );
  const values = report.tables.sweep.rows.map(({ clusters }) => clusters);
  expect(values).toHaveLength(20);
  expect(values.at(-1)).toBeGreaterThan(35);
});

/**
 * Two kinds of label, one for each group. The model ranks both equally well, but shares its probability among 8
 * labels of the first kind and 32 of the second. One threshold cannot suit both; two can; one for every few labels rests on too few rows.
 */
function twoKindsOfLabel(seed: number) {
  const { uniform, normal } = generator(seed);
  const lines = Array.from({ length: 4000 }, (_, row) => {
    const [kind, kinds] = [row % 2, [8, 32]];
    const first = kind * kinds[0];
    const label = first + Math.floor(kinds[kind] * uniform());
    const logit = (k) => 0.2 * (normal() + (k === label ? [1.2, 2.2][kind] : 0));
    const logits = Array.from({ length: 40 }, (_, k) => (k >= first && k < first + kinds[kind] ? logit(k) : -30));
    return [`kind ${kind}`, label, ...logits.map((value) => value.toFixed(4))];
  });
  const header = ['group', 'label', ...Array.from({ length: 40 }, (_, k) => `logit_${k}`)];
  return { name: 'kinds.csv', text: [header, ...lines].join('\n') };
}

it("shows the paper's V: the gap falls from K = 1 to K = 2, and then rises", async () => {
  const reports = [];
  for (const seed of [1, 2, 3, 4, 5, 6]) reports.push(await analyse('clusters', twoKindsOfLabel(seed)));
  const gapAt = (step) => average(reports.map((report) => report.tables.sweep.rows.at(step).sizeGap.value));
  expect(gapAt(1)).toBeLessThan(gapAt(0) / 2);
  expect(gapAt(1)).toBeLessThan(gapAt(-1) / 1.5);
  expect(reports.filter((report) => rowOf(report, 'sweep', { suggested: true }).clusters === 2).length).toBeGreaterThan(
    3,
  );
});

it('with weights, the parts sum to the weighted gap', async () => {
  const report = await analyse('clusters', sample('wages.csv'), { group: 'parttime', weight: 'education' });
  for (const { withinClusters, betweenClusters, betweenGroups, pairGap } of report.tables.sweep.rows)
    expect(withinClusters + betweenClusters + betweenGroups).toBeCloseTo(pairGap.value, 5);
});
