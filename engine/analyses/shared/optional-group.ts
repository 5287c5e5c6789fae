import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import type { Summary } from '../../stats/summary.js';
import { groupFindings } from '../group-findings.js';

/** For analyses that have an answer with no groups: where several columns could hold them, it reads with none. */
export async function withOptionalGroup<Roles extends { group?: string[] }, Read>(
  roles: Roles,
  read: (roles: Roles) => Promise<Read>,
): Promise<Read> {
  try {
    return await read(roles);
  } catch (error) {
    const isUnsettled =
      error instanceof InputError &&
      error.problem.code === 'ambiguous-role' &&
      error.problem.question?.option === 'group';
    if (!isUnsettled) throw error;
    return read({ ...roles, group: [] });
  }
}

export const noGroupFinding = (groups: string[]): Finding[] =>
  groups.length > 1
    ? []
    : [
        info(
          'one-group',
          `All rows are taken as one group. Name a column with ${mention('group')} to see each group by itself.`,
        ),
      ];

export const optionalGroupFindings = (groups: string[], summaries: Summary[], minGroup: number): Finding[] =>
  groups.length > 1 ? groupFindings(groups, summaries, minGroup) : noGroupFinding(groups);
