// The audit against figures that MAPIE, TorchCP, crepes and a numpy script gave on the same file.
import { describe, expect, it } from 'vitest';
import { hinge, raps, saps } from '../../engine/conformal/apply/scores.js';
import { analyse, scratch } from '../support/run.js';
import { writeInput } from './inputs.mjs';
import { recorded } from './recorded.js';

const peers = recorded('audit');
const file = writeInput('paper', scratch());
const methods = ['marginal', 'mondrian', 'class-conditional'];
const audit = (score: string, seed = 0) => analyse('audit', file, { score, seed, methods, empty: 'keep' });

/** Calls `compare` for each figure that a peer gave, with a function that finds the same figure in a report. */
function eachFigure(figures: object, compare: (what: string, theirs: any, group: number, ours: any) => void) {
  for (const [method, measures] of Object.entries(figures)) {
    for (const [measure, theirs] of Object.entries(measures)) {
      for (const group of [0, 1, 2, 3]) {
        const ours = ({ tables }) =>
          tables.groups.rows.find((row) => row.method === method && row.group === `g${group}`)[measure].value;
        compare(`${method} ${measure} of g${group}`, theirs, group, ours);
      }
    }
  }
}

describe('the hinge score', async () => {
  const report = await audit('hinge');

  it('is on the file that was recorded', () => expect(report.inputs[0].sha256).toBe(peers.sha256));

  it.each(['numpy', 'torchcp', 'mapie', 'crepes'])("gives exactly %s's figures", (peer) => {
    eachFigure(peers.hinge[peer], (what, theirs, group, ours) =>
      expect(ours(report), what).toBeCloseTo(theirs[group], 6),
    );
  });
});

it.each(Object.entries({ hinge, aps: raps(0, 0), raps: raps(0.01, 2), saps: saps(0.2) }))(
  "%s, with the random draw at 1, is TorchCP's score",
  (name, score: any) => {
    peers.probabilities.forEach((row: number[], i: number) => {
      row.forEach((p, label) => {
        const before = row.filter((other) => other > p);
        const above = before.reduce((a, b) => a + b, 0);
        expect(score(p, before.length + 1, above, Math.max(...row), 1)).toBeCloseTo(peers.scores[name][i][label], 7);
      });
    });
  },
);

// Each side draws its own random numbers, so what can agree is the mean over seeds.
it.each(Object.keys(peers.randomised))('has the mean figures of %s, within noise', async (name) => {
  const reports: any[] = [];
  for (let seed = 0; seed < 10; seed++) reports.push(await audit(name.split(' ')[1], seed));
  eachFigure(peers.randomised[name], (what, { mean, deviation }, group, ours) => {
    const own = reports.reduce((total, report) => total + ours(report), 0) / reports.length;
    const error = deviation[group] * Math.sqrt(1 / reports.length + 1 / peers.seeds);
    expect(Math.abs(own - mean[group]), what).toBeLessThan(4.5 * error);
  });
});
