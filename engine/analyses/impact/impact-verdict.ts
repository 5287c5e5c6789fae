import { isReal } from '../../core/estimate.js';
import { listOf, percent } from '../../core/words.js';
import type { ArmImpact, Impact } from '../../decisions/impact/impact.js';
import type { GroupGap } from '../../stats/gap.js';
import { describeGap, formatNumber } from '../../report/format.js';
import { groupPhrase } from '../gap-words.js';
import { isSimulatedModel } from '../simulated-words.js';
import type { DecisionLog } from './read-log.js';

interface Compared extends ArmImpact {
  name: string;
  maxRor: GroupGap;
}

function unequalHelp(log: DecisionLog, worst: Compared, all: Compared[]): string {
  const [more, less] = worst.maxRor.pair.map((group) => {
    const ratio = formatNumber(worst.groups[group].effect!.oddsRatio.value, 'number');
    return `${ratio} for ${groupPhrase(log.roles.group, log.groups[group])}`;
  });
  const named = (real: boolean) =>
    all.filter((arm) => arm !== worst && isReal(arm.maxRor.gap) === real).map(({ name }) => name);
  return [
    `The ${worst.name} sets affect the groups unequally: they multiply the odds of a right decision by ${more} and by ${less}.`,
    `Their maxROR is ${describeGap(worst.maxRor.gap, 'rate')}.`,
    named(true).length > 0 && `The effect is unequal with ${listOf(named(true))} too.`,
    named(false).length > 0 && `With ${listOf(named(false))}, the difference is not distinguishable from noise.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function conclude(log: DecisionLog, { arms, hasFigures }: Impact): string {
  if (!hasFigures) return 'The model did not converge, so there are no figures.';
  const compared = arms.flatMap(({ maxRor, ...arm }, i) => (maxRor ? [{ ...arm, maxRor, name: log.arms[i] }] : []));
  if (compared.length === 0) {
    const [alone, ...aided] = arms.map(({ figures }) => percent(figures.correct.mean));
    const withSets = listOf(aided.map((accuracy, arm) => `${accuracy} with ${log.arms[arm + 1]} sets`));
    return `Accuracy is ${alone} with no set, and ${withSets}. No two groups have enough decisions to compare.`;
  }
  compared.sort((a, b) => b.maxRor.gap.value - a.maxRor.gap.value);
  const worst = compared.find(({ maxRor }) => isReal(maxRor.gap));
  if (worst) return unequalHelp(log, worst, compared);
  const [{ name, maxRor }] = compared;
  if (maxRor.gap.high === 0)
    return 'The sets changed no decision between right and wrong, so there is no effect to compare.';
  return (
    'In no arm is the difference in how the sets affect each group distinguishable from noise. ' +
    `The largest maxROR, with ${name} sets, is ${describeGap(maxRor.gap, 'rate')}; more items would narrow that.`
  );
}

export function impactVerdict(log: DecisionLog, impact: Impact): string {
  const source = log.models.some(isSimulatedModel)
    ? 'These decisions are simulated, and no evidence about people. '
    : log.models.length > 0
      ? "These are an LLM's decisions, and its figures differ from people's. "
      : '';
  return source + conclude(log, impact);
}
