// The recommendation in words: what to use and why, and what that costs and whom.
import { isReal } from '../../../core/estimate.js';
import { mention } from '../../../core/mention.js';
import { listOf, percent, targetOf } from '../../../core/words.js';
import { rateGap } from '../../../stats/gap.js';
import { describeGap } from '../../../report/format.js';
import type { Answer } from '../../../report/report.js';
import { type Aim, type Choice, type Fault, growthByGroup } from './choose.js';
import { type Judged, leftBehind, meanSize, outliers, pairGap, shortOnes, type Standing } from './standing.js';
import { groupName, partName, roughly, sentences, type Setting } from './words.js';

const NAMED_GROUPS = 3;
/** A method closes a gap when it leaves at most this share of it. */
const CLOSED = 1 / 3;
/** A gap that is surely under this share of the mean size is not worth a remedy. */
const SLIGHT = 0.1;
/** A smaller change in coverage is not worth a word. */
const NOTICEABLE = 0.01;
const COVERED = { classes: 'class', groups: 'group', both: 'class in every group' };

/** What the advice may draw on. */
export interface Options {
  methods: Judged[];
  lead: Judged;
  aim: Aim;
  /** Why the sets are full, and what would help. */
  whenFull: string;
  /** What it would take to cover every group, where no option can. */
  toCoverGroups?: string;
  /** The same scores with a threshold for each group, which tells why sizes differ. */
  byGroup?: () => Judged;
  /** How each class in each group fares with the chosen method. */
  cells?: Standing[];
}

const change = (growth: number, { words }: Setting) =>
  Math.abs(growth) < 0.005
    ? 'about the same'
    : `${percent(Math.abs(growth), 0)} ${growth > 0 ? words.larger : words.smaller}`;

/** What a change of method does to each group: to all of a few, or to the two at the ends. */
function costByGroup(to: Judged, from: Judged, setting: Setting): string {
  const { things } = setting.words;
  const growths = growthByGroup(to, from);
  const groups = [...growths.keys()]
    .filter((group) => !Number.isNaN(growths[group]))
    .sort((a, b) => growths[b] - growths[a]);
  if (groups.length < 2 || groups.some((group) => !Number.isFinite(growths[group]))) {
    const overall = meanSize(to) / meanSize(from) - 1;
    return Number.isFinite(overall)
      ? `${things} are ${change(overall, setting)}`
      : `${things} are ${setting.words.larger}`;
  }
  const each = groups.map((group) => `${change(growths[group], setting)} for ${groupName(setting, group)}`);
  const [most, least] = [groups[0], groups.at(-1)!].map((group) => change(growths[group], setting));
  const sizes =
    most === least
      ? `are ${most} for every group`
      : each.length > NAMED_GROUPS
        ? `range from ${each[0]} to ${each.at(-1)}`
        : `are ${listOf(each)}`;
  const falls = (group: number) => from.coverageByGroup[group].mean - to.coverageByGroup[group].mean;
  const [loser] = groups
    .filter((group) => to.coverageByGroup[group].n >= setting.minGroup)
    .sort((a, b) => falls(b) - falls(a));
  if (loser === undefined || falls(loser) < NOTICEABLE) return `${things} ${sizes}`;
  const [before, after] = [from, to].map(({ coverageByGroup }) => roughly(setting, coverageByGroup[loser].mean));
  return `${things} ${sizes}, and the coverage of ${groupName(setting, loser)} falls from ${before} to ${after}`;
}

function faultText({ kind, part, elsewhere }: Fault, { cover }: Aim, setting: Setting): string {
  const { words } = setting;
  const text = part
    ? `covers ${partName(setting, part)} only ${roughly(setting, part.summary.mean)} of the time`
    : kind === 'no promise'
      ? 'promises no coverage'
      : kind === 'wrong promise'
        ? `promises nothing for each ${COVERED[cover as keyof typeof COVERED]}`
        : kind === 'full'
          ? `gives ${words.things} that ${words.full}`
          : 'falls short of the target';
  return elsewhere ? `${text} on some other splits of these rows` : text;
}

