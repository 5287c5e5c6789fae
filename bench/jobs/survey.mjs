// What each further question costs, in plain audits of the same survey file, small and large.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { median, root } from '../bench.mjs';
import { writeSurvey } from '../workloads.mjs';

const [SMALL, LARGE] = [12_000, 600_000];
const GROUP = ['--group', 'group'];

function survey(bench, rows, blur = 0) {
  const file = bench.path(`survey-${rows}-${blur}.csv`);
  if (!existsSync(file)) writeSurvey(file, { rows, classes: 6, blur, seed: bench.seed });
  return file;
}

/** Each is given the file, and a worse model of the same cases. */
const QUESTIONS = {
  '`--weight`': (file) => ['audit', file, ...GROUP, '--weight', 'w'],
  '`--folds 5`': (file) => ['audit', file, ...GROUP, '--folds', '5'],
  'RAPS, drawn by identifier,': (file) => ['audit', file, ...GROUP, '--score', 'raps'],
  '`parity`': (file) => ['parity', file, ...GROUP],
  '`scan`': (file) => ['scan', file],
  '`compare` of two models': (file, other) => ['compare', file, other, ...GROUP],
};

async function costs(bench, rows, questions) {
  const [file, other] = [survey(bench, rows), survey(bench, rows, 0.5)];
  const commands = Object.entries({ plain: () => ['audit', file, ...GROUP], ...questions }).map(([title, words]) => [
    title,
    bench.fairset(...words(file, other), '--json'),
  ]);
  const { plain, ...runs } = await bench.race(Object.fromEntries(commands));
  for (const [title, run] of Object.entries(runs))
    bench.cost(`${title} on ${rows.toLocaleString('en')} rows`, run, 'a plain audit', plain);
}

export default {
  small: (bench) => costs(bench, SMALL, QUESTIONS),
  large: (bench) => costs(bench, LARGE, QUESTIONS),
  localized: (bench) =>
    costs(bench, 120_000, {
      '`localized`': (file) => ['audit', file, ...GROUP, '--methods', 'localized', '--features', 'x1,x2,age'],
    }),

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
      await worker.run('explore', { analysis: 'audit', source, options: { group: ['group'] }, folder: bench.folder });
      const record = (what, milliseconds) => bench.record(`Cases of 600,000 rows: ${what}`, milliseconds, 'ms');
      record('the first list', await time({}));
      const groups = [];
      for (const group of ['g0', 'g1', 'g2']) groups.push(await time({ where: { group } }));
      record('another group', median(groups));
      record('sorted by a column', await time({ sort: { file: 'income', descending: true } }));
      record('two methods side by side', await time({ method: 'marginal', against: 'mondrian', outcome: 'changed' }));
    } finally {
      worker.stop();
    }
  },
};
