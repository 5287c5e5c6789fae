// What a scan says, and its one table.
import { isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { listOf, percent, plural, quoted } from '../../core/words.js';
import { column, coverageColumn, coverageGapColumn, detail, sizeGapColumn } from '../../report/columns.js';
import { formatRate } from '../../report/format.js';
import type { Answer, ReportTable } from '../../report/report.js';
import { rateGapSentence } from '../gap-words.js';
import { looksLeftBehind, outliers, shortOnes } from '../shared/advice/standing.js';
import { shortGroupsLine, sizeLine } from '../shared/advice/verdict.js';
import { groupName, partName } from '../shared/advice/words.js';
import type { Scanned } from './measure.js';

const namesOf = (some: Scanned[]) =>
  listOf(
    some.map(({ column }) => column),
    4,
  );

function selectionLine({ selection, setting }: Scanned): string {
  const lead = `The model says ${quoted(selection!.class)} for`;
  return rateGapSentence(selection!, selection!.rates, lead, (group) => groupName(setting, group));
}

function coverageLine({ sets: { coverageGap, coverageByGroup }, setting }: Scanned): string {
  const rates = coverageByGroup.map(({ mean }) => mean);
  return rateGapSentence(coverageGap!, rates, 'The sets cover', (group) => groupName(setting, group));
}

function cellLine({ worstCell, setting, sets }: Scanned): string {
  const { shortfall, summary } = sets.classes[worstCell!.label!];
  const everywhere = shortfall ? ` That class is short over all rows too, at ${percent(summary.mean)}.` : '';
  return `Least covered is ${partName(setting, worstCell!)}, at ${formatRate(worstCell!.coverage)}.${everywhere}`;
}

/** The sets are the same for every column, and so are the classes that they leave behind. */
function classClause(one: Scanned | undefined): string | undefined {
  const [worst] = shortOnes(one?.sets.classes ?? []).filter((part) => looksLeftBehind(part, one!.setting.alpha));
  return (
    worst && `Standard sets cover ${partName(one!.setting, worst)} only ${percent(worst.summary.mean, 0)} of the time`
  );
}

const outlyingIn = ({ sets, setting }: Scanned) =>
  outliers(sets, setting).map(({ group }) => groupName(setting, group));

export function scanAnswer(scanned: Scanned[]): Answer {
  const sized = scanned.filter(({ sets }) => isReal(sets.sizeGap?.gap));
  const uncovered = scanned.filter(({ sets, setting }) => shortGroupsLine(sets, setting));
  const covering = scanned.filter(({ sets }) => isReal(sets.coverageGap?.gap));
  const outlying = scanned.filter((one) => !sized.includes(one) && outlyingIn(one).length > 0);
  const selecting = scanned
    .filter(({ selection }) => isReal(selection?.gap))
    .sort((a, b) => b.selection!.gap.low - a.selection!.gap.low);
  const [behind] = scanned
    .filter(({ worstCell }) => worstCell?.shortfall)
    .sort((a, b) => a.worstCell!.coverage.high - b.worstCell!.coverage.high);
  const found = [
    sized.length > 0 && `set size really differs by ${namesOf(sized)}`,
    outlying.length > 0 && `a small group's sets stand far apart by ${namesOf(outlying)}`,
    uncovered.length > 0 && `some group is under-covered by ${namesOf(uncovered)}`,
    uncovered.length + sized.length === 0 && covering.length > 0 && `coverage differs by ${namesOf(covering)}`,
    selecting.length > 0 && `the model's own decisions differ by ${namesOf(selecting)}`,
  ].filter((clause) => clause !== false);
  const missed = classClause(scanned[0]);
  const nothing = `no gap in size, coverage or decisions is distinguishable from noise${behind && !missed ? ', but a class is under-covered in some group' : ''}`;
  const [widest] = [...sized, ...scanned].filter(({ sets }) => sets.sizeGap);
  const [first] = [...sized, ...outlying, ...uncovered, ...covering, ...(behind ? [behind] : [])];
  const steps = [
    first && `Audit with ${mention('group', first.column)} to see what to do about the sets.`,
    selecting[0] && `Run parity with ${mention('group', selecting[0].column)} to see who bears the errors.`,
    found.length > 0 && 'A gap by a column that the model is meant to use may be no fault.',
  ];
  return {
    headline: `${missed ? `${missed} over all rows; allowing` : 'Allowing'} for the ${plural(scanned.length, 'column')} looked at, ${found.join('; ') || nothing}.`,
    evidence: [
      widest && sizeLine(widest.sets, widest.setting),
      uncovered[0]
        ? shortGroupsLine(uncovered[0].sets, uncovered[0].setting)
        : covering[0] && coverageLine(covering[0]),
      behind && cellLine(behind),
      selecting[0] && selectionLine(selecting[0]),
    ].filter((line) => line !== undefined),
    action: steps.filter(Boolean).join(' ') || undefined,
  };
}

export function scanFindings(scanned: Scanned[]): Finding[] {
  const partial = scanned
    .filter(({ sets, setting }) => sets.sizeByGroup.some(({ n }) => n < setting.minGroup))
    .map(({ column }) => quoted(column));
  const outlying = scanned.flatMap(outlyingIn);
  const small = `Groups with fewer than ${scanned[0]?.setting.minGroup} test rows are left out of the gaps of ${listOf(partial, 10)}. Audit by such a column to see them.`;
  return thoseFound([
    partial.length > 0 && info('small-group', small),
    outlying.length > 0 &&
      warning(
        'outlying-group',
        `Too small for the gaps, but with sets far from the others' size: ${listOf(outlying)}.`,
      ),
    ...scanned
      .flatMap(({ sets, setting }) => shortGroupsLine(sets, setting) ?? [])
      .map((text) => warning('under-covered-group', text)),
  ]);
}

export const columnsTable = (scanned: Scanned[], alpha: number): ReportTable => ({
  title: 'Columns, by the size gap of marginal sets',
  keys: ['column'],
  columns: {
    column: column('Column', 'name', 'A column whose values, or quartile bands, are taken as the groups.'),
    groups: column('Groups', 'count', 'How many groups it makes.'),
    sizeGap: sizeGapColumn,
    larger: column('Larger sets', 'name', 'The group with the larger sets, of the pair that shows the gap.'),
    smaller: column('Smaller sets', 'name', 'The group with the smaller sets, of that pair.'),
    coverageGap: coverageGapColumn,
    worstCell: {
      ...coverageColumn(alpha),
      title: 'Worst cell',
      help: 'The coverage of the class, within a group, that is covered least.',
    },
    worstGroup: column('In group', 'name', "The worst cell's group."),
    worstClass: column('Of class', 'name', "The worst cell's class."),
    shortfall: detail(
      column('Shortfall', 'name', 'Whether the worst cell is surely short of the target, or surely 20 points under.'),
    ),
    selectionGap: column(
      'Selection gap',
      'points',
      "The highest rate at which any group is given a class by the model's own decision, minus the lowest.",
      'lower',
    ),
    selectedClass: column(
      'For class',
      'name',
      'The class of the selection gap: the positive one, or else that with the surest gap.',
    ),
    moreSelected: detail(
      column('Selected more', 'name', 'The group that is given that class more, of the pair that shows the gap.'),
    ),
    lessSelected: detail(column('Selected less', 'name', 'The group that is given it less.')),
  },
  rows: scanned.map(
    ({ column, sets: { sizeGap, coverageGap }, setting: { groups, classes }, worstCell, selection }) => ({
      column,
      groups: groups.length,
      sizeGap: sizeGap?.gap ?? null,
      larger: sizeGap && groups[sizeGap.pair[0]],
      smaller: sizeGap && groups[sizeGap.pair[1]],
      coverageGap: coverageGap?.gap ?? null,
      worstCell: worstCell?.coverage ?? null,
      worstGroup: worstCell ? groups[worstCell.group!] : null,
      worstClass: worstCell ? classes![worstCell.label!] : null,
      shortfall: worstCell?.shortfall ?? null,
      selectionGap: selection?.gap ?? null,
      selectedClass: selection?.class ?? null,
      moreSelected: selection ? groups[selection.pair[0]] : null,
      lessSelected: selection ? groups[selection.pair[1]] : null,
    }),
  ),
});