function whyNone(
  { faults }: Choice,
  { methods, lead, aim, whenFull, toCoverGroups }: Options,
  setting: Setting,
): string {
  if (lead.isShort && lead.promises.covers === 'overall')
    return 'No method can be relied on: the calibration rows are not like the test rows. Recalibrate on rows that are.';
  if (lead.isFull) return `No method is of use yet. ${whenFull}`;
  const telling = methods.filter((method) => !faults.get(method)!.kind.endsWith('promise'));
  const reasons = (telling.length > 0 ? telling : methods)
    .slice(0, 3)
    .map((method) => `${method.name} ${faultText(faults.get(method)!, aim, setting)}`);
  const hasAll = methods.some(({ promises }) => promises.covers === (setting.labels ? 'cell' : 'group'));
  const remedy =
    telling.length === 0
      ? `Add one that promises it to ${mention('methods')}.`
      : hasAll
        ? `Improve the model or collect more rows; if only the average matters, say so with ${mention('cover', 'overall')}.`
        : `Try ${mention('cover', setting.labels ? 'both' : 'groups')} without ${mention('methods')}; if only the average matters, say so with ${mention('cover', 'overall')}.`;
  return `No method here is acceptable: ${reasons.join('; ')}. ${toCoverGroups ?? remedy}`;
}

function whyThis(
  { reason, faults }: Choice,
  method: Judged,
  { lead, aim, cells = [] }: Options,
  setting: Setting,
): string {
  const { words, alpha } = setting;
  const fault = faults.get(lead);
  if (reason === 'narrower')
    return `they narrow the size gap to ${describeGap(method.sizeGap!.gap, words.unit)}, and make no group's sets over 10% larger`;
  if (reason === 'even') return `they narrow the coverage gap to ${describeGap(method.coverageGap!.gap, 'points')}`;
  if (aim.cover && aim.cover !== 'overall') {
    const [simpler, flaw] = [...faults].find(([, { part }]) => part) ?? [];
    const unlike = simpler && flaw ? ` (so does ${simpler.name}, which ${faultText(flaw, aim, setting)})` : '';
    return `they promise ${targetOf(alpha)} for every ${COVERED[aim.cover]}${unlike}`;
  }
  if (fault?.part) {
    const { group, label } = fault.part;
    const own = group === undefined ? method.classes[label!] : method.groups[group];
    const promise = method.promises.guardsClasses && `promise every class ${targetOf(1 - setting.guard!)}`;
    if (fault.elsewhere || own.summary.mean - fault.part.summary.mean < NOTICEABLE)
      return `${lead.name} ${faultText(fault, aim, setting)}, whereas they ${promise || 'are not found to leave it behind'}`;
    const [before, after] = [fault.part, own].map(({ summary }) => roughly(setting, summary.mean));
    return `they cover ${partName(setting, fault.part)} ${after} of the time instead of ${before}${promise ? `, and ${promise}` : ''}`;
  }
  if (fault) return `${lead.name} ${faultText(fault, aim, setting)}, and they do not`;
  if (method !== lead) return `they are much ${words.smaller} than ${lead.name} ${words.things}, with the same promise`;
  if (aim.cover === 'overall') return 'they are the simplest that reach the target on average';
  if (shortOnes(method.groups).length > 0) return 'they reach the target over all rows, though not in every group';
  const [cell] = leftBehind(cells);
  if (cell) return `they reach the target over all rows, though not for ${partName(setting, cell)}`;
  const parts = [setting.labels && 'class', method.groups.length > 1 && 'group'].filter(Boolean).join(' or ');
  return `they reach the target${parts && `, and no ${parts} is surely over 20 points short of it`}`;
}

/** How to ask for the full target where the choice falls short of it. */
function fullerCover(method: Judged, { aim: { cover }, toCoverGroups }: Options, setting: Setting): string | undefined {
  const groups = method.groups.length > 1 && shortOnes(method.groups).length > 0;
  const more = groups ? 'groups' : shortOnes(method.classes).length > 0 && 'classes';
  if (cover || !more) return undefined;
  if (groups && toCoverGroups) return toCoverGroups;
  return `If every ${COVERED[more]} must reach ${targetOf(setting.alpha)}, use ${mention('cover', more)}.`;
}

