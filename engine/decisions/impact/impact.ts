// Do the sets help every group equally? Every figure of a decision log.
import { type GroupGap, meanGap, rateGap } from '../../stats/gap.js';
import type { Summary } from '../../stats/summary.js';
import { type Effect, effectOf, logOddsOfAccuracy, logOddsOfModel, maxRor } from './effects.js';
import type { Correlation } from './gee.js';
import { type Bins, binTallies, meansByBin, withCovariance } from './means.js';
import { type Covariate, fitModel, type Model } from './model.js';
import { type Decisions, tallyDecisions, type Total } from './tallies.js';

/** Arms × groups. Fitting the model is cubic in them; everything else is at most quadratic. */
export const MOST_CELLS = 8000;
export const MOST_MODEL_CELLS = 300;

interface ImpactSettings {
  correlation: Correlation;
  /** Without it the model has no adoption term, and odds ratios come from its coefficients. */
  adoption: boolean;
  /** Groups with fewer items are left out of maxROR and of gaps. */
  minGroup: number;
  seed: number;
}

export type Figures = Record<Total, Summary>;

export interface ArmImpact {
  figures: Figures;
  /** `clusters` counts a group's items or its participants, whichever are fewer. */
  groups: { figures: Figures; clusters: number; effect: Effect | null }[];
  maxRor: GroupGap | null;
  sizeGap: GroupGap | null;
  coverageGap: GroupGap | null;
}

export interface Impact {
  /** Control comes first. */
  arms: ArmImpact[];
  covariates: Covariate[];
  /** Null if there are too many cells, or none with both right and wrong decisions. */
  model: Model | null;
  /** False if the figures depend on a fit that did not converge. */
  hasFigures: boolean;
}

/** Under independence a cell's mean fitted probability is its observed accuracy, so no figure waits on the fit. */
export const needsModel = ({ correlation, adoption }: Pick<ImpactSettings, 'correlation' | 'adoption'>): boolean =>
  correlation !== 'independence' || !adoption;

export function measureImpact(log: Decisions, settings: ImpactSettings): Impact {
  const { arms, groups } = log;
  const tallies = tallyDecisions(log);
  const byCell = binTallies(tallies, tallies.cell, arms * groups);
  const armOf = tallies.cell.map((cell) => Math.floor(cell / groups));

  const covariates: Covariate[] = [];
  if (log.difficulty) covariates.push('difficulty');
  if (settings.adoption) covariates.push('adopted');
  const model = arms * groups > MOST_MODEL_CELLS ? null : fitModel(tallies, byCell, covariates, settings.correlation);
  const fitted = settings.correlation === 'independence' ? undefined : model?.fit?.fitted;

  const summarise = (bins: Bins) => {
    const accuracy = meansByBin(tallies, bins, tallies.correct, fitted);
    const [adopted, invalid, covered, size] = [tallies.adopted, tallies.invalid, tallies.covered, tallies.size].map(
      (totals) => meansByBin(tallies, bins, totals),
    );
    return accuracy.map((correct, bin) => ({
      correct,
      adopted: adopted[bin],
      invalid: invalid[bin],
      covered: covered[bin],
      size: size[bin],
    }));
  };
  const cells = summarise(byCell);
  const accuracy = withCovariance(
    tallies,
    byCell,
    tallies.correct,
    cells.map(({ correct }) => correct),
  );
  const logOdds = model && !(settings.adoption && model.fit) ? logOddsOfModel(model) : logOddsOfAccuracy(accuracy);

  const measureArm = (figures: Figures, arm: number): ArmImpact => {
    const own = cells.slice(arm * groups, (arm + 1) * groups).map((cell, group) => ({
      figures: cell,
      clusters: byCell.clusters[arm * groups + group],
      effect: arm > 0 && logOdds ? effectOf({ groups, byCell, accuracy, logOdds }, arm, group) : null,
    }));
    if (arm === 0) return { figures, groups: own, maxRor: null, sizeGap: null, coverageGap: null };
    const compared = own.flatMap(({ effect }) => (effect && effect.items >= settings.minGroup ? [effect] : []));
    const gapSettings = { seed: settings.seed, minGroup: settings.minGroup };
    const across = (total: Total) => own.map((cell) => cell.figures[total]);
    return {
      figures,
      groups: own,
      maxRor: logOdds && maxRor(compared, logOdds, arms - 1, settings.seed),
      sizeGap: meanGap(across('size'), gapSettings),
      coverageGap: rateGap(across('covered'), gapSettings),
    };
  };
  return {
    arms: summarise(binTallies(tallies, armOf, arms)).map(measureArm),
    covariates,
    model,
    hasFigures: logOdds !== null,
  };
}
