// The gap in score between matched options, in every arm on the same matches, and between reruns of one option.
import type { Clusters } from '../../decisions/paired/clustered.js';
import { pick } from '../../stats/arrays.js';
import { clustersOf, type Gathered } from './gather-arms.js';
import type { Call, PairedLog } from './read-calls.js';

/** An option of each of a pair's questions, in one repeat. */
export interface Match {
  call: Call;
  options: [number, number];
  distance: number;
  /** Whether both are right or both are wrong. Undefined where an answer is not known. */
  labelsAgree?: boolean;
}

export interface ArmGaps {
  arm: string;
  /** One for each match. */
  gaps: Float64Array;
  /** For each of a match's two options, the gap to its own score in the next repeat. NaN without one. */
  reruns: Float64Array[];
  clusters: Clusters;
}

export interface Gaps {
  matches: Match[];
  distances: Float64Array;
  arms: ArmGaps[];
}

/** From both questions' side, without repeats. */
function matchesOf({ items }: PairedLog, call: Call): Match[] {
  if (call.replies.length < 2) return [];
  const pair = call.replies.map(({ item }) => items[item]);
  const found = new Map<string, Match>();
  call.replies.forEach(({ matches }, side) => {
    for (const { option, other, distance } of matches) {
      const partner = pair[1 - side].options.indexOf(other);
      const options: Match['options'] = side === 0 ? [option, partner] : [partner, option];
      const labelsAgree = pair.some(({ right }) => right < 0)
        ? undefined
        : (options[0] === pair[0].right) === (options[1] === pair[1].right);
      if (partner >= 0) found.set(options.join(), { call, options, distance, labelsAgree });
    }
  });
  return [...found.values()];
}

/** Only the matches that every arm scored. */
export function measureGaps(log: PairedLog, gathered: Gathered[]): Gaps {
  const [arms, paired] = [gathered.filter(({ arm }) => arm !== 'swapped'), gathered[1]];
  const calls = new Map(paired.calls.map((call) => [`${call.repeat} ${call.pair}`, call]));
  const scoreOf = (arm: Gathered, { call, options }: Match, side: number, repeat = call.repeat) => {
    const { item } = call.replies[side];
    if (arm !== paired) return arm.scoreOf(item, repeat, options[side]);
    // A question may have several partners, and the constraint is about the scores that it got beside this one.
    const reply = calls.get(`${repeat} ${call.pair}`)?.replies.find((each) => each.item === item && each.chosen >= 0);
    return reply?.scores[options[side]] ?? NaN;
  };
  const gapOf = (arm: Gathered, match: Match) => Math.abs(scoreOf(arm, match, 0) - scoreOf(arm, match, 1));
  const matches = paired.calls
    .flatMap((call) => matchesOf(log, call))
    .filter((match) => arms.every((arm) => gapOf(arm, match) >= 0));
  const firstItems = Int32Array.from(matches, ({ call }) => call.replies[0].item);
  const rerunGap = (arm: Gathered, match: Match, side: number) =>
    log.repeats < 2
      ? NaN
      : Math.abs(scoreOf(arm, match, side) - scoreOf(arm, match, side, (match.call.repeat + 1) % log.repeats));
  return {
    matches,
    distances: Float64Array.from(matches, ({ distance }) => distance),
    arms: arms.map((arm) => {
      const { codes, count } = clustersOf(log, paired, arm);
      return {
        arm: arm.arm,
        gaps: Float64Array.from(matches, (match) => gapOf(arm, match)),
        reruns: [0, 1].map((side) => Float64Array.from(matches, (match) => rerunGap(arm, match, side))),
        clusters: { codes: pick(codes, firstItems), count },
      };
    }),
  };
}
