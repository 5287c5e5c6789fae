// A saved report gives the figures that it gave, and predicts what it predicted. Wording and advice are not pinned.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { rerunReport } from '../../engine/runtime/review/rerun.js';
import { root } from '../support/needs.js';
import { fairset, scratch } from '../support/run.js';
import { digestOf, PREDICTIONS, readJson, rowsFor, savedReports } from './pinned.mjs';

/** Intervals and floors that are now worked out better, as patterns over "analysis table row column". Values never move. */
const MOVED_INTERVALS: RegExp[] = [
  // These floors are 95th percentiles, and the mean between reruns has a column of its own.
  /^flips \w+ \S+ (flipRate|masd|range|straddling|inRange)$/,
  /^paired (arms|lipschitz|curve|gaps) \S+ (orderFlips|violations|excess|gap)$/,
  // The gaps of methods with thresholds by group count the luck of calibration.
  /^(audit|intervals) (methods|alphas|repeats) \S*(mondrian|group-clustered|equal-size) \w+Gap$/,
  /^audit frontier \S+ \w+Gap$/,
  // A scan allows for the three gaps of each column.
  /^scan columns \S+ \w+Gap$/,
];
/** Columns that count or rank verdicts, and so follow the intervals. */
const JUDGEMENTS: RegExp[] = [/^audit repeats .* realGaps$/];

/** Every numeric cell, by "analysis table row column". */
function figuresOf({ analysis, tables }): Map<string, any> {
  const cells = Object.entries<any>(tables).flatMap(([table, { keys, rows }]) =>
    rows.flatMap((row) =>
      Object.entries<any>(row).map(([column, cell]) => [
        `${analysis} ${table} ${keys.map((key) => row[key]).join('/')} ${column}`,
        cell,
      ]),
    ),
  );
  return new Map(cells.filter(([, cell]) => typeof cell === 'number' || cell?.value !== undefined));
}

/** Reports hold eight digits, and sums in another order may round the last one differently. */
const agree = (a, b) => a === b || Math.abs(a - b) <= 1e-12 + 2e-7 * Math.abs(a);

describe.each(savedReports())('%s', (file: string) => {
  const saved = readJson(file);
  let rerunning;
  const rerun = async () =>
    (await (rerunning ??= rerunReport({ report: saved, folder: path.join(root, file, '..') }, root))).report;

  async function differences(fields: string[], excused: RegExp[]) {
    const now = figuresOf(await rerun());
    return [...figuresOf(saved)]
      .filter(([place]) => !excused.some((pattern) => pattern.test(place)))
      .flatMap(([place, cell]) =>
        fields.flatMap((field) => {
          const [was, is] = [cell, now.get(place)].map(
            (one) => (typeof one === 'number' ? { value: one } : one)?.[field],
          );
          return was === undefined || agree(was, is) ? [] : [`${place} ${field}: ${was} is now ${is}`];
        }),
      );
  }

  it('keeps its values', async () => expect(await differences(['value'], JUDGEMENTS)).toEqual([]));

  it('keeps its intervals and floors', async () =>
    expect(await differences(['low', 'high', 'floor'], [...JUDGEMENTS, ...MOVED_INTERVALS])).toEqual([]));

  if (saved.calibration)
    it('keeps its thresholds', async () => expect((await rerun()).calibration).toMatchObject(saved.calibration));
});

describe('predict', () => {
  it.each<any>(readJson(PREDICTIONS))('$report, $method, batch of $batch', ({ report, method, batch, digest }) => {
    const rows = path.join(scratch({ 'rows.csv': rowsFor(report, batch, method) }), 'rows.csv');
    const { stdout, stderr, status } = fairset(['predict', report, rows, '--method', method]);
    expect(status, stderr).toBe(0);
    expect(digestOf(stdout)).toBe(digest);
  });
});
