import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { isShared, oneThread, roomyCopy } from '../../engine/core/jobs.js';
import { threadsOf } from '../../engine/runtime/threads.js';
import { root } from '../support/needs.js';
import { fairset, sample, scratch } from '../support/run.js';
import { experimentOn, simulate } from './simulate.js';

const script = pathToFileURL(path.join(root, 'dist/job-thread.js'));
const data = simulate({ rows: 6000, classes: 5, groups: 3 });

/** Threads that check each job against one thread. The calling thread dawdles, so that the helpers get pieces. */
function checked(helpers = script) {
  const seen: Record<string, number> = {};
  const threads = (job, input, pieces) => {
    let here = 0;
    const start = (own) => (piece: number) => {
      here++;
      Atomics.wait(
        new Int32Array(new SharedArrayBuffer(4)),
        0,
        0,
        helpers === script ? 20_000 / pieces / (piece < 2 ? 100 : 1) : 1,
      );
      return job.start(own)(piece);
    };
    const results = threadsOf(3, helpers, 1e-3)({ ...job, start }, input, pieces);
    expect(results).toEqual(oneThread(job, input, pieces));
    seen[job.name] = pieces - here;
    return results;
  };
  return { threads, seen };
}

it('helpers tune and localize as one thread does', () => {
  const { threads, seen } = checked();
  const features = () => ({ ...data.probabilities });
  const experiment = experimentOn({ ...data, threads, features }, { score: 'raps', tune: 'gap' });
  experiment.count([experiment.fit('localized')]);
  expect(seen.tune).toBeGreaterThan(0);
  expect(seen.localize).toBeGreaterThan(0);
}, 60_000);

it('helpers score and count a shared matrix as one pass over it does', () => {
  const large = simulate({ rows: 36_000, classes: 600, groups: 3 });
  const values = roomyCopy(large.probabilities.values);
  expect(isShared(values)).toBe(true);
  const { threads, seen } = checked();
  const outcomesOf = (own) => {
    const experiment = experimentOn(own, { score: 'raps' });
    const fits = ['marginal', 'mondrian', 'guarded', 'backward'].map((name) => experiment.fit(name));
    return [fits.map(({ fitted }) => fitted), experiment.count(fits)];
  };
  expect(outcomesOf({ ...large, threads, probabilities: { ...large.probabilities, values } })).toEqual(
    outcomesOf(large),
  );
  expect(seen.label).toBeGreaterThan(0);
  expect(seen.count).toBeGreaterThan(0);
}, 120_000);

it('a helper that fails leaves its work to the calling thread', () => {
  const failing =
    "import { workerData } from 'node:worker_threads'; Atomics.add(workerData.next, 0, 1); throw new Error();";
  const { threads, seen } = checked(pathToFileURL(path.join(scratch({ 'fail.mjs': failing }), 'fail.mjs')));
  experimentOn({ ...data, threads }, { score: 'raps', tune: 'size' });
  expect(seen).toEqual({ tune: 0 });
});

it.each([
  ['audit', sample('wages.csv'), '--group', 'parttime', '--methods', 'marginal,equal-size', '--repeats', '80'],
  ['intervals', sample('earnings_intervals.csv'), '--group', 'gender', '--repeats', '150'],
])(
  '%s gives the same bytes on any number of threads',
  (...words) => {
    const [one, three] = ['1', '3'].map(
      (FAIRSET_THREADS) => fairset([...words, '--json'], { env: { FAIRSET_THREADS } }).stdout,
    );
    expect(JSON.parse(one).tables.repeats.rows.length).toBeGreaterThan(1);
    expect(three).toBe(one);
  },
  120_000,
);
