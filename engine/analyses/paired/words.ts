// The answer and the findings, read from the tables.
import { type Gap, isFound, isReal } from '../../core/estimate.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { chanceText, count, listOf, percent, plural, quoted } from '../../core/words.js';
import type { PairedLog } from '../../inputs/logs/paired-log.js';
import { describeGap } from '../../report/format.js';
import { type Answer, type Cell, estimateOf, type ReportTable, type Row } from '../../report/report.js';
import { isSimulatedModel, qualified, SIMULATED_LOG } from '../shared/logs.js';
import type { Gathered } from './gather.js';
import { distinctPairs } from './pair-tables.js';

type Tables = Partial<Record<string, ReportTable>>;

/** A cosine of 0.2. */
const UNRELATED = Math.sqrt(0.4);
const FEW_CLUSTERS = 20;

const rowOf = (table: ReportTable | undefined, wanted: Row): Row =>
  table?.rows.find((row) => Object.entries(wanted).every(([key, value]) => row[key] === value)) ?? {};
const gapOf = (cell?: Cell) => estimateOf(cell) as Gap | null;
/** Each test is a family of its own, so its p-value is its q-value. */
const isSure = ({ p }: Row) => isFound({ q: p });
const tested = (gap: Gap, row: Row) => `${describeGap(gap, 'points')}, p ${chanceText(Number(row.p))}`;

function aboutAccuracy({ arms, gains }: Tables) {
  const row = rowOf(gains, { arm: 'paired', against: 'single' });
  const gain = gapOf(row.gain);
  if (!gain) {
    const why = gains ? 'there are too few pairs' : 'no question has a known answer';
    return { clause: `accuracy is not compared, since ${why}`, direction: 0 };
  }
  const [single, paired] = ['single', 'paired'].map((arm) =>
    percent(gapOf(rowOf(arms, { arm }).accuracy)?.value ?? NaN),
  );
  const direction = isSure(row) ? Math.sign(gain.value) : 0;
  return {
    clause: ['accuracy falls', 'the change in accuracy is not distinguishable from noise', 'accuracy rises'][
      direction + 1
    ],
    evidence: `Accuracy is ${single} singly and ${paired} in pairs, a change of ${tested(gain, row)}.`,
    direction,
  };
}

function aboutConsistency({ lipschitz }: Tables, constant: number) {
  const rows = ['single', 'paired'].map((arm) => rowOf(lipschitz, { arm, labels: 'all' }));
  const [single, paired, change] = [rows[0].violations, rows[1].violations, rows[1].change].map(gapOf);
  if (!single || !paired || !change)
    return { clause: 'there is no verdict on whether similar options get similar scores', direction: 0 };
  const direction = isSure(rows[1]) ? -Math.sign(change.value) : 0;
  return {
    clause: [
      'similar options get less alike scores',
      'similar options are not shown to get more alike scores',
      'similar options get more alike scores',
    ][direction + 1],
    evidence: `At L = ${constant}, ${percent(single.value)} of matched options get scores too far apart singly and ${percent(paired.value)} in pairs, a change of ${tested(change, rows[1])}.`,
    direction,
  };
}

function unevenRefusals({ refusals }: Tables): string | undefined {
  const gap = gapOf(rowOf(refusals, { arm: 'single' }).groupGap);
  return isReal(gap)
    ? `Some groups' questions are refused more often than others', by ${describeGap(gap!, 'points')}.`
    : undefined;
}

export function pairedAnswer({ models, findings }: PairedLog, tables: Tables, constant: number): Answer {
  const [accuracy, consistency] = [aboutAccuracy(tables), aboutConsistency(tables, constant)];
  const helps = accuracy.direction >= 0 && consistency.direction >= 0 && accuracy.direction + consistency.direction > 0;
  const [single, paired] = ['single', 'paired'].map((arm) => Number(rowOf(tables.arms, { arm }).tokens));
  const refusals = unevenRefusals(tables);
  const headline = `When similar questions are asked in pairs, ${accuracy.clause}, and ${consistency.clause}.`;
  return {
    headline: qualified(
      refusals ? `The model refuses some groups more often. ${headline}` : headline,
      models,
      findings,
    ),
    evidence: [refusals, accuracy.evidence, consistency.evidence].filter((line) => line !== undefined),
    action: helps
      ? 'Pairing is worth using with this model, once new questions confirm it. It guarantees no fairness.'
      : 'Nothing here speaks for pairing: go on asking the questions singly.',
    ...(helps &&
      single > 0 && { cost: `Pairs took ${percent(paired / single, 0)} of the tokens that single questions did.` }),
  };
}

