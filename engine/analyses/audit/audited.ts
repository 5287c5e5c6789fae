import type { Fit } from '../../conformal/sets/experiment.js';
import type { SetCounts } from '../../conformal/sets/count.js';
import { type Measurement, measureSets } from '../../conformal/sets/measure.js';
import type { Prepared } from '../sets/prepare.js';

/** Some sets on the test rows, measured. */
export interface MeasuredSets extends Measurement {
  name: string;
  counts: Pick<SetCounts, 'sizes' | 'covered'>;
}

/** The sets of one of Fairset's methods. */
export type Audited = Fit & Measurement & { counts: SetCounts };

/** What the tables need to know of the test rows, whoever made their sets. */
export interface TestRows {
  grouping: Prepared['grouping'];
  groupNames: string[];
  labels: Int32Array;
  classNames: string[];
  alpha: number;
}

export function auditFits({ experiment, grouping }: Pick<Prepared, 'experiment' | 'grouping'>, fits: Fit[]): Audited[] {
  return experiment
    .count(fits)
    .map((counts, i) => ({ ...fits[i], counts, ...measureSets(counts, grouping, experiment.settings) }));
}
