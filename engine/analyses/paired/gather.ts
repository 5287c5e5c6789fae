// Each arm's answer to each question in each repeat, and its gaps in score between matched options.
import type { Answers } from '../../core/decision-logs.js';
import { caseMeans } from '../../decisions/flips/answers.js';
import type { Clusters } from '../../decisions/paired.js';
import { componentsOf } from '../../decisions/pairing/pairs.js';
import { type Arm, ARMS, type PairedCall, type PairedLog, type ScoredReply } from '../../inputs/logs/paired-log.js';
import { mean, pick } from '../../stats/arrays.js';

export interface Gathered {
  arm: Arm;
  calls: PairedCall[];
  /** The chosen option, by question and repeat. NaN where no reply was valid. */
  answers: Answers;
  /** The mean score of an option over a repeat's valid replies, or NaN. */
  scoreOf: (item: number, repeat: number, option: number) => number;
  /** For each question: the share of its repeats that were right, counting invalid ones as wrong, and the same without them. */
  right: Float64Array;
  rightIfValid: Float64Array;
  /** Of the questions with several valid replies in a repeat, the share whose replies chose differently. */
  conflicts: number;
}

function gather({ items, repeats, calls: all }: PairedLog, arm: Arm, isPaired: Uint8Array): Gathered {
  const calls = all.filter((call) => call.arm === arm);
  const valid = Array<ScoredReply[] | undefined>(items.length * repeats).fill(undefined);
  for (const { repeat, replies } of calls) {
    for (const reply of replies)
      (valid[reply.item * repeats + repeat] ??= []).push(...(reply.chosen < 0 ? [] : [reply]));
  }
  const meanScore = (replies: ScoredReply[] = [], option: number) =>
    mean(replies.map(({ scores }) => scores[option] ?? NaN));
  const conflicts: number[] = [];
  const values = Float64Array.from(valid, (replies, at) => {
    if (!replies?.length || !isPaired[Math.floor(at / repeats)]) return NaN;
    const agree = replies.every(({ chosen }) => chosen === replies[0].chosen);
    if (replies.length > 1) conflicts.push(Number(!agree));
    if (agree) return replies[0].chosen;
    const scores = items[replies[0].item].options.map((_, option) => meanScore(replies, option) || 0);
    return scores.indexOf(Math.max(...scores));
  });
  const shareRight = (ifInvalid: number) => {
    const graded = values.map((chosen, at) => {
      const item = Math.floor(at / repeats);
      if (!valid[at] || !isPaired[item] || items[item].right < 0) return NaN;
      return Number.isNaN(chosen) ? ifInvalid : Number(chosen === items[item].right);
    });
    return caseMeans({ repeats, values: graded }, items.length);
  };
  return {
    arm,
    calls,
    answers: { repeats, values },
    right: shareRight(0),
    rightIfValid: shareRight(NaN),
    conflicts: mean(conflicts),
    scoreOf: (item, repeat, option) => meanScore(valid[item * repeats + repeat], option),
  };
}

/** The arms of the log, `single` and `paired` first. Questions that had no partner are left out of all of them. */
export function gatherArms(log: PairedLog): { arms: Gathered[]; alone: number[] } {
  const isPaired = new Uint8Array(log.items.length);
  for (const { arm, replies } of log.calls)
    if (arm === 'paired' && replies.length === 2) for (const { item } of replies) isPaired[item] = 1;
  const arms = ARMS.filter((arm) => log.calls.some((call) => call.arm === arm)).map((arm) =>
    gather(log, arm, isPaired),
  );
  return { arms, alone: [...isPaired.keys()].filter((item) => !isPaired[item]) };
}

/** Questions that ever share a call in these arms are one cluster. */
export const clustersOf = ({ items }: PairedLog, ...arms: Gathered[]): Clusters =>
  componentsOf(
    items.length,
    arms.flatMap(({ calls }) => calls.map(({ replies }) => replies.map(({ item }) => item))),
  );

/** An option of each of a pair's questions, in one repeat. */
export interface Match {
  call: PairedCall;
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
function matchesOf({ items }: PairedLog, call: PairedCall): Match[] {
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
