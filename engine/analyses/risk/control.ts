// One way of setting the cut, calibrated and then measured on the test documents.
import { countFlagged } from '../../conformal/risk/risk-control.js';
import { type ByGroup, measureByGroup, type Scale } from '../../stats/by-group.js';
import type { GapSettings } from '../../stats/gap.js';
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

export const riskScale = ({ loss }: Task): Scale => (loss.isBinary ? 'rate' : 'share');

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
  const risk = measureByGroup(losses, grouping, riskScale(task), settings);
  return { task, method, cuts, risk, flagged: measureByGroup(shares, grouping, 'share', settings) };
}
