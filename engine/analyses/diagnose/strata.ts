// Coverage within what is known of each row: its group, its class, and the size of its set or interval.
import type { Categorical } from '../../core/columns.js';
import { independentRows, type Law } from '../../conformal/coverage-law/law.js';
import { binsOf, cutsAt } from '../../conformal/diagnostics/bins.js';
import type { Stratum } from '../../conformal/diagnostics/covgap.js';
import { pick, positionsByCode } from '../../stats/arrays.js';
import { type Shortfall, shortfalls } from '../../stats/shortfall.js';
import { summariseByGroup } from '../../stats/summary.js';
import { formatNumber } from '../../report/format.js';
import type { Standing } from '../shared/advice/standing.js';
import type { DiagnoseOptions } from './options.js';
import type { Examined, Subject } from './subjects.js';

export interface NamedStratum extends Stratum {
  name: string;
  /** Undefined where it was not judged. */
  shortfall?: Shortfall;
}

export interface Strata {
  /** The law of a threshold that all rows share. */
  law: Law;
  groups: NamedStratum[];
  classes?: NamedStratum[];
  sizes: NamedStratum[];
}

const EMPTY_SETS = 'empty';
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

export function stratify(
  { kind, read, classes, tested }: Examined,
  subject: Subject,
  { alpha, minGroup }: DiagnoseOptions,
): Strata {
  const { judged, calibration, covered, sizes } = subject;
  const lawOf = (rows?: Int32Array) => ({ n: rows ? independentRows(rows, read.units) : Infinity, alpha });
  const law = lawOf(calibration);
  const within = ({ codes, levels }: Categorical, standings: Standing[], by: 'group' | 'class') => {
    const hasOwn = calibration && [by, 'cell'].includes(judged.promises.covers);
    const own = hasOwn ? positionsByCode(pick(codes, calibration), levels.length) : undefined;
    return standings.map(({ summary, shortfall }, k) => ({
      ...{ name: levels[k], summary, shortfall },
      law: own ? lawOf(pick(calibration!, own[k])) : law,
    }));
  };
  const { cuts, names } = sizeBins(kind, sizes);
  const bySize = summariseByGroup(covered, { ...tested.grouping, codes: binsOf(sizes, cuts), count: names.length })
    .map((summary, bin) => ({ name: names[bin], summary, law }))
    .filter(({ summary }) => summary.rows > 0);
  // Empty sets always miss, and small bins show nothing.
  const telling = bySize.filter(({ name, summary }) => name !== EMPTY_SETS && summary.n >= minGroup);
  const short = shortfalls(
    telling.map(({ summary }) => ({ summary, calibrated: law.n })),
    1 - alpha,
  );
  return {
    law,
    groups: within(read.groups, judged.groups, 'group'),
    classes: classes && within(classes, judged.classes, 'class'),
    sizes: bySize.map((stratum) => ({ ...stratum, shortfall: short[telling.indexOf(stratum)] })),
  };
}
