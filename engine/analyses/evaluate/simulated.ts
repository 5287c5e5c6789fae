// The simulated decision-maker, which docs/models.md describes. It never sees the group.
import { seededRandom } from '../../stats/random.js';

/** The chance of knowing an item's label is drawn once for each item, evenly from this range. */
const KNOWS = { least: 0.1, most: 0.7 };
/** When it does not know, it guesses within the set so often, and otherwise among all labels. */
const TRUST = 0.9;

interface Decision {
  item: number;
  repeat: number;
  label: number;
  classes: number;
  /** In the order shown. Empty in control. */
  set: readonly number[];
}

export function simulatedChoice(seed: number, { item, repeat, label, classes, set }: Decision): number {
  const knows = KNOWS.least + (KNOWS.most - KNOWS.least) * seededRandom(seed, `knows ${item}`)();
  const random = seededRandom(seed, `decides ${item} ${repeat} ${set.join()}`);
  if (random() < knows) return label;
  return set.length > 0 && random() < TRUST ? set[Math.floor(random() * set.length)] : Math.floor(random() * classes);
}
