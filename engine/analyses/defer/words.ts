import { NO_LABEL } from '../../core/columns.js';
import { isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { shortfalls } from '../../stats/shortfall.js';
import { rateEstimate, type Summary } from '../../stats/summary.js';
import { formatNumber, formatRate } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { groupAt, rateGapSentence } from '../gap-words.js';
import { optionalGroupFindings } from '../shared/optional-group.js';
import type { Batch } from './batch.js';
import type { BatchFigures, BudgetFigures } from './outcomes.js';

export const shareOf = (rate: number): string => targetOf(1 - rate);

/** Which of these rates of error are surely above the budget. */
const beyond = (errors: Summary[], budget: number) =>
  shortfalls(
    errors.map((summary) => ({ summary: { ...summary, mean: 1 - summary.mean } })),
    1 - budget,
  );

function overBudget({ read, options }: Batch, { error }: BatchFigures): string[] {
  if (read.groups.levels.length < 2 || options.within === 'group') return [];
  return beyond(error.summaries, options.budget).flatMap((short, g) => (short ? groupAt(read, g) : []));
}

/** The true classes that are acted on wrongly more often than the budget in use, the worst first. */
function missedClasses({ read, options }: Batch, budgets: BudgetFigures[]) {
  const { missedByClass } = budgets.find(({ budget }) => budget === options.budget)!;
  return beyond(missedByClass, options.budget)
    .flatMap((short, k) => (short ? { name: quoted(read.classes[k]), summary: missedByClass[k] } : []))
    .sort((a, b) => b.summary.mean - a.summary.mean);
}

const missedText = (missed: ReturnType<typeof missedClasses>, most: number) =>
  `Acted on with a wrong call, and so never reviewed: ${listOf(
    missed.map(({ name, summary }) => `${formatRate(rateEstimate(summary))} of ${name}`),
    most,
  )}.`;

function remedy(batch: Batch, budgets: BudgetFigures[]): Pick<Answer, 'action' | 'cost'> {
  const safer = budgets.findLast(
    ({ missedByClass, deferred }) =>
      deferred!.value < 1 &&
      missedByClass.every(({ n, mean }) => n < batch.options.minGroup || mean <= batch.options.budget),
  );
  if (!safer)
    return {
      action: `If those misses matter, act on none: even a budget of ${shareOf(budgets[0].budget)} does not help. Give every case a set; see audit.`,
    };
  return {
    action: `If those misses matter, use ${mention('budget', safer.budget)}, which keeps them under ${shareOf(batch.options.budget)} in every class.`,
    cost: `It defers ${formatRate(safer.deferred)} of cases.`,
  };
}

export function deferralAnswer(batch: Batch, figures: BatchFigures, budgets: BudgetFigures[]): Answer {
  const { deferred, error, coverage, size } = figures;
  const { budget } = batch.options;
  const share = deferred.overall!.value;
  const means = deferred.summaries.map(({ mean }) => mean);
  const missed = missedClasses(batch, budgets);
  const [worst] = missed;
  const over = overBudget(batch, figures);
  const acted = share === 1 ? 'no case' : `${percent(1 - share)} of ${plural(batch.rows.length, 'case')}`;
  const but = worst
    ? `, but ${percent(worst.summary.mean, 0)} of the cases that are truly ${worst.name} would get a wrong call with no review`
    : over.length > 0
      ? `, but the calls are wrong more often than that for ${listOf(over, 3)}`
      : '';
  const evidence = [
    error.overall && `Of the calls acted on, ${formatRate(error.overall)} are wrong.`,
    missed.length > 0 && missedText(missed, 3),
    size.overall &&
      `The deferred get ${formatNumber(size.overall.value, 'labels')} labels a set${coverage.overall ? `, which cover ${formatRate(coverage.overall)}` : ''}.`,
    deferred.gap &&
      share > 0 &&
      share < 1 &&
      rateGapSentence(deferred.gap, means, 'Deferral falls on', (group) => groupAt(batch.read, group)),
  ];
  return {
    headline: `With an error budget of ${shareOf(budget)}, ${acted} can be acted on${but}.`,
    evidence: evidence.filter((line) => typeof line === 'string'),
    ...(missed.length > 0
      ? remedy(batch, budgets)
      : over.length > 0 && { action: `Add ${mention('within', 'group')} to keep the budget in each group.` }),
  };
}

export function deferralFindings(batch: Batch, figures: BatchFigures, budgets: BudgetFigures[]): Finding[] {
  const { read, rows, options } = batch;
  const { deferred } = figures;
  const unlabelled = rows.filter((row) => read.labels[row] === NO_LABEL).length;
  const least = budgets.find((one) => one.deferred!.value < 1);
  const instead = least
    ? `A budget of ${shareOf(least.budget)} would act on some.`
    : 'Give every case a set instead; see audit.';
  const [more, less] = deferred.gap?.pair.map((group) => groupAt(read, group)) ?? [];
  const [over, missed] = [overBudget(batch, figures), missedClasses(batch, budgets)];
  return thoseFound([
    ...optionalGroupFindings(read.groups.levels, deferred.summaries, options.minGroup),
    unlabelled > 0 &&
      info(
        'unlabelled-cases',
        `${count(unlabelled)} of the ${plural(rows.length, 'case')} have no label. They are decided like the rest, and left out only of errors and coverage.`,
      ),
    deferred.overall!.value === 1 &&
      warning(
        'nothing-to-act-on',
        `Even the surest calls are wrong too often, or too few to show otherwise. ${instead}`,
      ),
    isReal(deferred.gap?.gap) &&
      warning(
        'deferral-gap',
        `${more} is deferred more often than ${less}, and so waits for a person more often. Check that review is as quick and as good for both.`,
      ),
    over.length > 0 &&
      warning(
        'over-budget',
        `Calls are wrong more often than the budget for ${listOf(over)}. Add ${mention('within', 'group')} to keep it in each group.`,
      ),
    missed.length > 0 && warning('missed-class', missedText(missed, 10)),
  ]);
}
