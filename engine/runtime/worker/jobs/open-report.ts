import { openReport } from '../../review/open-report.js';

export default (path: string) => openReport(path);
