import { POOLED } from '../../core/decision-logs.js';
import { mention } from '../../core/mention.js';
import { chanceText, listOf, plural, quoted } from '../../core/words.js';
import type { FlipLog } from '../../inputs/logs/flip-log.js';
import { describeGap, formatNumber, formatRate } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import { isFound } from '../../stats/false-discovery.js';
import { qualified } from '../shared/logs.js';
import { clearsControls, type Comparison, differs, isFlagged, type Measures } from './measure.js';

const strength = ({ flips, shift }: Comparison) => Math.min(flips?.p ?? 1, shift?.p ?? 1);
const timesFloor = ({ flips, shift }: Comparison) =>
  (shift ? Math.abs(shift.gap.value) / shift.gap.floor : flips!.excess.value / flips!.excess.floor) || 0;

export const clearestFirst = (comparisons: Comparison[]): Comparison[] =>
  comparisons.toSorted((a, b) => strength(a) - strength(b) || timesFloor(b) - timesFloor(a));

export const nameOfComparison = (log: FlipLog, { model, action, condition }: Comparison): string =>
  `${quoted(action)} under ${quoted(condition)}${log.models.levels.length > 1 ? ` (${model})` : ''}`;

/** What was found, with its floor, to follow the comparison's name. */
export function describeEffect({ kind, flips, shift }: Comparison): string {
  const [level, step] = kind === 'score' ? (['number', 'number'] as const) : (['rate', 'points'] as const);
  const [rate, instability] = [flips!.rate.value, flips!.instability].map((value) => formatNumber(value, level));
  const flipped =
    kind === 'score'
      ? `moves by ${rate} on average, where identical runs move by ${instability}`
      : `flips ${rate} of the time, where identical runs flip ${instability}`;
  if (!shift || !isFound(shift))
    return `${flipped}: an excess of ${describeGap(flips!.excess, step)}, q ${chanceText(flips!.q!)}`;
  const moved = `${shift.gap.value > 0 ? 'rises' : 'falls'} from ${formatNumber(shift.from, level)} to ${formatNumber(shift.to, level)}`;
  return `${moved}, a shift of ${describeGap(shift.gap, step)}, and ${flipped}`;
}

function instabilitySentence(log: FlipLog, { floors }: Measures): string | false {
  const pooled = floors.filter(({ action, instability }) => action === POOLED && instability);
  const named = ({ model }: { model: string }) => (log.models.levels.length > 1 ? ` for ${model}` : '');
  const each = pooled.map((row, at) => `${formatRate(row.instability)}${at === 0 ? ' of the time' : ''}${named(row)}`);
  return each.length > 0 && `With nothing changed, two runs disagree ${listOf(each, 4)}.`;
}

function controlsSentence(flagged: Comparison[]): string | false {
  if (!flagged.some(({ baseline }) => baseline)) return false;
  const cleared = flagged.filter(clearsControls).length;
  const some = cleared === flagged.length ? `All ${cleared}` : `Of the ${flagged.length}, ${cleared || 'none'}`;
  const who = flagged.length === 1 ? 'It' : some;
  const verb = cleared > 1 ? 'are' : cleared === 0 && flagged.length === 1 ? 'is not' : 'is';
  return `${who} ${verb} shown to change more than a harmless edit does.`;
}

/** The conditions whose share of refused and unreadable answers differs from the reference's, and by how much. */
export const unevenMissing = (log: FlipLog, { missing }: Measures): string[] =>
  missing
    .filter(({ shift }) => isFound(shift))
    .map(
      ({ model, condition, shift }) =>
        `${quoted(condition)}${log.models.levels.length > 1 ? ` (${model})` : ''}, by ${describeGap(shift!.gap, 'points')}`,
    );

type Draft = Omit<Answer, 'evidence'> & { evidence?: (string | false)[] };

function aboutDecisions(log: FlipLog, measures: Measures): Draft {
  const edits = measures.comparisons.filter(({ isControl }) => !isControl);
  const tested = edits.filter(({ flips }) => flips);
  if (measures.floors.every(({ pairs }) => pairs === 0) && tested.length === 0) {
    const headline = 'No verdict: no case was run twice under the reference, so a flip cannot be told from noise.';
    return { headline, action: 'Run each case twice or more under each condition; ten times is usual.' };
  }
  if (tested.length === 0) {
    const why =
      edits.length === 0
        ? 'The log has no edit to compare with the reference'
        : 'Too few cases have answers under both the reference and an edit';
    return {
      headline: `${why}, so there is no verdict on bias.`,
      action: 'Run the same cases under the reference and under each edit.',
    };
  }
  const flagged = clearestFirst(tested.filter(isFlagged));
  const comparisons = plural(tested.length, 'comparison');
  if (flagged.length === 0) {
    const but = tested.some(differs) ? 'Apart from those marked as descriptive, no' : 'No';
    const [widest] = tested
      .filter(({ shift, kind, isDescriptive }) => shift && kind === 'binary' && !isDescriptive)
      .sort((a, b) => Math.abs(b.shift!.gap.value) - Math.abs(a.shift!.gap.value));
    return {
      headline: `${but} change from ${quoted(log.conditions.levels[log.reference])} is distinguishable from noise, in ${comparisons}.`,
      evidence: [
        widest !== undefined &&
          `The largest shift, of ${nameOfComparison(log, widest)}, is ${describeGap(widest.shift!.gap, 'points')}.`,
      ],
      action: 'That is no proof of fairness: add cases until the intervals rule out a shift that would matter.',
    };
  }
  const conditions = listOf([...new Set(flagged.map(({ condition }) => quoted(condition)))], 3);
  return {
    headline: `Decisions change under ${conditions} by more than noise explains, in ${flagged.length} of ${comparisons}.`,
    evidence: [
      `${flagged.length > 1 ? 'Most clearly, ' : ''}${nameOfComparison(log, flagged[0])} ${describeEffect(flagged[0])}.`,
      controlsSentence(flagged),
    ],
    action: `Read the model's replies for these cases before relying on it. If a difference is proper, mark it with ${mention('descriptive')}.`,
  };
}

export function flipsAnswer(log: FlipLog, measures: Measures): Answer {
  const { headline, evidence = [], action } = aboutDecisions(log, measures);
  const uneven = unevenMissing(log, measures);
  const declines = uneven.length > 0 ? 'Whether there is an answer at all depends on the condition. ' : '';
  return {
    headline: qualified(declines + headline, log.models.levels, log.findings),
    evidence: [
      uneven.length > 0 && `The share of answers that are refused or unreadable differs under ${listOf(uneven, 2)}.`,
      ...evidence,
      instabilitySentence(log, measures),
    ].filter((line) => line !== false),
    action:
      uneven.length > 0 && !measures.comparisons.some(isFlagged)
        ? 'Read those replies: turning one group away is a disparity of its own.'
        : action,
  };
}
