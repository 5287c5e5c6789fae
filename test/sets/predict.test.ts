import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'npyjs';
import { beforeAll, describe, expect, it } from 'vitest';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { Session } from '../../engine/runtime/session.js';
import { analyse, codesOf, fairset, predict, rowOf, scratch } from '../support/run.js';
import { asSource, average, simulate } from './simulate.js';

const data = simulate({ rows: 1200, classes: 5, groups: 3 });
const SPLITS = ['tuning', 'calibration', 'test'];
const { text } = asSource(data, { split: (row) => SPLITS[row % 3], x: (row) => (row * 37) % 101 });
const [header, ...lines] = text.split('\n');
const folder = scratch({ 'scores.csv': text });
const run = (...args: string[]) => fairset(args, { cwd: folder });
const write = (name: string, content: string) => (writeFileSync(path.join(folder, name), content), name);

describe.each([
  ['hinge', []],
  ['raps', ['--tune', 'size', '--empty', 'keep']],
  ['pas', []],
])('with the %s score', (score, flags) => {
  it("every method gives the audit's test rows their sets again, from the saved report", async () => {
    const report = JSON.parse(
      run('audit', 'scores.csv', '--score', score, '--methods', METHOD_NAMES.join(), '--json', ...flags).stdout,
    );
    const unlabelled = { name: 'new.csv', text: text.replace(/^([^,]*),[^,]*/gm, '$1') };
    for (const method of METHOD_NAMES) {
      const { sets } = await predict(
        new Session(),
        { report, folder },
        { source: unlabelled, options: { method }, folder },
      );
      for (const group of [0, 1, 2]) {
        const rows = [...data.labels.keys()].filter((row) => row % 3 === 2 && data.groups[row] === group);
        expect(rowOf(report, 'groups', { method, group: `g${group}` })).toMatchObject({
          size: { value: expect.closeTo(average(rows.map((row) => sets!.members[row].length)), 6) },
          coverage: {
            value: expect.closeTo(average(rows.map((row) => +sets!.members[row].includes(data.labels[row]))), 6),
          },
        });
      }
    }
  });
});

it('keeps the guarantee of a randomised score when rows come one at a time', async () => {
  const report = await analyse('audit', path.join(folder, 'scores.csv'), {
    score: 'aps',
    alpha: 0.5,
    empty: 'keep',
    methods: 'marginal',
  });
  const hits = [];
  for (let row = 2; row < lines.length; row += 3) {
    const source = { name: 'one.csv', text: `${header}\n${lines[row]}` };
    const { sets } = await predict(new Session(), { report, folder }, { source, options: {}, folder });
    hits.push(+sets!.members[0].includes(data.labels[row]));
  }
  expect(Math.abs(average(hits) - 0.5)).toBeLessThan(0.08);
});

