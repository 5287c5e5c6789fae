import { isReal } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { percent, targetOf } from '../../core/words.js';
import { applyIntervals } from '../../conformal/apply/apply.js';
import { INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import { summarise } from '../../stats/summary.js';
import { formatNumber } from '../../report/format.js';
import { groupAt, rateGapSentence } from '../gap-words.js';
import type { MeasuredIntervals } from '../../conformal/intervals/experiment.js';
import { shapeFindings } from '../shared/threshold-findings.js';
import type { PreparedIntervals } from '../shared/prepare-intervals.js';
import type { JudgedIntervals } from './interval-tables.js';

export const HOLD_OUT = 'To cover every group, hold out calibration rows and use split-mondrian.';

function coverageSentence({ name, coverageGap, coverageByGroup }: MeasuredIntervals, prepared: PreparedIntervals) {
  const means = coverageByGroup.map((summary) => summary.mean);
  return rateGapSentence(coverageGap!, means, `The ${name} intervals cover`, (group) => groupAt(prepared.read, group));
}

/** The verdict has spoken of `lead` already. */
export function intervalFindings(
  measured: JudgedIntervals[],
  lead: JudgedIntervals,
  prepared: PreparedIntervals,
): Finding[] {
  const { read, experiment } = prepared;
  const { data, split, grouping } = experiment;
  const findings = measured.flatMap((method) => shapeFindings(method, read));
  const short = !lead.isShort && measured.find(({ isShort }) => isShort);
  if (short) {
    const text = `The ${short.name} intervals cover ${percent(short.coverage!.value)} of test rows, further below ${targetOf(short.alpha)} than chance explains. The guarantees need calibration rows that are like the test rows; check for drift with monitor.`;
    findings.push(warning('under-coverage', text));
  }
  for (const method of measured) {
    const { needsGroup, outOfFold } = INTERVAL_METHODS[method.name];
    if (needsGroup || !isReal(method.coverageGap?.gap)) continue;
    const remedy = outOfFold
      ? HOLD_OUT
      : `${method.name}-mondrian covers every group, with wider intervals where they are needed.`;
    findings.push(warning('coverage-gap', `${coverageSentence(method, prepared)} ${remedy}`));
  }
  if (data.quantiles && !read.folds) {
    const raw = applyIntervals({ threshold: 0, basis: 'quantiles' }, { ...data, index: split.test });
    const text = `Before calibration, the file's own bounds cover ${percent(summarise(raw.covered, grouping).mean)} of test rows, with a mean width of ${formatNumber(summarise(raw.sizes, grouping).mean, 'number')}.`;
    findings.push(info('raw-bounds', text));
  }
  return findings;
}
