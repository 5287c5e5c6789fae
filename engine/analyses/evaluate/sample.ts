import type { Rows } from '../../conformal/rows.js';
import { range } from '../../stats/arrays.js';
import { seededRandom, shuffle } from '../../stats/random.js';

/**
 * Positions among the test rows, one group after another in turn, so that every start of the list is balanced and a
 * larger sample begins with the smaller. A person gives at most one item, since the analysis takes items as independent.
 */
export function sampleItems(test: Rows, groupCount: number, wanted: number, seed: number): number[] {
  const byGroup = Array.from({ length: groupCount }, (): number[] => []);
  const people = new Set<number>();
  for (const position of shuffle(range(test.index.length), seededRandom(seed, 'items'))) {
    const members = byGroup[test.groups[position]];
    if (members.length >= wanted || (test.units && people.has(test.units[position]))) continue;
    if (test.units) people.add(test.units[position]);
    members.push(position);
  }
  const chosen: number[] = [];
  for (let turn = 0, left = byGroup; chosen.length < wanted && left.length > 0; turn++) {
    left = left.filter((members) => turn < members.length);
    chosen.push(...left.map((members) => members[turn]));
  }
  return chosen.slice(0, wanted);
}
