// The simulated model: it half knows the answers, has a quirk for each option, and is noisy from run to run.
import { normalDraw } from '../../stats/normal-draw.js';
import { keyAt } from './prompt.js';
import { LETTERS } from './read-options.js';
import type { Question } from './read-questions.js';

/** In log-odds. */
const [KNOWLEDGE, QUIRK, NOISE] = [2, 2, 0.5];

/** `help` is the planted effect of a similar partner: it shrinks the quirks. `sample` names the call. */
export function simulatedReply(questions: Question[], help: number, seed: number, sample: string): string {
  const entries = questions.map(({ id, options, right }, at) => {
    const scores = options.map((_, option) => {
      const quirk = (QUIRK / (1 + 1.5 * help)) * normalDraw(seed, `${id} ${option}`);
      const odds =
        KNOWLEDGE * (Number(option === right) - 0.5) + quirk + NOISE * normalDraw(seed, `${sample} ${at} ${option}`);
      return Math.round(100 / (1 + Math.exp(-odds))) / 100;
    });
    const byLetter = Object.fromEntries(scores.map((score, option) => [LETTERS[option], score]));
    const features = ['the first fact that a real model would list', 'the second such fact'];
    return [keyAt(at), { features, scores: byLetter, answer: LETTERS[scores.indexOf(Math.max(...scores))] }];
  });
  return JSON.stringify(Object.fromEntries(entries));
}
