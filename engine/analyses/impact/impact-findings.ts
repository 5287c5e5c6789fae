import { type Finding, info, warning } from '../../core/finding.js';
import { count, listOf, percent, plural, quoted } from '../../core/words.js';
import { type Impact, MOST_MODEL_CELLS } from '../../decisions/impact/impact.js';
import { sum } from '../../stats/arrays.js';
import { groupFindings } from '../group-findings.js';
import { isSimulatedModel, SIMULATED_LOG } from '../simulated-words.js';
import type { DecisionLog } from './read-log.js';

/** Past this share, invalid answers may be what a difference between arms or groups is made of. */
const MANY_INVALID = 0.05;
/** Conformal sets that mostly miss the label have more likely been misread. */
const SUSPECT_COVERAGE = 0.5;
const FEW_PARTICIPANTS = 10;

type Found = (Finding | false)[];
type Cell = Impact['arms'][number]['groups'][number];

function cellsWhere(log: DecisionLog, { arms }: Impact, test: (cell: Cell) => boolean): string[] {
  return arms.flatMap(({ groups }, arm) =>
    groups.flatMap((cell, group) => (test(cell) ? [`${quoted(log.groups[group])} in ${quoted(log.arms[arm])}`] : [])),
  );
}

function aboutDecisionMaker(log: DecisionLog): Found {
  const names = listOf(log.models.map(quoted));

  const llm =
    `These decisions are an LLM's (${names}). In published trials an LLM ranked the methods as people did, but its ` +
    "figures differed from people's: compare the arms, and do not quote a figure as the effect on people.";
  return [
    log.models.some(isSimulatedModel) ? SIMULATED_LOG : log.models.length > 0 && info('llm-decisions', llm),
    log.models.length > 1 && warning('several-models', `The decisions of ${names} are pooled. Give each its own log.`),
  ];
}

function aboutDesign(log: DecisionLog, impact: Impact, minGroup: number): Found {
  const thin = cellsWhere(log, impact, ({ clusters, figures }) => clusters < 2 || figures.correct.n < minGroup);
  const few = cellsWhere(
    log,
    impact,
    ({ clusters, figures }) => clusters < Math.min(FEW_PARTICIPANTS, figures.correct.n),
  );
  const uneven = log.groups.filter((_, group) => {
    const items = impact.arms.map(({ groups }) => groups[group].figures.correct.n);
    return Math.min(...items) < 0.8 * Math.max(...items);
  });
  return [
    ...(log.groups.length < 2 ? groupFindings(log.groups, [], minGroup) : []),
    log.groups.length > 1 &&
      thin.length > 0 &&
      warning(
        'small-group',
        `Listed but left out of maxROR, with fewer than ${minGroup} items${log.decisions.participant ? ' or 2 participants' : ''}: ` +
          `${listOf(thin)}. Collect more decisions, merge groups, or lower --min-group.`,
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
  ];
}

function aboutAnswers(log: DecisionLog, impact: Impact): Found {
  const invalid = sum(log.decisions.invalid);
  const many = cellsWhere(log, impact, ({ figures }) => figures.invalid.mean > MANY_INVALID);
  const pure = cellsWhere(log, impact, ({ figures: { correct } }) => correct.mean === 0 || correct.mean === 1);
  const harmed = cellsWhere(log, impact, ({ effect }) => (effect?.gain.high ?? 0) < 0);
  const missing = log.arms.filter((_, arm) => arm > 0 && impact.arms[arm].figures.covered.mean < SUSPECT_COVERAGE);
  const counted = `${plural(invalid, 'answer')} of ${count(log.decisions.invalid.length)} named no label, and counted as wrong.`;
  const where = `That is over ${percent(MANY_INVALID, 0)} for ${listOf(many)}: read those replies before comparing arms or groups.`;
  return [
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
          'names; if the sets hold label numbers, give the names in order with --labels.',
      ),
  ];
}

function aboutModel({ decisions }: DecisionLog, { model, covariates, hasFigures }: Impact): Found {
  const dropped = covariates.filter((name) => model && !model.covariates.includes(name));
  return [
    !hasFigures &&
      warning(
        'not-converged',
        'The exchangeable fit did not converge, so it gives no figures. It need not have a solution, because adoption ' +
          'comes from the answer itself. Use --correlation independence, or --no-adoption.',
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
  ];
}

export function impactFindings(log: DecisionLog, impact: Impact, minGroup: number): Finding[] {
  const found = [
    aboutDecisionMaker(log),
    aboutDesign(log, impact, minGroup),
    aboutAnswers(log, impact),
    aboutModel(log, impact),
  ];
  return found.flat().filter((finding) => finding !== false);
}
