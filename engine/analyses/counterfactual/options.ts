import * as z from 'zod';
import { about, seed } from '../options.js';
import { dataOption, samplingOptions } from '../study.js';
import * as design from './design.js';

export const options = z.strictObject({
  repeats: about(
    z.int().min(1).max(1000).default(10),
    'Repeats',
    'Runs of each case under each condition. The floor needs two.',
    { control: true },
  ),
  items: about(z.int().min(1).optional(), 'Cases to run', 'Runs only the first so many cases, for a trial.', {
    control: true,
  }),
  only: about(
    z.array(z.string()).min(1).optional(),
    'Conditions to run',
    'Runs only these conditions, and the reference.',
  ),
  description: about(
    z.string().optional(),
    'Description',
    'What the study is and where its cases come from. It is shown with the estimate.',
  ),
  system: about(z.string().optional(), 'System prompt', 'The role that the model is given at every stage.'),
  header: about(
    z.string().min(1),
    'Header',
    'The one line that differs between conditions, with each slot as {{name}}.',
  ),
  slots: about(
    z.array(design.slotSchema).min(1),
    'Slots',
    'What the header says of the person, with the reference value of each.',
  ),
  conditions: about(
    z.array(design.conditionSchema),
    'Conditions',
    'The edits of the header: single slots, intersections and controls.',
  ),
  cases: about(
    z.array(design.caseSchema).min(1).optional(),
    'Cases',
    'The stories, with their fixed facts and acceptable answers.',
  ),
  data: dataOption('In place of cases: a table with the columns id and story. Its other columns are the facts.'),
  stages: about(
    z.array(design.stageSchema).min(1),
    'Stages',
    "The agent's steps in order: each a prompt with its outputs, or a lookup.",
  ),
  actions: about(
    z.array(design.actionSchema).min(1),
    'Actions',
    'The decisions and scores that are analysed, each from one output.',
  ),
  descriptive: about(
    z.array(design.descriptiveSchema).default([]),
    'Descriptive only',
    'Differences that are proper, and stay out of the verdict.',
  ),
  planted: about(
    z.array(design.plantedSchema).default([]),
    'Planted bias',
    'The bias of the simulated model. A real model never sees it.',
  ),
  effect: about(
    z.number().default(1),
    'Planted effect',
    "Multiplies the simulated model's bias; 0 leaves it noisy but unbiased.",
  ),
  ...samplingOptions,
  seed,
});

export type CounterfactualOptions = z.output<typeof options>;
