// The gaps in a model's own decisions, with intervals, against Fairlearn's bootstrap.
import { join } from 'node:path';
import { root } from '../bench.mjs';

export default {
  async fairlearn(bench) {
    const file = join(root, 'samples', 'insurance.csv');
    const { ours, theirs } = await bench.race({
      ours: bench.fairset('parity', file, '--group', 'gender', '--threshold', '0.3', '--json'),
      theirs: bench.python(join(root, 'bench', 'parity_peer.py'), file, 'gender', 'uninsured', '0.3', '200'),
    });
    const { gaps } = JSON.parse(theirs.stdout);
    for (const { measure, gap } of JSON.parse(ours.stdout).tables.gaps.rows)
      bench.agree(measure, gap.value, gaps[measure], 1e-6);
    bench.speedup('`parity` on 6,000 rows', ours, 'Fairlearn, 200 draws', theirs, 20);
  },
};
