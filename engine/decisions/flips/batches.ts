// Where one call answered many cases, the answers of a repeat move together, and the repeats are the independent units.
import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import type { Answers, Kind } from '../../core/decision-logs.js';
import { mean, sum } from '../../stats/arrays.js';
import type { Test } from '../../stats/chance-test.js';
import { type Random, shuffle } from '../../stats/random.js';
import { answersOf, meanOfPresent } from './answers.js';

/** The chance that a ratio of two mean squares, with so many degrees of freedom, reaches `f`. */
const fTail = (f: number, above: number, below: number) =>
  betaCdf(below / (below + above * Math.max(0, f)), below / 2, above / 2);
const fPoint = (above: number, below: number) => (below / betaQuantile(0.05, below / 2, above / 2) - below) / above;

const squares = (values: number[]) => sum(values.map((value) => value * value));
const centred = (values: number[], centre = mean(values)) => values.map((value) => value - centre);

/** A result must pass both tests. */
export const stricter = (a: Test, b: Test): Test => ({ p: Math.max(a.p, b.p), floor: Math.max(a.floor, b.floor) });

/** Each repeat's answer to every case, without the repeats that have none. */
export function runsOf({ values, repeats }: Answers): Float64Array[] {
  const run = (repeat: number) =>
    Float64Array.from({ length: values.length / repeats }, (_, at) => values[at * repeats + repeat]);
  return Array.from({ length: repeats }, (_, repeat) => run(repeat)).filter((each) => !each.every(Number.isNaN));
}

/** The mean difference of two runs, over the cases that both answered. */
export function runDifference(x: Float64Array, y: Float64Array, kind: Kind): number {
  let [total, cases] = [0, 0];
  for (let at = 0; at < x.length; at++) {
    const difference = Math.abs(x[at] - y[at]);
    if (Number.isNaN(difference)) continue;
    total += kind === 'score' ? difference : Math.sign(difference);
    cases++;
  }
  return total / cases;
}

/** Student's test of a figure that each run has. */
export function runMeansTest(...figures: [number[], number[]]): Test {
  const [a, b] = figures.map((side) => side.filter((figure) => !Number.isNaN(figure)));
  const [difference, freedom] = [Math.abs(mean(a) - mean(b)), a.length + b.length - 2];
  if (freedom < 1) return { p: 1, floor: difference };
  const variance = ((squares(centred(a)) + squares(centred(b))) / freedom) * (1 / a.length + 1 / b.length);
  return {
    p: difference < 1e-12 ? 1 : fTail(difference ** 2 / variance, 1, freedom),
    floor: Math.sqrt(variance * fPoint(1, freedom)),
  };
}

/**
 * The excess of differences between two sets of runs over those within them, as an F test whose degrees of freedom
 * count how many ways the cases move independently (Box 1954; Bai and Saranadasa 1996).
 */
export function runExcessTest(first: Answers, second: Answers, kind: Kind): Test {
  const [a, b] = [runsOf(first), runsOf(second)];
  const freedom = a.length + b.length - 2;
  const [aa, bb, ab] = [
    [a, a],
    [b, b],
    [a, b],
  ].map(([xs, ys]) => {
    const table = xs.map((x) => ys.map((y) => runDifference(x, y, kind)));
    const usual = meanOfPresent(table.flat());
    return table.map((row) => row.map((difference) => (Number.isNaN(difference) ? usual : difference)));
  });
  // Gower's centring turns differences into the products of the runs' residuals.
  const products = (table: number[][]) => {
    const rows = table.map((row) => centred(row));
    const columnMeans = rows[0].map((_, at) => mean(rows.map((row) => row[at])));
    return squares(rows.flatMap((row) => row.map((value, at) => (value - columnMeans[at]) / 2)));
  };
  const variance = (sum(aa.flat()) / a.length + sum(bb.flat()) / b.length) / (2 * freedom);
  const excess = mean(ab.flat()) - 2 * variance;
  if (!(variance > 0)) return { p: excess > 0 && freedom > 0 ? 0 : 1, floor: 0 };
  const squared = (products(aa) + products(bb) + 2 * products(ab)) / freedom ** 2;
  // Few runs leave the count unsure, so not all of its bias is taken off.
  const bias = (variance ** 2 / freedom) * Math.max(0, 1 - 2 / freedom);
  const ways = Math.min(a[0].length, Math.max(1, variance ** 2 / (squared - bias)));
  const unit = variance * (1 / a.length + 1 / b.length);
  return { p: fTail(1 + excess / unit, ways, ways * freedom), floor: unit * (fPoint(ways, ways * freedom) - 1) };
}

