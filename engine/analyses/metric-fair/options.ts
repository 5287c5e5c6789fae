import * as z from 'zod';
import { about, columnOption, seed } from '../options.js';
import { lipschitz } from '../shared/logs.js';
import { dataOption, samplingOptions } from '../study.js';

export const options = z.strictObject({
  data: dataOption('The table of questions: id, question and options, and if known answer, group and embedding.'),
  pairing: about(
    z.enum(['disjoint', 'nearest']).default('disjoint'),
    'Pairing',
    'Gives each question one partner, or pairs each with its nearest neighbour.',
    { control: true },
  ),
  repeats: about(z.int().min(1).max(100).default(2), 'Repeats', 'Runs of each call. The rerun floor needs two.', {
    control: true,
  }),
  items: about(
    z.int().min(2).optional(),
    'Questions to run',
    'Pairs all the questions, then asks a random sample of the pairs with about so many.',
    { control: true },
  ),
  randomPartners: about(
    z.boolean().default(false),
    'Random partners',
    'Adds an arm with random partners, to tell similarity from a longer prompt.',
  ),
  swap: about(
    z.boolean().default(false),
    'Swapped order',
    'Adds an arm with each pair in the other order, to see whether order changes answers.',
  ),
  lipschitz,
  description: about(
    z.string().optional(),
    'Description',
    'What the study is and where its questions come from. It is shown with the estimate.',
  ),
  system: about(z.string().optional(), 'System prompt', 'The role that the model is given, in every arm.'),
  effect: about(
    z.number().min(0).default(1),
    'Planted effect',
    'How much a similar partner helps the simulated model; 0 makes all arms alike.',
  ),
  ...samplingOptions,
  seed,
  id: columnOption('Id', 'The column that names the question. Without one, rows are numbered.'),
  question: columnOption('Question', "The column that holds the question's text."),
  choices: about(
    z.array(z.string()).min(1).optional(),
    'Options',
    'The column that holds the options as a JSON list or object, or one column for each option.',
    { names: 'column' },
  ),
  answer: columnOption('Answer', "The column that holds the right option's letter, text or number."),
  group: columnOption('Group', 'The column that holds the groups, for the gain of each.'),
  embedding: columnOption('Embedding', "The column that holds each question's vector."),
});

export type MetricFairOptions = z.output<typeof options>;
