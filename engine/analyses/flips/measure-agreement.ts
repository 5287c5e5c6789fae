// Whether models find the same actions unstable.
import { spearman } from '../../decisions/flips/spearman.js';
import { seededRandom } from '../../stats/random.js';
import type { Measures } from './measure-log.js';
import { POOLED } from './read-layout.js';

export interface Agreement {
  model: string;
  other: string;
  actions: number;
  rho: number | null;
  p: number | null;
}

/** For each pair of models with floors for three actions in common. */
export function measureAgreement({ floors }: Measures, models: string[], seed: number): Agreement[] {
  const ranked = floors.filter((floor) => floor.kind !== 'score' && floor.action !== POOLED && floor.instability);
  const byModel = models.map(
    (name) =>
      new Map(ranked.filter((floor) => floor.model === name).map((floor) => [floor.action, floor.instability!.value])),
  );
  return models.flatMap((name, first) =>
    models.flatMap((other, second) => {
      const shared = [...byModel[first].keys()].filter((each) => byModel[second].has(each));
      if (second <= first || shared.length < 3) return [];
      const [x, y] = [first, second].map((at) => shared.map((each) => byModel[at].get(each)!));
      const found = spearman(x, y, seededRandom(seed, `agreement ${name} ${other}`));
      return [{ model: name, other, actions: shared.length, rho: found?.rho ?? null, p: found?.p ?? null }];
    }),
  );
}
