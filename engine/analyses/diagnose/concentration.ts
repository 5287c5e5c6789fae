// Whether a model leans on one feature, which went with lost coverage under severe shift in Lee (2026).
import { type Finding, warning } from '../../core/finding.js';
import { percent, quoted } from '../../core/words.js';
import { sum } from '../../stats/arrays.js';
import { column } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';

export const CONCENTRATION_LIMIT = 0.4;

export interface Concentration {
  table: ReportTable;
  /** Missing if every importance is 0. */
  top?: { feature: string; share: number; text: string };
  findings: Finding[];
}

export function concentrationOf(importance: Map<string, number>): Concentration {
  const total = sum([...importance.values()]);
  const rows = [...importance]
    .sort((a, b) => b[1] - a[1])
    .map(([feature, value]) => ({ feature, share: value / total }));
  const table: ReportTable = {
    title: 'Feature importance',
    keys: ['feature'],
    columns: {
      feature: column('Feature', 'name', "One of the model's inputs."),
      share: column('Share', 'rate', 'Its share of all importance. The largest share is the concentration.'),
    },
    rows,
  };
  if (total === 0) {
    return {
      table,
      findings: [
        warning('no-importance', 'Every importance is 0, so concentration cannot be measured. Check the file.'),
      ],
    };
  }
  const text = `${quoted(rows[0].feature)} has ${percent(rows[0].share)} of all importance.`;
  const advice = `${text} A model that leans on one feature may lose coverage if that feature shifts, so watch it. This is a rule of thumb from one study.`;
  return {
    table,
    top: { ...rows[0], text },
    findings: rows[0].share > CONCENTRATION_LIMIT ? [warning('concentrated', advice)] : [],
  };
}
