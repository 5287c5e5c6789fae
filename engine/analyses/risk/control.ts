// One way of setting the cut, calibrated and then measured on the test documents.
import { anyMissed, countFlagged } from '../../conformal/risk/risk-control.js';
import { type ByGroup, measureByGroup, shareEstimate } from '../../stats/by-group.js';
import type { GapSettings } from '../../stats/gap.js';
import { rateEstimate } from '../../stats/summary.js';
import { positionsByCode } from '../../stats/arrays.js';
import type { Task } from './tasks.js';

export interface Control {
  task: Task;
  method: 'marginal' | 'mondrian';
  /** One for each group. */
  cuts: number[];
  risk: ByGroup;
  flagged: ByGroup;
}

export const riskEstimate = ({ loss }: Task) => (loss === anyMissed ? rateEstimate : shareEstimate);

/** Each test document's loss, and the share of its sentences that are flagged. */
export function applyCuts({ test, loss }: Task, cutOf: (group: number) => number) {
  return {
    losses: test.map((document) => loss.of(document, cutOf(document.group))),
    shares: test.map(({ alarms, group }) => countFlagged(alarms, cutOf(group)) / alarms.length),
  };
}

export function controlRisk(
  task: Task,
  method: Control['method'],
  count: number,
  settings: GapSettings & { alpha: number },
): Control {
  const { calibration, test, loss } = task;
  const cuts =
    method === 'marginal'
      ? new Array<number>(count).fill(loss.calibrate(calibration, settings.alpha))
      : positionsByCode(
          calibration.map(({ group }) => group),
          count,
        ).map((own) =>
          loss.calibrate(
            Array.from(own, (i) => calibration[i]),
            settings.alpha,
          ),
        );
  const { losses, shares } = applyCuts(task, (group) => cuts[group]);
  const grouping = { codes: test.map(({ group }) => group), count };
  const risk = measureByGroup(losses, grouping, riskEstimate(task), settings);
  return { task, method, cuts, risk, flagged: measureByGroup(shares, grouping, shareEstimate, settings) };
}
