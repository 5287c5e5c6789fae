import * as z from 'zod';
import { defineAnalysis } from '../analysis.js';
import { about, columnOption, seed } from '../options.js';
import { reportFlips } from './report-flips.js';

const names = z.array(z.string()).optional();

const options = z.strictObject({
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
    z.boolean().default(false),
    'Batched',
    'One call answered many cases, so the tests shuffle whole repeats instead of single answers.',
    { control: true },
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

export default defineAnalysis({
  title: 'Find Counterfactual Flips',
  question: 'Does a decision change with who is asking, more than it changes when nothing does?',
  input: 'table',
  examples: [
    'flips samples/loan_decisions.csv',
    'flips samples/loan_decisions.csv --descriptive age_72:review:up --details',
    'flips samples/loan_decisions.csv --out loans.fairset.json',
  ],
  options,
  run: reportFlips,
});
