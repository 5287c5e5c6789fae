// A model run in words, the same in the terminal, the panel and a notebook.
import type { RunEstimate, RunProgress, Tokens } from './model-run.js';
import { count, listOf, percent, plural } from './words.js';

const dollars = (cost: number): string => (cost > 0 && cost < 0.01 ? 'under $0.01' : `$${cost.toFixed(2)}`);
const tokenWords = ({ input, output }: Tokens): string => `${count(input)} in, ${count(output)} out`;

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

type Fact = [title: string, text: string];
const present = (facts: (Fact | false)[]) => facts.filter((fact) => fact !== false);

export function estimateFacts(estimate: RunEstimate): Fact[] {
  const { answers, shared, recorded, calls, embeddings, cost, simulated } = estimate;
  const saved = [
    shared > 0 && `${count(shared)} (${percent(shared / answers, 0)}) share a call with an identical request`,
    recorded > 0 && `${count(recorded)} are already in the journal`,
  ].filter(Boolean);
  return present([
    ['Model', estimate.model],
    ['Prompts hold', listOf(estimate.sends, Infinity)],
    ['Prompts go to', estimate.destination],
    ['Answers', [count(answers), ...saved].join('; ')],
    ['New calls', count(calls)],
    embeddings > 0 && ['To embed', plural(embeddings, 'text')],
    ['Tokens', `about ${tokenWords(estimate.tokens)}, and more if the model reasons`],
    !simulated && ['Cost', cost === undefined ? 'unknown: no price is set' : `${dollars(cost)}, by those tokens`],
  ]);
}

export function progressFacts(run: RunProgress): Fact[] {
  const { done, total, secondsLeft, cost, simulated } = run;
  return present([
    ['Done', `${count(done)} of ${count(total)}`],
    ['Invalid', count(run.invalid) + (run.refused > 0 ? `, of which ${count(run.refused)} refused` : '')],
    run.open > 0 && ['No answer', count(run.open)],
    !simulated && ['New calls', count(run.calls)],
    secondsLeft !== undefined && ['Rate', `${run.callsPerSecond.toFixed(1)} a second, ${run.concurrency} at once`],
    secondsLeft !== undefined && ['Time left', duration(secondsLeft)],
    !simulated && ['Tokens', tokenWords(run.tokens)],
    cost !== undefined && ['Cost', dollars(cost)],
    ...run.caveats.map((caveat): Fact => ['Note', caveat]),
  ]);
}

/** A header, then a row for each cell. */
export function progressGrid({ axes, cells }: RunProgress): string[][] {
  const graded = cells.some(({ right }) => right !== undefined);
  return [
    [...axes, 'Done', 'Left', 'Invalid', ...(graded ? ['Accuracy (provisional)'] : [])],
    ...cells.map(({ cell, done, total, invalid, right }) => [
      ...cell,
      ...[done, total - done, invalid].map(count),
      ...(graded ? [right === undefined ? '' : percent(right / done)] : []),
    ]),
  ];
}

export const UNFINISHED = 'The report covers only what is finished.';
