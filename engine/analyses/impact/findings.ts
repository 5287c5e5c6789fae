import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import { type Impact, MOST_MODEL_CELLS } from '../../decisions/impact/impact.js';
import type { DecisionLog } from '../../inputs/logs/decision-log.js';
import { sum } from '../../stats/arrays.js';
import { groupFindings } from '../group-findings.js';
import { isSimulatedModel, SIMULATED_LOG } from '../shared/logs.js';
import { cellsWhere, harmedCells, levellingDown, pureCells, unevenRefusals } from './answer.js';

/** Past this share, invalid answers may be what a difference between arms or groups is made of. */
const MANY_INVALID = 0.05;
/** Conformal sets that mostly miss the label have more likely been misread. */
const SUSPECT_COVERAGE = 0.5;
const FEW_PARTICIPANTS = 10;

type Cell = Impact['arms'][number]['groups'][number];

const cellsThat = (log: DecisionLog, impact: Impact, test: (cell: Cell) => boolean) =>
  cellsWhere(log, impact, (arm, group) => test(impact.arms[arm].groups[group]));

function aboutDecisionMaker(log: DecisionLog): Finding[] {
  const names = listOf(log.models.map(quoted));

  const llm =
    `These decisions are an LLM's (${names}). In published trials an LLM ranked the methods as people did, but its ` +
    "figures differed from people's: compare the arms, and do not quote a figure as the effect on people.";
  return thoseFound([
    log.models.some(isSimulatedModel) ? SIMULATED_LOG : log.models.length > 0 && info('llm-decisions', llm),
    log.models.length > 1 && warning('several-models', `The decisions of ${names} are pooled. Give each its own log.`),
  ]);
}

function aboutDesign(log: DecisionLog, impact: Impact, minGroup: number): Finding[] {
  const thin = cellsThat(log, impact, ({ clusters, figures }) => clusters < 2 || figures.correct.n < minGroup);
  const few = cellsThat(
    log,
    impact,
    ({ clusters, figures }) => clusters < Math.min(FEW_PARTICIPANTS, figures.correct.n),
  );
  const uneven = log.groups.filter((_, group) => {
    const items = impact.arms.map(({ groups }) => groups[group].figures.correct.n);
    return Math.min(...items) < 0.8 * Math.max(...items);
  });
  return thoseFound([
    ...(log.groups.length < 2 ? groupFindings(log.groups, [], minGroup) : []),
    log.groups.length > 1 &&
      thin.length > 0 &&
      warning(
        'small-group',
        `Listed but left out of maxROR, with fewer than ${minGroup} items${log.decisions.participant ? ' or 2 participants' : ''}: ` +
          `${listOf(thin)}. Collect more decisions, merge groups, or lower ${mention('minGroup')}.`,
      ),
    few.length > 0 &&
      warning(
        'few-participants',
        `Fewer than ${FEW_PARTICIPANTS} participants decided on ${listOf(few)}, so the intervals are rough. Add participants.`,
      ),
    uneven.length > 0 &&
      info(
        'uneven-arms',
        `The arms saw different numbers of items of ${listOf(uneven.map(quoted))}. Unless items were dealt to arms at ` +
          'random, a gain may come from easier items.',
      ),
  ]);
}

