// What is watched, wherever its sets or intervals came from.
import type { Categorical } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import type { Baseline, Series } from '../../conformal/monitor/windows.js';
import type { Sampling } from '../../stats/summary.js';
import type { Timeline } from './timeline.js';

/** One method's outcomes. The arrays have an entry for every row of the file. */
export interface Run {
  name: 'static' | 'aci';
  covered: Uint8Array;
  /** Widths, for intervals. */
  sizes: Series['values'];
  /** Where they are known. */
  thresholds?: Float64Array;
  levels?: Float64Array;
}

/** Where a figure started, over all rows and in each group or class. What has no baseline is not tested. */
export interface Baselines {
  all?: Baseline;
  each: (Baseline | undefined)[];
}

export interface Log extends Sampling, Pick<Series, 'periods'> {
  kind: 'sets' | 'intervals';
  alpha: number;
  groups: Categorical;
  groupColumns: string[];
  classes?: Categorical;
  /** Rows in time order: all that are watched, those with a label, and those with a size. */
  arrivals: Int32Array;
  labelled: Int32Array;
  sized: Int32Array;
  timeOf: Timeline['timeOf'];
  runs: Run[];
  baselines: { groups: Baselines; classes?: Baselines; sizes?: Baselines };
  /** Where the baselines are from, to follow a figure. */
  origin: 'at calibration' | 'in the report' | 'at the start';
  options: Record<string, unknown>;
  findings: Finding[];
  guarantees: { method: string; text: string }[];
}
