// What the diagnostics found, in sentences that the verdict, the findings and the checklist share.
import { isFound, isReal } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { chanceText, listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { rateEstimate, type Summary } from '../../stats/summary.js';
import { describeGap, formatRate } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { groupPhrase } from '../gap-words.js';
import type { Standing } from '../shared/advice/standing.js';
import { type Diagnosis, EVERY_GROUP, type Partition } from './diagnosis.js';
import type { Described } from './hidden.js';
import type { NamedStratum } from './strata.js';
import type { Examined } from './subjects.js';

const coverageText = (summary: Summary): string => formatRate(rateEstimate(summary));

const lowList = (low: NamedStratum[], nameOf: (name: string) => string) =>
  listOf(
    low.map(({ name, summary }) => `${nameOf(name)} at ${coverageText(summary)}`),
    3,
  );

export const groupName = ({ read }: Examined, name: string): string =>
  read.groups.levels.length > 1 && name !== EVERY_GROUP ? groupPhrase(read.roles.group, name) : 'all rows together';

export const lowGroups = ({ groups, strata }: Diagnosis, examined: Examined): string =>
  `Covered less than the ${targetOf(strata.law.alpha)} target, by more than chance explains: ${lowList(groups.low, (name) => groupName(examined, name))}.`;

export const lowClasses = ({ low }: Partition): string =>
  `Some true classes are under-covered: ${lowList(low, quoted)}.`;

export function lowCells(cells: Standing[], examined: Examined): string {
  const { read, classes } = examined;
  const each = cells.map(
    ({ group, label, summary }) =>
      `${quoted(classes!.levels[label!])} in ${groupName(examined, read.groups.levels[group!])} at ${coverageText(summary)}`,
  );
  return `Some classes are left behind within a group: ${listOf(each, 3)}.`;
}

function traitsText({ traits }: Described): string {
  if (traits.length === 0) return 'No single feature sets them apart.';
  const each = traits.map(
    ({ text, among, elsewhere }) => `${text} (${percent(among, 0)} of them, ${percent(elsewhere, 0)} of the rest)`,
  );
  return `They tend to have ${listOf(each)}.`;
}

export const dependsOnFeatures = ({ hidden }: Diagnosis): boolean => hidden !== undefined && isFound({ q: hidden.p });

/** The poorly covered rows that a search found, if one did. */
function hiddenRows(diagnosis: Diagnosis): string | undefined {
  const { hidden, overall } = diagnosis;
  if (!hidden || !dependsOnFeatures(diagnosis) || !isReal(hidden.worstServedShortfall)) return undefined;
  const { summary } = hidden.worstServed;
  return `The features single out ${percent(summary.rows / overall.rows, 0)} of rows with ${coverageText(summary)} coverage. ${traitsText(hidden.worstServed)}`;
}

export function slabRows({ hidden }: Diagnosis): string | undefined {
  if (!hidden || !isReal(hidden.slabShortfall)) return undefined;
  const { slab, slabShortfall } = hidden;
  return `The worst slab holds ${percent(slab.share, 0)} of the rows that the search did not see, and is short by ${describeGap(slabShortfall!, 'points')}. ${traitsText(slab)}`;
}

export function diagnosisFindings(diagnosis: Diagnosis, examined: Examined): Finding[] {
  const { subject, groups, classes, sizes, hidden } = diagnosis;
  const isSets = examined.kind === 'sets';
  const findings: Finding[] = [];
  const whose = examined.subjects.length > 1 ? `${subject.name}: ` : '';
  const add = (make: typeof info, code: string, text: string) => findings.push(make(code, whose + text));
  if (groups.low.length > 0) {
    const remedy =
      groups.strata.length < 2 ||
      groups.low[0].name === EVERY_GROUP ||
      ['group', 'cell'].includes(subject.judged.promises.covers)
        ? 'The calibration rows may not be like the test rows; check for drift with monitor.'
        : `A threshold for each group (${isSets ? 'mondrian' : 'split-mondrian or cqr-mondrian'}) covers every group; see with ${isSets ? 'audit what that does to set sizes' : 'intervals what that does to widths'}.`;
    add(warning, 'low-group', `${lowGroups(diagnosis, examined)} ${remedy}`);
  }
  if (classes?.low.length) {
    add(
      warning,
      'low-class',
      `${lowClasses(classes)} guarded gives each one a floor, and class-conditional the full target.`,
    );
  }
  if (sizes.strata.length > 1 && sizes.low.length > 0) {
    const found = lowList(sizes.low, (name) => `${isSets ? 'size' : 'width'} ${name}`);
    const remedy = isSets
      ? `Try ${mention('score', 'aps')} or raps.`
      : `Try a better quantile model or ${mention('scale')}.`;
    add(
      warning,
      'low-size',
      `${isSets ? 'Sets of some sizes' : 'Intervals of some widths'} deserve less trust than others: ${found}. ${remedy}`,
    );
  }
  const [served, slab] = [hiddenRows(diagnosis), slabRows(diagnosis)];
  if (hidden && dependsOnFeatures(diagnosis)) {
    const ert = `Coverage depends on the features (p ${chanceText(hidden.p)}): ERT is ${describeGap(hidden.ert.l1, 'points')}.`;
    const remedy = `Make the worst-served rows a group with its own threshold, or try ${isSets ? `localized or ${mention('score', 'aps')}` : 'cqr with a better quantile model'}.`;
    if (served) add(warning, 'hidden-rows', `${ert} ${served} ${remedy}`);
    else
      add(
        info,
        'uneven-coverage',
        `${ert} Even the worst-served rows cannot be told from the target, so most of it may be over-coverage.`,
      );
  }
  if (slab) add(warning, 'worst-slab', slab);
  return findings;
}

/** What the checklist found, and for whom. `failed`, `warned` and `open` name its items. */
export function diagnosisAnswer(diagnosis: Diagnosis, examined: Examined, [failed, warned, open]: string[][]): Answer {
  const { subject, groups, classes, cellsBehind, hidden, overall } = diagnosis;
  const { name, judged } = subject;
  const isSets = examined.kind === 'sets';
  const where = [
    groups.strata.length > 1 && 'in any group',
    classes && 'in any class',
    hidden && 'in any region of the features',
  ];
  const found = [
    groups.low.length > 0 && lowGroups(diagnosis, examined),
    classes?.low.length ? lowClasses(classes) : cellsBehind.length > 0 && lowCells(cellsBehind, examined),
    hiddenRows(diagnosis) ?? slabRows(diagnosis),
  ].filter((line) => typeof line === 'string');
  const nothing = `Coverage is ${coverageText(overall)}, and no shortfall ${where.filter(Boolean).join(' or ') || 'overall'} is distinguishable from noise.`;
  const evidence = [...(found.length > 0 ? found : [nothing]), `Not checked: ${listOf(open, 9)}.`];
  const [worst] = [
    ...groups.low.map((stratum) => ({ who: groupName(examined, stratum.name), ...stratum })),
    ...(classes?.low ?? []).map((stratum) => ({ who: `the class ${quoted(stratum.name)}`, ...stratum })),
  ].sort((a, b) => a.summary.mean - b.summary.mean);
  const least =
    worst &&
    `${worst.who} is covered only ${percent(worst.summary.mean, 0)} of the time`.replace('together is', 'together are');
  const action =
    failed.length + warned.length === 0
      ? undefined
      : worst && !judged.isShort
        ? `Run ${isSets ? 'audit' : 'intervals'}, which recommends a method that leaves nobody behind and says what it costs. Then diagnose that one with ${mention('methods')}.`
        : 'The checklist says what each result rests on.';
  const headline =
    failed.length > 0
      ? `Not ready to ship with ${name}: it fails on ${listOf(failed)}${least ? `, and ${least}` : ''}.`
      : least
        ? `With ${name}, ${least}, though no check fails outright.`
        : warned.length > 0
          ? `No check fails with ${name}, but there are warnings on ${listOf(warned, 8)}.`
          : `No check fails with ${name}, but ${plural(open.length, 'check')} could not be made.`;
  return { headline, evidence, action };
}
