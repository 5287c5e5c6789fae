// The verdict and the findings, read from the tables.
import { type Gap, isFound } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { chanceText, count, listOf, percent, plural, quoted } from '../../core/words.js';
import { describeGap } from '../../report/format.js';
import { type Cell, estimateOf, type ReportTable, type Row } from '../../report/report.js';
import { isSimulatedModel, SIMULATED_ANSWERS, SIMULATED_LOG } from '../simulated-words.js';
import type { Gathered } from './gather-arms.js';
import { distinctPairs } from './pair-tables.js';
import type { PairedLog } from './read-calls.js';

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

function accuracySentence({ arms, gains }: Tables): string {
  const row = rowOf(gains, { arm: 'paired', against: 'single' });
  const gain = gapOf(row.gain);
  if (!gain)
    return gains
      ? 'There are too few pairs to compare accuracy.'
      : 'No question has a known answer, so accuracy is not compared.';
  const [single, paired] = ['single', 'paired'].map((arm) =>
    percent(gapOf(rowOf(arms, { arm }).accuracy)?.value ?? NaN),
  );
  if (!isSure(row))
    return `Accuracy is ${paired} in pairs and ${single} singly: the change of ${tested(gain, row)}, is not distinguishable from noise.`;
  return `Asking similar questions in pairs ${gain.value > 0 ? 'raises' : 'lowers'} accuracy from ${single} to ${paired}, by ${tested(gain, row)}.`;
}

function lipschitzSentence({ lipschitz }: Tables, constant: number): string {
  const rows = ['single', 'paired'].map((arm) => rowOf(lipschitz, { arm, labels: 'all' }));
  const [single, paired] = rows.map((row) => gapOf(row.violations));
  if (!single || !paired) return 'There is no verdict on whether similar options get similar scores.';
  const change = isSure(rows[1])
    ? `a real ${paired.value < single.value ? 'fall' : 'rise'}`
    : 'a change not distinguishable from noise';
  return `At L = ${constant}, ${percent(paired.value)} of matched options get scores too far apart in pairs (floor ${percent(paired.floor)}) and ${percent(single.value)} singly (floor ${percent(single.floor)}): ${change}.`;
}

export const pairedVerdict = ({ models }: PairedLog, tables: Tables, constant: number): string =>
  [
    ...(models.some(isSimulatedModel) ? [SIMULATED_ANSWERS] : []),
    accuracySentence(tables),
    lipschitzSentence(tables, constant),
  ].join(' ');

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
  return [
    log.models.some(isSimulatedModel) && SIMULATED_LOG,
    log.repeats < 2 &&
      warning(
        'no-floor',
        'With one repeat there is no rerun floor, so violation rates are not shown. Run the study with --repeats 2 or more.',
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
      order.low > order.floor &&
      warning(
        'order-matters',
        `Swapping a pair's order changes ${percent(order.value)} of answers, where a rerun changes ${percent(order.floor)}. An answer depends on its place, so do not rely on one order.`,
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
  ].filter((finding) => finding !== false && finding !== null);
}
