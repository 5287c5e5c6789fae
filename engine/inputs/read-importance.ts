// A model's feature importances: one row for each feature.
import { type Finding, info } from '../core/finding.js';
import { listOf, plural, quoted } from '../core/words.js';
import { readNumbers } from '../tables/numbers.js';
import { InputError } from '../core/problem.js';
import { findColumn } from './roles/find.js';
import { profileOf } from './roles/kinds.js';
import type { Table } from '../tables/table.js';

const NAMES = {
  feature: ['feature', 'feature_name', 'name', 'variable', 'column'],
  importance: ['importance', 'mean_abs_shap', 'shap', 'importances_mean', 'importance_mean', 'value'],
};

/** By its name, or else the only column of its kind, as pandas saves a series. */
function columnFor(table: Table, option: keyof typeof NAMES, kind: 'text' | 'number'): string {
  const alike = table.columns.filter((column) => profileOf(table, column).kind === kind);
  const column = findColumn(table, { option, holds: `the ${option}`, names: NAMES[option] });
  if (column !== undefined || alike.length === 1) return column ?? alike[0];
  throw new InputError(
    'missing-role',
    `${table.name} needs the columns "feature" and "importance", with a row for each feature.`,
  );
}

/** Names like region_West and region=South are added up under "region", if that is one of the `categories`. */
export async function readImportance(table: Table, categories: string[]) {
  const [{ codes, levels }] = (await table.read({ text: [columnFor(table, 'feature', 'text')] })).text;
  const [values] = await readNumbers(table, [columnFor(table, 'importance', 'number')]);
  const longestFirst = categories.toSorted((a, b) => b.length - a.length);
  const parentOf = (name: string) =>
    longestFirst.find(
      (category) => name === category || (name.startsWith(category) && /^[_=.:]./.test(name.slice(category.length))),
    );
  const importance = new Map<string, number>();
  const merged = new Set<string>();
  values.forEach((value, row) => {
    const name = levels[codes[row]];
    const feature = parentOf(name) ?? name;
    if (feature !== name) merged.add(feature);
    importance.set(feature, (importance.get(feature) ?? 0) + Math.max(0, value));
  });
  const negative = values.filter((value) => value < 0).length;
  const findings: Finding[] = [...table.findings];
  if (negative > 0)
    findings.push(
      info('negative-importance', `Took ${plural(negative, 'negative importance')} in ${table.name} as 0.`),
    );
  if (merged.size > 0)
    findings.push(info('merged-importance', `Added up the one-hot importances of ${listOf([...merged].map(quoted))}.`));
  return { importance, findings };
}
