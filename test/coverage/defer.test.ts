import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { predictions } from '../../bench/workloads.mjs';
import { Cuts, deferredThresholds } from '../../engine/conformal/selection/stratcp.js';
import { threshold } from '../../engine/conformal/threshold.js';
import { Session } from '../../engine/runtime/session.js';
import { analyse, codesOf, fairset, predict, refusal, rowOf, sample, scratch } from '../support/run.js';
import { average, csv, numbers, times } from './support.js';

type Row = [confidence: number, wrong: number];
const knownOf = (rows: Row[]) => ({
  confidence: numbers(...rows.map(([confidence]) => confidence)),
  wrong: Uint8Array.from(rows, ([, wrong]) => wrong),
  scores: numbers(...rows.keys()),
});

/** Four classes, with the first `known` rows to calibrate on. */
const cases = (seed: number, known: number, batch: number) =>
  Array.from(
    predictions({ rows: known + batch, classes: 4, groups: 2, sharpness: 2, seed }),
    ({ row, group, label, p }) => ({
      ...{ split: row < known ? 'calibration' : 'test', group: `g${group}`, label: 'abcd'[label] },
      ...{ p_a: p[0], p_b: p[1], p_c: p[2], p_d: p[3] },
    }),
  );

it('matches the worked example', () => {
  const known = knownOf(
    [0.99, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5].map((u) => [u, +[0.75, 0.6, 0.5].includes(u)]),
  );
  const batch = numbers(0.97, 0.88, 0.72, 0.55);
  const cuts = new Cuts(known, batch);
  expect([0.1, 0.2, 0.3].map((budget) => batch.filter((u) => u >= cuts.lowest(budget)).length)).toEqual([0, 2, 4]);
});

