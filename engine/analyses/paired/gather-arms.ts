// Each arm's answer to each question in each repeat.
import { type Answers, caseMeans } from '../../decisions/flips/answers.js';
import type { Clusters } from '../../decisions/paired/clustered.js';
import { componentsOf } from '../../decisions/pairing/components.js';
import { mean } from '../../stats/arrays.js';
import { type Arm, ARMS } from './log-format.js';
import type { Call, PairedLog, Reply } from './read-calls.js';

export interface Gathered {
  arm: Arm;
  calls: Call[];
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
  const valid = Array<Reply[] | undefined>(items.length * repeats).fill(undefined);
  for (const { repeat, replies } of calls) {
    for (const reply of replies)
      (valid[reply.item * repeats + repeat] ??= []).push(...(reply.chosen < 0 ? [] : [reply]));
  }
  const meanScore = (replies: Reply[] = [], option: number) => mean(replies.map(({ scores }) => scores[option] ?? NaN));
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
