// A decision log as counts: the repeats of one item in one arm collapse into a few tallies.
import type { Decisions, Total } from '../../core/decision-logs.js';
import { pick, range } from '../../stats/arrays.js';

/** Tally numbers in runs, one run for each cluster, and the cluster at each place in that order. */
export interface Clustering {
  order: Int32Array;
  cluster: Int32Array;
}

/** Decisions that share an item, a participant and every term of the model. Each `Total` is summed over them. */
export interface Tallies extends Record<Total | 'rows' | 'difficulty', Float64Array> {
  arms: number;
  groups: number;
  /** arm × groups + group. */
  cell: Int32Array;
  refused?: Float64Array;
  byItem: Clustering;
  people?: { byParticipant: Clustering; byBoth: Clustering };
}

/** Consecutive tallies that agree on both keys are one cluster. */
function runsOf(order: Int32Array, first: Int32Array, second = first): Clustering {
  const cluster = new Int32Array(order.length);
  for (let i = 1; i < order.length; i++) {
    const isSame = first[order[i]] === first[order[i - 1]] && second[order[i]] === second[order[i - 1]];
    cluster[i] = cluster[i - 1] + (isSame ? 0 : 1);
  }
  return { order, cluster };
}

/** Positions in the order of their codes; equal codes keep their order. */
function orderBy(codes: Int32Array): Int32Array {
  let most = 0;
  for (let i = 0; i < codes.length; i++) most = Math.max(most, codes[i]);
  const next = new Int32Array(most + 2);
  for (let i = 0; i < codes.length; i++) next[codes[i] + 1]++;
  for (let code = 1; code <= most; code++) next[code] += next[code - 1];
  const order = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) order[next[codes[i]]++] = i;
  return order;
}

export function totalByBin(values: ArrayLike<number>, of: Int32Array, bins: number): Float64Array {
  const totals = new Float64Array(bins);
  for (let k = 0; k < of.length; k++) totals[of[k]] += values[k];
  return totals;
}

/** Each row's tally, and each tally's first row. Tallies are in the order of their items. */
function findTallies({ arms, groups, arm, group, item, participant, difficulty, adopted }: Decisions) {
  const [of, firsts] = [new Int32Array(item.length), new Int32Array(item.length)];
  // The latest tally of each cell, with and without adoption.
  const latest = new Int32Array(2 * arms * groups).fill(-1);
  const order = orderBy(item);
  let count = 0;
  for (let i = 0; i < order.length; i++) {
    const row = order[i];
    const slot = 2 * (arm[row] * groups + group[row]) + adopted[row];
    const first = latest[slot] < 0 ? -1 : firsts[latest[slot]];
    const isSame =
      first >= 0 &&
      item[first] === item[row] &&
      participant?.[first] === participant?.[row] &&
      difficulty?.[first] === difficulty?.[row];
    if (!isSame) firsts[(latest[slot] = count++)] = row;
    of[row] = latest[slot];
  }
  return { of, firsts: firsts.subarray(0, count) };
}

export function tallyDecisions(log: Decisions): Tallies {
  const { arms, groups } = log;
  const { of, firsts } = findTallies(log);
  const total = (values: Uint8Array | Int32Array) => totalByBin(values, of, firsts.length);
  const [item, participant] = [pick(log.item, firsts), log.participant && pick(log.participant, firsts)];
  const byPerson = participant && orderBy(participant);
  return {
    ...{ arms, groups, cell: firsts.map((row) => log.arm[row] * groups + log.group[row]) },
    rows: total(new Uint8Array(of.length).fill(1)),
    difficulty: log.difficulty ? pick(log.difficulty, firsts) : new Float64Array(firsts.length),
    ...{ correct: total(log.correct), adopted: total(log.adopted), invalid: total(log.invalid) },
    ...{ covered: total(log.covered), size: total(log.size), refused: log.refused && total(log.refused) },
    byItem: runsOf(range(firsts.length), item),
    people: byPerson && { byParticipant: runsOf(byPerson, participant), byBoth: runsOf(byPerson, participant, item) },
  };
}
