// Who is covered less than promised, by some sets or intervals. Tables, verdicts and advice all read this one judgement.
import { isReal } from '../../../core/estimate.js';
import type { Fitted } from '../../../conformal/apply/calibration.js';
import type { Measurement } from '../../../conformal/measure.js';
import type { Method } from '../../../conformal/method.js';
import type { LabelledRows, ScoredRows } from '../../../conformal/rows.js';
import { rowsBehind, rowsNeeded } from '../../../conformal/threshold.js';
import { pairCodes, pick, tally } from '../../../stats/arrays.js';
import { type GapSettings, type GroupGap, meanGap } from '../../../stats/gap.js';
import { isShortOverall, LEFT_BEHIND, type Shortfall, shortfalls } from '../../../stats/shortfall.js';
import { type Grouping, summariseByGroup, type Summary } from '../../../stats/summary.js';

/** Sets are nearly full when they rule out under this share of the labels that they could. */
const RULED_OUT = 0.05;
/** Fewer rows than this can show nothing. */
export const FEWEST_ROWS = 5;
/** A small group lies far outside the others when it surely differs from the nearest by this share. */
const FAR = 0.1;
const MOST_CELLS = 2 ** 22;
const SMALL_CELLS_KEPT = 1000;

/** The coverage of a group, a class or a pair of the two. */
export interface Standing {
  group?: number;
  label?: number;
  summary: Summary;
  shortfall: Shortfall;
  /** The method itself promises not to leave it behind. */
  isPromised: boolean;
}

/** The rows that were tested. Intervals have no labels and no classes. */
export interface Tested {
  alpha: number;
  grouping: Grouping;
  labels?: Int32Array;
  classes?: string[];
  /** What `guarded` promises every class. */
  guard?: number;
  /** How many ways of grouping the rows are looked at. */
  comparisons?: number;
}

export type Promises = Pick<Method, 'covers' | 'needsGroup' | 'guardsClasses'>;

/** Sets or intervals, measured. Those of another tool have no training. */
export interface Candidate extends Measurement {
  name: string;
  counts: Record<'sizes' | 'covered', ArrayLike<number>>;
  training?: { calibration: ScoredRows };
  fitted?: Fitted;
}

export interface Judged extends Candidate {
  promises: Promises;
  /** Over all rows. */
  isShort: boolean;
  /** Nearly every label, or an endless interval. */
  isFull: boolean;
  groups: Standing[];
  classes: Standing[];
}

export const meanSize = ({ size, counts }: Candidate): number => size?.value ?? counts.sizes[0];

/** How many independent calibration rows have each code. */
const calibratedBy = ({ scores, weights }: ScoredRows, codes: ArrayLike<number>, count: number): ArrayLike<number> =>
  weights ? summariseByGroup(scores, { codes, count, weights }).map(({ n }) => n) : tally(codes, count);

function calibratedInAll({ training, fitted }: Candidate): number {
  return training && fitted ? rowsBehind(training.calibration, fitted.threshold) : Infinity;
}

/** `own` has the calibration rows of each part that has a threshold of its own; the others share that of `all` rows. */
function standings(
  parts: Pick<Standing, 'group' | 'label' | 'summary'>[],
  own: (number | undefined)[] | undefined,
  all: number,
  { alpha, comparisons }: Tested,
): Standing[] {
  const rates = parts.map(({ summary }, i) => ({ summary, calibrated: own?.[i] ?? all }));
  const found = shortfalls(rates, 1 - alpha, comparisons);
  return parts.map(({ group, label, summary }, i) => ({
    group,
    label,
    summary,
    shortfall: found[i],
    isPromised: own?.[i] !== undefined,
  }));
}

export function judge<Some extends Candidate>(candidate: Some, promises: Promises, tested: Tested): Some & Judged {
  const { alpha, grouping, labels, classes = [], guard = 0 } = tested;
  const { covers, guardsClasses } = promises;
  const calibration = candidate.training?.calibration as LabelledRows | undefined;
  const all = calibratedInAll(candidate);
  const rowsBy = (codes: 'groups' | 'labels', count: number) =>
    calibration && Array.from(calibratedBy(calibration, calibration[codes], count));
  const ofGroups = covers === 'group' || covers === 'cell' ? rowsBy('groups', grouping.count) : undefined;
  const ofClasses =
    covers === 'class' || covers === 'cell'
      ? rowsBy('labels', classes.length)
      : guardsClasses && guard > 1 - alpha - LEFT_BEHIND + 1e-9
        ? rowsBy('labels', classes.length)?.map((rows) => (rows < rowsNeeded(1 - guard) ? undefined : rows))
        : undefined;
  const byClass = labels
    ? summariseByGroup(candidate.counts.covered, { ...grouping, codes: labels, count: classes.length })
    : [];
  const size = meanSize(candidate);
  return {
    ...candidate,
    promises,
    isShort: isShortOverall({ summary: candidate.coverageOverall, calibrated: all }, 1 - alpha),
    isFull: labels ? holdNearlyAll(size, classes.length) : size === Infinity,
    groups: standings(
      candidate.coverageByGroup.map((summary, group) => ({ group, summary })),
      ofGroups,
      all,
      tested,
    ),
    classes: standings(
      byClass.map((summary, label) => ({ label, summary })),
      ofClasses,
      all,
      tested,
    ),
  };
}

