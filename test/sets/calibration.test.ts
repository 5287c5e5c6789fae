import path from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { calibrationOf } from '../../engine/analyses/shared/calibration.js';
import { rerunReport } from '../../engine/runtime/review/rerun.js';
import { root } from '../support/needs.js';
import { analyse, codesOf, predictSets, rowOf, sample } from '../support/run.js';
import { readJson, rowsFor, savedReports } from './pinned.mjs';

// A new method is one file and one line of a list. These stand for both.
vi.mock('../../engine/conformal/methods/index.js', async (original) => {
  const listed: any = await original();
  const toy = { guarantee: () => 'None.', covers: 'nothing', fit: () => ({ threshold: -Infinity, atLeast: 2 }) };
  return { METHODS: { ...listed.METHODS, toy }, METHOD_NAMES: [...listed.METHOD_NAMES, 'toy'] };
});
vi.mock('../../engine/conformal/intervals/methods.js', async (original) => {
  const listed: any = await original();
  const fixed = { guarantee: () => 'None.', covers: 'nothing', basis: 'point', fit: () => ({ threshold: 5 }) };
  return {
    INTERVAL_METHODS: { ...listed.INTERVAL_METHODS, fixed },
    INTERVAL_METHOD_NAMES: [...listed.INTERVAL_METHOD_NAMES, 'fixed'],
  };
});

it('a new method for sets is audited, diagnosed, stored and applied', async () => {
  const options = { group: 'parttime', methods: ['marginal', 'toy'] };
  const report = await analyse('audit', sample('review/v1.csv'), options);
  expect(rowOf(report, 'methods', { method: 'toy' }).size.value).toBe(2);
  const { members } = await predictSets(report, { path: sample('review/v2.csv') }, { method: 'toy' });
  expect(new Set(members.map(({ length }) => length))).toEqual(new Set([2]));
  expect((await analyse('diagnose', sample('review/v1.csv'), options)).guarantees).toContainEqual({
    method: 'toy',
    text: 'None.',
  });
});

it('a new method for intervals is audited and stored', async () => {
  const report = await analyse('intervals', sample('earnings_intervals.csv'), { group: 'gender' });
  expect(rowOf(report, 'methods', { method: 'fixed' }).width.value).toBeCloseTo(10, 6);
  expect(calibrationOf(report).methods.fixed).toEqual({ threshold: 5, basis: 'point', covers: 'nothing' });
});

it('apply rests on no package and on nothing of Node', () => {
  const entryPoints = ['engine/conformal/apply/apply.ts', 'engine/conformal/apply/draws.ts'];
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints,
    bundle: true,
    platform: 'neutral',
    write: false,
    outdir: 'x',
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((file) => !/^engine\/(conformal\/apply|core|stats)\//.test(file))).toEqual(
    [],
  );
});

describe('a calibration of the first release', () => {
  it.each(savedReports().filter((file) => readJson(file).calibration))(
    '%s migrates to what its rerun stores',
    async (file: string) => {
      const saved = readJson(file);
      const { report } = await rerunReport({ report: saved, folder: path.join(root, file, '..') }, root);
      expect([saved.calibration.version, (report.calibration as any).version]).toEqual([undefined, 2]);
      expect(calibrationOf(report)).toMatchObject(calibrationOf(saved));
    },
  );

  it('takes its band cuts, seed and rule for empty sets from the options', () => {
    const bands = readJson('test/fixtures/pinned/bands.fairset.json');
    expect(calibrationOf(bands).groupBy).toEqual([{ column: 'gender' }, { column: 'age', cuts: bands.options.bands }]);
    expect(calibrationOf(readJson('test/fixtures/pinned/aps.fairset.json'))).toMatchObject({
      seed: 3,
      alpha: 0.5,
      empty: 'keep',
    });
  });

  it.each([
    ['2024-01-01T00:00:00.000Z', '2024-01-01', true],
    ['2024-01-01T00:00:00.000Z', '2024-01-01T00:00:00.000', true],
    ['2024-01-01T10:30:00.000Z', '2024-01-01T10:30:00.000', true],
    ['0.10000000149011612', '0.1', true],
    ['2024-01-01T10:30:00.000Z', '2024-01-01', false],
    ['648', '2024-01', true],
    ['216', '2024Q1', true],
    ['648', '2024-02', false],
    ['0.1000000015', '0.1', false],
  ])('that named a group %s takes %s for it: %s', async (then, now, isSame) => {
    const file = 'test/fixtures/pinned/bands.fairset.json';
    const [saved, text] = [readJson(file), rowsFor(file, 50)];
    const sets = (report: any, rows: string) =>
      predictSets(report, { name: 'new.csv', text: rows }, { method: 'mondrian' });
    const groups = saved.calibration.groups.map((name: string) => name.replace('female', then));
    const renamed = { ...saved, calibration: { ...saved.calibration, groups } };
    const made = await sets(renamed, text.replaceAll('female', now));
    expect(codesOf(made).includes('unseen-group')).toBe(!isSame);
    if (isSame) expect(made.members).toEqual((await sets(saved, text)).members);
  });
});

describe('a calibration stands alone', () => {
  const file = 'test/fixtures/pinned/bands.fairset.json';
  const saved = readJson(file);
  const rows = { name: 'new.csv', text: rowsFor(file, 50) };
  const current = () => ({ ...saved, options: {}, calibration: calibrationOf(saved) });

  it('whatever the options of its report hold', async () => {
    const { members } = await predictSets(saved, rows, { method: 'mondrian' });
    for (const report of [current(), { ...saved, options: { ...saved.options, unheardOf: 1 } }]) {
      expect((await predictSets(report, rows, { method: 'mondrian' })).members).toEqual(members);
    }
  });

  it.each([
    ['newer than this release', (calibration) => (calibration.version = 3)],
    ['do not match', (calibration) => calibration.groups.pop()],
    ['do not match', (calibration) => (calibration.score.order = [0, 0])],
    ['calibration.groupBy.1.cuts', (calibration) => calibration.groupBy[1].cuts.reverse()],
    ['calibration.seed', (calibration) => delete calibration.seed],
  ])('and is refused when it says "%s"', (message, damage) => {
    const report = current();
    damage(report.calibration);
    expect(() => calibrationOf(report)).toThrow(message);
  });
});