/** Sets that stay larger even at equal coverage are the model's doing, and no threshold's. */
function whySizesDiffer([a, b]: number[], lead: Judged, byGroup: Judged, setting: Setting): string | undefined {
  const [now, level] = [pairGap(lead, [a, b], setting, false), pairGap(byGroup, [a, b], setting, true)];
  if (!now || !level || now.pair[0] !== a || !isReal(now.gap) || byGroup.isFull) return undefined;
  const { value, low, high } = level.gap;
  if (level.pair[0] === a && low > 0 && value >= now.gap.value / 2)
    return `The model's probabilities are less informative for ${groupName(setting, a)}, so the remedy is a better model.`;
  // Sets that are larger only by miscalibration also cover more.
  const coverage = rateGap(
    [a, b].map((group) => lead.coverageByGroup[group]),
    { ...setting, minGroup: 2 },
  );
  const most = level.pair[0] === a ? high : high - 2 * value;
  if (most >= now.gap.value / 2 || !isReal(coverage?.gap) || coverage!.pair[0] !== 0) return undefined;
  return `At equal coverage ${groupName(setting, a)} and ${groupName(setting, b)} differ much less, so between them the model is only miscalibrated: calibrate it by group.`;
}

function gapThatStays(
  method: Judged,
  { faults, reason }: Choice,
  { methods, lead, aim, byGroup }: Options,
  setting: Setting,
) {
  if (aim.evens !== 'size') return undefined;
  const why = (pair: number[]) => byGroup && whySizesDiffer(pair, lead, byGroup(), setting);
  if (!isReal(method.sizeGap?.gap)) {
    const [far] = outliers(method, setting);
    return far && why(far.pair);
  }
  const gapOf = ({ sizeGap }: Judged) => sizeGap?.gap.value ?? Infinity;
  const gap = describeGap(method.sizeGap!.gap, 'labels');
  // Where the gap is why they were chosen, its size has just been given.
  const isSaid = reason === 'narrower';
  if (method.sizeGap!.gap.high < SLIGHT * meanSize(method))
    return isSaid ? 'The gap that is left is slight.' : `They have a slight size gap, of ${gap}.`;
  const [closer] = methods
    .filter(
      (other) =>
        other !== lead &&
        other.promises.covers !== 'nothing' &&
        !other.isFull &&
        gapOf(other) <= CLOSED * gapOf(method),
    )
    .sort((a, b) => +faults.has(a) - +faults.has(b) || gapOf(a) - gapOf(b));
  const fault = closer && faults.get(closer);
  const price =
    closer && costByGroup(closer, method, setting) + (fault?.part ? `; and it ${faultText(fault, aim, setting)}` : '');
  return sentences(
    method === lead
      ? 'The size gap stays.'
      : isSaid
        ? 'Some of the gap stays.'
        : `${isReal(lead.sizeGap?.gap) ? 'The size gap becomes' : 'They open a size gap of'} ${gap}.`,
    closer
      ? `With ${closer.name} it would close, but ${price}.`
      : 'No method here that promises coverage surely closes it.',
    why(method.sizeGap!.pair),
  );
}

export function advise(choice: Choice, options: Options, setting: Setting): Pick<Answer, 'cost'> & { action: string } {
  const { method } = choice;
  if (!method) return { action: whyNone(choice, options, setting) };
  const { lead } = options;
  const group = method.promises.needsGroup
    ? ", but they use each row's group, which may be unlawful in lending, hiring and the like"
    : '';
  const [short] = method.groups.length > 1 ? shortOnes(method.groups) : [];
  const cost = sentences(
    method !== lead && `Against ${lead.name}, ${costByGroup(method, lead, setting)}.`,
    short && `They cover ${partName(setting, short)} only ${roughly(setting, short.summary.mean)} of the time.`,
    gapThatStays(method, choice, options, setting),
  );
  return {
    action: sentences(
      `Use ${method.name} ${setting.words.things}: ${whyThis(choice, method, options, setting)}${group}.`,
      lead.isFull ? options.whenFull : fullerCover(method, options, setting),
    ),
    cost: cost || undefined,
  };
}
