// Flips between two answers that are both acceptable. Bellibatlu and Singh 2026, arXiv 2609.03221.
import hypergeometric from '@stdlib/stats-base-dists-hypergeometric-pmf';
import type { Answers, CaseRange } from '../../core/decision-logs.js';
import type { Estimate, Gap } from '../../core/estimate.js';
import { sum } from '../../stats/arrays.js';
import { bootstrap, emptyRatio, intervalOf, type Ratio, unseenBound, valueOfRatio } from '../../stats/bootstrap.js';
import { sumDrawer } from '../../stats/discrete.js';
import { quantile } from '../../stats/quantile.js';
import type { Random } from '../../stats/random.js';

/** A binary action's answers, and for each whether its raw value was in the case's range. */
interface Judged extends Answers {
  accepted: Uint8Array;
}

interface RangeRate {
  rate: Gap | null;
  /** The same between reruns of the reference. */
  instability: number;
  /** Cases with a pair of acceptable answers. */
  cases: number;
}

export interface WithinRange {
  straddling: RangeRate;
  all: RangeRate;
  /** The share of the other condition's answers outside the range, and the same of the reference's. */
  outside: Estimate | null;
  referenceOutside: number;
}

/** Above this share of empty draws, the interval is withheld: it is given as 0 to 1. */
const MOST_UNDEFINED = 0.1;

function countCase({ values, accepted, repeats }: Judged, index: number) {
  const inRange = [0, 0];
  let answers = 0;
  for (let at = index * repeats; at < (index + 1) * repeats; at++) {
    if (Number.isNaN(values[at])) continue;
    answers++;
    inRange[values[at]] += accepted[at];
  }
  return { answers, no: inRange[0], yes: inRange[1], kept: inRange[0] + inRange[1] };
}

type CasePair = CaseRange & Record<'a' | 'b', ReturnType<typeof countCase>>;

/** The rates, of the straddling cases and of all, that shuffling each case's acceptable answers exceeds one time in twenty. */
function shuffledFloors(pairs: CasePair[], random: Random): number[] {
  return [pairs.filter(({ straddles }) => straddles), pairs].map((own) => {
    const terms = own.map(({ a, b }) => {
      const [yes, kept] = [a.yes + b.yes, a.kept + b.kept];
      const least = Math.max(0, yes - b.kept);
      const taken = Array.from({ length: Math.min(yes, a.kept) - least + 1 }, (_, k) => least + k);
      return {
        values: taken.map((k) => (k * (b.kept - yes + k) + (a.kept - k) * (yes - k)) / (a.answers * b.answers)),
        chances: taken.map((k) => (taken.length === 1 ? 1 : hypergeometric(k, kept, yes, a.kept))),
      };
    });
    const weight = sum(own.map(({ a, b }) => (a.kept * b.kept) / (a.answers * b.answers)));
    return quantile(sumDrawer(terms, random)(999), 0.95) / weight;
  });
}

/** `ranges` has an entry for each case, undefined where the case has no range. */
export function measureWithinRange(
  reference: Judged,
  other: Judged,
  ranges: (CaseRange | undefined)[],
  random: Random,
): WithinRange {
  const [flips, reruns, outside, referenceOutside] = [0, 1, 2, 3].map(() => emptyRatio(ranges.length));
  const put = ({ top, bottom }: Ratio, index: number, above: number, below: number, of: number) => {
    if (of > 0) [top[index], bottom[index]] = [above / of, below / of];
  };
  const pairs: CasePair[] = [];
  ranges.forEach((range, index) => {
    if (!range) return;
    const [a, b] = [countCase(reference, index), countCase(other, index)];
    if (a.answers * b.answers > 0) pairs.push({ ...range, a, b });
    put(flips, index, a.yes * b.no + a.no * b.yes, a.kept * b.kept, a.answers * b.answers);
    put(reruns, index, 2 * a.yes * a.no, a.kept * (a.kept - 1), a.answers * (a.answers - 1));
    put(outside, index, b.answers - b.kept, b.answers, b.answers);
    put(referenceOutside, index, a.answers - a.kept, a.answers, a.answers);
  });
  const straddling = (ratio: Ratio): Ratio => {
    const keep = (values: Float64Array) => values.map((value, index) => (ranges[index]?.straddles ? value : 0));
    return { top: keep(ratio.top), bottom: keep(ratio.bottom) };
  };
  const ratios = [straddling(flips), flips, outside];
  const counts = ratios.map(({ bottom }) => sum(bottom.map(Math.sign)));
  const estimates = bootstrap(ratios, random).map((drawn, k) => {
    if (!drawn) return null;
    if (drawn.undefinedShare > MOST_UNDEFINED) return { value: drawn.value, low: 0, high: 1 };
    return { ...intervalOf(drawn), ...(drawn.value === 0 && { high: unseenBound(counts[k]) }) };
  });
  const floors = shuffledFloors(pairs, random);
  const rateOf = (k: number, instability: number): RangeRate => ({
    rate: estimates[k] && !Number.isNaN(instability) ? { ...estimates[k], floor: floors[k] } : null,
    instability,
    cases: counts[k],
  });
  return {
    straddling: rateOf(0, valueOfRatio(straddling(reruns))),
    all: rateOf(1, valueOfRatio(reruns)),
    outside: estimates[2],
    referenceOutside: valueOfRatio(referenceOutside),
  };
}
