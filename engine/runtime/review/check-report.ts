import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { checkReview } from '../../report/check.js';
import { parsePolicy } from '../../report/policy.js';
import type { NamedText } from '../../report/remarks.js';
import { applyPolicy } from '../../report/rulings.js';
import { POLICY_FILE } from '../../report/file.js';
import type { Outcome } from '../outcome.js';
import { ancestors, isWithin } from '../project.js';
import { inputStates, pathsThatAre } from './inputs.js';

/** The policy in a report's folder, or in the nearest folder above it within the project. */
export function findPolicy(folder: string, project: string): string {
  const path = ancestors(folder)
    .filter((above) => isWithin(project, above))
    .map((above) => join(above, POLICY_FILE))
    .find((file) => existsSync(file));
  if (path) return path;
  const advice = `Draft one from the report, or name one with ${mention('policy')}.`;
  throw new InputError(
    'no-policy',
    `There is no ${POLICY_FILE} beside the report or above it in the project. ${advice}`,
  );
}

/** It needs no data. Where the data are at hand and have changed, the report cannot pass for them. */
export async function checkReport(outcome: Outcome, name: string, policy: NamedText, project: string) {
  const rulings = applyPolicy(outcome.report, parsePolicy(policy.text, policy.name), policy.name);
  const changed = pathsThatAre('changed', outcome, await inputStates(outcome, project));
  return checkReview(name, outcome.report, rulings, changed);
}
