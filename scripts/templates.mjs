// The code that `export` puts around a calibration, written to dist/templates.
import { cpSync } from 'node:fs';
import { build } from 'esbuild';

export function writeTemplates() {
  for (const name of ['groups', 'sets', 'intervals'])
    cpSync(`python/fairset/_apply/${name}.py`, `dist/templates/${name}.py`);
  // Left readable, since people review what they deploy.
  return build({
    entryPoints: ['engine/runtime/code/one-row.ts'],
    ...{ bundle: true, format: 'iife', globalName: 'fairset', target: 'es2022', logLevel: 'warning' },
    outfile: 'dist/templates/one-row.js',
  });
}
