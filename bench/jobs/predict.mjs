// Sets for new rows, streamed to a file.
import { writePredictions } from '../workloads.mjs';

export default {
  async tall(bench) {
    const [file, report, longer] = [bench.workload('tall'), bench.path('tall.fairset.json'), bench.path('longer.csv')];
    writePredictions(longer, { rows: 4_000_000, classes: 10, seed: bench.seed });
    const predict = (rows, out) =>
      bench.fairset('predict', report, rows, '--method', 'mondrian', '--out', bench.path(out));
    await bench.time(bench.fairset('audit', file, '--group', 'group', '--out', report));
    const { audit, csv, parquet, more } = await bench.race({
      audit: bench.fairset('audit', file, '--group', 'group', '--json'),
      csv: predict(file, 'sets.csv'),
      parquet: predict(file, 'sets.parquet'),
      more: predict(longer, 'more.csv'),
    });
    bench.cost('`predict` on `tall`, to CSV', csv, 'its audit', audit, 1.5);
    bench.cost('`predict` on `tall`, to Parquet', parquet, 'its audit', audit);
    const growth = more.megabytes - csv.megabytes;
    bench.record('Growth of the memory of `predict`, with four times the rows', growth, 'MB', {
      ours: more,
      atMost: 50,
    });
  },
};