describe('on the command line', () => {
  let report;
  beforeAll(() => {
    run('audit', 'scores.csv', '--methods', 'marginal,mondrian,equal-size,localized', '--out', 'a.fairset.json');
    report = JSON.parse(readFileSync(path.join(folder, 'a.fairset.json'), 'utf8'));
  });
  const refusal = (...args: string[]) => {
    const { status, stderr } = run('predict', ...args);
    expect(status).toBe(2);
    return stderr;
  };

  it('writes sets that audit --sets reads back to the same figures', async () => {
    expect(run('predict', 'a.fairset.json', 'scores.csv', '--method', 'equal-size', '--out', 'sets.csv').status).toBe(
      0,
    );
    expect(readFileSync(path.join(folder, 'sets.csv'), 'utf8')).toMatch(/^group,label,split,x,set,size\n/);
    const given = await analyse('audit', path.join(folder, 'sets.csv'), { sets: 'set' });
    const [made, read] = [
      rowOf(report, 'methods', { method: 'equal-size' }),
      rowOf(given, 'methods', { method: 'given' }),
    ];
    // Finished sets tell nothing of their calibration, and so nothing of its luck.
    expect(made).toMatchObject({
      size: read.size,
      coverage: read.coverage,
      sizeGap: { value: read.sizeGap.value },
      coverageGap: { value: read.coverageGap.value },
    });
    expect(codesOf(given)).toContain('given-sets');
  });

  it('keeps a blank header blank, and reads back names that it guards from a spreadsheet', async () => {
    const named = lines.map((line, row) => `${row},${line.replace(/^g0/, '=g').replace(/^([^,]*),c1,/, '$1,-neg,')}`);
    const file = write('guarded.csv', [`,${header.replace('p_c1', 'p_-neg')}`, ...named].join('\n'));
    run('audit', file, '--methods', 'mondrian', '--out', 'guarded.fairset.json');
    run('predict', 'guarded.fairset.json', file, '--method', 'mondrian', '--out', 'guarded-sets.csv');
    const written = readFileSync(path.join(folder, 'guarded-sets.csv'), 'utf8');
    expect(written).toMatch(/^,group,label,/);
    expect(written).toContain(",'=g,'-neg,");
    const audited = JSON.parse(readFileSync(path.join(folder, 'guarded.fairset.json'), 'utf8'));
    const given = await analyse('audit', path.join(folder, 'guarded-sets.csv'), { sets: 'set' });
    const { size, coverage } = rowOf(given, 'groups', { group: '=g' });
    expect(rowOf(audited, 'groups', { method: 'mondrian', group: '=g' })).toMatchObject({ size, coverage });
  });

  it('writes the same sets as a matrix of booleans', () => {
    run('predict', 'a.fairset.json', 'scores.csv', '--out', 'sets.npy');
    const { shape, data: mask } = parse(new Uint8Array(readFileSync(path.join(folder, 'sets.npy'))).buffer) as any;
    const sizes = run('predict', 'a.fairset.json', 'scores.csv')
      .stdout.trim()
      .split('\n')
      .slice(1)
      .map((line) => +line.split(',').at(-1)!);
    expect(shape).toEqual([1200, 5]);
    expect(sizes).toEqual(sizes.map((_, row) => [...mask.slice(5 * row, 5 * row + 5)].filter(Boolean).length));
  });

  it('says what an unseen group gets', () => {
    const file = write('unseen.csv', `${header}\n${lines[0].replace(/^g\d/, 'Martian')}`);
    const { stdout, stderr } = run('predict', 'a.fairset.json', file, '--method', 'mondrian');
    expect(stderr).toMatch(/did not see "Martian" \(1 row\).*every label/);
    expect(stdout).toMatch(/,5\n$/);
    expect(run('predict', 'a.fairset.json', file, '--method', 'equal-size').stderr).toContain('pooled size curve');
  });

  it('needs the group only for a method that uses it', () => {
    const file = write('blind.csv', text.replace(/^[^,]*,/gm, ''));
    expect(refusal('a.fairset.json', file, '--method', 'mondrian')).toMatch(
      /must have a column for "group".*needs no group: marginal/,
    );
    expect(run('predict', 'a.fairset.json', file, '--method', 'marginal').status).toBe(0);
    expect(
      run(
        'predict',
        'a.fairset.json',
        write('renamed.csv', text.replace('group', 'team')),
        '--method',
        'mondrian',
        '--group',
        'team',
      ).status,
    ).toBe(0);
  });

  it('refuses other classes, an unknown method, a damaged calibration, and saving over an input', () => {
    expect(refusal('a.fairset.json', write('other.csv', text.replace('p_c4', 'p_c9')))).toContain(
      'lacks "c4" and also has "c9"',
    );
    expect(refusal('a.fairset.json', 'scores.csv', '--method', 'backward')).toContain('It has marginal, mondrian');
    report.calibration.methods.mondrian.byGroup.pop();
    expect(refusal(write('b.fairset.json', JSON.stringify(report)), 'scores.csv')).toContain('calibration is damaged');
    expect(refusal('a.fairset.json', 'scores.csv', '--out', 'scores.csv')).toContain('is an input');
  });

  it('refuses localized sets once the calibration rows have changed', () => {
    write('scores.csv', `${text}\n${lines[0]}`);
    expect(refusal('a.fairset.json', 'scores.csv', '--method', 'localized')).toContain(
      'has changed since the report was made',
    );
  });
});
