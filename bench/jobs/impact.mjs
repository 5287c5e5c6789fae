export default {
  async responses(bench) {
    const file = bench.workload('responses');
    const { ours, theirs } = await bench.race({
      ours: bench.fairset('impact', file, '--json'),
      theirs: bench.peer('statsmodels', file),
    });
    const [{ tables }, figures] = [ours, theirs].map(({ stdout }) => JSON.parse(stdout));
    for (const [arm, maxRor] of Object.entries(figures.maxRor)) {
      bench.agree(`maxROR of ${arm}`, tables.arms.rows.find((row) => row.arm === arm).maxRor.value, maxRor, 1e-5);
    }
    for (const term of ['difficulty', 'adopted']) {
      const { coefficient, standardError } = tables.model.rows.find((row) => row.term === term);
      bench.agree(`The coefficient of ${term}`, coefficient, figures[term][0], 1e-5);
      bench.agree(`The standard error of ${term}`, standardError, figures[term][1], 1e-5);
    }
    bench.speedup('`impact` on `responses`', ours, 'statsmodels', theirs, 12);
  },
};
