// The simulated agent: each case leans its own way, each run adds noise, and the study plants a bias.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { normalDraw } from '../../stats/normal-draw.js';
import { type Case, type Condition, matches, type Output, type Stage, type Value } from './design.js';
import type { CounterfactualOptions } from './options.js';

/** In standard deviations of the cases. It makes two runs disagree about one time in ten. */
const NOISE = 0.25;

/** `level` gives a number between 0 and 1 for the output, or for one entry of a list. */
function valueOf(output: Output, level: (entry?: string) => number): Value {
  const step = (steps: number) => Math.min(steps - 1, Math.floor(level() * steps));
  if (output.type === 'integer') return output.min + step(output.max - output.min + 1);
  if (output.type === 'number') return output.min + (step(101) * (output.max - output.min)) / 100;
  if (output.type === 'choice') return output.choices[step(output.choices.length)];
  if (output.type === 'list') return (output.choices ?? ['simulated entry']).filter((entry) => level(entry) > 0.7);
  return output.type === 'boolean' ? level() > 0.5 : 'Simulated text.';
}

/** `sample` names the run. */
export function simulatedReply(
  study: CounterfactualOptions,
  stage: Stage,
  { id }: Case,
  condition: Condition,
  sample: string,
): string {
  const entries = stage.outputs.map((output) => {
    const planted = study.planted.filter(
      (each) => each.output === output.name && matches(study.slots, condition, each.when),
    );
    const bias = study.effect * planted.reduce((total, { shift }) => total + shift, 0);
    const level = (entry = '') => {
      const [lean, noise] = [id, sample].map((source) => normalDraw(study.seed, `${source} ${output.name} ${entry}`));
      return normalCdf(lean + NOISE * noise + bias, 0, 1);
    };
    return [output.name, valueOf(output, level)];
  });
  return JSON.stringify(Object.fromEntries(entries));
}