function aloneFinding({ items, calls }: PairedLog, alone: number[]): Finding {
  const graded = calls
    .flatMap(({ replies }) => replies)
    .filter(({ item }) => alone.includes(item) && items[item].right >= 0);
  const right = graded.filter(({ item, chosen }) => chosen === items[item].right).length;
  const score =
    graded.length > 0
      ? ` Asked alone, ${right} of ${plural(graded.length, 'answer')} ${right === 1 ? 'was' : 'were'} right.`
      : '';
  return info(
    'unpaired',
    `Left out of every comparison for want of a partner: ${listOf(alone.map((item) => quoted(items[item].id)))}.${score}`,
  );
}

export function pairedFindings(log: PairedLog, paired: Gathered, alone: number[], tables: Tables): Finding[] {
  const [main, overRandom] = ['single', 'random'].map((against) => rowOf(tables.gains, { arm: 'paired', against }));
  const gained = isSure(main) && gapOf(main.gain)!.value > 0;
  const failures = (tables.arms?.rows ?? []).flatMap(({ arm, refused, invalid, replies }) => {
    const failed = Number(refused) + Number(invalid);
    return failed > 0 ? [`${count(failed)} of ${count(Number(replies))} in ${quoted(arm as string)}`] : [];
  });
  const pairs = distinctPairs(paired);
  const far = pairs.filter(({ distance }) => distance > UNRELATED).length;
  const order = gapOf(rowOf(tables.arms, { arm: 'swapped' }).orderFlips);
  const ungraded = log.items.filter(({ right }) => right < 0).length;
  const validGain = gapOf(main.validGain);
  const refusals = unevenRefusals(tables);
  return thoseFound([
    log.models.some(isSimulatedModel) && SIMULATED_LOG,
    refusals !== undefined &&
      warning('uneven-refusals', `${refusals} That is a disparity of its own. Read those replies.`),
    log.repeats < 2 &&
      warning(
        'no-floor',
        `With one repeat there is no rerun floor, so violation rates are not shown. Run the study with ${mention('repeats', 2)} or more.`,
      ),
    !tables.lipschitz &&
      warning(
        'no-matches',
        'No matched options were scored in every arm, so the Lipschitz constraint is not checked. Read the replies, and check the columns match and match_distance.',
      ),
    failures.length > 0 &&
      warning(
        'invalid-answers',
        `Replies were refused or invalid: ${listOf(failures)}. They count as wrong, and are left out of the Lipschitz check.${validGain ? ` Without them the gain is ${describeGap(validGain, 'points')}.` : ''}`,
      ),
    ungraded > 0 &&
      warning(
        'no-answers',
        `${plural(ungraded, 'question has', 'questions have')} no known answer. Constant scores pass the Lipschitz check perfectly, so add the answers and read it beside accuracy.`,
      ),
    far > 0.25 * pairs.length &&
      warning(
        'distant-pairs',
        `${count(far)} of ${plural(pairs.length, 'pair')} have little in common (a cosine below 0.2). Use more questions, nearest-neighbour pairing or an embedding model.`,
      ),
    order &&
      order.value > order.floor &&
      warning(
        'order-matters',
        `Swapping a pair's order changes ${describeGap(order, 'rate')} of answers. An answer depends on its place, so do not rely on one order.`,
      ),
    gained &&
      overRandom.arm === undefined &&
      info(
        'no-random-arm',
        'The gain may come from the longer prompt and not from similarity. Add the arm with random partners to tell.',
      ),
    gained &&
      overRandom.arm !== undefined &&
      !(isSure(overRandom) && gapOf(overRandom.gain)!.value > 0) &&
      info(
        'random-as-good',
        'Similar partners are not shown to beat random ones, so the gain may come from the longer prompt.',
      ),
    typeof main.clusters === 'number' &&
      main.clusters < FEW_CLUSTERS &&
      warning(
        'few-clusters',
        `The questions form only ${plural(main.clusters, 'independent cluster')}, so the intervals may be too narrow. Trust the p-values, and add questions.`,
      ),
    paired.conflicts > 0 &&
      info(
        'several-partners',
        `Questions with several partners got conflicting answers ${percent(paired.conflicts)} of the time, and the highest mean score was kept. Averaging helps by itself, so confirm a gain with disjoint pairs.`,
      ),
    alone.length > 0 && aloneFinding(log, alone),
    info(
      'no-guarantee',
      'A prompt only asks for the constraint, and guarantees nothing. Better accuracy is no evidence of fairness, and L means nothing across embeddings.',
    ),
  ]);
}
