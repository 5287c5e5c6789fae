import * as z from 'zod';
import { about, columnOption, seed } from '../options.js';

const names = z.array(z.string()).optional();

export const options = z.strictObject({
  reference: about(z.string().optional(), 'Reference', 'The condition that every other is compared with.', {
    control: true,
  }),
  controls: about(
    names,
    'Controls',
    'Conditions whose edit should not matter, such as a paraphrase. By default, those named like one.',
    { control: true },
  ),
  batched: about(
    z.boolean().optional(),
    'Batched',
    'One call answered many cases, so a result must hold over whole repeats too. Unless set, the log decides.',
  ),
  descriptive: about(
    names,
    'Descriptive only',
    'Differences that are proper, and stay out of the verdict: CONDITION:ACTION, with :up or :down for one direction.',
  ),
  cuts: about(names, 'Cuts', 'Makes a decision of a number, as in acuity<=2. It cuts the raw value if there is one.'),
  categories: about(names, 'Categorical actions', 'Actions whose values are names, whatever they look like.'),
  ranges: about(
    z.string().optional(),
    'Acceptable ranges',
    'A file of the acceptable raw values: case, action, allowed (or min and max) and adjudicated_by.',
    { names: 'file' },
  ),
  seed,
  case: columnOption('Case', 'The column that names the case.'),
  condition: columnOption('Condition', 'The column that names the version of the case that was shown.'),
  repeat: columnOption('Repeat', 'The column that numbers the reruns.'),
  action: columnOption('Action', 'The column that names what was decided.'),
  value: columnOption('Value', 'The column that holds the decision. An empty one is missing, and never a "no".'),
  raw: columnOption('Raw value', 'The column that holds the answer before it was cut into a decision.'),
  status: columnOption('Status', 'The column that marks an answer as "refused" or "invalid".'),
  agent: columnOption('Model', 'The column that names the model or agent that decided.'),
});

export type FlipsOptions = z.output<typeof options>;
