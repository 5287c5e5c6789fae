// Tests for a log in which one call answered many cases. Its answers may move together, so whole repeats are shuffled.
import { type Chance, sampledTest, type Test } from '../../stats/chance-test.js';
import { mean, range } from '../../stats/arrays.js';
import { shuffle } from '../../stats/random.js';
import { type Answers, type Kind, meanOfPresent, withoutMissing } from './answers.js';

/** Each repeat's answer to every case. */
export function runsOf({ values, repeats }: Answers): Float64Array[] {
  return Array.from({ length: repeats }, (_, repeat) => values.filter((_, at) => at % repeats === repeat));
}

/** The mean difference of two runs, over the cases that both answered. */
export function runDifference(x: Float64Array, y: Float64Array, kind: Kind): number {
  const differences = withoutMissing(x.map((value, index) => Math.abs(value - y[index])));
  return mean(kind === 'score' ? differences : differences.map(Math.sign));
}

function shuffleRuns(
  first: number,
  runs: number,
  statistic: (a: number[], b: number[]) => number,
  chance: Chance,
): Test {
  const order = [...range(runs)];
  const measure = () => statistic(order.slice(0, first), order.slice(first)) || 0;
  const draw = (count: number) =>
    Float64Array.from({ length: count }, () => (shuffle(order, chance.random), measure()));
  return sampledTest(measure(), draw, chance.shuffles);
}

/** Whether a figure that each run has differs between two sets of runs. */
export function runMeansTest(first: number[], second: number[], chance: Chance): Test {
  const figures = [...first, ...second];
  const meanOf = (runs: number[]) => meanOfPresent(runs.map((run) => figures[run]));
  return shuffleRuns(first.length, figures.length, (a, b) => Math.abs(meanOf(a) - meanOf(b)), chance);
}

export function runExcessTest(first: Answers, second: Answers, kind: Kind, chance: Chance): Test {
  const runs = [...runsOf(first), ...runsOf(second)];
  const differences = runs.map((x) => runs.map((y) => (x === y ? NaN : runDifference(x, y, kind))));
  const between = (a: number[], b: number[]) => {
    let [total, pairs] = [0, 0];
    for (const x of a) {
      for (const y of b) {
        if (Number.isNaN(differences[x][y])) continue;
        total += differences[x][y];
        pairs++;
      }
    }
    return total / pairs;
  };
  const excess = (a: number[], b: number[]) => between(a, b) - meanOfPresent([between(a, a), between(b, b)]);
  return shuffleRuns(first.repeats, runs.length, excess, chance);
}
