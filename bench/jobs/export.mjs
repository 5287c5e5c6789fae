import { join } from 'node:path';

const script = join(import.meta.dirname, '..', 'exported.py');
const LOG_ROWS = 1e8;

/** Saves an audit of `tall`, and exports its marginal sets with these flags. */
async function exportTall(bench, ...flags) {
  const audit = ['--group', 'group', '--methods', 'marginal', '--empty', 'keep', '--out', 'shipped.fairset.json'];
  await bench.time(bench.fairset('audit', bench.workload('tall'), ...audit));
  await bench.time(bench.fairset('export', 'shipped.fairset.json', '--method', 'marginal', ...flags));
}

export default {
  async python(bench) {
    await exportTall(bench, '--out', 'sets.py');
    const { stdout } = await bench.time(bench.python(script, 'python', bench.workload('tall'), bench.rounds));
    const times = JSON.parse(stdout);
    bench.agree('Set size', ...times.sizes, 0.001 * times.sizes[0]);
    bench.speedup('Exported Python, one row', times.ours_one, "MAPIE's `predict_set`", times.theirs_one, 20);
    bench.speedup('Exported Python, a million rows', times.ours_all, "MAPIE's `predict_set`", times.theirs_all, 3);
  },

  async spark(bench) {
    await exportTall(
      bench,
      '--out',
      'tallies.sql',
      '--dialect',
      'spark',
      '--from',
      'log',
      '--tallies',
      '--time',
      'day',
    );
    const { stdout } = await bench.time(bench.python(script, 'spark', bench.workload('tall'), LOG_ROWS));
    const { seconds, rows } = JSON.parse(stdout);
    bench.agree('Rows', rows, LOG_ROWS, 0);
    bench.record('Spark, in local mode, tallies 100 million rows', seconds, 's');
    const watch = ['--count', 'n', '--report', 'shipped.fairset.json', '--method', 'marginal'];
    const watched = await bench.time(bench.fairset('monitor', 'tallies.csv', ...watch));
    bench.record('`monitor` reads those tallies', watched.seconds, 's');
  },
};
