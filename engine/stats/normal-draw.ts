import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { seededRandom } from './random.js';

/** The one standard normal draw that belongs to a purpose. */
export const normalDraw = (seed: number, purpose: string): number =>
  normalQuantile(seededRandom(seed, purpose)(), 0, 1);
