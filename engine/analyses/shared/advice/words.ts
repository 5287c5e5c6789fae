// The words that the verdict and the advice share.
import { listOf, percent, plural, quoted } from '../../../core/words.js';
import { rateEstimate } from '../../../stats/summary.js';
import { formatNumber, formatRate } from '../../../report/format.js';
import { groupPhrase } from '../../gap-words.js';
import type { Standing, Tested } from './standing.js';

export const SETS = {
  things: 'sets',
  size: 'size',
  large: 'large',
  larger: 'larger',
  smaller: 'smaller',
  unit: 'labels',
  full: 'hold nearly every label',
  amount: (size: string) => `${size} labels a set`,
  alike: (size: number) => `Every set holds ${plural(size, 'label')}`,
} as const;
export const INTERVALS = {
  things: 'intervals',
  size: 'width',
  large: 'wide',
  larger: 'wider',
  smaller: 'narrower',
  unit: 'number',
  full: 'are infinitely wide',
  amount: (size: string) => `intervals ${size} wide`,
  alike: (size: number) => `Every interval is ${formatNumber(size, 'number')} wide`,
} as const;

/** All that is needed to put a judgement into words. */
export interface Setting extends Tested {
  words: typeof SETS | typeof INTERVALS;
  groups: string[];
  /** The columns that the groups come from. */
  columns?: string[];
  seed: number;
  minGroup: number;
}

export const groupName = ({ groups, columns }: Setting, group: number): string => groupPhrase(columns, groups[group]);

/** In a list of classes, `prefix` is left out. */
export function partName(setting: Setting, { group, label }: Standing, prefix = 'the class '): string {
  const names = [
    label !== undefined && prefix + quoted(setting.classes![label]),
    group !== undefined && groupName(setting, group),
  ];
  return names.filter(Boolean).join(' in ');
}

export const sizeText = ({ words }: Setting, size: number): string => formatNumber(size, words.unit);

/** A rate to the nearest point, unless that would make it the target. */
export const roughly = ({ alpha }: Setting, rate: number): string =>
  percent(rate, (rate < 1 - alpha && rate > 0.995 - alpha) || alpha < 0.02 ? 1 : 0);

/** The first few parts with their coverage, and a count of the rest. */
export const coverageList = (setting: Setting, parts: Standing[], most = 3): string =>
  listOf(
    parts.map((part, i) =>
      i < most ? `${partName(setting, part, '')} at ${formatRate(rateEstimate(part.summary))}` : '',
    ),
    most,
  );

export const sentences = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' ');
