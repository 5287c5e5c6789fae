// What the usual sets or intervals do to groups and classes: a headline, its evidence and its findings.
import { isReal } from '../../../core/estimate.js';
import { type Finding, warning } from '../../../core/finding.js';
import { mention } from '../../../core/mention.js';
import { count, listOf, percent, plural, targetOf } from '../../../core/words.js';
import { rateEstimate } from '../../../stats/summary.js';
import { describeGap, formatCell, formatRate } from '../../../report/format.js';
import type { Answer } from '../../../report/report.js';
import { belowFloor, gapSentence } from '../../gap-words.js';
import {
  type Judged,
  leftBehind,
  looksLeftBehind,
  meanSize,
  type Outlier,
  outliers,
  shortOnes,
  type Standing,
} from './standing.js';
import { coverageList, groupName, partName, roughly, sentences, type Setting, sizeText } from './words.js';

/** What a verdict needs to know of one split. */
export interface Repeat {
  hasSizeGap: boolean;
  hasShortGroup: boolean;
}

export const repeatOf = (judged: Judged): Repeat => ({
  hasSizeGap: isReal(judged.sizeGap?.gap),
  hasShortGroup: shortGroups(judged).length > 0,
});

/** What else bears on a verdict. */
export interface Besides {
  /** The same method on the splits that were asked for. */
  repeats?: Repeat[];
  /** The cells of the recommended method, or else of this one. */
  cells?: { name: string; standings: Standing[] };
  /** That coverage does not last, in a sentence. */
  drift?: string;
}

const subjectOf = ({ name }: Judged, { words }: Setting) =>
  name === 'marginal' ? 'Standard (marginal) sets' : `The ${name} ${words.things}`;

/** With one group, its coverage is that of all rows. */
const shortGroups = ({ groups }: Judged) => (groups.length > 1 ? shortOnes(groups) : []);

/** Whether something holds on most of the repeated splits, or else on the one split. */
function holds(lead: Judged, repeats: Besides['repeats'], what: keyof Repeat) {
  if (!repeats) return { mostly: repeatOf(lead)[what], note: '' };
  const times = repeats.filter((repeat) => repeat[what]).length;
  return { mostly: 2 * times >= repeats.length, note: `in ${count(times)} of ${count(repeats.length)} redrawn splits` };
}

function coverageClause(parts: Standing[], setting: Setting): string {
  const [worst] = parts;
  const [who, rate, target] = [partName(setting, worst), roughly(setting, worst.summary.mean), targetOf(setting.alpha)];
  if (parts.length === 1) return `cover ${who} only ${rate} of the time, not ${target}`;
  const kinds = listOf([...new Set(parts.map(kindOf))]);
  return `fall short of ${target} coverage for ${count(parts.length)} ${kinds}, down to ${rate} for ${who}`;
}

const kindOf = ({ group, label }: Standing) =>
  group === undefined ? 'classes' : label === undefined ? 'groups' : 'pairs of group and class';

function sizeClause([a, b]: number[], { sizeByGroup }: Judged, setting: Setting): string {
  const ratio = sizeByGroup[a].mean / sizeByGroup[b].mean;
  const more =
    ratio >= 2
      ? `${ratio.toFixed(1)} times as ${setting.words.large}`
      : `${percent(ratio - 1, ratio < 1.01 ? 1 : 0)} ${setting.words.larger}`;
  return `are ${Number.isFinite(ratio) ? more : setting.words.larger} for ${groupName(setting, a)} ${ratio >= 2 && ratio < Infinity ? 'as' : 'than'} for ${groupName(setting, b)}`;
}

