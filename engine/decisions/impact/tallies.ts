// A decision log as counts: the repeats of one item in one arm collapse into a few tallies.
import type { Decisions, Total } from '../../core/decision-logs.js';
import { range } from '../../stats/arrays.js';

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

export function tallyDecisions(log: Decisions): Tallies {
  const { arms, groups } = log;
  const most = log.item.length;
  const [cell, item, participant] = [0, 1, 2].map(() => new Int32Array(most));
  const [rows, difficulty, correct, adopted, invalid, covered, size] = Array.from(
    { length: 7 },
    () => new Float64Array(most),
  );
  const refused = log.refused && new Float64Array(most);
  // The latest tally of each cell, with and without adoption.
  const latest = new Int32Array(2 * arms * groups).fill(-1);
  const order = orderBy(log.item);
  let count = 0;
  for (let i = 0; i < most; i++) {
    const row = order[i];
    const ownCell = log.arm[row] * groups + log.group[row];
    const person = log.participant ? log.participant[row] : 0;
    const level = log.difficulty ? log.difficulty[row] : 0;
    const slot = 2 * ownCell + log.adopted[row];
    let k = latest[slot];
    if (k < 0 || item[k] !== log.item[row] || participant[k] !== person || difficulty[k] !== level) {
      k = latest[slot] = count++;
      cell[k] = ownCell;
      item[k] = log.item[row];
      participant[k] = person;
      difficulty[k] = level;
    }
    rows[k]++;
    correct[k] += log.correct[row];
    adopted[k] += log.adopted[row];
    invalid[k] += log.invalid[row];
    covered[k] += log.covered[row];
    size[k] += log.size[row];
    if (refused) refused[k] += log.refused![row];
  }
  const byPerson = log.participant && orderBy(participant.subarray(0, count));
  return {
    arms,
    groups,
    cell: cell.subarray(0, count),
    ...{ rows, difficulty, correct, adopted, invalid, covered, size, refused },
    byItem: runsOf(range(count), item),
    people: byPerson && { byParticipant: runsOf(byPerson, participant), byBoth: runsOf(byPerson, participant, item) },
  };
}