/** The pairs of group and class that the test rows have. Those too small to keep share the last code. */
export interface Cells extends Grouping {
  /** Each kept cell's group times the number of classes, plus its label. */
  pairs: number[];
}

export function cellsOf({
  grouping,
  labels,
  classes,
}: Required<Pick<Tested, 'grouping' | 'labels' | 'classes'>>): Cells | undefined {
  const possible = grouping.count * classes.length;
  if (grouping.count < 2 || possible > MOST_CELLS) return undefined;
  const codes = pairCodes(grouping.codes, labels, classes.length);
  const rows = tally(codes, possible);
  const fewest = possible > SMALL_CELLS_KEPT && !grouping.counts ? FEWEST_ROWS : 1;
  const pairs: number[] = [];
  for (let pair = 0; pair < possible; pair++) if (rows[pair] >= fewest) pairs.push(pair);
  const places = rows.fill(pairs.length);
  pairs.forEach((pair, place) => (places[pair] = place));
  return { ...grouping, codes: pick(places, codes), count: pairs.length + 1, pairs };
}

export function judgeCells(judged: Judged, cells: Cells, tested: Tested): Standing[] {
  const { length } = judged.classes;
  const calibration = judged.training?.calibration as LabelledRows | undefined;
  const summaries = summariseByGroup(judged.counts.covered, cells);
  const parts = cells.pairs.map((pair, i) => ({
    group: Math.floor(pair / length),
    label: pair % length,
    summary: summaries[i],
  }));
  const own =
    calibration && judged.promises.covers === 'cell'
      ? calibratedBy(
          calibration,
          pairCodes(calibration.groups, calibration.labels, length),
          judged.groups.length * length,
        )
      : undefined;
  return standings(parts, own && cells.pairs.map((pair) => own[pair]), calibratedInAll(judged), tested);
}

/** Those that are short, the least covered first. */
export const shortOnes = (parts: Standing[]): Standing[] =>
  parts.filter(({ shortfall }) => shortfall).sort((a, b) => a.summary.mean - b.summary.mean);

export const leftBehind = (parts: Standing[]): Standing[] =>
  shortOnes(parts).filter(({ shortfall }) => shortfall === 'left behind');

/** Measured as far under as those that are left behind, though there may be too few rows to be sure of that. */
export const looksLeftBehind = ({ summary }: Standing, alpha: number): boolean =>
  summary.mean < 1 - alpha - LEFT_BEHIND;

/** The gap in size between two groups, whatever their rows. */
export function pairGap(
  { sizeByGroup, sizeLuck }: Measurement,
  pair: number[],
  settings: GapSettings,
  withLuck: boolean,
) {
  const own = <Value>(all: Value[]) => pair.map((group) => all[group]);
  const found = meanGap(
    own(sizeByGroup),
    { ...settings, minGroup: 2 },
    withLuck && sizeLuck ? own(sizeLuck) : undefined,
  );
  return found && { ...found, pair: found.pair.map((side) => pair[side]) as GroupGap['pair'] };
}

/** A group that is too small for the gap, with the nearest of those that are in it. */
export interface Outlier extends GroupGap {
  group: number;
}

/** Small groups whose sizes lie far outside those of all the large ones, the farthest first. */
export function outliers(judged: Judged, settings: GapSettings): Outlier[] {
  const { sizeByGroup } = judged;
  const bySize = [...sizeByGroup.keys()]
    .filter((group) => sizeByGroup[group].n >= FEWEST_ROWS)
    .sort((a, b) => sizeByGroup[a].mean - sizeByGroup[b].mean);
  const isLarge = (group: number) => sizeByGroup[group].n >= settings.minGroup;
  const [first, last] = [bySize.findIndex(isLarge), bySize.findLastIndex(isLarge)];
  if (first < 0) return [];
  const comparisons = bySize.filter((group) => !isLarge(group)).length;
  return bySize
    .flatMap((group, place) => {
      if (first <= place && place <= last) return [];
      const nearest = bySize[place < first ? first : last];
      const found = pairGap(
        judged,
        [group, nearest],
        { ...settings, comparisons },
        judged.promises.needsGroup === true,
      );
      return found && isReal(found.gap) && found.gap.low > FAR * sizeByGroup[nearest].mean ? [{ ...found, group }] : [];
    })
    .sort((a, b) => b.gap.low - a.gap.low);
}

/** Whether sets of this mean size rule out too little to say anything. */
export function holdNearlyAll(size: number, classes: number): boolean {
  return classes > 1 && classes - size <= RULED_OUT * (classes - 1);
}
