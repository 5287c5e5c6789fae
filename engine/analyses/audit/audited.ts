import type { SetCounts } from '../../conformal/apply/count.js';
import type { Measurement } from '../../conformal/measure.js';
import type { Grouping } from '../../stats/summary.js';

/** Some sets on the test rows, measured. */
export interface MeasuredSets extends Measurement {
  name: string;
  counts: Pick<SetCounts, 'sizes' | 'covered'>;
}

/** What the tables need to know of the test rows, whoever made their sets. */
export interface TestRows {
  grouping: Grouping;
  groupNames: string[];
  labels: Int32Array;
  classNames: string[];
  alpha: number;
}
