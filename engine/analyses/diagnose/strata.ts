// Coverage within what is known of each row: its group, its class, and the size of its set or interval.
import type { Categorical } from '../../core/columns.js';
import { independentRows, type Law } from '../../conformal/coverage-law/law.js';
import { binsOf, cutsAt } from '../../conformal/diagnostics/bins.js';
import type { Stratum } from '../../conformal/diagnostics/covgap.js';
import { pick, positionsByCode } from '../../stats/arrays.js';
import { summariseByGroup } from '../../stats/summary.js';
import { formatNumber } from '../../report/format.js';
import type { Examined, Subject } from './subjects.js';

export interface NamedStratum extends Stratum {
  name: string;
}

export interface Strata {
  /** The law of a threshold that all rows share. */
  law: Law;
  groups: NamedStratum[];
  classes?: NamedStratum[];
  sizes: NamedStratum[];
}

export const EMPTY_SETS = 'empty';
const SIZE_BINS = { cuts: [0, 1, 2, 3, 10], names: [EMPTY_SETS, '1', '2', '3', '4–10', '11+'] };

/** Fifths of the widths, with equal widths kept together. */
function widthBins(widths: ArrayLike<number>): typeof SIZE_BINS {
  const cuts = cutsAt(widths, [0.2, 0.4, 0.6, 0.8]);
  if (cuts.length === 0) return { cuts, names: ['all widths'] };
  const rounded = cuts.map((cut) => formatNumber(cut, 'number'));
  const ends = new Set(rounded).size === cuts.length ? rounded : cuts.map(String);
  return {
    cuts,
    names: [...ends.map((end, b) => (b === 0 ? `up to ${end}` : `${ends[b - 1]} to ${end}`)), `over ${ends.at(-1)}`],
  };
}

const sizeBins = (kind: Examined['kind'], sizes: ArrayLike<number>) => (kind === 'sets' ? SIZE_BINS : widthBins(sizes));

/** The positions of the test rows in each bin of sizes that has any. */
export function placesBySize(kind: Examined['kind'], sizes: ArrayLike<number>): Map<string, Int32Array> {
  const { cuts, names } = sizeBins(kind, sizes);
  const bins = positionsByCode(binsOf(sizes, cuts), names.length);
  return new Map(bins.flatMap((places, bin) => (places.length > 0 ? [[names[bin], places]] : [])));
}

export function stratify({ kind, read, classes, test }: Examined, subject: Subject, alpha: number): Strata {
  const { name, calibration, covered, sizes } = subject;
  const units = read.units && pick(read.units, test);
  const law = { n: calibration ? independentRows(calibration, read.units) : Infinity, alpha };
  const strata = (codes: ArrayLike<number>, names: string[], laws?: Law[]) =>
    summariseByGroup(covered, { codes, count: names.length, units }).map((summary, s) => ({
      name: names[s],
      summary,
      law: laws?.[s] ?? law,
    }));
  const within = ({ codes, levels }: Categorical, ownThresholds: boolean) => {
    const own = calibration && ownThresholds ? positionsByCode(pick(codes, calibration), levels.length) : undefined;
    const laws = own?.map((positions) => ({ n: independentRows(pick(calibration!, positions), read.units), alpha }));
    return strata(pick(codes, test), levels, laws);
  };
  const { cuts, names } = sizeBins(kind, sizes);
  return {
    law,
    groups: within(read.groups, name.endsWith('mondrian')),
    classes: classes && within(classes, name === 'class-conditional'),
    sizes: strata(binsOf(sizes, cuts), names).filter(({ summary }) => summary.rows > 0),
  };
}
