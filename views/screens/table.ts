// A table alone, as a notebook shows a data frame.
import type { ReportTable } from '../../engine/report/report.js';
import { note, type Sections, table } from '../index.js';

export default (shown: ReportTable): Sections => [table(shown) ?? note(shown.title)];
