// Do the sets help every group equally? Every figure of a decision log.
import type { Decisions, Total } from '../../core/decision-logs.js';
import type { Gap } from '../../core/estimate.js';
import { type GroupGap, meanGap, rateGap } from '../../stats/gap.js';
import { tQuantile } from '../../stats/student.js';
import type { Summary } from '../../stats/summary.js';
import { covarianceOf } from './covariance.js';
import { type Effect, effectOf, logOddsOfAccuracy, logOddsOfModel, maxRor } from './effects.js';
import type { Correlation } from './gee.js';
import { type Bins, binTallies, type Means, meansByBin, smallSampleFactor, withCovariance } from './means.js';
import { type Covariate, fitModel, type LogitModel } from './model.js';
import { tallyDecisions } from './tallies.js';

/** Arms × groups. Fitting the model is cubic in them; everything else is at most quadratic. */
export const MOST_CELLS = 8000;
export const MOST_MODEL_CELLS = 300;

const TOTALS = ['correct', 'adopted', 'invalid', 'covered', 'size'] as const;

interface ImpactSettings {
  correlation: Correlation;
  /** Without it the model has no adoption term, and odds ratios come from its coefficients. */
  adoption: boolean;
  /** Groups with fewer items are left out of maxROR and of gaps. */
  minGroup: number;
  seed: number;
}

/** `fitted` is the model's accuracy, where that is not the observed one. */
export type Figures = Record<Total, Summary> & { fitted?: Summary; refused?: Summary };

/** One arm against another. */
export interface ArmComparison {
  /** By group. */
  effects: (Effect | null)[];
  /** `corrected`: one of its two odds ratios is no more than the correction made it. */
  maxRor: (GroupGap & { corrected: boolean }) | null;
}

/** Its own effects are against control. */
export interface ArmImpact extends ArmComparison {
  figures: Figures;
  /** `clusters` counts a group's items or its participants, whichever are fewer. */
  groups: { figures: Figures; clusters: number }[];
  sizeGap: GroupGap | null;
  coverageGap: GroupGap | null;
  againstMarginal?: ArmComparison;
  refusals?: { gap: GroupGap | null; change: Gap | null };
}

export interface Impact {
  /** Control comes first. */
  arms: ArmImpact[];
  covariates: Covariate[];
  /** Null if there are too many cells, or none with both right and wrong decisions. */
  model: LogitModel | null;
  /** False if the odds ratios depend on a fit that did not converge. */
  hasFigures: boolean;
}

/** Under independence a cell's mean fitted probability is its observed accuracy, so no figure waits on the fit. */
export const needsModel = ({ correlation, adoption }: Pick<ImpactSettings, 'correlation' | 'adoption'>): boolean =>
  correlation !== 'independence' || !adoption;

/** An arm's mean minus control's, with an interval and a floor that hold for all the arms at once. */
function changeFromControl({ summaries, covariance }: Means, { clusters }: Bins, arm: number): Gap | null {
  const fewest = Math.min(clusters[0], clusters[arm]);
  if (fewest < 2) return null;
  const variance =
    smallSampleFactor(fewest) *
    covarianceOf(covariance, [
      [arm, 1],
      [0, -1],
    ]);
  const floor = tQuantile(1 - 0.025 / (summaries.length - 1), fewest - 1) * Math.sqrt(variance);
  const value = summaries[arm].mean - summaries[0].mean;
  return { value, low: Math.max(-1, value - floor), high: Math.min(1, value + floor), floor };
}

