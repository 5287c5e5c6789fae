// Options that several analyses share. `about` gives an option what flags, controls and docs show.
import * as z from 'zod';
import { type Finding, warning } from '../core/finding.js';
import { mention } from '../core/mention.js';
import type { OptionInfo } from '../core/request.js';
import { targetOf } from '../core/words.js';

export interface OptionMeta extends Pick<OptionInfo, 'names' | 'control'> {
  /** What gives the behaviour from before the option existed. A report of another release that lacks it reruns so. */
  off?: unknown;
}

export function about<Schema extends z.ZodType>(schema: Schema, title: string, help: string, more: OptionMeta = {}) {
  return schema.meta({ title, description: help, ...more });
}

export const columnOption = (title: string, help: string, more: OptionMeta = {}) =>
  about(z.string().optional(), title, help, { names: 'column', ...more });

export const fraction = z.number().gt(0).lt(1);

export const alpha = about(
  fraction.default(0.1),
  'α',
  'The share of rows that may be missed; 0.1 aims at 90% coverage.',
  {
    control: true,
  },
);

/** Other tools ask for the confidence level. Typed here, it would give tiny sets and a false all-clear. */
export function alphaFindings({ alpha: given }: { alpha?: unknown }): Finding[] {
  if (typeof given !== 'number' || given <= 0.5) return [];
  const meant = Number((1 - given).toPrecision(10));
  const text = `α = ${given} aims at ${targetOf(given)} coverage. For ${targetOf(meant)}, use ${mention('alpha', meant)}.`;
  return [warning('large-alpha', text)];
}

export const seed = about(z.int().min(0).default(0), 'Seed', 'Fixes the random split and every other random draw.');

export const minGroup = about(
  z.int().min(2).default(30),
  'Smallest group',
  'Groups with fewer test rows are listed but left out of gaps.',
);

export const group = about(
  z.array(z.string()).optional(),
  'Group',
  'The column that holds the groups. Give several for their intersections.',
  { names: 'column', control: true },
);

export const countOption = columnOption(
  'Count',
  'For a table of tallies: the column that says how many rows each line stands for.',
  { off: '' },
);

export const rowRoles = {
  group,
  bands: about(
    z.array(z.number()).min(1).optional(),
    'Bands',
    'Cuts a numeric group column: one number is how many equal bands, several are the cut points.',
  ),
  banded: columnOption('Banded column', 'The group column to cut into bands, where several hold numbers.'),
  split: columnOption('Split', 'The column that says which rows are for tuning, calibration and test.'),
  unit: columnOption('Unit', 'The column that names the person, where one person has several rows.'),
  time: columnOption(
    'Time',
    "The column that holds each row's time. Audits then also calibrate on earlier rows and test on later ones.",
    { off: '' },
  ),
  calibration: about(
    z.string().optional(),
    'Calibration file',
    'A second file that holds the calibration rows; the main file then holds the test rows.',
    { names: 'file' },
  ),
  where: about(
    z.array(z.string()).optional(),
    'Where',
    'Reads only the rows with this value in this column, written COLUMN=VALUE, such as one model of several.',
  ),
};

export const predictionRoles = {
  ...rowRoles,
  label: columnOption('Label', 'The column that holds the true label.'),
  probabilities: about(
    z.string().optional(),
    'Probabilities',
    'The probability columns, by their prefix or listed; or an .npy or .npz file with a row for each row of the table.',
  ),
  logits: about(z.string().optional(), 'Logits', 'Like probabilities, for logits.'),
  percent: about(
    z.boolean().optional(),
    'Percent',
    'A lone probability column is in percent. Unless set, its values decide.',
  ),
  outOf: about(
    z.number().positive().optional(),
    'Out of',
    "The top of a lone score column's scale, such as 10 for deciles.",
  ),
  scoreLabels: columnOption(
    "Scores' labels",
    'The column that says which class each score is for: the predicted class, or a list of classes by rank.',
    { off: '' },
  ),
  classes: about(
    z.array(z.string()).optional(),
    'Classes',
    'Names the columns of a matrix or the entries of a list, in order. One probability column is for the second class.',
  ),
};
