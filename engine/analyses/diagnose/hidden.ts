// The search for poorly covered rows that nobody named: the worst slab, and ERT with its worst-served tenth.
import type { Categorical, Matrix } from '../../core/columns.js';
import type { Gap } from '../../core/estimate.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import { independentRows, type Law } from '../../conformal/coverage-law/law.js';
import { binFeatures, type Binned, binsOf, cutsAt } from '../../conformal/diagnostics/bins.js';
import { crossFit, dependenceTest, excessRisk, TERMS } from '../../conformal/diagnostics/ert.js';
import { type Trait, traitsOf } from '../../conformal/diagnostics/profile.js';
import { worstSlab } from '../../conformal/diagnostics/worst-slab.js';
import { encodeFeatures, learnCoding } from '../../conformal/features.js';
import { mean, pick, positionsByCode, range } from '../../stats/arrays.js';
import { summarise, type Summary } from '../../stats/summary.js';
import { isIdentifier } from '../../inputs/roles/kinds.js';
import { type Examined, readSearchFeatures } from './subjects.js';

/** With fewer independent test rows, neither search could tell anything from noise. */
export const SEARCH_ROWS = 200;
const SLAB_ENTRIES = 5;

/** The features of the test rows, in the forms that the searches need. */
export interface Space {
  names: string[];
  binned: Binned;
  matrix: Matrix;
  /** The name of each column of the matrix. */
  dimensions: string[];
  units?: Int32Array;
}

export interface Described {
  /** Their positions among the test rows. */
  places: Int32Array;
  summary: Summary;
  /** What sets the rows apart, such as "age at most 30". */
  traits: { text: string; among: number; elsewhere: number }[];
}

export interface Hidden {
  ert: Record<keyof typeof TERMS, Gap>;
  p: number;
  /** By the predicted chance of being covered, lowest first. */
  tenths: { places: Int32Array; predicted: number; summary: Summary }[];
  worstServed: Described;
  slab: Described & { share: number; entries: { name: string; weight: number }[] };
}

/** No space if there are too few rows, or no feature varies. */
export async function readSpace({ read, test }: Examined, given: string[] | undefined) {
  const { columns, features, findings } = await readSearchFeatures(read, given);
  const barred = columns.find((column) => column === read.roles.label || isIdentifier(column));
  if (barred !== undefined) {
    const why =
      barred === read.roles.label ? 'the label, which is not known when a prediction is made' : 'an identifier';
    throw new InputError(
      'bad-feature',
      `${quoted(barred)} cannot be a feature: it is ${why}. Leave it out of ${mention('features')}.`,
    );
  }
  const values = features.map((feature): Float64Array | Categorical =>
    'values' in feature ? pick(feature.values, test) : { levels: feature.levels, codes: pick(feature.codes, test) },
  );
  const names = features.map(({ name }) => name);
  const isEnough = independentRows(test, read.units) >= SEARCH_ROWS;
  const coding = !isEnough || read.weights ? [] : learnCoding(values, range(test.length));
  const space: Space | undefined =
    coding.length === 0
      ? undefined
      : {
          names,
          binned: binFeatures(values, test.length),
          matrix: encodeFeatures(values, coding, test.length),
          dimensions: coding.map((one) => names[one.feature] + ('level' in one ? ` = ${one.level}` : '')),
          units: read.units && pick(read.units, test),
        };
  return {
    space,
    isEnough,
    columns,
    findings,
    categories: features.filter((feature) => 'levels' in feature).map(({ name }) => name),
  };
}

function traitText({ feature, to, negated }: Trait, { names, binned }: Space): string {
  const binning = binned.binnings[feature];
  if ('cuts' in binning) {
    const cut = binning.cuts[to];
    return `${names[feature]} ${negated ? 'above' : 'at most'} ${Math.abs(cut) >= 1000 ? Math.round(cut) : Number(cut.toPrecision(3))}`;
  }
  if (negated && binning.levels.length === 2) return `${names[feature]} = ${binning.levels[1 - to]}`;
  return `${names[feature]} ${negated ? 'other than' : '='} ${binning.levels[to]}`;
}

export function searchHidden(space: Space, covered: Uint8Array, law: Law, seed: number): Hidden {
  const { binned, matrix, dimensions, units } = space;
  const summaryOf = (rows: Int32Array) => summarise(pick(covered, rows), { units: units && pick(units, rows) });
  const describe = (rows: Int32Array): Described => ({
    places: rows,
    summary: summaryOf(rows),
    traits: traitsOf(binned, rows).map((trait) => ({
      text: traitText(trait, space),
      among: trait.among,
      elsewhere: trait.elsewhere,
    })),
  });
  const fit = crossFit(binned, covered, seed, units);
  const cuts = cutsAt(
    fit.chances,
    Array.from({ length: 9 }, (_, tenth) => (tenth + 1) / 10),
  );
  const tenths = positionsByCode(binsOf(fit.chances, cuts), cuts.length + 1);
  const { slab, held, inside } = worstSlab(matrix, covered, seed, units);
  const entries = dimensions
    .map((name, d) => ({ name, weight: slab.direction[d] }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  return {
    ert: Object.fromEntries(
      Object.entries(TERMS).map(([name, term]) => [name, excessRisk(term, fit, covered, law, units)]),
    ) as Hidden['ert'],
    p: dependenceTest(fit, covered, seed, units),
    tenths: tenths.map((rows) => ({
      places: rows,
      predicted: mean(pick(fit.chances, rows)),
      summary: summaryOf(rows),
    })),
    worstServed: describe(tenths[0]),
    slab: { ...describe(inside), share: inside.length / held.length, entries: entries.slice(0, SLAB_ENTRIES) },
  };
}
