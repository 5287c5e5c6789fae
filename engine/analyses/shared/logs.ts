// What the studies and the analyses of their logs share.
import * as z from 'zod';
import { type Finding, warning } from '../../core/finding.js';
import { listOf, quoted } from '../../core/words.js';
import { about } from '../options.js';

export const isSimulatedModel = (name: string): boolean => /^simulated($|[^a-z])/i.test(name);

/** A headline, after whatever a reader must know before believing it. */
export function qualified(
  headline: string,
  models: readonly string[],
  findings: readonly Finding[],
  about = 'any real model',
): string {
  const simulated = models.filter(isSimulatedModel);
  const whose =
    simulated.length === models.length ? 'These answers' : `The answers of ${listOf(simulated.map(quoted))}`;
  return [
    simulated.length > 0 && `${whose} are simulated, and no evidence about ${about}.`,
    findings.some(({ code }) => code === 'unfinished') && 'The run stopped early.',
    headline,
  ]
    .filter(Boolean)
    .join(' ');
}

export const SIMULATED_LOG = warning(
  'simulated',
  'The log holds simulated answers. They show how the analysis works, and are no evidence about people or any real model.',
);

export const lipschitz = about(
  z.number().positive().default(1),
  'Lipschitz constant',
  'Two matched options violate the constraint when their scores differ by more than this times their distance.',
  { control: true },
);
