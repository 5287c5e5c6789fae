// `predict` works a batch at a time. Its twin here reads each file whole, and applies the calibration once.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump, parse } from 'npyjs';
import { describe, expect, it } from 'vitest';
import { calibrationOf } from '../../engine/analyses/shared/calibration.js';
import { readIntervalRows, readSetRows } from '../../engine/analyses/shared/new-rows.js';
import { apply } from '../../engine/conformal/apply/apply.js';
import { toCsv } from '../../engine/report/csv.js';
import { streamPrediction } from '../../engine/runtime/predict.js';
import { asCsv } from '../../engine/runtime/predicted-files.js';
import { Session } from '../../engine/runtime/session.js';
import { describeWith, root } from '../support/needs.js';
import { analyse, fairset, predict, scratch } from '../support/run.js';
import { fixture, textsOf } from '../tables/read.js';
import { asSource, average, simulate } from './simulate.js';

/** More than two batches. */
const ROWS = 70_000;
const small = asSource(simulate({ rows: 900, classes: 4, groups: 3 }), { id: (row) => `r${row}` });
const data = simulate({ rows: ROWS, classes: 4, groups: 4, seed: 5, decimals: 4 });
const large = asSource(data, { id: (row) => `n${row}` });
const folder = scratch({ 'small.csv': small.text, 'large.csv': large.text });
const at = (name: string) => path.join(folder, name);
const run = (...args: string[]) => fairset(args, { cwd: folder });
const write = (name: string, content: string | Uint8Array) => (writeFileSync(at(name), content), name);

const inBatches = (report: any, source: any, options = {}) =>
  predict(new Session(), { report, folder }, { source, options, folder });

async function atOnce(report: any, source: any, { method, ...options }: any) {
  const calibration: any = calibrationOf(report);
  const { inputs } = new Session().inputsFor({ source, folder });
  const read = calibration.kind === 'sets' ? readSetRows : readIntervalRows;
  const { rule, batch, findings } = await read(calibration, method, { inputs, options, report } as any);
  return { ...(apply(calibration, rule, { ...batch, list: true } as any) as any), findings };
}

it.each([
  ['hinge', 'id'],
  ['aps', 'id'],
  ['aps', ''],
])('gives the same %s sets wherever batches break, with the key "%s"', async (score, key) => {
  const report = await analyse('audit', small, { score, key, methods: ['mondrian'] });
  const [streamed, whole] = [
    await inBatches(report, large, { method: 'mondrian' }),
    await atOnce(report, large, { method: 'mondrian' }),
  ];
  expect(streamed.sets!.members.join(';')).toBe(whole.members.join(';'));
  expect((await streamed.columns()).get('id')![ROWS - 1]).toBe(`n${ROWS - 1}`);
});

it('counts what it finds over all the batches', async () => {
  const report = await analyse('audit', small, { methods: ['mondrian'] });
  const odd = { 10: ',c0,a,2,1,1,1', 40_000: 'zz,c0,b,1,1,1,0', 40_001: ',c0,c,1,0,0,0' };
  const source = {
    ...large,
    text: large.text
      .split('\n')
      .map((line, k) => odd[k] ?? line)
      .join('\n'),
  };
  const { findings } = await inBatches(report, source, { method: 'mondrian' });
  const said = findings.map(({ text }) => text).join('\n');
  expect(said).toContain('2 of 70,000 rows do not sum to 1 (their sums run from 3 to 5)');
  expect(said).toContain('is blank in 2 rows');
  const unseen = data.groups.filter((group, row) => group === 3 && !odd[row + 1]).length;
  for (const part of [`"g3" (${unseen.toLocaleString('en')} rows)`, '"zz" (1 row)', '"(missing)" (2 rows)'])
    expect(said).toContain(part);
});

it('keeps a matrix beside the table in step with it, and writes a mask', async () => {
  const report = await analyse('audit', at('small.csv'), { methods: ['marginal'] });
  write('r.fairset.json', JSON.stringify(report));
  write('p.npy', new Uint8Array(dump(data.probabilities.values, [ROWS, 4])));
  write('bare.csv', large.text.replace(/(,[^,\n]*){4}$/gm, ''));
  const flags = ['--method', 'marginal', '--probabilities', 'p.npy', '--classes', 'c0,c1,c2,c3'];
  expect(run('predict', 'r.fairset.json', 'bare.csv', ...flags, '--out', 'mask.npy').status).toBe(0);
  const { members } = await atOnce(report, large, { method: 'marginal' });
  const { data: mask, shape } = parse(new Uint8Array(readFileSync(at('mask.npy'))).buffer);
  expect([shape, mask.join()]).toEqual([
    [ROWS, 4],
    members.flatMap((set) => [0, 1, 2, 3].map((k) => set.includes(k))).join(),
  ]);
  expect(run('predict', 'r.fairset.json', 'small.csv', ...flags).stderr).toContain(
    'p.npy has 70,000 rows, and the table has 900',
  );
});

it('gives the same intervals, and counts the crossed bounds of all batches', async () => {
  const rows = (count: number) =>
    Array.from(
      { length: count },
      (_, k) => `g${k % 2},${Math.sin(k) * 3},${Math.cos(k)},${k % 1000 ? -1 - (k % 7) : 9},2\n`,
    );
  const file = (count: number) => ({ name: 'y.csv', text: `group,y,prediction,lower,upper\n${rows(count).join('')}` });
  const report = await analyse('intervals', file(900));
  const method = Object.keys(report.calibration.methods).find(
    (name) => report.calibration.methods[name].basis === 'quantiles',
  );
  const [streamed, whole] = [
    await inBatches(report, file(ROWS), { method }),
    await atOnce(report, file(ROWS), { method }),
  ];
  expect(Array.from((await streamed.columns()).get('interval_lower')!).join()).toBe(whole.low.join());
  expect(streamed.findings).toEqual(whole.findings);
  expect(whole.findings[0].text).toContain('in 70 rows');
});

