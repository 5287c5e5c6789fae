// Every exportable method and score gives the engine's sets in Python, NumPy, JavaScript and three databases.
import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { describeWith, locate, root } from '../support/needs.js';
import { scratch } from '../support/run.js';
import { CASES } from './cases.js';

const run = promisify(execFile);
const load = createRequire(import.meta.url);
const { fairset } = load(path.join(root, 'dist/api.js'));
const folder = scratch();
const at = (name: string) => path.join(folder, name);
const DIALECTS = ['duckdb', 'postgres', 'spark'];

const jobs: any[] = [];
const tables = Object.fromEntries(
  Object.entries(CASES).map(([table, { rows, more = [], bad }]) => [
    table,
    [...rows, ...more, ...bad].map((row, k) => ({ ...row, row: k, day: `2024-03-${10 + (k % 3)} 0${k % 7}:30:00` })),
  ]),
);

beforeAll(async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  for (const [table, { rows, bad, analysis = 'audit', reports }] of Object.entries(CASES)) {
    const good = tables[table].slice(0, -bad.length);
    for (const [title, options] of Object.entries(reports)) {
      const result = await fairset[analysis](rows, options);
      for (const method of options.methods) {
        const file = `job${jobs.length}`;
        const { columns } = await result.predict(good, { method });
        const expected =
          columns.set ?? Array.from(columns.interval_lower, (low, i) => [low, columns.interval_upper[i]]);
        const { classes } = result.calibration;
        const job = { name: `${title}: ${method}`, file, table, good: good.length, logits: !!options.logits };
        jobs.push({ ...job, classes, expected: [...expected, ...bad.map(() => null)] });
        for (const ending of ['py', 'mjs']) await result.save(at(`${file}.${ending}`), { method });
        for (const dialect of DIALECTS)
          await result.save(at(`${file}.${dialect}.sql`), { method, dialect, from: table });
        if (title !== 'bands') continue;
        jobs.push({ ...job, file: 'tallies', tallies: true, expected });
        for (const dialect of DIALECTS)
          await result.save(at(`tallies.${dialect}.sql`), { method, dialect, from: table, tallies: true, time: 'day' });
      }
    }
  }
  const calls = Object.fromEntries(Object.entries(tables).map(([table, rows]) => [table, rows.map(CASES[table].call)]));
  const spell = (_, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : value;
  const brief = jobs.map((job) => ({ ...job, expected: undefined }));
  writeFileSync(at('jobs.json'), JSON.stringify({ tables, calls, jobs: brief }, spell));
});

async function resultsOf(target: string, ...more: string[]) {
  const script = path.join(import.meta.dirname, 'targets.py');
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', PYSPARK_PYTHON: process.env.FAIRSET_PYTHON };
  await run(process.env.FAIRSET_PYTHON!, [script, target, folder, ...more], { cwd: folder, env, maxBuffer: 2 ** 26 });
  return JSON.parse(readFileSync(at(`${target}.json`), 'utf8'), (_, value) => (value?.number ? +value.number : value));
}

const rowJobs = () => jobs.filter(({ tallies }) => !tallies);
const asMask = (classes: string[]) => (set) => set && classes.map((name) => set.includes(name));

/** The first rows that differ in each job, so that a failure names them all. */
function expectSame(actualOf: (job: any) => unknown[], expectedOf = (job) => job.expected) {
  const differences = rowJobs().flatMap((job) => {
    const [actual, expected] = [actualOf(job), expectedOf(job)];
    expect(actual.length, job.name).toBe(expected.length);
    const wrong = [...actual.keys()].filter((row) => String(actual[row]) !== String(expected[row]));
    return wrong.slice(0, 2).map((row) => `${job.name}, row ${row}: ${actual[row]} for ${expected[row]}`);
  });
  expect(differences).toEqual([]);
}

const masks = ({ classes, expected }) => (classes ? expected.map(asMask(classes)) : expected);