function aboutAnswers(log: DecisionLog, impact: Impact): Finding[] {
  const invalid = sum(log.decisions.invalid);
  const many = cellsThat(log, impact, ({ figures }) => figures.invalid.mean > MANY_INVALID);
  const [pure, harmed] = [pureCells(log, impact), harmedCells(log, impact)];
  const missing = log.arms.filter(
    (_, arm) => log.decisions.known[arm].covered && impact.arms[arm].figures.covered.mean < SUSPECT_COVERAGE,
  );
  const counted = `${plural(invalid, 'answer')} of ${count(log.decisions.invalid.length)} named no label, and counted as wrong.`;
  const where = `That is over ${percent(MANY_INVALID, 0)} for ${listOf(many)}: read those replies before comparing arms or groups.`;
  return thoseFound([
    invalid > 0 &&
      (many.length > 0 ? warning('invalid-answers', `${counted} ${where}`) : info('invalid-answers', counted)),
    harmed.length > 0 &&
      warning(
        'harmful-sets',
        `Decisions were worse with the sets than with none for ${listOf(harmed)}. Equal harm is no fairness worth having: check the sets and how they are shown.`,
      ),
    pure.length > 0 &&
      warning(
        'separation',
        `Every decision was right, or every one wrong, for ${listOf(pure)}, so no finite odds ratio or coefficient ` +
          'exists there. Those odds ratios add half a right item and half a wrong one to each side (the ' +
          'Haldane–Anscombe correction). Add items.',
      ),
    missing.length > 0 &&
      warning(
        'low-coverage',
        `Most sets of ${listOf(missing.map(quoted))} miss the true label. Check that sets and labels use the same ` +
          `names; if the sets hold label numbers, give the names in order with ${mention('labels')}.`,
      ),
  ]);
}

function aboutRefusals(log: DecisionLog, impact: Impact): Finding[] {
  const uneven = unevenRefusals(log, impact);
  const moved = log.arms.filter((_, arm) => {
    const change = impact.arms[arm].refusals?.change;
    return change && (change.low > 0 || change.high < 0);
  });
  return thoseFound([
    uneven !== undefined && warning('uneven-refusals', `${uneven} That is a disparity of its own.`),
    moved.length > 0 &&
      warning(
        'refusals-by-arm',
        `The share of refusals differs from control's in ${listOf(moved.map(quoted))}, so a gain or a loss there may be a filter's doing.`,
      ),
  ]);
}

function aboutSets(log: DecisionLog, impact: Impact): Finding[] {
  const without = log.arms.filter((_, arm) => arm > 0 && !log.decisions.known[arm].size);
  const levelled = levellingDown(log, impact);
  const level = levelled.some(({ isSure }) => isSure) ? warning : info;
  return thoseFound([
    without.length > 0 &&
      info(
        'no-sets',
        `The log has no sets for ${listOf(without.map(quoted))}, so their sizes, coverage and adoption are not given. If it has, name the column with ${mention('sets')}.`,
      ),
    levelled.length > 0 &&
      level(
        'levelling-down',
        `The maxROR of ${listOf(levelled.map(({ name }) => quoted(name)))} is lower than that of marginal sets, but no group is shown to do better with them. That is no reason to prefer them.`,
      ),
  ]);
}

function aboutModel({ decisions }: DecisionLog, { model, covariates, hasFigures }: Impact): Finding[] {
  const dropped = covariates.filter((name) => model && !model.covariates.includes(name));
  return thoseFound([
    !hasFigures &&
      warning(
        'not-converged',
        'The exchangeable fit did not converge, so it gives no odds ratios. It need not have a solution, because adoption ' +
          `comes from the answer itself. Use ${mention('correlation', 'independence')}, or ${mention('adoption', false)}.`,
      ),
    dropped.length > 0 &&
      info(
        'term-dropped',
        `The model is fitted without ${listOf(dropped.map(quoted))}, for which no finite coefficient exists: it follows ` +
          'from arm and group, or it alone tells right from wrong, as adoption does if every answer outside a set is wrong.',
      ),
    !decisions.difficulty &&
      info(
        'no-difficulty',
        'The model has no difficulty term, since the log has no such column and no marginal set for every item.',
      ),
    decisions.arms * decisions.groups > MOST_MODEL_CELLS &&
      info(
        'model-too-large',
        `With more than ${MOST_MODEL_CELLS} pairs of arm and group, the model's coefficients are left out. No other figure needs them.`,
      ),
  ]);
}

export const impactFindings = (log: DecisionLog, impact: Impact, minGroup: number): Finding[] => [
  ...aboutDecisionMaker(log),
  ...aboutDesign(log, impact, minGroup),
  ...aboutRefusals(log, impact),
  ...aboutAnswers(log, impact),
  ...aboutSets(log, impact),
  ...aboutModel(log, impact),
];
