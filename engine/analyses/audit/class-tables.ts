// Are rare classes covered? Coverage by true class, its average over classes, and by group and class together.
import type { Estimate } from '../../core/estimate.js';
import { type Finding, info } from '../../core/finding.js';
import { count, listOf, quoted } from '../../core/words.js';
import { besideLuck, luckByCode, luckFrom, shifts } from '../../conformal/luck.js';
import { sum } from '../../stats/arrays.js';
import { sizeEstimate } from '../../stats/by-group.js';
import { kthSmallest } from '../../stats/quantile.js';
import { effectiveCount, rateEstimate, summariseByGroup, type Summary, wilson, Z95 } from '../../stats/summary.js';
import {
  classColumn,
  column,
  coverageColumn,
  groupColumn,
  methodColumn,
  rowsColumn,
  shortfallColumn,
  sizeColumn,
} from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { cellsOf, judgeCells, type Standing } from '../shared/advice/standing.js';
import type { MeasuredSets, TestRows } from './audited.js';

const LISTED_CLASSES = 100;
const LISTED_CELLS = 150;

const coveredOf = ({ covered }: MeasuredSets['counts']) => covered;

/** The places, in order, of the parts that are most surely under-covered: not of those that missed their only row. */
function listed(parts: Standing[], most: number): number[] {
  const seen = parts.map((_, i) => i).filter((i) => parts[i].summary.rows > 0);
  if (seen.length <= most) return seen;
  const highs = new Float64Array(parts.length).fill(1);
  for (const i of seen) highs[i] = wilson(parts[i].summary.mean * parts[i].summary.n, parts[i].summary.n)?.high ?? 1;
  const highest = kthSmallest(highs, most);
  return seen
    .filter((i) => highs[i] <= highest)
    .sort((a, b) => highs[a] - highs[b])
    .slice(0, most)
    .sort((a, b) => a - b);
}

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

export function classTables(audited: MeasuredSets[], { labels, classes: names, grouping, alpha }: TestRows) {
  const byClass = { ...grouping, codes: labels, count: names.length };
  const seen = [...names.keys()].filter((label) => audited[0].classes[label].summary.rows > 0);
  const methods = audited.map(({ name: method, counts, classes, recount }) => {
    const sizes = summariseByGroup(counts.sizes, byClass);
    const [luck, sizeLuck] = [
      luckByCode(recount, coveredOf, byClass),
      luckByCode(recount, ({ sizes }) => sizes, byClass),
    ];
    const coverageOf = (label: number) => besideLuck(rateEstimate(classes[label].summary), luck(label));
    const worst = seen.reduce((a, b) => {
      const [least, next] = [classes[a].summary, classes[b].summary];
      return next.mean < least.mean || (next.mean === least.mean && next.n > least.n) ? b : a;
    });
    const macroLuck =
      recount && luckFrom(shifts(recount, coveredOf, byClass), recount.reach, (shift) => sum(shift) / seen.length);
    return {
      across: {
        method,
        macro: besideLuck(macroCoverage(seen.map((label) => classes[label].summary)), macroLuck),
        worst: coverageOf(worst),
        worstClass: names[worst],
      },
      each: listed(classes, LISTED_CLASSES).map((label) => ({
        method,
        class: names[label],
        n: classes[label].summary.rows,
        coverage: coverageOf(label),
        size: besideLuck(sizeEstimate(sizes[label]), sizeLuck(label)),
        shortfall: classes[label].shortfall,
      })),
    };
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
    rows: methods.map(({ across }) => across),
  };
  const classes: ReportTable = {
    title: 'Classes',
    detail: true,
    keys: ['method', 'class'],
    columns: {
      method: methodColumn,
      class: classColumn,
      n: rowsColumn,
      coverage: coverageColumn(alpha),
      size: sizeColumn,
      shortfall: shortfallColumn,
    },
    rows: methods.flatMap(({ each }) => each),
  };

  const findings: Finding[] = [];
  if (seen.length < names.length) {
    const present = new Set(seen);
    const absent = names.filter((_, label) => !present.has(label));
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

/** Coverage by group and class, and each method's standings there. With one group there are none. */
export function cellTable(audited: MeasuredSets[], test: TestRows) {
  const cells = cellsOf(test);
  const standings = new Map(cells && audited.map((sets) => [sets.name, judgeCells(sets, cells, test)]));
  if (!cells) return { standings, tables: {}, findings: [] };
  const table: ReportTable = {
    title: 'Coverage by group and class',
    detail: true,
    keys: ['method', 'group', 'class'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      class: classColumn,
      n: rowsColumn,
      coverage: coverageColumn(test.alpha),
      shortfall: shortfallColumn,
    },
    rows: audited.flatMap(({ name: method, recount }) => {
      const [own, luck] = [standings.get(method)!, luckByCode(recount, coveredOf, cells)];
      return listed(own, LISTED_CELLS).map((cell) => {
        const { group, label, summary, shortfall } = own[cell];
        const coverage = besideLuck(rateEstimate(summary), luck(cell));
        return {
          method,
          group: test.groups[group!],
          class: test.classes[label!],
          n: summary.rows,
          coverage,
          shortfall,
        };
      });
    }),
  };
  const text = `The table of coverage by group and class lists the ${LISTED_CELLS} pairs that each method most surely under-covers.`;
  const tables: Record<string, ReportTable> = table.rows.length > 0 ? { cells: table } : {};
  return { standings, tables, findings: cells.pairs.length > LISTED_CELLS ? [info('cells-cut', text)] : [] };
}