/** `marginal` is that arm's place, or −1. */
export function measureImpact(log: Decisions, marginal: number, settings: ImpactSettings): Impact {
  const { arms, groups } = log;
  const tallies = tallyDecisions(log);
  const byCell = binTallies(tallies, tallies.cell, arms * groups);
  const armOf = tallies.cell.map((cell) => Math.floor(cell / groups));

  const covariates: Covariate[] = [];
  if (log.difficulty) covariates.push('difficulty');
  if (settings.adoption && log.known.some(({ adopted }) => adopted)) covariates.push('adopted');
  const model = arms * groups > MOST_MODEL_CELLS ? null : fitModel(tallies, byCell, covariates, settings.correlation);
  const fitted = settings.correlation === 'independence' ? undefined : model?.fit?.fitted;

  const summarise = (bins: Bins): Figures[] => {
    const means = (totals: Float64Array) => meansByBin(tallies, bins, totals);
    const [correct, adopted, invalid, covered, size] = TOTALS.map((total) => means(tallies[total]));
    const [ofModel, refused] = [
      fitted && meansByBin(tallies, bins, tallies.correct, fitted),
      tallies.refused && means(tallies.refused),
    ];
    return correct.map((_, bin) => ({
      ...{
        correct: correct[bin],
        adopted: adopted[bin],
        invalid: invalid[bin],
        covered: covered[bin],
        size: size[bin],
      },
      ...{ fitted: ofModel?.[bin], refused: refused?.[bin] },
    }));
  };
  const byArm = binTallies(tallies, armOf, arms);
  const [cells, wholeArms] = [summarise(byCell), summarise(byArm)];
  const accuracyOf = (figure: 'correct' | 'fitted') =>
    withCovariance(
      tallies,
      byCell,
      tallies.correct,
      cells.map((cell) => cell[figure]!),
    );
  const accuracy = accuracyOf('correct');
  const logOdds =
    model && !(settings.adoption && model.fit)
      ? logOddsOfModel(model)
      : logOddsOfAccuracy(fitted ? accuracyOf('fitted') : accuracy);
  const refusals =
    tallies.refused &&
    withCovariance(
      tallies,
      byArm,
      tallies.refused,
      wholeArms.map(({ refused }) => refused!),
    );

  /** `comparisons` is how many arms are set against this `base`. */
  const compare = (arm: number, base: number, comparisons: number): ArmComparison => {
    const effects = Array.from({ length: groups }, (_, group) =>
      arm !== base && logOdds ? effectOf({ groups, byCell, accuracy, logOdds }, arm, base, group) : null,
    );
    const large = effects.flatMap((effect) => (effect && effect.items >= settings.minGroup ? [effect] : []));
    const found = logOdds && maxRor(large, logOdds, comparisons, settings.seed);
    const ratios = large.map(({ oddsRatio }) => oddsRatio.value);
    const ends = [Math.min(...ratios), Math.max(...ratios)];
    const isShown = ({ group, oddsRatio }: Effect) => found?.pair.includes(group) || ends.includes(oddsRatio.value);
    return {
      effects,
      maxRor: found && { ...found, corrected: large.some((effect) => effect.corrected && isShown(effect)) },
    };
  };
  const measureArm = (figures: Figures, arm: number): ArmImpact => {
    const own = cells.slice(arm * groups, (arm + 1) * groups);
    const gapSettings = { seed: settings.seed, minGroup: settings.minGroup };
    return {
      figures,
      groups: own.map((cell, group) => ({ figures: cell, clusters: byCell.clusters[arm * groups + group] })),
      ...compare(arm, 0, arms - 1),
      againstMarginal: marginal > 0 && arm > 0 && arm !== marginal ? compare(arm, marginal, arms - 2) : undefined,
      sizeGap: log.known[arm].size
        ? meanGap(
            own.map(({ size }) => size),
            gapSettings,
          )
        : null,
      coverageGap: log.known[arm].covered
        ? rateGap(
            own.map(({ covered }) => covered),
            gapSettings,
          )
        : null,
      refusals: refusals && {
        gap: rateGap(
          own.map(({ refused }) => refused!),
          { ...gapSettings, comparisons: arms },
        ),
        change: arm > 0 ? changeFromControl(refusals, byArm, arm) : null,
      },
    };
  };
  return { arms: wholeArms.map(measureArm), covariates, model, hasFigures: logOdds !== null };
}