/** For each case whose answers vary, how far each lies from their mean. Names are set against the first given. */
function residualsOf(answers: Answers, kind: Kind): number[][] {
  const { repeats, values } = answers;
  return Array.from({ length: repeats > 1 ? values.length / repeats : 0 }, (_, index) =>
    answersOf(answers, index),
  ).flatMap((present, index) => {
    if (present.every((value) => value === present[0])) return [];
    const figure = (value: number) => (kind === 'category' ? Number(value === present[0]) : value);
    const centre = mean(present.map(figure));
    return [
      Array.from(values.subarray(index * repeats, (index + 1) * repeats), (value) =>
        Number.isNaN(value) ? 0 : figure(value) - centre,
      ),
    ];
  });
}

/** The variance of the runs' totals, over what it would be if the cases were independent. */
const inflationOf = (cases: number[][]) =>
  squares(cases[0].map((_, repeat) => sum(cases.map((residuals) => residuals[repeat])))) / sum(cases.map(squares));

/** So much of a log shows well enough whether its cases move together in any direction. */
const SAMPLE = { blocks: 20, cases: 50, repeats: 12, shuffles: 99 };

/** The share of shuffles of each case's repeats after which the runs lie along as few directions as they do. */
function patternChance(all: number[][][], random: Random): number {
  const blocks = all
    .slice(0, SAMPLE.blocks)
    .map((cases) => cases.slice(0, SAMPLE.cases).map((each) => each.slice(0, SAMPLE.repeats)));
  const weights = blocks.map((cases) => 1 / sum(cases.map(squares)) ** 2 || 0);
  const concentration = () => {
    let total = 0;
    blocks.forEach((cases, block) => {
      for (let r = 0; r < cases[0].length; r++) {
        for (let s = 0; s <= r; s++) {
          let product = 0;
          for (const residuals of cases) product += residuals[r] * residuals[s];
          total += weights[block] * (r === s ? 1 : 2) * product * product;
        }
      }
    });
    return total;
  };
  const observed = concentration() * (1 - 1e-9);
  let reached = 1;
  for (let turn = 0; turn < SAMPLE.shuffles; turn++) {
    for (const cases of blocks) for (const residuals of cases) shuffle(residuals, random);
    if (!(concentration() < observed)) reached++;
  }
  return reached / (SAMPLE.shuffles + 1);
}

/**
 * Whether the answers of a repeat may move together, judged within conditions so that no effect looks like it. A small
 * log would hide a dependence strong enough to raise false alarms, so there a weaker sign is enough (Bancroft 1944).
 */
export function seemBatched(all: { answers: Answers; kind: Kind }[], random: Random): boolean {
  const blocks = all.map(({ answers, kind }) => residualsOf(answers, kind)).filter((cases) => cases.length > 1);
  if (blocks.length === 0) return false;
  const freedom = sum(blocks.map(([residuals]) => residuals.length - 1));
  const inflation = sum(blocks.map((cases) => (cases[0].length - 1) * inflationOf(cases))) / freedom;
  const level = Math.max(0.01, 0.25 * Math.min(1, 10 / freedom) ** 1.5);
  return fTail(inflation, freedom, 1e6) <= level || patternChance(blocks, random) <= Math.max(0.01, level / 2);
}