it('defers over all the batches as `defer` does on the same cases in one table', async () => {
  const options = { budget: 0.3, within: 'group' };
  const marked = (text: string, split: (row: number) => string) =>
    text
      .split('\n')
      .slice(1)
      .map((line, row) => `${split(row)},${line}\n`)
      .join('');
  const header = `split,${small.text.split('\n')[0]}\n`;
  const cases = large.text.replace(/\ng3,.*/g, '');
  const known = header + marked(small.text, (row) => (row < 850 ? 'cal' : 'train'));
  const together = await analyse('defer', at(write('both.csv', known + marked(cases, () => 'test'))), options);
  const { findings, columns } = await inBatches(together, { name: 'cases.csv', text: cases });
  const decisions = Array.from((await columns()).get('decision')!);
  const acted = decisions.filter((decision) => decision === 'act').length;
  expect(acted).toBeGreaterThan(1000);
  const { deferred, size } = together.tables.methods.rows[0];
  const sizes = Array.from((await columns()).get('size')!).filter((_, row) => decisions[row] === 'defer') as number[];
  expect([1 - acted / decisions.length, average(sizes)]).toEqual([
    expect.closeTo(deferred.value, 7),
    expect.closeTo(size.value, 6),
  ]);
  expect(findings.at(-1)!.text).toContain(
    `Act on ${acted.toLocaleString('en')} of ${decisions.length.toLocaleString('en')} cases`,
  );
});

describe('what is written', () => {
  const saved = async () =>
    write('m.fairset.json', JSON.stringify(await analyse('audit', at('small.csv'), { methods: ['marginal'] })));

  it('is the CSV of its cells, whatever they hold', async () => {
    const notes = ['', '=1+1', '-1', 'a "b", c', 'two\nlines', '"', 'é漢', '1500000000000000001'];
    const source = {
      name: 'n.csv',
      text: toCsv([['note', 'p_c0', 'p_c1', 'p_c2', 'p_c3'], ...notes.map((note) => [note, 0.7, 0.2, 0.1, 0])]),
    };
    const report = await analyse('audit', small, { methods: ['marginal'] });
    const request = { source, options: { method: 'marginal' }, folder };
    let written = '';
    for await (const chunk of asCsv(await streamPrediction(new Session(), { report, folder }, request)))
      written += chunk;
    const [set] = (await (await inBatches(report, source, request.options)).columns()).get('set') as string[][];
    expect(written).toBe(
      toCsv([['note', 'set', 'size'], ...notes.map((note) => [note, JSON.stringify(set), set.length])]),
    );
  });

  it.each(['csv', 'parquet'])('is nothing, as .%s, if a late row is bad', async (ending) => {
    const out = write(`old.${ending}`, 'earlier');
    const { status, stderr } = run(
      'predict',
      await saved(),
      write('bad.csv', `${large.text}\ng0,c0,z,1,,0,0`),
      '--method',
      'marginal',
      '--out',
      out,
    );
    expect([status, readFileSync(at(out), 'utf8')]).toEqual([2, 'earlier']);
    expect(stderr).toContain('line 70,002, column "p_c1"');
    expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });

  it('holds the same rows as Parquet and as CSV', async () => {
    const args = ['predict', await saved(), 'large.csv', '--method', 'marginal', '--out'];
    run(...args, 'o.csv');
    run(...args, 'o.parquet');
    expect(JSON.stringify(await textsOf(at('o.parquet')))).toBe(JSON.stringify(await textsOf(at('o.csv'))));
  });

  it('passes long identifiers through', async () => {
    const file = fixture('../cases/long-ids.jsonl');
    write('ids.fairset.json', JSON.stringify(await analyse('audit', file)));
    const ids = (text: string) => text.match(/\b15\d{17}\b/g);
    expect(ids(run('predict', 'ids.fairset.json', file, '--method', 'marginal').stdout)).toEqual(
      ids(readFileSync(file, 'utf8')),
    );
  });

  describeWith(['python'], 'as pyarrow and polars read it', () => {
    const python = (code: string) =>
      execFileSync(process.env.FAIRSET_PYTHON!, ['-c', code], { cwd: folder, encoding: 'utf8' });

    it('has the values and types that it was given', async () => {
      const kept = "['id', 'single', 'flag', 'local', 'zoned', 'day']";
      python(`import pyarrow.parquet as pq
table = pq.read_table(${JSON.stringify(path.join(root, 'test/fixtures/tables/types/pyarrow.parquet'))})
pq.write_table(table.append_column('probs', [[[1.0, 0, 0, 0]] * 3]), 'typed.parquet')`);
      const flags = [
        '--method',
        'marginal',
        '--probabilities',
        'probs',
        '--classes',
        'c0,c1,c2,c3',
        '--out',
        'typed-sets.parquet',
      ];
      expect(run('predict', await saved(), 'typed.parquet', ...flags).stderr).toBe('');
      const found = python(`import polars, pyarrow.parquet as pq
before, after = pq.read_table('typed.parquet'), pq.read_table('typed-sets.parquet')
print(before.select(${kept}).equals(after.select(${kept})), after['wide'][0], polars.read_parquet('typed-sets.parquet')['set'].to_list())`);
      expect(found.trim()).toBe("True 12345678901234567890123 [['c0'], ['c0'], ['c0']]");
    });
  });
});
