import { isReal } from '../../core/estimate.js';
import { listOf, percent, quoted } from '../../core/words.js';
import type { ArmComparison, Impact } from '../../decisions/impact/impact.js';
import type { DecisionLog } from '../../inputs/logs/decision-log.js';
import { describeGap, formatCell, formatNumber } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { groupPhrase } from '../gap-words.js';
import { isSimulatedModel, qualified } from '../shared/logs.js';

type Compared = ArmComparison & { name: string; maxRor: NonNullable<ArmComparison['maxRor']> };

const MEANING = "maxROR, or how much more one group's odds are multiplied than another's,";

const groupName = (log: DecisionLog, group: number) => groupPhrase(log.roles.group, log.groups[group]);
const namesOf = (arms: { name: string }[]) => listOf(arms.map(({ name }) => name));
const isUnequal = ({ maxRor }: Compared) => !maxRor.corrected && isReal(maxRor.gap);

/** The largest maxROR first. */
const ranked = (log: DecisionLog, comparisons: (ArmComparison | undefined)[]): Compared[] =>
  comparisons
    .flatMap((each, arm) => (each?.maxRor ? [{ ...each, maxRor: each.maxRor, name: log.arms[arm] }] : []))
    .sort((a, b) => b.maxRor.gap.value - a.maxRor.gap.value);

/** "4.1 pts (1.0 to 7.2) for sex = F and by …", for the two groups that differ most. */
const gainsOf = (log: DecisionLog, { maxRor, effects }: Compared) =>
  maxRor.pair
    .map((group) => `${formatCell(effects[group]!.gain, { unit: 'points' })} for ${groupName(log, group)}`)
    .join(' and by ');

/** The name of each pair of group and arm that passes a test. */
export function cellsWhere(
  log: DecisionLog,
  { arms }: Impact,
  test: (arm: number, group: number) => boolean,
): string[] {
  return arms.flatMap((_, arm) =>
    log.groups.flatMap((name, group) => (test(arm, group) ? `${quoted(name)} in ${quoted(log.arms[arm])}` : [])),
  );
}

export const pureCells = (log: DecisionLog, impact: Impact): string[] =>
  cellsWhere(log, impact, (arm, group) => [0, 1].includes(impact.arms[arm].groups[group].figures.correct.mean));

export const harmedCells = (log: DecisionLog, impact: Impact): string[] =>
  cellsWhere(log, impact, (arm, group) => (impact.arms[arm].effects[group]?.gain.high ?? 0) < 0);

/** The arms whose maxROR is lower than that of marginal sets although no group does better with them. */
export function levellingDown(log: DecisionLog, { arms }: Impact): { name: string; isSure: boolean }[] {
  const usual = arms[log.marginal]?.maxRor;
  return arms.flatMap(({ maxRor, againstMarginal }, arm) => {
    const gains = againstMarginal?.effects.flatMap((effect) => effect?.gain ?? []) ?? [];
    const isLower = usual && maxRor && maxRor.gap.value < usual.gap.value;
    const noneGains = gains.length > 0 && gains.every(({ value }) => value <= 0);
    const isSure = gains.some(({ high }) => high < 0) && gains.every(({ low }) => low <= 0);
    return isLower && (noneGains || isSure) ? { name: log.arms[arm], isSure } : [];
  });
}

/** A sentence for the widest real gap in refusals between groups, if there is one. */
export function unevenRefusals(log: DecisionLog, { arms }: Impact): string | undefined {
  const [widest] = arms
    .flatMap(({ refusals }, arm) => (isReal(refusals?.gap?.gap) ? { arm, ...refusals!.gap! } : []))
    .sort((a, b) => b.gap.value - a.gap.value);
  if (!widest) return undefined;
  const [more, less] = widest.pair.map((group) => groupName(log, group));
  return `In ${quoted(log.arms[widest.arm])}, items of ${more} are refused more often than those of ${less}, by ${describeGap(widest.gap, 'points')}.`;
}

function unequalHelp(log: DecisionLog, worst: Compared, all: Compared[]): Answer {
  const [more, less] = worst.maxRor.pair.map(
    (group) => `${formatNumber(worst.effects[group]!.oddsRatio.value, 'number')} for ${groupName(log, group)}`,
  );
  const [unequal, unclear] = [all.filter(isUnequal), all.filter((arm) => !isUnequal(arm) && !arm.maxRor.corrected)];
  return {
    headline: `The ${namesOf(unequal)} sets affect the groups' decisions unequally.`,
    evidence: [
      `The ${worst.name} sets multiply the odds of a right decision by ${more} and by ${less}.`,
      `Their ${MEANING} is ${describeGap(worst.maxRor.gap, 'rate')}.`,
      ...(unclear.length > 0
        ? [`With ${namesOf(unclear)} sets, the difference is not distinguishable from noise.`]
        : []),
    ],
    action:
      "Compare each group's gain before choosing a method: prefer one that is more even only if no group does worse with it.",
  };
}

