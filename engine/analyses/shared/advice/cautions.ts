// What a saved report holds against one of its methods, for whoever is about to use it.
import { type Finding, warning } from '../../../core/finding.js';
import { listOf, quoted, targetOf } from '../../../core/words.js';
import type { Calibration } from '../../../conformal/apply/calibration.js';
import type { Report } from '../../../report/report.js';
import { methodNamed } from '../calibration.js';

export function cautions({ tables, findings }: Report, { kind, alpha }: Calibration, name: string): Finding[] {
  const method = methodNamed(kind, name);
  const behind = (['class', 'group'] as const).flatMap((part) =>
    (tables[part === 'class' ? 'classes' : 'groups']?.rows ?? [])
      .filter((row) => row.method === name && row.shortfall === 'left behind')
      .map((row) => `the ${part} ${quoted(row[part] as string)}`),
  );
  const hasShifted = findings.some(({ code }) => code === 'under-coverage');
  return [
    method.covers === 'nothing' &&
      warning(
        'no-guarantee',
        `${name} does not promise ${targetOf(alpha)} coverage. ${method.guarantee(targetOf(alpha))}`,
      ),
    hasShifted &&
      warning(
        'under-coverage',
        `In the report, coverage fell short of ${targetOf(alpha)}: its calibration rows were not like its test rows.`,
      ),
    behind.length > 0 &&
      warning(
        'left-behind',
        `In the report, ${name} covers ${listOf(behind)} over 20 points less than ${targetOf(alpha)}.`,
      ),
  ].filter((finding) => finding !== false);
}
