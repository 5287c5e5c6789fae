// Which rows calibrate and which are tested, for sets and intervals alike.
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import type { Dataset } from '../../conformal/experiment.js';
import type { Split } from '../../conformal/split.js';
import type { RowFacts } from '../../inputs/predictions.js';

export const datasetOf = ({ groups, units, parts }: RowFacts): Dataset => ({
  groups: groups.codes,
  groupCount: groups.levels.length,
  units,
  parts,
});

export function requireRows({ split }: { split: Split }, file: string, splitColumn?: string): void {
  for (const part of ['calibration', 'test'] as const) {
    if (split[part].length > 0) continue;
    const remedy = splitColumn
      ? `Mark some rows "${part}" in the column ${quoted(splitColumn)}, or pass ${mention('split', '')} to split at random.`
      : 'It takes at least a few hundred labelled rows.';
    throw new InputError('too-few-rows', `${file} has no labelled ${part} rows. ${remedy}`);
  }
}
