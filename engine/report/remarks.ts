// What an editor underlines in a report or its policy.
import type { Finding } from '../core/finding.js';
import { toProblem } from '../core/problem.js';
import { staleSentence } from './agreement.js';
import { explainRuling } from './check.js';
import { parsePolicy } from './policy.js';
import type { Report } from './report.js';
import { type Ruling, rulingsOf } from './rulings.js';
import { locator, type Span } from './stored.js';

export interface Remark extends Finding {
  /** Where it belongs in the report, and in the policy. It has one or both. */
  inReport?: Span;
  inPolicy?: Span;
}

export interface NamedText {
  name: string;
  text: string;
}

const MOST_RULINGS = 200;

/** Why a file cannot be read, on the line at fault. */
export function faultRemark(error: unknown, where: 'inReport' | 'inPolicy'): Remark {
  const { code, message, places } = toProblem(error);
  return { level: 'error', code, text: message, [where]: { line: places?.[0].line ?? 1, from: 0, to: 1000 } };
}

export function staleRemarks(report: Report, text: string, changed: number[]): Remark[] {
  const locate = locator(text);
  return changed.map((i) => ({
    level: 'warning',
    code: 'stale-report',
    text: `${staleSentence([report.inputs[i].path ?? ''])} Rerun the report to bring it up to date.`,
    inReport: locate(['inputs', i, 'sha256']),
  }));
}

/** A remark on each figure that does not pass, and on each rule that matches none. */
export function policyRemarks(report: Report, text: string, policy: NamedText): Remark[] {
  const [locate, locateRule] = [locator(text), locator(policy.text)];
  const remark = (ruling: Ruling): Remark => ({
    level: ruling.status === 'fail' ? 'error' : 'warning',
    code: `policy-${ruling.status}`,
    text: `${ruling.status === 'fail' ? 'Fails the policy' : 'Undecided by the policy'}: ${explainRuling(ruling, report)}`,
    inReport: locate(['tables', ruling.rule.table, 'rows', ruling.rowIndex, ruling.rule.column]),
    inPolicy: locateRule(['rules', ruling.ruleIndex]),
  });
  try {
    const { rulings, faults } = rulingsOf(report, parsePolicy(policy.text, policy.name));
    const unmatched = faults.map(({ ruleIndex, text: why }): Remark => ({
      level: 'error',
      code: 'unmatched-rule',
      text: `${policy.name}, ${why}`,
      inPolicy: locateRule(['rules', ruleIndex]),
    }));
    const unpassed = ['fail', 'undecided'].flatMap((wanted) => rulings.filter(({ status }) => status === wanted));
    return [...unmatched, ...unpassed.slice(0, MOST_RULINGS).map(remark)];
  } catch (error) {
    return [faultRemark(error, 'inPolicy')];
  }
}
