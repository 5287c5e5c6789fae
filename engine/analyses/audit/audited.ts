import type { SetCounts } from '../../conformal/apply/count.js';
import type { Recount } from '../../conformal/luck.js';
import type { Judged } from '../shared/advice/standing.js';
import type { Setting } from '../shared/advice/words.js';

type Counts = Pick<SetCounts, 'sizes' | 'covered'>;

/** Some sets on the test rows, measured and judged. */
export interface MeasuredSets extends Judged {
  counts: Counts;
  recount?: Recount<Counts>;
}

/** What the tables need to know of the test rows, whoever made their sets. */
export type TestRows = Setting & { labels: Int32Array; classes: string[] };