function headline(
  lead: Judged,
  setting: Setting,
  far: Outlier | undefined,
  { repeats, cells, drift }: Besides,
): string {
  const { words, alpha } = setting;
  const subject = subjectOf(lead, setting);
  if (lead.isShort)
    return `${subject} cover only ${roughly(setting, lead.coverage!.value)} of test rows, not the ${targetOf(alpha)} promised.`;
  if (lead.isFull) return `${subject} ${words.full}, so they say nothing about any row or group.`;

  const behind = shortOnes([...lead.classes, ...shortGroups(lead)]).filter((part) => looksLeftBehind(part, alpha));
  const short = holds(lead, repeats, 'hasShortGroup').mostly ? shortGroups(lead) : [];
  const missed = [behind, short].find((parts) => parts.length > 0);
  const unequal = holds(lead, repeats, 'hasSizeGap').mostly ? lead.sizeGap : null;
  const pair = (far && !(unequal && unequal.gap.value > far.gap.value) ? far : unequal)?.pair;
  const clauses = [
    missed && coverageClause(missed, setting),
    pair && sizeClause(pair, lead, setting),
    drift && !(missed && pair) && 'lose coverage over time',
  ].filter(Boolean);
  if (clauses.length > 0) return `${subject} ${clauses.join(', and ')}.`;
  const cellsBehind = cells?.name === lead.name ? leftBehind(cells.standings) : [];
  if (cellsBehind.length > 0) return `${subject} ${coverageClause(cellsBehind, setting)}.`;

  if (!lead.sizeGap) {
    const why = lead.groups.length < 2 ? 'there are no groups' : 'too few groups are large enough';
    return `${subject} cover ${roughly(setting, lead.coverage!.value)} of test rows; ${why} to compare.`;
  }
  if (isReal(lead.coverageGap?.gap)) {
    const [more, less] = lead.coverageGap!.pair.map((group) => groupName(setting, group));
    return `${subject} cover ${more} more often than ${less}, but no group is surely short of ${targetOf(alpha)}.`;
  }
  return `No difference between the groups, in ${words.size} or in coverage, is distinguishable from noise.`;
}

/** How the groups' sizes or widths compare. */
export function sizeLine(lead: Judged, setting: Setting): string {
  const { words } = setting;
  const { sizeGap, sizeByGroup } = lead;
  const { amount } = words;
  if (!sizeGap) return `On average a row gets ${amount(formatCell(lead.size ?? meanSize(lead), words))}.`;
  if (sizeGap.gap.high === 0) return `${words.alike(meanSize(lead))}, so there is no ${words.size} gap.`;
  const means = sizeByGroup.map(({ mean }) => mean);
  const size = (group: number) => sizeText(setting, means[group]);
  return gapSentence(
    sizeGap,
    means,
    words.unit,
    (a, b) =>
      `On average ${groupName(setting, a)} gets ${amount(size(a))} and ${groupName(setting, b)} gets ${size(b)}`,
  );
}

function outlierLine([{ group, pair, gap }, ...others]: Outlier[], { sizeByGroup }: Judged, setting: Setting): string {
  const nearest = pair.find((side) => side !== group)!;
  const [own, usual] = [group, nearest].map((side) => sizeText(setting, sizeByGroup[side].mean));
  const also =
    others.length > 0
      ? ` So does ${listOf(
          others.map((other) => groupName(setting, other.group)),
          3,
        )}.`
      : '';
  return `With ${plural(sizeByGroup[group].rows, 'test row')}, ${groupName(setting, group)} is too small for the gap, but lies far outside the others: ${own} against ${usual} for ${groupName(setting, nearest)}, a difference of ${describeGap(gap, setting.words.unit)}.${also}`;
}

function shortLine(parts: Standing[], of: Standing[], setting: Setting): string {
  const [first] = parts;
  const target = targetOf(setting.alpha);
  if (parts.length === 1)
    return `Against a target of ${target}, ${partName(setting, first)} is covered ${formatRate(rateEstimate(first.summary))} of the time`;
  const tested = of.filter(({ summary }) => summary.rows > 0).length;
  return `${count(parts.length)} of ${count(tested)} ${kindOf(first)} are short of ${target}: ${coverageList(setting, parts)}`;
}

