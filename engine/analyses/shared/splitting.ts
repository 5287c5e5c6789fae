// Which rows calibrate, which are tested and how much each counts, for sets and intervals alike.
import * as z from 'zod';
import { Part } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, plural, quoted } from '../../core/words.js';
import type { Dataset, Experiment } from '../../conformal/experiment.js';
import { heaviest } from '../../conformal/threshold.js';
import { pick } from '../../stats/arrays.js';
import { summarise } from '../../stats/summary.js';
import type { RowFacts, RowRoles } from '../../inputs/predictions.js';
import { about, columnOption } from '../options.js';

const FOLDS = 10;
const SMALL_STUDY = 2000;

export const samplingOptions = {
  folds: about(
    z.int().min(1).max(100).optional(),
    'Folds',
    `Tests every row once, against thresholds from the other folds; 1 makes one split. Unless set, ${FOLDS} where under ${count(SMALL_STUDY)} rows have no split of their own, or all are marked for calibration.`,
    { off: 1 },
  ),
  weight: columnOption(
    'Weight',
    "The column that holds each row's sample weight. Figures and thresholds are then weighted.",
    { off: '' },
  ),
};

export type SamplingOptions = z.output<z.ZodObject<typeof samplingOptions>>;

export const datasetOf = ({ groups, units, parts, weights }: RowFacts): Dataset => ({
  groups: groups.codes,
  groupCount: groups.levels.length,
  units,
  parts,
  weights,
});

/** The folds that were asked for, or else those that suit the rows. */
export function chooseFolds(facts: RowFacts, isLabelled: (row: number) => boolean, given?: number): number {
  const { groups, parts, units, weights, allCalibrate } = facts;
  if (given === 1 || (given === undefined && parts?.includes(Part.calibration))) return 1;
  const people = new Set<number>();
  let rows = 0;
  for (let row = 0; row < groups.codes.length && (rows < SMALL_STUDY || people.size < (given ?? 2 * FOLDS)); row++) {
    if (!isLabelled(row) || parts?.[row] === Part.unused || weights?.[row] === 0) continue;
    people.add(units ? units[row] : row);
    rows++;
  }
  if (given === undefined) return people.size >= 2 * FOLDS && (rows < SMALL_STUDY || allCalibrate) ? FOLDS : 1;
  if (people.size >= given) return given;
  const found = `There are only ${count(people.size)} labelled ${units ? 'people' : 'rows'}, too few for ${given} folds`;
  throw new InputError('too-few-rows', `${found}. Lower ${mention('folds')}.`);
}

export function requireRows({ split }: Pick<Experiment, 'split'>, file: string, splitColumn?: string): void {
  for (const part of ['calibration', 'test'] as const) {
    if (split[part].length > 0) continue;
    const remedy = splitColumn
      ? `Mark some rows "${part}" in the column ${quoted(splitColumn)}, or pass ${mention('split', '')} to split at random.`
      : 'It takes at least a few hundred labelled rows.';
    throw new InputError('too-few-rows', `${file} has no labelled ${part} rows. ${remedy}`);
  }
}

/** Weights that differ much leave few rows' worth, whatever the file holds. */
function weightFinding({ split, grouping }: Experiment, weights: Float64Array, column: string): Finding {
  const own = pick(weights, split.calibration);
  const [tested, calibrated] = [grouping, { weights: own }].map((some) => summarise(some.weights!, some));
  const zeros = weights.filter((weight) => weight === 0).length;
  const sizes = `the ${count(tested.rows)} test rows have an effective sample size of ${count(tested.n)}, and the ${count(calibrated.rows)} calibration rows of ${count(calibrated.n)}`;
  const promise = `Coverage is promised for the population that the weights stand for, and for rows that weigh no more than those that set their threshold (at most ${Number(heaviest(own).toPrecision(3))}).`;
  const leftOut = zeros > 0 ? ` Left out ${plural(zeros, 'row')} of weight 0.` : '';
  return info('weighted', `Figures and thresholds are weighted by ${quoted(column)}: ${sizes}. ${promise}${leftOut}`);
}

/** The findings of the rows that were read, and then what the experiment did with them. */
export function samplingFindings(facts: RowFacts & { roles: RowRoles }, experiment: Experiment): Finding[] {
  const { folds = 1 } = experiment.settings;
  const findings = [
    ...facts.findings,
    ...(facts.weights ? [weightFinding(experiment, facts.weights, facts.roles.weight!)] : []),
  ];
  if (folds === 1) return findings;
  const whatever = facts.parts?.includes(Part.calibration) ? ', whatever part the input gives it' : '';
  const text = `Each of the ${count(experiment.test.index.length)} rows is tested once${whatever}, against thresholds from the other ${folds - 1} of ${folds} folds. The stored thresholds rest on all of them. For one split, add ${mention('folds', 1)}.`;
  const outdated = ['random-split', 'unit-in-both-parts'];
  return [...findings.filter(({ code }) => !outdated.includes(code)), info('folds', text)];
}
