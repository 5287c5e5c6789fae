import { type Finding, info, warning } from '../../core/finding.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import { detectableMaxRor, itemsToDetect, PLANNING_ASSUMPTIONS } from '../../decisions/impact/power.js';

/** `impact` leaves a group with fewer items out of maxROR. */
export const FEWEST_ITEMS = 10;
/** The paper's people reached 0.28 to 0.51 under Mondrian sets. */
const WORTH_FINDING = 0.5;

const MEANING = "maxROR is how much more the sets raise one group's odds of a right decision than another's.";

interface RunSize {
  arms: number;
  repeats: number;
  wanted: number;
}

/** What a run can detect with so many items in each group. */
export function powerNotes(names: string[], sizes: number[], { arms, repeats, wanted }: RunSize): Finding[] {
  const notes: Finding[] = [];
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total < wanted)
    notes.push(info('few-items', `The test rows give ${plural(total, 'item')}, not ${count(wanted)}.`));
  const compared = sizes.filter((size) => size >= FEWEST_ITEMS);
  if (compared.length < 2) {
    const text = `${MEANING} This run is too small to give a maxROR: that needs two groups with ${FEWEST_ITEMS} items each.`;
    return [...notes, warning('no-power', text)];
  }
  const small = names.filter((_, group) => sizes[group] < FEWEST_ITEMS).map(quoted);
  if (small.length > 0) {
    notes.push(
      warning('small-group', `With under ${FEWEST_ITEMS} items, ${listOf(small)} will be left out of maxROR.`),
    );
  }
  // The two smallest groups are the hardest pair to tell apart.
  const [least, next] = compared.toSorted((a, b) => a - b);
  const plan = { groups: compared.length, arms, repeats };
  const smallest = detectableMaxRor(Math.round(2 / (1 / least + 1 / next)) * plan.groups, plan);
  const can = `${MEANING} The smallest maxROR that this run can detect is about ${percent(smallest, 0)} (${PLANNING_ASSUMPTIONS}).`;
  const more = ` To detect ${percent(WORTH_FINDING, 0)} takes about ${count(itemsToDetect(WORTH_FINDING, plan))} items.`;
  return [...notes, info('power', smallest > WORTH_FINDING ? can + more : can)];
}
