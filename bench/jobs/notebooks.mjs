import { join } from 'node:path';
import { loadSource } from '../../scripts/load-source.mjs';
import { installWheel } from '../../scripts/wheel.mjs';
import { median, root } from '../bench.mjs';

export default {
  /** From sending the cell until its output is back. Each round has an α of its own, so that no answer is reused. */
  async cell(bench) {
    const { KernelClient } = await loadSource('engine/runtime/kernel/client.ts');
    const kernel = new KernelClient(join(root, 'dist'));
    const file = JSON.stringify(bench.workload('paper'));
    const times = [];
    try {
      for (let round = 0; round <= 3 * bench.rounds; round++) {
        const code = `await fairset.audit(${file}, { group: "group", alpha: ${0.05 + round / 1000} })`;
        const start = performance.now();
        const error = await kernel.run(code, { folder: bench.folder, event: () => {}, answer: () => {} });
        if (error) throw new Error(error.message);
        times.push(performance.now() - start);
      }
    } finally {
      kernel.stop();
    }
    bench.record('A warm cell audits `paper` again', median(times.slice(1)), 'ms', { atMost: 150 });
  },

  async python(bench) {
    const [python] = bench.python();
    const { PYTHONPATH } = installWheel(python, bench.folder);
    const script = join(import.meta.dirname, '..', 'in_memory.py');
    const { stdout } = await bench.time(bench.python(script, PYTHONPATH, bench.workload('tall'), bench.rounds));
    const { ours, same_methods: same, theirs, sizes } = JSON.parse(stdout);
    for (const [size, peer] of sizes) bench.agree('Set size', size, peer, 0.001 * size);
    const against = 'MAPIE, already imported';
    bench.speedup('Audit `tall` as arrays, from Python', ours, against, theirs);
    bench.speedup('The same, with only marginal and Mondrian', same, against, theirs, 1);
  },
};