function expectQueries(results: any) {
  expectSame(({ file, table, classes }) => {
    const rows = results[file].toSorted((a, b) => a.row - b.row);
    const added = classes
      ? ['set_size', ...classes.map((name) => `in_${name}`)]
      : ['interval_lower', 'interval_upper', 'width'];
    expect(Object.keys(rows[0])).toEqual([...Object.keys(tables[table][0]), ...added]);
    return rows.map((row) => {
      const cells = added.map((name) => row[name]);
      if (cells.every((cell) => cell === null)) return null;
      if (!classes) return cells.slice(0, 2);
      return cells[0] === cells.filter((cell) => cell === true).length ? cells.slice(1) : 'another size';
    });
  }, masks);

  const { table, expected } = jobs.find(({ tallies }) => tallies);
  const band = (age) =>
    age === null ? '(missing)' : age < 30.5 ? 'under 30.5' : age < 60 ? '30.5 to under 60' : '60 or more';
  const counted = new Map();
  tables[table].forEach(({ day, flag, age, label }, row) => {
    const set = expected[row];
    const key = String([day.slice(0, 10), flag, band(age), label, set?.length ?? null, +!!set?.includes(label)]);
    counted.set(key, (counted.get(key) ?? 0) + 1);
  });
  expect(new Map(results.tallies.map(({ n, ...keys }) => [String(Object.values(keys)), n]))).toEqual(counted);
}

function inJavaScript({ file, table, logits }: any) {
  const { predictSet, predictInterval, softmax } = load(at(`${file}.mjs`));
  return tables[table].map(CASES[table].call).map(({ numbers, ...more }) => {
    try {
      return predictSet ? predictSet(logits ? softmax(numbers) : numbers, more) : predictInterval(more);
    } catch (error) {
      if (error instanceof RangeError) return null;
      throw error;
    }
  });
}

describe('exported JavaScript', () => {
  it('has cases that tell the rules apart', () => {
    const distinct = new Set(rowJobs().map(({ expected }) => JSON.stringify(expected)));
    expect(distinct.size).toBeGreaterThan(60);
  });

  it('gives the same sets, and imports nothing', () => {
    expect(readFileSync(at('job0.mjs'), 'utf8')).not.toMatch(/^import |require\(|import\(/m);
    expectSame((job) => masks({ ...job, expected: inJavaScript(job) }), masks);
  });

  it('lists the likeliest label first', () => {
    for (const job of jobs.filter(({ name }) => /^(hinge|aps):/.test(name))) {
      const chances = inJavaScript(job).map((set, row) => set?.map((name) => tables[job.table][row][`p_${name}`]));
      expect(chances).toEqual(chances.map((own) => own?.toSorted((a, b) => b - a)));
    }
  });
});

describeWith(['python'], 'exported Python', () => {
  it('gives the same sets in the same order, a row at a time, without NumPy', async () => {
    const results = await resultsOf('python');
    expectSame(({ file }) => results[file], inJavaScript);
  });

  it('gives the same sets for a batch', async () => {
    const results = await resultsOf('numpy');
    expectSame(
      ({ file }) => results[file],
      (job) => masks(job).slice(0, job.good),
    );
  });

  it('passes a strict type check', async () => {
    const files = [jobs[0], jobs.at(-1)].map(({ file }) => `${file}.py`);
    const { stdout } = await run(process.env.FAIRSET_PYTHON!, ['-m', 'mypy', '--strict', ...files], {
      cwd: folder,
    }).catch((error) => error);
    expect(stdout).toMatch(/^Success/);
  });
});

describeWith(['python'], 'exported SQL in DuckDB', () => {
  it('gives the same sets and tallies', async () => expectQueries(await resultsOf('duckdb')));
});

describeWith(['python', 'postgres'], 'exported SQL in PostgreSQL', () => {
  const home = scratch();
  // The server will not run as root.
  const control = (program: string, ...words: string[]) =>
    run(path.join(path.dirname(locate('initdb', 'INITDB')!), program), ['-D', path.join(home, 'data'), ...words], {
      cwd: home,
      ...(process.getuid?.() === 0 && { uid: 65534, gid: 65534 }),
    });
  beforeAll(async () => {
    chmodSync(home, 0o777);
    await control('initdb', '--username=fairset', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync');
    await control('pg_ctl', 'start', '--log=log', '-o', `-c listen_addresses= -k ${home} -c fsync=off`);
    return () => control('pg_ctl', 'stop', '--mode=immediate');
  });

  it('gives the same sets and tallies', async () => expectQueries(await resultsOf('postgres', home)));
});

describeWith(['python', 'java'], 'exported SQL in Spark', () => {
  it('gives the same sets and tallies', { timeout: 900_000 }, async () => expectQueries(await resultsOf('spark')));
});
