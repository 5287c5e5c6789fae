// What each further question costs, in plain audits of the same survey file, and through each other interface.
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { installWheel } from '../../scripts/wheel.mjs';
import { median, root } from '../bench.mjs';
import { writeSurvey } from '../workloads.mjs';

const [SMALL, LARGE] = [12_000, 600_000];
const group = ['group'];

function survey(bench, rows, blur = 0) {
  const file = bench.path(`survey-${rows}-${blur}.csv`);
  if (!existsSync(file)) writeSurvey(file, { rows, classes: 6, blur, seed: bench.seed });
  return file;
}

const PLAIN = ['audit', { group }];
const LOCALIZED = { '`localized`': ['audit', { group, methods: ['localized'], features: ['x1', 'x2', 'age'] }] };
const QUESTIONS = {
  '`--weight`': ['audit', { group, weight: 'w' }],
  '`--folds 5`': ['audit', { group, folds: 5 }],
  '`--score raps` with identifiers': ['audit', { group, score: 'raps' }],
  '`parity`': ['parity', { group }],
  '`scan`': ['scan', {}],
  '`compare` of two models': ['compare', { group }],
};

/** `compare` also gets a worse model of the same cases. */
const filesFor = (bench, analysis, rows) =>
  (analysis === 'compare' ? [0, 0.5] : [0]).map((blur) => survey(bench, rows, blur));

function commandFor(bench, [analysis, options], rows) {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  return bench.fairset(analysis, ...filesFor(bench, analysis, rows), ...flags, '--json');
}

async function timed(work) {
  const start = performance.now();
  const tables = await work();
  return { seconds: (performance.now() - start) / 1000, tables };
}

/** The other ways to ask. Each starts from nothing, as the command line does. */
async function interfacesOf(bench) {
  const { WorkerClient } = await loadSource('engine/runtime/worker/client.ts');
  const { KernelClient } = await loadSource('engine/runtime/kernel/client.ts');
  const { folder } = bench;
  const { PYTHONPATH } = installWheel(bench.python()[0], mkdtempSync(bench.path('python-')));
  return {
    async "the editor's worker"(analysis, options, files) {
      const worker = new WorkerClient(join(root, 'dist'));
      const [source, ...others] = files.map((path) => ({ path }));
      const ask = async () =>
        (await worker.run('explore', { analysis, options, source, others, folder })).report.tables;
      return timed(ask).finally(() => worker.stop());
    },
    async 'a notebook cell'(analysis, options, files) {
      const kernel = new KernelClient(join(root, 'dist'));
      const code = `await fairset.${analysis}(${JSON.stringify(files.length > 1 ? files : files[0])}, ${JSON.stringify(options)})`;
      async function ask() {
        const error = await kernel.run(code, { folder, event: () => {}, answer: () => {} });
        if (error) throw new Error(error.message);
      }
      return timed(ask).finally(() => kernel.stop());
    },
    async 'Python, on data frames'(analysis, options, files) {
      const script = join(import.meta.dirname, '..', 'frames.py');
      const command = bench.python(script, PYTHONPATH, analysis, JSON.stringify(options), ...files);
      return JSON.parse((await bench.time(command)).stdout);
    },
  };
}

const sumOfFigures = (tables) =>
  Object.values(tables)
    .flatMap(({ rows }) => rows.flatMap(Object.values))
    .reduce((total, cell) => total + (Number.isFinite(cell?.value) ? cell.value : 0), 0);

async function costs(bench, rows, questions) {
  const size = `${rows.toLocaleString('en')} rows`;
  const commands = Object.entries({ plain: PLAIN, ...questions }).map(([title, question]) => [
    title,
    commandFor(bench, question, rows),
  ]);
  const { plain, ...runs } = await bench.race(Object.fromEntries(commands));
  for (const [title, run] of Object.entries(runs)) bench.cost(`${title} on ${size}`, run, 'a plain audit', plain);

  for (const [name, ask] of Object.entries(await interfacesOf(bench))) {
    let slowest;
    for (const [title, [analysis, options]] of Object.entries(questions)) {
      const { seconds, tables } = await ask(analysis, options, filesFor(bench, analysis, rows));
      if (tables) bench.agree(title, sumOfFigures(tables), sumOfFigures(JSON.parse(runs[title].stdout).tables), 1e-6);
      const ratio = seconds / runs[title].seconds;
      if (!(slowest?.ratio > ratio)) slowest = { title, seconds, ratio };
    }
    const { title, seconds } = slowest;
    bench.cost(`Slowest through ${name}: ${title} on ${size}`, { seconds }, 'the command line', runs[title]);
  }
}

export default {
  small: (bench) => costs(bench, SMALL, QUESTIONS),
  large: (bench) => costs(bench, LARGE, QUESTIONS),
  localized: (bench) => costs(bench, 120_000, LOCALIZED),

  /** Through the editor's worker. The first list also reads the file's other columns. */
  async cases(bench) {
    const { WorkerClient } = await loadSource('engine/runtime/worker/client.ts');
    const worker = new WorkerClient(join(root, 'dist'));
    const source = { path: survey(bench, LARGE) };
    const time = async (query) => {
      const start = performance.now();
      await worker.run('cases', query);
      return performance.now() - start;
    };
    try {
      await worker.run('explore', { analysis: 'audit', source, options: { group }, folder: bench.folder });
      const record = (what, milliseconds) => bench.record(`Cases of 600,000 rows: ${what}`, milliseconds, 'ms');
      record('the first list', await time({}));
      const groups = [];
      for (const name of ['g0', 'g1', 'g2']) groups.push(await time({ where: { group: name } }));
      record('another group', median(groups));
      record('sorted by a column', await time({ sort: { file: 'income', descending: true } }));
      record('two methods side by side', await time({ method: 'marginal', against: 'mondrian', outcome: 'changed' }));
    } finally {
      worker.stop();
    }
  },
};
