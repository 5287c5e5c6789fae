import type { Estimate } from '../../core/estimate.js';
import { rateEstimate, type Summary } from '../../stats/summary.js';
import { classColumn, column, coverageColumn, groupColumn, methodColumn, rowsColumn } from '../../report/columns.js';
import type { Column, ReportTable, Row } from '../../report/report.js';
import type { Checked } from './checklist.js';
import { dependsOnFeatures, slabRows } from './words.js';
import type { Diagnosis } from './diagnosis.js';
import type { NamedStratum } from './strata.js';
import type { Examined } from './subjects.js';

type Measure = [measure: string, meaning: string, estimate: Estimate | number | null | undefined];

const rate = (found?: { summary: Summary }) => found && rateEstimate(found.summary);

function measuresOf({ overall, groups, classes, sizes, hidden }: Diagnosis): Measure[] {
  const byClass: Measure[] = [['covgap-class', 'CovGap over the true classes', classes?.gaps?.mean]];
  return [
    ['coverage', 'Coverage of all test rows', rateEstimate(overall)],
    ['covgap', "Groups' mean distance from the target", groups.gaps?.mean],
    ['covgap-expected', 'CovGap of a flawless method, on average', groups.expected],
    ['covgap-weighted', 'CovGap, weighted by group size', groups.gaps?.weighted],
    ['covgap-shortfall', 'CovGap, counting only under-coverage', groups.gaps?.shortfall],
    ['worst-group', 'Coverage of the least covered group', rate(groups.worst)],
    ...(classes ? byClass : []),
    ['worst-size', 'Coverage of the least covered size', rate(sizes.worst)],
    ['size-gap', 'Largest distance of a size from the target', sizes.gaps?.largest],
    ['worst-slab', 'Coverage of the worst slab, on fresh rows', rate(hidden?.slab)],
    ['worst-slab-shortfall', 'How far that is below the target', hidden?.slabShortfall],
    ['worst-served', 'Coverage of the tenth that ERT ranks lowest', rate(hidden?.worstServed)],
    ['worst-served-shortfall', 'How far that is below the target', hidden?.worstServedShortfall],
    ['ert-l1', "A row's mean distance from the target, at least", hidden?.ert.l1],
    ['ert-l1-under', 'The part that is under-coverage', hidden?.ert.under],
    ['ert-l1-over', 'The part that is over-coverage', hidden?.ert.over],
    ['ert-l2', 'ERT in squared distance', hidden?.ert.l2],
    ['ert-kl', 'ERT in Kullback–Leibler divergence', hidden?.ert.kl],
    ['ert-p', 'p-value of "coverage is the same everywhere"', hidden?.p],
  ];
}

export function diagnosisTables(diagnoses: Diagnosis[], checklists: Checked[][], { kind }: Examined, alpha: number) {
  const tableOf = (
    title: string,
    keys: string[],
    columns: Record<string, Column>,
    rows: (one: Diagnosis, m: number) => Row[],
  ): ReportTable => ({
    title,
    keys: ['method', ...keys],
    columns: { method: methodColumn, ...columns },
    rows: diagnoses.flatMap((one, m) => rows(one, m).map((row) => ({ method: one.subject.name, ...row }))),
  });
  const coverage = { n: rowsColumn, coverage: coverageColumn(alpha) };
  const coverageOf = (summary: Summary) => ({ n: summary.rows, coverage: rateEstimate(summary) });
  const low = column(
    'Low',
    'name',
    'Whether it is further below the target than chance explains, given how many were tested.',
  );
  const strataTable = (
    title: string,
    key: string,
    named: Column,
    of: (one: Diagnosis) => [NamedStratum[], NamedStratum[]],
  ) =>
    tableOf(title, [key], { [key]: named, ...coverage, low }, (one) => {
      const [strata, lowOnes] = [of(one)[0], new Set(of(one)[1])];
      return strata.map((stratum) => ({
        [key]: stratum.name,
        ...coverageOf(stratum.summary),
        low: lowOnes.has(stratum),
      }));
    });
  const sizeNames =
    kind === 'sets'
      ? column('Set size', 'name', 'The number of labels in a set.')
      : column('Width', 'name', 'A fifth of the widths.');

  const checklist = {
    item: column('Check', 'name', 'What should hold before shipping.'),
    status: column('Result', 'name', 'Pass, warn, fail, or not checked where the input cannot show it.'),
    evidence: column('Evidence', 'name', 'What the result rests on.'),
  };
  const diagnostics = {
    measure: column('Measure', 'name', 'The diagnostic.'),
    estimate: column('Estimate', 'number', 'Coverages and distances are fractions: 0.02 is two points.'),
    meaning: column('Meaning', 'name', 'What it measures.'),
  };
  const traits = {
    search: column('Found by', 'name', 'The search that found the rows.'),
    trait: column('Trait', 'name', 'What sets the poorly covered rows apart.'),
    among: column('Among them', 'rate', 'The share of those rows that have the trait.'),
    elsewhere: column('Among the rest', 'rate', 'The share of the other test rows that have it.'),
  };
  const tenths = {
    tenth: column('Tenth', 'count', 'The rows by their predicted chance of being covered, lowest first.'),
    predicted: column('Predicted', 'rate', 'The mean chance predicted by a model that did not see these rows.'),
    ...coverage,
  };
  const slab = {
    feature: column('Feature', 'name', 'A standardised number, or one level of a category.'),
    weight: column('Weight', 'number', "Its entry in the slab's direction, which has length 1."),
  };
  const traitRows = (one: Diagnosis) =>
    [
      ...(dependsOnFeatures(one) ? one.hidden!.worstServed.traits.map((trait) => ({ search: 'ERT', ...trait })) : []),
      ...(slabRows(one) ? one.hidden!.slab.traits.map((trait) => ({ search: 'worst slab', ...trait })) : []),
    ].map(({ text, ...rest }) => ({ ...rest, trait: text }));

  return {
    checklist: tableOf('Checklist', ['item'], checklist, (_, m) => checklists[m]),
    diagnostics: tableOf('Diagnostics', ['measure'], diagnostics, (one) =>
      measuresOf(one).map(([measure, meaning, estimate]) => ({ measure, estimate: estimate ?? null, meaning })),
    ),
    groups: strataTable('Groups', 'group', groupColumn, (one) => [one.strata.groups, one.groups.low]),
    sizes: strataTable(`Coverage by ${sizeNames.title.toLowerCase()}`, 'size', sizeNames, (one) => [
      one.strata.sizes,
      one.sizes.low,
    ]),
    ...(kind === 'sets' && {
      classes: {
        ...strataTable('Classes', 'class', classColumn, (one) => [one.strata.classes!, one.classes!.low]),
        detail: true,
      },
    }),
    traits: tableOf('What the worst-served rows are like', ['search', 'trait'], traits, traitRows),
    tenths: {
      ...tableOf('Coverage by predicted coverage', ['tenth'], tenths, ({ hidden }) =>
        (hidden?.tenths ?? []).map(({ predicted, summary }, i) => ({
          tenth: i + 1,
          predicted,
          ...coverageOf(summary),
        })),
      ),
      detail: true,
    },
    slab: {
      ...tableOf("The worst slab's direction", ['feature'], slab, ({ hidden }) =>
        (hidden?.slab.entries ?? []).map(({ name, weight }) => ({ feature: name, weight })),
      ),
      detail: true,
    },
  };
}
