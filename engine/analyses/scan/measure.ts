// The same marginal sets and decisions, measured by each column in turn.
import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import type { Categorical } from '../../core/columns.js';
import type { Estimate } from '../../core/estimate.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { measure } from '../../conformal/measure.js';
import { marginal } from '../../conformal/methods/marginal.js';
import { decidedRows, positiveOf } from '../../inputs/read-decisions.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { givenColumn } from '../../inputs/roles/find.js';
import { groupBy } from '../../inputs/roles/groups.js';
import { isIdentifier, profileOf } from '../../inputs/roles/kinds.js';
import { groupCandidates } from '../../inputs/roles/row-roles.js';
import { sharedColumns } from '../../inputs/roles/rows.js';
import { pick, tally } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { type GapSettings, type GroupGap, rateGap } from '../../stats/gap.js';
import { steadied, topClasses } from '../../stats/parity.js';
import { effectiveCount, summariseByGroup } from '../../stats/summary.js';
import type { Inputs, Table } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { cellsOf, judge, judgeCells, type Judged, shortOnes, type Standing } from '../shared/advice/standing.js';
import { SETS, type Setting } from '../shared/advice/words.js';
import { selectedAt } from '../shared/decisions.js';
import { prepareSets } from '../shared/prepare-sets.js';
import { marginalFindings } from '../shared/threshold-findings.js';
import type { ScanOptions } from './options.js';

export interface Scanned {
  column: string;
  sets: Judged;
  setting: Setting;
  worstCell?: Standing & { coverage: Estimate };
  /** The surest gap in how often the model itself chooses a class, with each group's rate. */
  selection?: GroupGap & { class: string; rates: number[] };
}

/** In size, in coverage and in selection. */
const GAPS = 3;
/** With no positive class, selection is compared for the classes that the model chooses most. */
const MOST_CLASSES = 10;

/** Whether the column is named like a score and settles the probabilities of the first rows, as a decile does. */
function isTheScore({ table, probabilities: { values, columns } }: ReadPredictions, name: string): boolean {
  if (!/score|decile/i.test(name)) return false;
  const cells = table.sample.map((row) => row[table.columns.indexOf(name)]);
  return cells.every((cell, row) => values[row * columns] === values[cells.indexOf(cell) * columns]);
}

/** Whatever could be the group, and identifiers that many rows share, such as a site's. */
function usualColumns(read: ReadPredictions): string[] {
  const { table, taken } = read;
  const isShared = (name: string) => 2 * profileOf(table, name).distinct < profileOf(table, name).cells.length;
  const shared = sharedColumns(table, taken).filter((name) => isIdentifier(name) && isShared(name));
  return [...groupCandidates(table, taken), ...shared].filter((name) => !isTheScore(read, name));
}