it('the references of a deferred case are the rows that a real swap would defer', () => {
  const confidence = fc.integer({ min: 1, max: 12 });
  const inputs = [
    fc.array(fc.tuple(confidence, fc.constantFrom(0, 0, 1)), { minLength: 3, maxLength: 14 }),
    fc.array(confidence, { minLength: 1, maxLength: 6 }),
  ] as const;
  const isDeferred = (rows: Row[], batch: number[], j: number, budget: number) =>
    batch[j] < new Cuts(knownOf(rows), numbers(...batch)).lowest(budget);
  const property = fc.property(
    ...inputs,
    fc.constantFrom(0.2, 0.35, 0.5),
    fc.constantFrom(0.3, 0.6),
    (rows, batch, budget, alpha) => {
      const known = knownOf(rows);
      const thresholdsAt = deferredThresholds(new Cuts(known, numbers(...batch)), known, budget, alpha);
      batch.forEach((own, j) => {
        if (!isDeferred(rows, batch, j, budget)) return;
        const [top, other] = [0, 1].map((wrong) =>
          threshold(
            known.scores.filter((i) => isDeferred(rows.with(i, [own, wrong]), batch.with(j, rows[i][0]), j, budget)),
            alpha,
          ),
        );
        expect(thresholdsAt(own)).toEqual({ top, other });
      });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it.each(['all', 'group'])('keeps the budget and covers the deferred, within %s', async (within) => {
  const options = { within, empty: 'keep' };
  const reports = await Promise.all(times(150, (seed) => analyse('defer', csv(cases(seed, 300, 60)), options)));
  for (const [table, where] of within === 'all'
    ? [['methods', {}]]
    : [
        ['groups', { group: 'g0' }],
        ['groups', { group: 'g1' }],
      ]) {
    const rows = reports.map((report) => rowOf(report, table as string, where));
    const error = average(rows.map((row) => row.error?.value ?? 0));
    expect([error > 0.05, error < 0.115]).toEqual([true, true]);
    const deferred = rows.map((row) => row.deferred.value * (row.n ?? 60));
    expect(average(rows.map((row, i) => deferred[i] * (row.coverage?.value ?? 0))) / average(deferred)).toBeGreaterThan(
      0.885,
    );
  }
});

it('on the insurance sample, deferral and wrong calls fall unevenly, until each group has its budget', async () => {
  const shared = await analyse('defer', sample('insurance.csv'), { group: 'ethnicity' });
  expect(codesOf(shared)).toEqual(['deferral-gap', 'missed-class']);
  expect(rowOf(shared, 'groups', { group: 'Black' }).error.low).toBeGreaterThan(0.1);
  const own = await analyse('defer', sample('insurance.csv'), { group: 'ethnicity', within: 'group' });
  expect(rowOf(own, 'groups', { group: 'Black' }).error?.low ?? 0).toBeLessThan(0.1);
});

it('leads with a group whose calls are over the budget', async () => {
  const rows = times(4000, (i) => {
    const [group, called] = [i % 10 === 0 ? 'few' : 'many', i % 3 === 0 ? 'a' : 'b'];
    const isWrong = i % 7 < 2 && (group === 'few' || i % 11 === 0);
    return {
      group,
      label: isWrong === (called === 'a') ? 'b' : 'a',
      p_a: called === 'a' ? 0.9 : 0.1,
      p_b: called === 'a' ? 0.1 : 0.9,
    };
  });
  const report = await analyse('defer', csv(rows));
  expect(codesOf(report)).toContain('over-budget');
  expect(report.answer).toMatchObject({
    headline: expect.stringMatching(/but .* for group = few/),
    action: expect.stringContaining('--within group'),
  });
});

it('leads with the class that its calls get wrong, and a budget that spares it', async () => {
  const { answer, ...report } = await analyse('defer', sample('insurance.csv'), { group: 'ethnicity' });
  expect(answer.headline).toMatch(/but \d+% of the cases that are truly "uninsured" would get a wrong call/);
  // Hardly any call of "uninsured" is sure enough to act on, so those people are deferred or missed.
  const { missed, deferred } = rowOf(report, 'classes', { class: 'uninsured' });
  expect(missed.value + deferred.value).toBeGreaterThan(0.98);
  const budget = Number(/--budget ([\d.]*\d)/.exec(answer.action)![1]);
  const spared = await analyse('defer', sample('insurance.csv'), { group: 'ethnicity', budget });
  expect(rowOf(spared, 'classes', { class: 'uninsured' }).missed.value).toBeLessThanOrEqual(0.1);
});

it('says why it takes no weights, on the command line too', async () => {
  const { code, message } = await refusal(analyse('defer', sample('insurance.csv'), { weight: 'family' }));
  expect([code, message]).toEqual([
    'option-declined',
    expect.stringMatching(/^defer cannot take --weight: its budget/),
  ]);
  expect(fairset(['defer', sample('insurance.csv'), '--weight', 'family'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('its budget'),
  });
});

it('says what budget would act on some, when this one acts on none', async () => {
  const report = await analyse('defer', sample('insurance.csv'), { budget: 0.001 });
  expect(report.findings.find(({ code }) => code === 'nothing-to-act-on').text).toMatch(/A budget of 2% would/);
});

it.each(['all', 'group', 'class'])(
  'predict decides an unlabelled batch as the report did, within %s',
  async (within) => {
    const rows = cases(1, 600, 400);
    const folder = scratch({
      'cases.csv': csv(rows).text,
      'partly.csv': csv(rows.map((row, i) => (i < 900 ? row : { ...row, label: '' }))).text,
    });
    const report = await analyse('defer', path.join(folder, 'cases.csv'), { within });
    const [header, ...lines] = readFileSync(path.join(folder, 'cases.csv'), 'utf8')
      .replace(/^(\w+,\w+),\w+/gm, '$1')
      .split('\n');
    const source = { name: 'new.csv', text: [header, ...lines.slice(600)].join('\n') };
    const columns = await (await predict(new Session(), { report, folder }, { source, options: {}, folder })).columns();
    const deferredSizes = Array.from(columns.get('size') as number[]).filter(
      (_, i) => columns.get('decision')![i] === 'defer',
    );
    const { deferred, size } = rowOf(report, 'methods', {});
    expect([deferredSizes.length / 400, average(deferredSizes)]).toEqual([
      deferred.value,
      expect.closeTo(size.value, 6),
    ]);
    expect(rowOf(await analyse('defer', path.join(folder, 'partly.csv'), { within }), 'methods', {})).toMatchObject({
      deferred,
      size,
    });
  },
);
