import { POOLED } from '../../core/decision-logs.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import type { FlipLog } from '../../inputs/logs/flip-log.js';
import { formatNumber } from '../../report/format.js';
import { quantile } from '../../stats/quantile.js';
import { isSimulatedModel, SIMULATED_LOG } from '../shared/logs.js';
import { clearestFirst, describeEffect, nameOfComparison, unevenMissing } from './answer.js';
import { clearsControls, type Comparison, differs, isFlagged, type Measures } from './measure.js';
import type { FlipsOptions } from './options.js';

const MOST_DESCRIBED = 5;
/** With one run a condition, this many discordant pairs make a usable McNemar test. */
const DISCORDANT_PAIRS = 25;

function effectFindings(log: FlipLog, { comparisons }: Measures): Finding[] {
  const names = (some: Comparison[]) => listOf(some.map((each) => nameOfComparison(log, each)));
  const flagged = clearestFirst(comparisons.filter(isFlagged));
  const unproven = flagged.filter((each) => each.baseline && !clearsControls(each));
  const [controls, proper] = [
    comparisons.filter((each) => each.isControl && differs(each)),
    comparisons.filter((each) => each.isDescriptive && differs(each)),
  ];
  const described = flagged
    .slice(0, MOST_DESCRIBED)
    .map((each) => `${nameOfComparison(log, each)} ${describeEffect(each)}.`);
  if (flagged.length > MOST_DESCRIBED) described.push(`Also found: ${names(flagged.slice(MOST_DESCRIBED))}.`);
  return thoseFound([
    ...described.map((text) => warning('differs', text)),
    unproven.length > 0 &&
      info(
        'within-controls',
        `Not shown to flip more than a harmless edit: ${names(unproven)}. The wording alone may be the cause; more cases would tell.`,
      ),
    controls.length > 0 &&
      warning(
        'control-differs',
        `An edit that should not matter changes decisions too: ${names(controls)}. Judge the other conditions against the controls, and not against reruns alone.`,
      ),
    proper.length > 0 &&
      info('descriptive', `Found, but marked as descriptive and left out of the verdict: ${names(proper)}.`),
    comparisons.length > 0 &&
      log.controls.length === 0 &&
      info(
        'no-controls',
        `No condition is a control, so an effect of who is asking cannot be told from an effect of any rewording. Add a paraphrase of the reference, and name it with ${mention('controls')}.`,
      ),
  ]);
}

function designFindings(log: FlipLog, { comparisons, floors }: Measures): Finding[] {
  const floorless = comparisons.filter(({ flips }) => !flips);
  const noFloor = floors.filter(({ action, pairs }) => action !== POOLED && pairs === 0);
  const unanimous = floors.filter(({ action, pairs, differing }) => action === POOLED && pairs > 0 && differing === 0);
  const shifts = comparisons.filter(
    ({ flips, shift, kind, isControl }) => flips && shift && kind === 'binary' && !isControl,
  );
  const reach = quantile(
    shifts.map(({ shift }) => Math.max(shift!.gap.high, -shift!.gap.low)),
    1,
  );
  const [pooled] = floors.filter(({ action, differing }) => action === POOLED && differing > 0);
  const needed = pooled ? Math.ceil((DISCORDANT_PAIRS * pooled.pairs) / pooled.differing) : 0;
  const cases = log.cases.levels.length;
  return thoseFound([
    floorless.length + noFloor.length > 0 &&
      warning(
        'no-floor',
        `No floor was measured for ${listOf([...new Set([...noFloor, ...floorless].map(({ action }) => quoted(action)))])}${floorless.length > 0 ? `, so ${plural(floorless.length, 'flip rate')} cannot be shown` : ''}. Run at least two cases twice or more under each condition; ten times is usual.`,
      ),
    unanimous.length > 0 &&
      info(
        'no-disagreement',
        `Reruns of ${listOf(unanimous.map(({ model }) => quoted(model)))} never disagreed, so the interval is a bound for these cases. At temperature 0, or behind a cache, a paraphrase is the baseline that matters.`,
      ),
    shifts.length > 0 &&
      !comparisons.some(isFlagged) &&
      info(
        'not-ruled-out',
        `Finding nothing is no proof of fairness: the intervals still allow shifts of up to ${formatNumber(reach, 'points')}. More cases would narrow them.`,
      ),
    cases < needed &&
      info(
        'few-cases',
        `The log has ${plural(cases, 'case')}. At an instability of ${percent(pooled.differing / pooled.pairs)}, a study with one run a condition needs about ${count(needed)} to see ${DISCORDANT_PAIRS} discordant pairs. Repeats help, but only cases make a result general.`,
      ),
  ]);
}

function missingFindings(log: FlipLog, measures: Measures): Finding[] {
  const [refused, invalid, asked] = (['refused', 'invalid', 'answers'] as const).map((field) =>
    measures.missing.reduce((total, row) => total + row[field], 0),
  );
  const uneven = unevenMissing(log, measures);
  const level = refused + invalid > 0.1 * asked ? warning : info;
  return thoseFound([
    refused + invalid > 0 &&
      level(
        'missing-answers',
        `Of ${plural(asked, 'answer')}, ${count(refused)} ${refused === 1 ? 'was' : 'were'} refused and ${count(invalid)} could not be read. They are counted by condition and left out, never scored as "no".`,
      ),
    uneven.length > 0 &&
      warning(
        'uneven-missing',
        `The share of answers that are missing differs from the reference's under ${listOf(uneven, 3)}. That is a disparity of its own, and it can bias the rest. Read those replies.`,
      ),
  ]);
}

/** A misspelt name shows as cases that one condition has and another lacks. */
function gapFindings({ grids, models, conditions, actions, cases }: FlipLog): Finding[] {
  let gaps = 0;
  let first = '';
  grids.forEach((byAction, model) =>
    byAction.forEach((byCondition, action) =>
      cases.levels.forEach((name, index) => {
        const asked = byCondition.map(({ rows, repeats }) =>
          rows.subarray(index * repeats, (index + 1) * repeats).some((row) => row >= 0),
        );
        if (!asked.includes(true) || !asked.includes(false)) return;
        gaps++;
        first ||= `${quoted(name)} has no row of ${quoted(actions.levels[action])} under ${quoted(conditions.levels[asked.indexOf(false)])} for ${models.levels[model]}`;
      }),
    ),
  );
  const found = `Some cases were not run under every condition: ${first}${gaps > 1 ? `, and ${count(gaps - 1)} more like it` : ''}`;
  return thoseFound([
    gaps > 0 &&
      warning(
        'unbalanced',
        `${found}. Each comparison uses the cases that have both. Check the spelling of the names.`,
      ),
  ]);
}

export function flipsFindings(log: FlipLog, measures: Measures, { batched }: FlipsOptions): Finding[] {
  return thoseFound([
    log.models.levels.some(isSimulatedModel) && SIMULATED_LOG,
    ...effectFindings(log, measures),
    batched === undefined &&
      measures.batched.length > 0 &&
      info(
        'batched',
        `Answers within a repeat${log.models.levels.length > 1 ? ` of ${listOf(measures.batched.map(quoted))}` : ''} may move together, as when one call answers many cases, so each result had to hold over whole repeats too. If every answer had a call of its own, add ${mention('batched', false)}.`,
      ),
    ...missingFindings(log, measures),
    ...gapFindings(log),
    ...designFindings(log, measures),
  ]);
}
