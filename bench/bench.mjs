// What a job is given: inputs, commands, a stopwatch and somewhere to record results.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { peersPython } from './python.mjs';
import { WORKLOADS } from './workloads.mjs';

export const root = join(import.meta.dirname, '..');

// With this set, Node parses a bundle of certificates before it runs anything. Most machines do not set it.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Once a command has used this long, it is not run again: slow commands vary least. */
const PATIENCE_SECONDS = 20;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export class Bench {
  /** `{ job, against, ours, theirs, value, unit, atLeast, atMost }`, in the order recorded. */
  results = [];

  /** `folder` is removed after the run. `seed` is new for each run, so nothing can be tuned to its files. */
  constructor({ folder, seed, rounds }) {
    Object.assign(this, { folder, seed, rounds });
  }

  /** A path in the run's folder. */
  path = (name) => join(this.folder, name);

  /** The CSV file of a workload of workloads.mjs, written on first use. `wide` also writes wide.npy. */
  workload(name) {
    if (!existsSync(this.path(`${name}.csv`))) WORKLOADS[name](this.path, this.seed);
    return this.path(`${name}.csv`);
  }

  // Commands, as lists of words.
  fairset = (...words) => [process.execPath, join(root, 'dist', 'cli.js'), ...words];
  python = (...words) => [peersPython(), ...words];
  peer = (...words) => this.python(join(import.meta.dirname, 'peers.py'), ...words);

  /**
   * Runs a command once in the run's folder, and gives `{ seconds, megabytes, stdout }`, or null if it was stopped at
   * `limit` seconds. It throws if the command fails.
   */
  async time(command, limit = 0) {
    const output = this.path('stdout');
    const measure = [join(import.meta.dirname, 'measure.py'), output, limit, ...command].map(String);
    const { stdout } = await promisify(execFile)(peersPython(), measure, { cwd: this.folder, maxBuffer: 2 ** 26 });
    const measured = JSON.parse(stdout);
    return measured && { ...measured, stdout: readFileSync(output, 'utf8') };
  }

  /** Runs named commands in turn, round after round, and gives each one's median time, peak memory and output. */
  async race(commands, rounds = this.rounds) {
    const entries = Object.entries(commands).map(([name, command]) => ({ name, command, runs: [] }));
    for (let round = 0; round < rounds; round++) {
      for (const { command, runs } of entries) {
        const used = runs.reduce((total, run) => total + run.seconds, 0);
        if (used < PATIENCE_SECONDS) runs.push(await this.time(command));
      }
    }
    const summarise = (runs) => ({
      seconds: median(runs.map((run) => run.seconds)),
      megabytes: Math.max(...runs.map((run) => run.megabytes)),
      stdout: runs[0].stdout,
    });
    return Object.fromEntries(entries.map(({ name, runs }) => [name, summarise(runs)]));
  }

  /** Fails the job unless two figures agree: a time for a different answer is worth nothing. */
  agree(what, ours, theirs, tolerance) {
    if (!(Math.abs(ours - theirs) <= tolerance)) throw new Error(`${what}: Fairset has ${ours}, the peer ${theirs}.`);
  }

  /** Records any figure, with `atLeast` or `atMost` if it has a target. `ours` and `theirs` are the runs behind it. */
  record(job, value, unit, more = {}) {
    this.results.push({ job, value, unit, ...more });
  }

  /** Records how many times as fast `ours` ran as `theirs`. */
  speedup(job, ours, against, theirs, atLeast) {
    this.record(job, theirs.seconds / ours.seconds, '× as fast', { against, ours, theirs, atLeast });
  }

  /** Records how many times as long `ours` took as `theirs`. */
  cost(job, ours, against, theirs, atMost) {
    this.record(job, ours.seconds / theirs.seconds, '× as long', { against, ours, theirs, atMost });
  }
}