/** The groups that are short, if any, with the gap. */
export function shortGroupsLine(lead: Judged, setting: Setting): string | undefined {
  const short = shortGroups(lead);
  const gap = lead.coverageGap ? `; the coverage gap is ${describeGap(lead.coverageGap.gap, 'points')}` : '';
  return short.length > 0 ? `${shortLine(short, lead.groups, setting)}${gap}.` : undefined;
}

function coverageLine(lead: Judged): string {
  const overall = `Coverage is ${formatRate(lead.coverage)} over all rows`;
  if (lead.isShort) return `${overall}, further below the target than chance explains.`;
  if (!lead.coverageGap) return `${overall}.`;
  const { gap } = lead.coverageGap;
  const size = describeGap(gap, 'points');
  return isReal(gap)
    ? `${overall}, with a real gap between groups of ${size}.${belowFloor(gap, 'two larger ones')}`
    : `${overall}; the gap between groups, ${size}, is not distinguishable from noise.`;
}

function classLine({ classes }: Judged, setting: Setting): string | undefined {
  const short = shortOnes(classes);
  return short.length > 0 ? `${shortLine(short, classes, setting)}.` : undefined;
}

function cellLine(lead: Judged, setting: Setting, cells: Besides['cells']): string | undefined {
  const behind = leftBehind(cells?.standings ?? []);
  if (!cells || behind.length === 0 || lead.isShort) return undefined;
  const who = cells.name === lead.name ? 'They leave' : `Even ${cells.name} sets leave`;
  const remedy = lead.training ? `; ${mention('cover', 'both')} covers every class in every group` : '';
  return `${who} behind ${coverageList(setting, behind, 2)}${remedy}.`;
}

export function verdictOn(lead: Judged, setting: Setting, besides: Besides = {}): Answer & { findings: Finding[] } {
  const { repeats, drift } = besides;
  const far = outliers(lead, setting);
  const outlying = far.length > 0 ? outlierLine(far, lead, setting) : undefined;
  const [groups, classes, cells] = [
    shortGroupsLine(lead, setting),
    classLine(lead, setting),
    cellLine(lead, setting, besides.cells),
  ];
  const sizes = sentences(
    sizeLine(lead, setting),
    repeats && !!lead.sizeGap?.gap.high && `The gap is real ${holds(lead, repeats, 'hasSizeGap').note}.`,
  );
  const coverage = sentences(
    (lead.isShort || !groups) && coverageLine(lead),
    groups,
    repeats && groups && `A group is short ${holds(lead, repeats, 'hasShortGroup').note}.`,
  );
  // What the headline says comes first.
  const first = shortOnes(lead.classes).some((part) => looksLeftBehind(part, setting.alpha)) ? classes : undefined;
  const ordered = lead.isShort
    ? [coverage, sizes, outlying]
    : [first, groups && coverage, outlying, sizes, coverage, classes, cells, drift];
  const lines = [...new Set(ordered)].filter((line) => line !== undefined);
  // Where room is short, coverage that is as it should be goes unsaid.
  const evidence = lines.length > 4 && !groups ? lines.filter((line) => line !== coverage) : lines;
  const found = (code: string, text: string | false | undefined, remedy = '') =>
    text ? [warning(code, sentences(text, remedy))] : [];
  const covering = (parts: 'groups' | 'classes') =>
    lead.training ? `To cover them all, use ${mention('cover', parts)}.` : '';
  return {
    headline: headline(lead, setting, far[0], besides),
    // Past four lines, the last ones share a line.
    evidence: evidence.length > 4 ? [...evidence.slice(0, 3), evidence.slice(3).join(' ')] : evidence,
    findings: [
      ...found(
        'under-coverage',
        lead.isShort && coverageLine(lead),
        'The guarantees need calibration rows that are like the test rows; check for drift with monitor.',
      ),
      ...found('under-covered-group', groups, covering('groups')),
      ...found('under-covered-class', classes, covering('classes')),
      ...found('under-covered-cell', cells),
      ...found('outlying-group', outlying, `Collect more of its rows, or lower ${mention('minGroup')}.`),
    ],
  };
}
