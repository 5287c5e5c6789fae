// Are rare classes covered? Coverage by true class, its average over classes, and the worst class.
import type { Estimate } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { count, listOf, quoted, targetOf } from '../../core/words.js';
import { sizeEstimate } from '../../conformal/measure.js';
import { shortfalls } from '../../stats/shortfall.js';
import { sum } from '../../stats/arrays.js';
import { effectiveCount, rateEstimate, summariseByGroup, type Summary, wilson, Z95 } from '../../stats/summary.js';
import { column, coverageColumn, methodColumn, rowsColumn, sizeColumn } from '../../report/columns.js';
import { formatCell } from '../../report/format.js';
import type { ReportTable } from '../../report/report.js';
import type { MeasuredSets, TestRows } from './audited.js';

const LISTED_CLASSES = 100;

/** The mean of the classes' coverages. Each variance is taken after adding half a hit and half a miss, so none is 0. */
function macroCoverage(classes: Summary[]): Estimate {
  const value = sum(classes.map(({ mean }) => mean)) / classes.length;
  const variances = classes.map((summary) => {
    const n = effectiveCount(summary);
    const rate = (summary.mean * n + 0.5) / (n + 1);
    return (rate * (1 - rate)) / n;
  });
  const reach = (Z95 * Math.sqrt(sum(variances))) / classes.length;
  return { value, low: Math.max(0, value - reach), high: Math.min(1, value + reach) };
}

export function classTables(audited: MeasuredSets[], { labels, classNames, grouping, alpha }: TestRows) {
  const byClass = { ...grouping, codes: labels, count: classNames.length };
  const methods = audited.map(({ name: method, counts }) => {
    const sizes = summariseByGroup(counts.sizes, byClass);
    const seen = summariseByGroup(counts.covered, byClass)
      .map((summary, label) => ({
        ...summary,
        label,
        size: sizes[label],
        high: wilson(summary.mean * summary.n, summary.n)?.high ?? 1,
      }))
      .filter(({ rows }) => rows > 0);
    // The classes that are most surely under-covered, not those that missed their only row.
    const listed = seen.toSorted((a, b) => a.high - b.high).slice(0, LISTED_CLASSES);
    const worst = seen.reduce((a, b) => (b.mean < a.mean || (b.mean === a.mean && b.n > a.n) ? b : a));
    return { method, seen, listed, worst };
  });

  const classCoverage: ReportTable = {
    title: 'Coverage across classes',
    keys: ['method'],
    columns: {
      method: methodColumn,
      macro: column('Macro coverage', 'rate', 'Coverage averaged over true classes, rare and common alike.', {
        near: 1 - alpha,
      }),
      worst: column(
        'Worst class',
        'rate',
        'The lowest coverage of any true class. Among many small classes, chance pulls it down.',
        'higher',
      ),
      worstClass: column('Which', 'name', 'The class that is covered least.'),
    },
    rows: methods.map(({ method, seen, worst }) => ({
      method,
      macro: macroCoverage(seen),
      worst: rateEstimate(worst),
      worstClass: classNames[worst.label],
    })),
  };
  const classes: ReportTable = {
    title: 'Classes',
    detail: true,
    keys: ['method', 'class'],
    columns: {
      method: methodColumn,
      class: column('Class', 'name', 'The true label.'),
      n: rowsColumn,
      coverage: coverageColumn(alpha),
      size: sizeColumn,
    },
    rows: methods.flatMap(({ method, listed }) =>
      listed
        .toSorted((a, b) => a.label - b.label)
        .map((summary) => ({
          method,
          class: classNames[summary.label],
          n: summary.rows,
          coverage: rateEstimate(summary),
          size: sizeEstimate(summary.size),
        })),
    ),
  };

  const [{ method, seen, listed }] = methods;
  const findings: Finding[] = [];
  const [least] = listed;
  if (
    shortfalls(
      seen.map((summary) => ({ summary })),
      1 - alpha,
    )[seen.indexOf(least)]
  ) {
    const coverage = formatCell(rateEstimate(least), coverageColumn(alpha));
    const text = `With ${method} sets the class ${quoted(classNames[least.label])} is covered ${coverage} of the time, against a target of ${targetOf(alpha)}. If every class matters, try the methods class-conditional and label-weighted.`;
    findings.push(warning('under-covered-class', text));
  }
  if (seen.length < classNames.length) {
    const present = new Set(seen.map(({ label }) => label));
    const absent = classNames.filter((_, label) => !present.has(label));
    findings.push(
      info(
        'class-not-tested',
        `No test row has the class ${listOf(absent.map(quoted))}, so macro coverage leaves it out.`,
      ),
    );
  }
  if (seen.length > LISTED_CLASSES) {
    findings.push(
      info(
        'classes-cut',
        `The table of classes lists the ${LISTED_CLASSES} of ${count(seen.length)} that each method most surely under-covers.`,
      ),
    );
  }
  return { tables: { classCoverage, classes }, findings };
}
