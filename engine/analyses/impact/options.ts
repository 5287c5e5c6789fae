import * as z from 'zod';
import { about, columnOption, group, rowRoles, seed } from '../options.js';

export const options = z.strictObject({
  group,
  correlation: about(
    z.enum(['independence', 'exchangeable']).default('independence'),
    'Correlation',
    "The model's working correlation between decisions on one item. An exchangeable fit need not converge.",
    { control: true },
  ),
  adoption: about(
    z.boolean().default(true),
    'Adoption',
    'Has the model allow for whether the answer was in the set. Without that, odds ratios come from its coefficients.',
    { control: true },
  ),
  minGroup: about(
    z.int().min(2).default(10),
    'Smallest group',
    'Groups with fewer items are listed but left out of maxROR and of gaps.',
  ),
  seed,
  bands: rowRoles.bands,
  banded: rowRoles.banded,
  item: columnOption('Item', 'The column that names the item decided on.'),
  arm: columnOption('Arm', 'The column that names the arm: control, or the method whose set was shown.'),
  control: about(z.string().optional(), 'Control arm', 'The arm in which no set was shown, if it is not "control".'),
  label: columnOption('Label', 'The column that holds the true label.'),
  answer: columnOption('Answer', 'The column that holds the decision. An empty one is invalid, and counts as wrong.'),
  correct: columnOption(
    'Right or wrong',
    'The column that says whether the decision was right, in place of an answer.',
    { off: '' },
  ),
  sets: columnOption('Sets', 'The column that holds the set that was shown, if the log has them.'),
  armSets: about(
    z.array(z.string()).min(1).optional(),
    'Sets by arm',
    'Where each arm has a column of its own: ARM=COLUMN for each. Unless set, the columns that are named after the arms.',
  ),
  difficulty: columnOption('Difficulty', "The column that holds the size of the item's marginal set."),
  participant: columnOption('Participant', 'The column that names who decided, where several people did.'),
  labels: about(
    z.array(z.string()).min(1).optional(),
    'Label names',
    'The names of the labels numbered 0, 1, 2 and so on, where sets hold numbers.',
  ),
});

export type ImpactOptions = z.output<typeof options>;
