import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { listOf, percent, plural, quoted, targetOf } from '../../core/words.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { formatRate } from '../../report/format.js';
import type { Result } from '../../report/report.js';
import { readSentences, type Sentences } from '../../inputs/read-sentences.js';
import type { Inputs } from '../../tables/table.js';
import { noGroupFinding, withOptionalGroup } from '../shared/optional-group.js';
import { groupPhrase } from '../gap-words.js';
import { type Control, controlRisk } from './control.js';
import { riskTables, ruleOf } from './risk-tables.js';
import type { RiskOptions } from './options.js';
import { tasksOf } from './tasks.js';

function sentenceFor({ task, cuts, risk, flagged }: Control, read: Sentences): string {
  const rule = ruleOf(task, cuts[0], read);
  const action = Number.isFinite(cuts[0])
    ? `the ${percent(flagged.overall!.value)} ${task.sentences} with ${rule}`
    : rule;
  return `For ${task.name}, flag ${action}. That leaves ${formatRate(risk.overall)} ${task.missed}.`;
}

function controlFindings(
  { task, method, cuts, risk }: Control,
  read: Sentences,
  { alpha, minGroup }: RiskOptions,
): Finding[] {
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
  const [small, over] = [
    where((g) => risk.summaries[g].n < minGroup),
    where((g) => (risk.byGroup[g]?.low ?? 0) > alpha),
  ];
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

export async function runRiskControl(inputs: Inputs, given: RiskOptions): Promise<Result> {
  const read = await withOptionalGroup(given, (roles) => readSentences(inputs, roles));
  const count = read.groups.levels.length;
  const methods = (['marginal', 'mondrian'] as const).slice(0, count > 1 ? 2 : 1);
  const controls = tasksOf(read, given).flatMap((task) =>
    methods.map((method) => controlRisk(task, method, count, given)),
  );
  const bound = `On average over new documents, a risk of at most ${targetOf(1 - given.alpha)} in each task`;
  const promises = {
    marginal: `${bound}. Nothing for any one document or group, nor for errors that the labels miss.`,
    mondrian: `${bound} and each group. Nothing for any one document, and harder groups get more flags.`,
  };
  return {
    verdict: controls.flatMap((control) => (control.method === 'marginal' ? sentenceFor(control, read) : [])).join(' '),
    options: { ...given, ...read.roles },
    findings: [
      ...read.findings,
      ...noGroupFinding(read.groups.levels),
      ...controls.flatMap((control) => controlFindings(control, read, given)),
    ],
    guarantees: methods.map((method) => ({ method, text: promises[method] })),
    tables: riskTables(controls, read, given.alpha),
  };
}
