import { NO_LABEL } from '../../core/columns.js';
import { isReal } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, targetOf } from '../../core/words.js';
import { formatNumber, formatRate } from '../../report/format.js';
import { estimateOf, type ReportTable, type Result } from '../../report/report.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import { noGroupFinding } from '../shared/optional-group.js';
import { gapSentence, groupAt } from '../gap-words.js';
import { groupFindings } from '../group-findings.js';
import { type Batch, readBatch } from './batch.js';
import type { DeferOptions } from './options.js';
import { deferralTables } from './deferral-tables.js';
import { measureBatch, type Outcomes } from './outcomes.js';

const WITHIN = { all: '', group: ' within each group', class: ' within each predicted class' };

const shareOf = (rate: number) => targetOf(1 - rate);

function verdictOf(batch: Batch, { deferred, error, coverage, size }: Outcomes): string {
  const rate = (figure: typeof error) => formatRate(figure.overall);
  const share = deferred.overall!.value;
  const acted = `${percent(1 - share)} of ${plural(batch.rows.length, 'case')} can be acted on`;
  const sets = size.overall && `${formatNumber(size.overall.value, 'labels')} labels a set`;
  const means = deferred.summaries.map(({ mean }) => mean);
  const side = (group: number) => `${percent(means[group])} of ${groupAt(batch.read, group)}`;
  return [
    `With an error budget of ${shareOf(batch.options.budget)}, ${share === 1 ? 'no case can be acted on' : acted}${error.overall ? `, and ${rate(error)} of those calls are wrong` : ''}.`,
    sets && `The deferred get ${sets}${coverage.overall ? `, which cover ${rate(coverage)}` : ''}.`,
    deferred.gap &&
      share > 0 &&
      share < 1 &&
      gapSentence(deferred.gap, means, 'points', (a, b) => `Deferral falls on ${side(a)} and ${side(b)}`),
  ]
    .filter(Boolean)
    .join(' ');
}

function deferralFindings(batch: Batch, { deferred, error }: Outcomes, budgets: ReportTable): Finding[] {
  const { read, rows, options } = batch;
  const names = read.groups.levels;
  const findings =
    names.length > 1 ? groupFindings(names, deferred.summaries, options.minGroup) : noGroupFinding(names);
  const unlabelled = rows.filter((row) => read.labels[row] === NO_LABEL).length;
  if (unlabelled > 0) {
    const text = `${count(unlabelled)} of the ${plural(rows.length, 'case')} have no label. They are decided like the rest, and left out only of errors and coverage.`;
    findings.push(info('unlabelled-cases', text));
  }
  if (deferred.overall!.value === 1) {
    const least = budgets.rows.find((row) => estimateOf(row.deferred)!.value < 1);
    const remedy = least
      ? `A budget of ${shareOf(Number(least.budget))} would act on some.`
      : 'Give every case a set instead; see audit.';
    findings.push(
      warning(
        'nothing-to-act-on',
        `Even the surest calls are wrong too often, or too few to show otherwise. ${remedy}`,
      ),
    );
  }
  if (isReal(deferred.gap?.gap)) {
    const text = `${groupAt(batch.read, deferred.gap!.pair[0])} is deferred more often than ${groupAt(batch.read, deferred.gap!.pair[1])}, and so waits for a person more often. Check that review is as quick and as good for both.`;
    findings.push(warning('deferral-gap', text));
  }
  const over = names.flatMap((_, g) => ((error.byGroup[g]?.low ?? 0) > options.budget ? [groupAt(batch.read, g)] : []));
  if (names.length > 1 && over.length > 0 && options.within !== 'group') {
    findings.push(
      warning(
        'over-budget',
        `Calls are wrong more often than the budget for ${listOf(over)}. Add ${mention('within', 'group')} to keep it in each group.`,
      ),
    );
  }
  return findings;
}

export async function runDeferral(inputs: Inputs, given: DeferOptions, context: Context): Promise<Result> {
  const batch = await readBatch(inputs, given);
  context.progress({ stage: 'Deciding each case' });
  const outcomes = measureBatch(batch);
  const tables = deferralTables(batch, outcomes);
  const within = WITHIN[given.within];
  return {
    verdict: verdictOf(batch, outcomes),
    options: batch.options,
    findings: [
      ...batch.read.findings.filter(({ code }) => code !== 'unlabelled-rows'),
      ...deferralFindings(batch, outcomes, tables.budgets),
    ],
    guarantees: [
      {
        method: 'stratcp',
        text: `On average over batches, at most ${shareOf(given.budget)} of the calls acted on are wrong${within}, and the sets cover at least ${targetOf(given.alpha)} of deferred cases${within}. Nothing for any one batch${given.within === 'group' ? '' : ' or group'}, and the confidence to act from holds for this batch only.`,
      },
    ],
    tables,
  };
}
