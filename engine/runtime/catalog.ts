import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AnalysisInfo } from '../core/request.js';

/** Every analysis and its options, as the build described them in the folder `dist`. */
export function readCatalog(dist: string): AnalysisInfo[] {
  return JSON.parse(readFileSync(join(dist, 'catalog.json'), 'utf8')) as AnalysisInfo[];
}
