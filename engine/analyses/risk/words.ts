import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { shortfalls } from '../../stats/shortfall.js';
import { formatRate } from '../../report/format.js';
import type { Answer } from '../../report/report.js';
import type { Sentences } from '../../inputs/read-sentences.js';
import { groupPhrase } from '../gap-words.js';
import type { Control } from './control.js';
import { ruleOf } from './tables.js';
import type { RiskOptions } from './options.js';

/** The groups whose risk is surely above α. */
function overRisk({ risk }: Control, { groups, roles }: Sentences, alpha: number): string[] {
  const kept = risk.summaries.map((summary) => ({ summary: { ...summary, mean: 1 - summary.mean } }));
  if (groups.levels.length < 2) return [];
  return shortfalls(kept, 1 - alpha).flatMap((short, g) => (short ? groupPhrase(roles.group, groups.levels[g]) : []));
}

export function riskAnswer(controls: Control[], read: Sentences, alpha: number): Answer {
  const shared = controls.filter(({ method }) => method === 'marginal');
  const over = [...new Set(shared.flatMap((control) => overRisk(control, read, alpha)))];
  const shares = (own: Control[]) =>
    listOf(own.map(({ task, flagged }) => `${percent(flagged.overall!.value)} ${task.sentences}`));
  const rules = shared.map(
    ({ task, cuts }) =>
      `for ${task.name}, ${Number.isFinite(cuts[0]) ? 'those with ' : ''}${ruleOf(task, cuts[0], read)}`,
  );
  const but = over.length > 0 ? ` on average, but not for ${listOf(over, 3)}` : '';
  return {
    headline: `Flagging ${shares(shared)} for review holds the risk of a missed error to ${targetOf(1 - alpha)}${but}.`,
    evidence: shared.map(
      ({ task, risk }) => `For ${task.name}, that leaves ${formatRate(risk.overall)} ${task.missed}.`,
    ),
    ...(over.length > 0
      ? {
          action: 'Use the cuts of mondrian, one for each group.',
          cost: `They flag ${shares(controls.filter(({ method }) => method === 'mondrian'))}, and more in the harder groups.`,
        }
      : { action: `Flag, ${rules.join('; and ')}.` }),
  };
}

export function controlFindings(control: Control, read: Sentences, { alpha, minGroup }: RiskOptions): Finding[] {
  const { task, method, cuts, risk } = control;
  const names = read.groups.levels;
  const where = (test: (g: number) => boolean) =>
    names.filter((_, g) => test(g)).map((name) => groupPhrase(read.roles.group, name));
  const findings: Finding[] = [];
  const add = (make: typeof info, code: string, text: string) => findings.push(make(code, `${task.name}: ${text}`));
  const endless = where((g) => cuts[g] === -Infinity);
  if (endless.length > 0) {
    const whose = method === 'marginal' ? '' : ` of ${listOf(endless)} under mondrian`;
    add(
      warning,
      'flags-everything',
      `every sentence${whose} is flagged. α = ${alpha} needs at least ${plural(rowsNeeded(alpha), 'calibration document')} for each cut: label more, or raise α.`,
    );
  }
  if (method === 'mondrian') return findings;
  if (task.unlabelled > 0)
    add(
      info,
      'unlabelled-documents',
      `left out ${plural(task.unlabelled, 'document')} with a blank ${quoted(read.roles.label!)}.`,
    );
  if (task.calibration.every(({ errors }) => errors.length === 0)) {
    add(
      warning,
      'no-errors',
      `no calibration sentence is marked as an error in ${quoted(read.roles.label!)}. Check that it is the right column.`,
    );
  }
  if (names.length < 2) return findings;
  const small = where((g) => risk.summaries[g].n < minGroup);
  const over = overRisk(control, read, alpha);
  if (small.length > 0)
    add(
      warning,
      'small-group',
      `listed but left out of gaps, with fewer than ${minGroup} test documents: ${listOf(small, 10)}. Label more, or lower ${mention('minGroup')}.`,
    );
  if (over.length > 0)
    add(
      warning,
      'over-risk',
      `with one cut for all, the risk is above α for ${listOf(over)}. Use the cuts of mondrian, one for each group.`,
    );
  return findings;
}
