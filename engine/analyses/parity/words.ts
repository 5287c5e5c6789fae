import { isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import { describeGap, formatCell, formatNumber } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { sum } from '../../stats/arrays.js';
import { FEWEST_BEHIND_A_RATE, type Measure } from '../../stats/parity.js';
import { gapSentence, groupAt } from '../gap-words.js';
import { groupFindings } from '../group-findings.js';
import { type MeasureName, MEASURES, MOST_CELLS, type Parity } from './measure.js';
import { COLUMNS, otherDecision, sideOfFourFifths } from './tables.js';

interface Compared extends Measure {
  name?: MeasureName;
  /** What the model does for the group with the higher figure. */
  topic: string;
  /** The figure in plain words, and the field's term for it. */
  lead: string;
  term: string;
}

const termOf = (name: MeasureName) => (name === 'auc' ? COLUMNS[name].title : COLUMNS[name].title.toLowerCase());

function comparisonsOf({ read, measures, byClass = [] }: Parity): Compared[] {
  const positive = quoted(read.classes[read.positive!] ?? '');
  const wording: Record<MeasureName, [topic: string, lead: string]> = {
    selectionRate: [`says ${positive} more often`, `The share called ${positive}`],
    truePositiveRate: [`finds more of the true ${positive}`, `The share of true ${positive} that is found`],
    falsePositiveRate: [`wrongly says ${positive} more often`, `The share wrongly called ${positive}`],
    precision: [`is more often right to say ${positive}`, `The share right when called ${positive}`],
    accuracy: ['is right more often', 'The share of right decisions'],
    auc: ['ranks cases better', 'The share of pairs ranked rightly'],
    calibrationError: ['gives less reliable probabilities', "The probabilities' distance from what happens"],
  };
  const named = MEASURES.flatMap((name) =>
    measures[name]
      ? { ...measures[name], name, topic: wording[name][0], lead: wording[name][1], term: termOf(name) }
      : [],
  );
  const [widest] = [...byClass.keys()]
    .filter((k) => byClass[k].gap)
    .sort((a, b) => byClass[b].gap!.gap.low - byClass[a].gap!.gap.low);
  if (widest === undefined) return named;
  const name = quoted(read.classes[widest]);
  const words = read.labels
    ? { topic: `finds more of the true ${name}`, lead: `The share of true ${name} that is found`, term: 'recall' }
    : { topic: `says ${name} more often`, lead: `The share called ${name}`, term: 'selection rate' };
  return [...named, { ...byClass[widest], ...words }];
}

function evidenceOf({ read }: Parity, { gap, byGroup, lead, term, name }: Compared): string {
  const values = byGroup.map((estimate) => estimate?.value ?? NaN);
  const side = (group: number) =>
    `${formatNumber(values[group], name ? COLUMNS[name].unit : 'rate')} for ${groupAt(read, group)}`;
  return gapSentence(
    gap!,
    values,
    'points',
    (higher, lower) => `${lead} (${term}) is ${side(higher)} and ${side(lower)}`,
  );
}

/** For both decisions, since the file does not say which of them people want. */
function ratioEvidence(parity: Parity): string[] {
  const { read, ratios } = parity;
  const places = { under: 'under four fifths', over: 'over four fifths', unclear: 'either side of four fifths' };
  const sides = ratios.flatMap((found, k) => {
    if (!found) return [];
    const decision = quoted(k === 0 ? read.classes[read.positive!] : otherDecision(parity));
    return `${formatCell(found.gap, { unit: 'number' })} for ${decision}, ${places[sideOfFourFifths(found.gap)]}`;
  });
  return sides.length === 0
    ? []
    : [`The lowest group's rate over the highest's (impact ratio) is ${sides.join(', and ')}.`];
}

function conflict({ baseRate }: Parity): string | undefined {
  if (!baseRate?.gap) return undefined;
  const here = isReal(baseRate.gap.gap) ? `, as they do here by ${describeGap(baseRate.gap.gap, 'points')}` : '';
  return `These criteria conflict when base rates differ${here}: closing one gap then opens another.`;
}

/** A group that is left out of the gaps can still be treated plainly differently. */
function outlying(parity: Parity) {
  const [found] = comparisonsOf(parity).filter(({ outlier }) => outlier);
  if (!found) return undefined;
  const { read, sizes } = parity;
  const { group, pair } = found.outlier!;
  const evidence = evidenceOf(parity, { ...found, gap: found.outlier! });
  return {
    headline: `The model ${found.topic} for ${groupAt(read, pair[0])} than for ${groupAt(read, pair[1])}, though one of the two is a small group.`,
    evidence: `With ${plural(sizes[group].rows, 'row')}, ${groupAt(read, group)} is too small for the gaps, but lies far outside them. ${evidence}`,
    action: `Collect more rows of ${groupAt(read, group)}, or lower ${mention('minGroup')}.`,
  };
}

export function parityAnswer(parity: Parity): Answer {
  const { read, overall } = parity;
  const compared = comparisonsOf(parity).filter(({ gap }) => gap);
  const small = outlying(parity);
  if (small && !compared.some(({ gap }) => isReal(gap?.gap))) {
    return {
      ...small,
      evidence: [small.evidence, ...compared.slice(0, 2).map((one) => evidenceOf(parity, one))],
      cost: conflict(parity),
    };
  }
  if (compared.length === 0) {
    const figures = (['selectionRate', 'accuracy'] as const).flatMap((name) =>
      overall[name]
        ? `${COLUMNS[name].title} over all rows is ${formatCell(overall[name].byGroup[0], COLUMNS[name])}.`
        : [],
    );
    const action =
      read.groups.levels.length < 2
        ? `Name the groups with ${mention('group')}.`
        : `Collect more rows, merge groups, or lower ${mention('minGroup')}.`;
    return {
      headline: `There are no ${read.groups.levels.length < 2 ? 'groups' : 'two groups large enough'} to compare.`,
      evidence: figures,
      action,
    };
  }
  const by = listOf(read.roles.group ?? []);
  const real = compared.filter(({ gap }) => isReal(gap?.gap));
  const more = [...(small ? [small.evidence] : []), ...ratioEvidence(parity)];
  const shown = real.length > 0 ? real : compared;
  const evidence = [...shown.slice(0, 4 - more.length).map((one) => evidenceOf(parity, one)), ...more];
  const cost = conflict(parity);
  if (real.length === 0) {
    const widest = compared.reduce((a, b) => (b.gap!.gap.high > a.gap!.gap.high ? b : a));
    const possible = `A gap of up to ${formatNumber(widest.gap!.gap.high, 'points')} in ${widest.term} is still possible`;
    return {
      headline: `No gap in the model's decisions by ${by} is distinguishable from noise.`,
      evidence,
      action: `That does not show that they are fair. ${possible}: if that would matter, check on more rows.`,
      cost,
    };
  }
  const [{ topic, gap }, ...others] = real;
  const onlySelection = real.every(({ name }) => name === 'selectionRate');
  const atThresholds = parity.thresholds ? ' at your real threshold' : '';
  const also = others.length > 0 ? `; groups differ in ${listOf(others.map(({ term }) => term))} too` : '';
  return {
    headline: `The model ${topic} for ${groupAt(read, gap!.pair[0])} than for ${groupAt(read, gap!.pair[1])}${also}.`,
    evidence,
    action:
      onlySelection && read.labels
        ? 'No gap in errors is shown. Check whether the labels themselves differ by group for a reason that you can defend.'
        : read.labels
          ? `Decide which error does people most harm, and judge the model by that gap${atThresholds}.`
          : `Add the true outcomes with ${mention('label')}, to see whether the errors differ too.`,
    cost,
  };
}

function decisionsFinding({ read, options, sizes }: Parity): Finding {
  const positive = quoted(read.classes[read.positive!] ?? '');
  const rule = read.decisions
    ? `those in ${quoted(read.roles.decision!)}`
    : options.threshold === undefined
      ? 'the likeliest classes'
      : `${positive} at a probability of ${options.threshold} or more`;
  const rows = plural(sum(sizes.map((size) => size.rows)), 'row');
  const weighted = read.weights
    ? ` Weighted by ${quoted(read.roles.weight!)}, they are worth ${count(sum(sizes.map(({ n }) => n)))} equal rows.`
    : '';
  const selected =
    read.positive === undefined
      ? `For selection rates, name a class with ${mention('positive')}`
      : `${positive} counts as selected; ${mention('positive')} changes that`;
  return info(
    'decisions',
    `The decisions are ${rule}, in ${rows}.${weighted} ${selected}. Each gap's interval and floor allow for all the measures looked at.`,
  );
}

export function parityFindings(parity: Parity): Finding[] {
  const { read, options, sizes, measures, overall, byClass } = parity;
  const { levels } = read.groups;
  if (levels.length < 2) return [decisionsFinding(parity), ...groupFindings(levels, sizes, options.minGroup)];

  const small = levels.flatMap((name, g) =>
    sizes[g].n < options.minGroup ? `${quoted(name)} (${count(sizes[g].n)})` : [],
  );
  const unit = read.units ? 'people' : read.weights ? "rows' worth of weight" : 'rows';
  const far = outlying(parity);
  const thin = MEASURES.flatMap((name) => {
    const left = measures[name]?.tooFew.map((g) => quoted(levels[g])) ?? [];
    return left.length > 0 ? `${listOf(left)} from ${termOf(name)}` : [];
  });
  const selected = overall.selectionRate?.byGroup[0]?.value ?? 0.5;
  const isOneSided = Math.min(selected, 1 - selected) < 0.02 && !read.decisions && options.threshold === undefined;
  return thoseFound([
    decisionsFinding(parity),
    small.length > 0 &&
      warning(
        'small-group',
        `Listed but left out of gaps, with fewer than ${options.minGroup} ${unit}: ${listOf(small, 10)}. Collect more, merge groups, or lower ${mention('minGroup')}.`,
      ),
    far && warning('outlying-group', `${far.evidence} ${far.action}`),
    thin.length > 0 &&
      info(
        'few-cases',
        `Left out of a gap, with fewer than ${FEWEST_BEHIND_A_RATE} rows behind the figure: ${thin.join('; ')}.`,
      ),
    isOneSided &&
      warning(
        'one-sided-decisions',
        `By the likeliest class, ${percent(Math.max(selected, 1 - selected))} of rows get one decision, which leaves little room for a gap. Give the threshold that is really used with ${mention('threshold')}.`,
      ),
    read.positive === undefined &&
      !byClass &&
      info('many-classes', `Figures by class are left out past ${count(MOST_CELLS)} classes times groups.`),
  ]);
}