async function groupsOf(table: Table, name: string, findings: Finding[]) {
  try {
    return [{ name, ...(await groupBy(table, { group: [name] })) }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    findings.push(info('column-skipped', `${quoted(name)} is left out. ${error.marked}`));
    return [];
  }
}

/** The least covered of the cells that are surely short, or else of the large ones. Its interval (Clopper and Pearson 1934) holds for them all. */
function worstCell(sets: Judged, setting: Setting & { labels: Int32Array; classes: string[] }): Scanned['worstCell'] {
  const cells = cellsOf(setting);
  const standings = cells ? judgeCells(sets, cells, setting) : [];
  const large = standings
    .filter(({ summary }) => summary.n >= setting.minGroup)
    .sort((a, b) => a.summary.mean - b.summary.mean);
  const [worst] = [...shortOnes(standings), ...large];
  if (!worst) return undefined;
  const [n, value] = [effectiveCount(worst.summary), worst.summary.mean];
  const tail = 0.025 / (standings.length * setting.comparisons!);
  const low = value > 0 ? betaQuantile(tail, n * value, n * (1 - value) + 1) : 0;
  const high = value < 1 ? betaQuantile(1 - tail, n * value + 1, n * (1 - value)) : 1;
  return { ...worst, coverage: { value, low, high } };
}

/** Decisions need no calibration, so they are compared on every row. */
function selectionMeasurer(read: ReadPredictions, { positive: named, threshold }: ScanOptions) {
  const rows = decidedRows(read);
  const positive = positiveOf(read, named);
  const tops = topClasses(read.probabilities, rows);
  const times = tally(tops, read.classes.length);
  const commonest = [...times.keys()].filter((k) => times[k] > 0).sort((a, b) => times[b] - times[a]);
  const choices = (positive === undefined ? commonest.slice(0, MOST_CLASSES) : [positive]).map((k) => ({
    class: read.classes[k],
    selected:
      threshold === undefined
        ? new Uint8Array(rows.length).map((_, row) => +(tops[row] === k))
        : selectedAt(read.probabilities, rows, positive, threshold),
  }));
  return (groups: Categorical, settings: GapSettings): Scanned['selection'] => {
    const grouping = groupingOf({ ...read, groups }, rows);
    const gaps = choices.flatMap((choice) => {
      const summaries = summariseByGroup(choice.selected, grouping);
      const found = rateGap(steadied(summaries), { ...settings, comparisons: settings.comparisons! * choices.length });
      return found ? { ...found, class: choice.class, rates: summaries.map(({ mean }) => mean) } : [];
    });
    return gaps.sort((a, b) => b.gap.low - a.gap.low || b.gap.value - a.gap.value)[0];
  };
}

/** Marginal sets do not depend on the groups, so one set of sets serves every column. The widest size gap comes first. */
export async function scanColumns(inputs: Inputs, given: ScanOptions, { progress }: Context) {
  const prepared = await prepareSets(inputs, { ...given, group: [] }, { sampling: true });
  const { predictions, experiment, options, findings } = prepared;
  const { table, taken } = predictions;
  const names = [
    ...new Set(given.columns?.map((name) => givenColumn(table, 'columns', name)) ?? usualColumns(predictions)),
  ];
  if (names.length === 0)
    throw new InputError(
      'no-columns',
      `${table.name} has no column that could hold groups. Add one, or name it with ${mention('columns')}.`,
    );
  await table.read({ text: names });
  const candidates = [];
  for (const name of names) candidates.push(...(await groupsOf(table, name, findings)));

  const [overall] = experiment.measure([experiment.fit('marginal')]);
  findings.push(...marginalFindings(overall, predictions));
  const selectionBy = selectionMeasurer(predictions, given);
  const { test, grouping: tested } = experiment;
  const shared = {
    ...options,
    words: SETS,
    classes: predictions.classes,
    labels: pick(predictions.labels, test.index),
    comparisons: GAPS * candidates.length,
  };
  const scanned = candidates.map(({ name, groups }, i): Scanned => {
    progress({ stage: `Measuring ${name}`, fraction: i / candidates.length });
    const grouping = { ...tested, codes: pick(groups.codes, test.index), count: groups.levels.length };
    const setting = { ...shared, groups: groups.levels, columns: [name], grouping };
    const sets = judge({ ...overall, ...measure(overall.counts, grouping, setting) }, marginal, setting);
    return {
      column: name,
      sets,
      setting,
      worstCell: worstCell(sets, setting),
      selection: selectionBy(groups, setting),
    };
  });
  scanned.sort((a, b) => (b.sets.sizeGap?.gap.value ?? -1) - (a.sets.sizeGap?.gap.value ?? -1));

  const passedOver = sharedColumns(table, [...taken, ...names]).map(quoted);
  if (passedOver.length > 0)
    findings.push(
      info(
        'columns-not-scanned',
        `Not looked at: ${listOf(passedOver, 10)}. Name any that holds groups in ${mention('columns')}.`,
      ),
    );
  return { scanned, options: { ...options, group: undefined, columns: names }, findings };
}
