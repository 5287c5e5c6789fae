// What explaining and closing a gap cost, in plain audits of the same file.
function againstAudit(title, analysis, flags, atMost) {
  return async (bench) => {
    const input = [bench.workload('paper'), '--group', 'group', '--json'];
    const { ours, plain } = await bench.race({
      ours: bench.fairset(analysis, ...input, ...flags),
      plain: bench.fairset('audit', ...input),
    });
    bench.cost(title, ours, 'a plain audit', plain, atMost);
  };
}

function againstOneThread(title, flags) {
  return async (bench) => {
    const command = bench.fairset('audit', bench.workload('paper'), '--group', 'group', '--json', ...flags);
    const { all, one } = await bench.race({ all: command, one: ['env', 'FAIRSET_THREADS=1', ...command] });
    if (all.stdout !== one.stdout) throw new Error(`${title} depends on the number of threads.`);
    bench.speedup(title, all, 'one thread', one, 1.7);
  };
}

export default {
  'repeats-threads': againstOneThread('`--repeats 200` on `paper`', ['--repeats', '200']),
  'tune-threads': againstOneThread('`--tune size` on `paper`, RAPS, on all cores', [
    '--score',
    'raps',
    '--tune',
    'size',
  ]),
  sweep: againstAudit('The `clusters` sweep on `paper`', 'clusters', [], 2),
  'tune-size': againstAudit('`--tune size` on `paper`, RAPS', 'audit', ['--score', 'raps', '--tune', 'size'], 5),
  'tune-gap': againstAudit('`--tune gap` on `paper`, RAPS', 'audit', ['--score', 'raps', '--tune', 'gap'], 5),
};
