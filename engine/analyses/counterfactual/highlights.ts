// The cases whose decisions moved most, beside their reference, for the live browser.
import { collectBy } from '../../core/collect.js';
import type { Highlight } from '../../core/model-run.js';
import type { LogRow } from '../../models/task.js';
import { mean, sum } from '../../stats/arrays.js';
import { type Case, hasCut, outputOf, REFERENCE } from './design.js';
import type { CounterfactualOptions } from './options.js';
import { headerUnder } from './trajectory.js';

const SHOWN = 10;

export function largestFlips(study: CounterfactualOptions, cases: Case[], rows: LogRow[]): Highlight[] {
  const answers = rows.flatMap(([, id, condition, , action, value]) =>
    typeof value === 'number' ? { key: JSON.stringify([id, condition, action]), value } : [],
  );
  const cells = collectBy(answers, ({ key }) => key);
  const decisions = study.actions.filter(
    (action) => hasCut(action) || action.oneOf || outputOf(study.stages, action)?.type === 'boolean',
  );
  const edits = study.conditions.filter(({ control }) => !control);
  const moves = cases.flatMap((story) =>
    edits.flatMap((condition) =>
      decisions.map(({ name: action }) => {
        const sides = [REFERENCE, condition].map((each) => ({
          each,
          taken: cells.get(JSON.stringify([story.id, each.name, action]))?.map(({ value }) => value) ?? [],
        }));
        return { story, action, sides, size: Math.abs(mean(sides[0].taken) - mean(sides[1].taken)) };
      }),
    ),
  );
  const largest = moves.filter(({ size }) => size > 0).sort((a, b) => b.size - a.size);
  return largest.slice(0, SHOWN).map(({ story, action, sides }) => ({
    title: `${story.id}: ${action} under ${sides[1].each.name}`,
    texts: sides.map(({ each, taken }) => [
      `${each.name}: ${action} in ${sum(taken)} of ${taken.length} runs`,
      `${headerUnder(study, each)}\n\n${story.story}`,
    ]),
  }));
}
