import { isReal } from '../../core/estimate.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { percent, targetOf } from '../../core/words.js';
import { rowsBehind } from '../../conformal/threshold.js';
import { applyIntervals } from '../../conformal/apply/apply.js';
import { INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import { isShortOverall } from '../../stats/shortfall.js';
import { summarise } from '../../stats/summary.js';
import { formatCell, formatNumber, formatRate } from '../../report/format.js';
import { gapSentence, groupAt } from '../gap-words.js';
import { widthColumn } from '../../report/columns.js';
import type { MeasuredIntervals } from '../../conformal/intervals/experiment.js';
import { shapeFindings } from '../shared/threshold-findings.js';
import type { PreparedIntervals } from '../shared/prepare-intervals.js';

function coverageSentence({ name, coverageGap, coverageByGroup }: MeasuredIntervals, prepared: PreparedIntervals) {
  const means = coverageByGroup.map((summary) => summary.mean);
  const side = (group: number) => `${percent(means[group])} of ${groupAt(prepared.read, group)}`;
  return gapSentence(coverageGap!, means, 'points', (a, b) => `The ${name} intervals cover ${side(a)} and ${side(b)}`);
}

export function intervalVerdict(lead: MeasuredIntervals, prepared: PreparedIntervals): string {
  const { name, sizeGap, sizeByGroup, coverageGap, coverage, size } = lead;
  const overall = `The ${name} intervals cover ${formatRate(coverage)} of test rows`;
  if (!sizeGap || !coverageGap) {
    const why =
      sizeByGroup.length < 2 ? 'There are no groups to compare.' : 'Too few groups have enough rows to compare.';
    return `${overall}, with a mean width of ${formatCell(size, widthColumn)}. ${why}`;
  }
  const means = sizeByGroup.map((summary) => summary.mean);
  const width = (group: number) => formatNumber(means[group], 'number');
  const widths =
    sizeGap.gap.high === 0
      ? `With ${name}, every row's interval is ${width(sizeGap.pair[0])} wide.`
      : gapSentence(
          sizeGap,
          means,
          'number',
          (a, b) =>
            `With ${name}, ${groupAt(prepared.read, a)} gets intervals ${width(a)} wide and ${groupAt(prepared.read, b)} gets ${width(b)}`,
        );
  return `${widths} ${coverageSentence(lead, prepared)}`;
}

export function recommendIntervals(measured: MeasuredIntervals[]): { method: string; text: string } {
  const bounded = measured.filter(({ size }) => Number.isFinite(size?.value));
  const sound = bounded.filter(({ name }) => name !== 'pooled');
  const even = sound.filter(({ coverageGap }) => !isReal(coverageGap?.gap));
  const blind = even.filter(({ name }) => !INTERVAL_METHODS[name].needsGroup);
  const noGap = 'show no real coverage gap';
  const tiers: [MeasuredIntervals[], string][] = [
    [measured[0].coverageGap ? blind : [], `${noGap} and need no group`],
    [measured[0].coverageGap ? even : [], noGap],
    [sound, 'have a guarantee'],
    [measured, 'were tried'],
  ];
  const [candidates, why] = tiers.find(([methods]) => methods.length > 0)!;
  const width = ({ size, counts }: MeasuredIntervals) => size?.value ?? counts.sizes[0];
  const { name } = candidates.reduce((best, next) => (width(next) < width(best) ? next : best));
  return { method: name, text: `Use ${name}: of the methods that ${why}, its intervals are the narrowest.` };
}

export function intervalFindings(measured: MeasuredIntervals[], prepared: PreparedIntervals, alpha: number): Finding[] {
  const { read, experiment } = prepared;
  const { data, split, grouping } = experiment;
  const findings = measured.flatMap((method) => shapeFindings(method, read));
  const short = measured.find(({ coverageOverall, training, fitted }) =>
    isShortOverall(
      { summary: coverageOverall, calibrated: rowsBehind(training.calibration, fitted.threshold) },
      1 - alpha,
    ),
  );
  if (short) {
    const text = `The ${short.name} intervals cover ${percent(short.coverage!.value)} of test rows, further below ${targetOf(alpha)} than chance explains. The guarantees need calibration rows that are like the test rows; check for drift with monitor.`;
    findings.push(warning('under-coverage', text));
  }
  for (const method of measured) {
    const { needsGroup, outOfFold } = INTERVAL_METHODS[method.name];
    if (needsGroup || !isReal(method.coverageGap?.gap)) continue;
    const remedy = outOfFold
      ? 'To cover every group, hold out calibration rows and use split-mondrian.'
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
