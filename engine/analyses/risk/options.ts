import * as z from 'zod';
import { about, columnOption, fraction, rowRoles, seed } from '../options.js';

const { group, bands, banded, split, calibration } = rowRoles;

export const options = z.strictObject({
  group,
  alpha: about(
    fraction.default(0.15),
    'α',
    'The risk that you accept: the mean loss of a document from errors left unflagged.',
    { control: true },
  ),
  doc: columnOption('Document', 'The column that names the document that a sentence belongs to.'),
  label: columnOption(
    'Label',
    'The column that says which sentences are errors: false ones, or important ones left out.',
  ),
  errorValue: about(z.string().optional(), 'Error value', 'The label that marks an error. Unless set, 1, true or yes.'),
  support: columnOption(
    'Support',
    "The column with the judge's score, from 0 to 1, that a summary sentence is supported.",
  ),
  importance: columnOption(
    'Importance',
    "The column with the judge's score, from 0 to 1, that a source sentence matters.",
  ),
  covered: columnOption(
    'Covered',
    "The column with the judge's score, from 0 to 1, that the summary covers a source sentence.",
  ),
  ...{ bands, banded, split, calibration, seed },
  minGroup: about(
    z.int().min(2).default(30),
    'Smallest group',
    'Groups with fewer test documents are listed but left out of gaps.',
  ),
});

export type RiskOptions = z.output<typeof options>;
