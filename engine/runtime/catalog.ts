// What the build wrote about the commands in the folder `dist`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AnalysisInfo, CommandInfo } from '../core/request.js';

const read = (dist: string, name: string): unknown => JSON.parse(readFileSync(join(dist, name), 'utf8'));

/** Every analysis and study. */
export const readCatalog = (dist: string) => read(dist, 'catalog.json') as AnalysisInfo[];

export const readTools = (dist: string) => read(dist, 'tools.json') as CommandInfo[];
