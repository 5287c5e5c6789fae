// The log that the study `metric-fair` writes and `paired` reads: a row for each option of each question of each call.
import * as z from 'zod';
import { about } from '../options.js';

/** `swapped` is `paired` with the two questions in the other order. */
export const ARMS = ['single', 'paired', 'random', 'swapped'] as const;
export type Arm = (typeof ARMS)[number];

export const NEEDED_COLUMNS = ['arm', 'repeat', 'pair', 'id', 'option', 'score', 'chosen'] as const;

/** `match` is the partner's closest option. `correct` says whether this option is the right one. */
export const LOG_COLUMNS = [
  'model',
  ...NEEDED_COLUMNS,
  ...(['correct', 'group', 'distance', 'match', 'match_distance', 'status', 'calls', 'tokens'] as const),
] as const;

export type LogColumn = (typeof LOG_COLUMNS)[number];

export const lipschitz = about(
  z.number().positive().default(1),
  'Lipschitz constant',
  'Two matched options violate the constraint when their scores differ by more than this times their distance.',
  { control: true },
);
