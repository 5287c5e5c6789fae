import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { describeWith, root } from '../support/needs.js';
import { fairset, sample, scratch } from '../support/run.js';

const cwd = scratch({ 'train.py': 'print("mine")\n' });
const run = (...words: string[]) => fairset(words, { cwd });
const read = (name: string) => readFileSync(path.join(cwd, name), 'utf8');
const SQL = ['--out', 'q.sql', '--dialect', 'postgres', '--from', 'logs.today'];

beforeAll(() => {
  const rows = readFileSync(sample('wages.csv'), 'utf8').split('\n').slice(0, 2500);
  writeFileSync(path.join(cwd, 'rows.csv'), rows.join('\n'));
  const methods = ['--methods', 'marginal,backward,localized', '--score', 'aps', '--key', ''];
  run('audit', 'rows.csv', '--group', 'parttime', ...methods, '--out', 'audit.fairset.json');
  run('defer', sample('insurance.csv'), '--out', 'defer.fairset.json');
});

it('says which report and method a file came from, and warns of one that promises nothing', () => {
  const { status, stderr } = run('export', 'audit.fairset.json', '--method', 'backward', '--out', 'sets.py');
  expect([status, stderr]).toEqual([0, expect.stringContaining('backward does not promise 90% coverage')]);
  expect(read('sets.py')).toMatch(
    /from audit.fairset.json, an audit of rows.csv[^]*Method: backward[^]*Warning: backward/,
  );
  expect(run('export', 'audit.fairset.json', '--method', 'marginal', '--out', 'sets.py').status).toBe(0);
  expect(read('sets.py')).toContain('Promise: At least 90% coverage');
});

it('reads a table in a schema, by the key that it is given', () => {
  expect(run('export', 'audit.fairset.json', '--method', 'marginal', ...SQL, '--key', 'id').status).toBe(0);
  expect(read('q.sql')).toMatch(/fairset_source."id"[^]*FROM "logs"."today"/);
});

it('exports a report of the first release', () => {
  const released = path.join(root, 'test/fixtures/reports/format-1/audit.fairset.json');
  expect(run('export', released, '--method', 'mondrian', ...SQL).stderr).not.toMatch(/^fairset:/);
  expect(read('q.sql')).toContain('"p_under_200"');
});

it.each([
  [/calibration rows.*marginal/, 'audit', '--method', 'localized', '--out', 'a.py'],
  [/whole batch/, 'defer', '--out', 'a.mjs'],
  [/draws a random number.*--key/, 'audit', '--method', 'marginal', ...SQL],
  [/--dialect and --from/, 'audit', '--method', 'marginal', '--out', 'a.sql'],
  [/not overwritten/, 'audit', '--method', 'marginal', '--out', 'train.py'],
])('refuses with the reason %s', (reason, report, ...flags) => {
  const { status, stderr } = run('export', `${report}.fairset.json`, ...flags);
  expect([status, stderr.replace(/\s+/g, ' '), read('train.py')]).toEqual([
    2,
    expect.stringMatching(reason),
    'print("mine")\n',
  ]);
});

describeWith(['python'], 'exported code', () => {
  it('takes a row of the log as it is, unless it has another class', async () => {
    run('audit', 'rows.csv', '--group', 'parttime', '--methods', 'marginal', '--out', 'plain.fairset.json');
    for (const out of ['plain.py', 'plain.mjs'])
      run('export', 'plain.fairset.json', '--method', 'marginal', '--out', out);
    const program = `
import json, pandas, plain, pytest
log = pandas.read_csv("rows.csv").iloc[:50, ::-1]
array = log[["p_" + name for name in plain.CLASSES]].to_numpy()
assert (plain.predict_sets(log) == plain.predict_sets(array)).all()
for bad in (log.assign(p_other=0.1).iloc[0], 0.3, array[:1]):
    with pytest.raises(ValueError, match="Give one probability for each"):
        plain.predict_set(bad)
assert [plain.predict_set(row) for _, row in log.iterrows()] == [*map(plain.predict_set, array)]
print(json.dumps([[row, plain.predict_set(row)] for row in log.to_dict("records")]))`;
    const served = JSON.parse(execFileSync(process.env.FAIRSET_PYTHON, ['-c', program], { cwd, encoding: 'utf8' }));
    const { predictSet } = await import(path.join(cwd, 'plain.mjs'));
    expect(served.map(([row]) => [row, predictSet(row)])).toEqual(served);
    expect(() => predictSet({ ...served[0][0], p_other: 0.1 })).toThrow(/Give one probability for each/);
  });
});
