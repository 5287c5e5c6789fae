// A report of another release, brought to the form that lets it be compared with a rerun.
import { calibrationOf } from '../../analyses/shared/calibration.js';
import { mapValues } from '../../core/collect.js';
import { speltAs } from '../../inputs/value-names.js';
import type { Report } from '../../report/report.js';

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function withTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => withTexts(item, change)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return mapValues(value as Record<string, unknown>, (item) => withTexts(item, change)) as Value;
}

const migrated = (report: Report): Report =>
  report.calibration ? { ...report, calibration: calibrationOf(report) } : report;

/** Both with their calibrations in today's form, and the saved one with its groups and classes spelt as today. */
export function comparable(saved: Report, rerun: Report): [Report, Report] {
  const [was, is] = [migrated(saved), migrated(rerun)];
  const names = textsIn([Object.values(is.tables).map(({ rows }) => rows), is.calibration, is.options]);
  const today = speltAs([...new Set(names)], saved.release === undefined ? 'given' : undefined);
  const respelt = <Part>(part: Part) => withTexts(part, today);
  const tables = mapValues(was.tables, (table) => ({ ...table, rows: respelt(table.rows) }));
  return [{ ...was, tables, calibration: respelt(was.calibration), options: respelt(was.options) }, is];
}
