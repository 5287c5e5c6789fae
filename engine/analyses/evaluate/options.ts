import * as z from 'zod';
import { about, columnOption } from '../options.js';
import { methodOptions, methodsOption, scoringOptions } from '../shared/set-options.js';
import { dataOption, samplingOptions } from '../study.js';

const { group, alpha, score, temperature, ...otherScoring } = scoringOptions;

export const options = z.strictObject({
  data: dataOption('The table of predictions, with the columns that describe each item.'),
  group,
  alpha,
  score,
  methods: methodsOption(['marginal', 'mondrian', 'label-clustered', 'equal-size']),
  items: about(z.int().min(2).default(400), 'Items', 'How many test rows to decide on, spread evenly over the groups.'),
  repeats: about(z.int().min(1).default(10), 'Repeats', 'How many times each item is decided in each arm.'),
  task: about(z.string().optional(), 'Task', 'A sentence that tells the model what the items and the labels are.'),
  show: about(
    z.array(z.string()).optional(),
    'Columns shown',
    'The columns that the model sees. Unless set, all that play no other part, or none beside an image or a sound.',
    { names: 'column' },
  ),
  media: columnOption('Files', "The column that holds the path of each item's image or audio file."),
  template: about(
    z.string().optional(),
    'Template',
    'Replaces the prompt. It must hold {{suggestion}}, and may hold {{task}}, {{item}}, {{labels}} and {{any column}}.',
  ),
  suggestion: about(
    z.string().optional(),
    'Suggestion',
    'Replaces the sentence that offers the set. It must hold {{set}}, and may hold {{coverage}}.',
  ),
  ...samplingOptions,
  ...otherScoring,
  scoreTemperature: about(
    temperature,
    'Score temperature',
    'What an audit calls temperature: it flattens the probabilities.',
  ),
  ...methodOptions,
});

export type EvaluateOptions = z.output<typeof options>;
