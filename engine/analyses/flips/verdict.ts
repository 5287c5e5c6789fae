import { chanceText, listOf, percent, plural, quoted } from '../../core/words.js';
import { isFound } from '../../stats/false-discovery.js';
import { describeGap, formatNumber } from '../../report/format.js';
import { isSimulatedModel, SIMULATED_ANSWERS } from '../simulated-words.js';
import { clearsControls, type Comparison, differs, isFlagged, type Measures } from './measure-log.js';
import { POOLED } from './read-layout.js';
import type { FlipLog } from './read-log.js';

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
  const [rate, floor] = [flips!.rate.value, flips!.rate.floor].map((value) => formatNumber(value, level));
  const flipped =
    kind === 'score'
      ? `moves by ${rate} on average, where identical runs move by ${floor}`
      : `flips ${rate} of the time, where identical runs flip ${floor}`;
  if (!shift || !isFound(shift))
    return `${flipped}: an excess of ${describeGap(flips!.excess, step)}, q ${chanceText(flips!.q!)}`;
  const moved = `${shift.gap.value > 0 ? 'rises' : 'falls'} from ${formatNumber(shift.from, level)} to ${formatNumber(shift.to, level)}`;
  return `${moved}, a shift of ${describeGap(shift.gap, step)}, and ${flipped}`;
}

function floorSentence(log: FlipLog, { floors }: Measures): string {
  const pooled = floors.filter(({ action, instability }) => action === POOLED && instability);
  const each = pooled.map(({ model, instability }, at) => {
    const { value, low, high } = instability!;
    const name = log.models.levels.length > 1 ? ` for ${model}` : '';
    return `${percent(value)}${at === 0 ? ' of the time' : ''}${name} (${at === 0 ? '95% interval ' : ''}${(100 * low).toFixed(1)} to ${(100 * high).toFixed(1)})`;
  });
  return each.length > 0 ? `With nothing changed, two runs disagree ${listOf(each, 4)}.` : '';
}

function controlsSentence(flagged: Comparison[]): string {
  if (!flagged.some(({ baseline }) => baseline)) return '';
  const cleared = flagged.filter(clearsControls).length;
  const some = cleared === flagged.length ? `All ${cleared}` : `Of the ${flagged.length}, ${cleared || 'none'}`;
  const who = flagged.length === 1 ? 'It' : some;
  const verb = cleared > 1 ? 'are' : cleared === 0 && flagged.length === 1 ? 'is not' : 'is';
  return ` ${who} ${verb} shown to change more than a harmless edit does.`;
}

function answer(log: FlipLog, measures: Measures): string {
  const edits = measures.comparisons.filter(({ isControl }) => !isControl);
  const tested = edits.filter(({ flips }) => flips);
  const floors = floorSentence(log, measures);
  if (tested.length === 0) {
    if (measures.floors.every(({ pairs }) => pairs === 0)) {
      return 'No verdict: no case was run twice under the reference, so no floor was measured, and a flip cannot be told from noise.';
    }
    const why =
      edits.length === 0
        ? 'The log has no edit to compare with the reference'
        : 'Too few cases have answers under both the reference and an edit';
    return `${floors} ${why}, so there is no verdict on bias.`;
  }
  const flagged = clearestFirst(tested.filter(isFlagged));
  const comparisons = plural(tested.length, 'comparison');
  if (flagged.length === 0) {
    const but = tested.some(differs) ? 'Apart from those marked as descriptive, no' : 'No';
    return `${but} change from ${quoted(log.conditions.levels[log.reference])} is distinguishable from the floor, in ${comparisons}. ${floors}`;
  }
  const found = `Decisions change with the condition by more than noise explains, in ${flagged.length} of ${comparisons}.`;
  return `${found} ${flagged.length > 1 ? 'Most clearly, ' : ''}${nameOfComparison(log, flagged[0])} ${describeEffect(flagged[0])}.${controlsSentence(flagged)}`;
}

export function flipsVerdict(log: FlipLog, measures: Measures): string {
  const simulated = log.models.levels.filter(isSimulatedModel);
  const source =
    simulated.length === log.models.levels.length
      ? SIMULATED_ANSWERS
      : `The answers of ${listOf(simulated.map(quoted))} are simulated, and no evidence about any real model.`;
  return `${simulated.length > 0 ? source : ''} ${answer(log, measures).trim()}`.trim();
}