function aboutHelp(log: DecisionLog, impact: Impact): Answer {
  const { arms, hasFigures } = impact;
  const [alone, ...aided] = arms.map(({ figures }) => percent(figures.correct.mean));
  const accuracies = `Accuracy is ${listOf([`${alone} with no set`, ...aided.map((accuracy, arm) => `${accuracy} with ${log.arms[arm + 1]} sets`)], 6)}.`;
  if (!hasFigures)
    return { headline: 'The model did not converge, so there are no odds ratios.', evidence: [accuracies] };
  const all = ranked(log, arms);
  if (all.length === 0)
    return {
      headline: 'No two groups have enough decisions to compare.',
      evidence: [accuracies],
      action: 'Collect more decisions.',
    };
  const worst = all.find(isUnequal);
  if (worst) return unequalHelp(log, worst, all);
  const corrected = all.filter(({ maxRor }) => maxRor.corrected);
  const unmeasured = corrected.find(({ maxRor }) => isReal(maxRor.gap)) ?? (corrected.length === all.length && all[0]);
  if (unmeasured) {
    const found = isReal(unmeasured.maxRor.gap)
      ? 'affect the groups unequally, but by how much cannot be said'
      : 'cannot be compared between groups';
    return {
      headline: `The ${unmeasured.name} sets ${found}: every decision was right, or every one wrong, for ${listOf(pureCells(log, impact), 3)}.`,
      evidence: [`They change accuracy by ${gainsOf(log, unmeasured)}.`],
      action: 'Go by the gains in accuracy, and add items until each group has both right and wrong decisions.',
    };
  }
  const shifted = ranked(
    log,
    arms.map(({ againstMarginal }) => againstMarginal),
  ).find(isUnequal);
  const largest = all.find(({ maxRor }) => !maxRor.corrected)!;
  if (largest.maxRor.gap.high === 0) {
    return {
      headline: 'The sets changed no decision between right and wrong, so there is no effect to compare.',
      evidence: [accuracies],
    };
  }
  const evidence = [`The largest ${MEANING} is ${describeGap(largest.maxRor.gap, 'rate')}, with ${largest.name} sets.`];
  if (!shifted) {
    const headline = 'In no arm is the difference in how the sets affect each group distinguishable from noise.';
    return {
      headline,
      evidence: [accuracies, ...evidence],
      action: 'That is no proof of fairness: add items until the interval rules out a difference that would matter.',
    };
  }
  return {
    headline: `Going from marginal sets to ${shifted.name} sets affects the groups unequally.`,
    evidence: [
      `It changes accuracy by ${gainsOf(log, shifted)}.`,
      `The ${MEANING} is ${describeGap(shifted.maxRor.gap, 'rate')} for that change.`,
      "Against control, no arm's is distinguishable from noise.",
    ],
    action: "Choose between the two by each group's gain, and by which group you can least afford to fail.",
  };
}

export function impactAnswer(log: DecisionLog, impact: Impact): Answer {
  const help = aboutHelp(log, impact);
  const [refusals, harmed] = [unevenRefusals(log, impact), harmedCells(log, impact)];
  const levelled = levellingDown(log, impact).filter(({ isSure }) => isSure);
  const byLlm =
    log.models.length > 0 && !log.models.some(isSimulatedModel)
      ? "These are an LLM's decisions, and its figures differ from people's. "
      : '';
  const headline = refusals
    ? "The model, or its filter, refuses some groups' items more often than others'."
    : help.headline;
  const costs = [
    harmed.length > 0 && `Decisions were worse than with no set for ${listOf(harmed, 3)}.`,
    levelled.length > 0 &&
      `The ${namesOf(levelled)} sets are more even than marginal ones only because a group does worse.`,
  ].filter(Boolean);
  return {
    headline: qualified(byLlm + headline, log.models, log.findings, 'people'),
    evidence: (refusals ? [refusals, help.headline, ...help.evidence] : help.evidence).slice(0, 4),
    action: refusals
      ? 'Read those replies. Refusals count as wrong, so use a model that takes every group before judging the sets.'
      : help.action,
    ...(costs.length > 0 && { cost: costs.join(' ') }),
  };
}
