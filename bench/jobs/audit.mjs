// The full default audit, against peers that calibrate only marginal and Mondrian sets.
import { statSync } from 'node:fs';

const NAMES = { mapie: 'MAPIE', torchcp: 'TorchCP', crepes: 'crepes', numpy: 'numpy script' };
const LIBRARIES = { hinge: ['torchcp', 'mapie', 'crepes'], raps: ['torchcp', 'mapie'] };

/** Peers leave empty sets empty. Their groups are in the order of their names as text. */
function checkAgreement(bench, report, peer, { score, isFloat32 }, figures) {
  // MAPIE tunes RAPS's parameters itself and always keeps the last label, so it over-covers. The script is still checked.
  if (peer === 'mapie' && score === 'raps') return;
  for (const method of ['marginal', 'mondrian']) {
    const rows = report.tables.groups.rows.filter((row) => row.method === method);
    rows.sort((a, b) => (a.group < b.group ? -1 : 1));
    rows.forEach((row, group) => {
      for (const measure of ['coverage', 'size']) {
        const { value, low, high } = row[measure];
        // Each side draws its own random numbers for RAPS. MAPIE and crepes can take the next calibration score up.
        const slack = score === 'raps' ? 3 : ['mapie', 'crepes'].includes(peer) ? 0.3 : 0;
        // Of 32-bit probabilities, the peers round 1 − p to 32 bits, and so may tie a label or two with the threshold.
        const rounding = isFloat32 ? 3 / row.n : 1e-6 * value;
        const what = `${method} ${measure} of ${row.group}, against ${NAMES[peer]}`;
        bench.agree(what, value, figures[method][measure][group], rounding + slack * (high - low));
      }
    });
  }
}

/**
 * A first heat. A library is stopped once it is well behind, since some take many minutes on a large file. One that
 * fails is named in the result: MAPIE's RAPS, for one, refuses a class that has a single calibration row.
 */
async function fastestLibrary(bench, score, command) {
  let best;
  const failed = [];
  for (const peer of LIBRARIES[score]) {
    try {
      const run = await bench.time(command(peer), best ? 1.5 * best.seconds : 0);
      if (run && !(best?.seconds < run.seconds)) best = { peer, ...run };
    } catch (error) {
      failed.push(`${NAMES[peer]} fails`);
      console.error(`${failed.at(-1)}: ${error.message.trim().split('\n').at(-1)}`);
    }
  }
  if (!best) throw new Error('No library could do this job.');
  return { fastest: best.peer, against: [`${NAMES[best.peer]}, the fastest library`, ...failed].join('; ') };
}

/** `targets` has the least speed-up against the fastest `library` and against the `script`, where there is one. */
export async function raceAudit(bench, title, { file, matrix, score = 'hinge', methods, targets }) {
  const flags = ['--group', 'group', '--score', score, '--json', ...(matrix ? ['--probabilities', matrix] : [])];
  const audit = bench.fairset('audit', file, ...flags, ...(methods ? ['--methods', methods] : []));
  const command = (peer) => bench.peer(peer, score, file, ...(matrix ? [matrix] : []));
  const { fastest, against } = await fastestLibrary(bench, score, command);
  const { ours, library, script } = await bench.race({
    ours: audit,
    library: command(fastest),
    script: command('numpy'),
  });

  const report = JSON.parse((await bench.time([...audit, '--empty', 'keep'])).stdout);
  const input = { score, isFloat32: matrix !== undefined };
  checkAgreement(bench, report, fastest, input, JSON.parse(library.stdout));
  checkAgreement(bench, report, 'numpy', input, JSON.parse(script.stdout));

  bench.speedup(title, ours, against, library, targets.library);
  bench.speedup(title, ours, NAMES.numpy, script, targets.script);
  return ours;
}

const onCsv = (name, score, targets) => (bench) =>
  raceAudit(bench, `Audit \`${name}\`, ${score}`, { file: bench.workload(name), score, targets });

/** With only the methods that the peers calibrate, the script does the same work. */
const twoMethods = (name) => (bench) =>
  raceAudit(bench, `Audit \`${name}\`, marginal and Mondrian only`, {
    file: bench.workload(name),
    matrix: name === 'wide' ? bench.path('wide.npy') : undefined,
    methods: 'marginal,mondrian',
    targets: { library: 2, script: 1 },
  });

const onWide = (score, targets) => async (bench) => {
  const [file, matrix] = [bench.workload('wide'), bench.path('wide.npy')];
  const ours = await raceAudit(bench, `Audit \`wide\`, ${score}`, { file, matrix, score, targets });
  const ratio = (1e6 * ours.megabytes) / statSync(matrix).size;
  bench.record(`Memory for \`wide\`, ${score}`, ratio, '× the file', { ours, atMost: 2 });
};

const TO_PARQUET = 'import sys, polars; polars.read_csv(sys.argv[1]).write_parquet(sys.argv[2])';

export default {
  'paper-hinge': onCsv('paper', 'hinge', { library: 5 }),
  'paper-raps': onCsv('paper', 'raps', { library: 2 }),
  'paper-two': twoMethods('paper'),
  'tall-hinge': onCsv('tall', 'hinge', { library: 2 }),
  'tall-raps': onCsv('tall', 'raps', { library: 2 }),
  'tall-two': twoMethods('tall'),

  async 'tall-parquet'(bench) {
    const file = bench.path('tall.parquet');
    await bench.time(bench.python('-c', TO_PARQUET, bench.workload('tall'), file));
    await raceAudit(bench, 'Audit `tall` as Parquet, hinge', { file, targets: { library: 2 } });
  },

  'wide-hinge': onWide('hinge', { library: 2 }),
  'wide-two': twoMethods('wide'),
  'wide-raps': onWide('raps', { library: 2 }),

  async huge(bench) {
    const audit = (name) => bench.fairset('audit', bench.workload(name), '--group', 'group', '--json');
    const { huge, tall } = await bench.race({ huge: audit('huge'), tall: audit('tall') });
    bench.cost('Audit `huge`', huge, '`tall`', tall, 12);
    bench.record('Memory for `huge`', huge.megabytes / 1000, 'GB', { ours: huge, atMost: 1.5 });
  },
};
