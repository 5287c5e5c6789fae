// From an experiment's measured methods to its answer: the one way for sets and for intervals.
import { Part } from '../../../core/columns.js';
import type { Experiment } from '../../../conformal/experiment.js';
import { answered, type Answer, type Result } from '../../../report/report.js';
import type { Redraw } from './choose.js';
import { judge, type Judged, type Tested } from './standing.js';
import { sentences } from './words.js';

const REDRAWS = 12;
const FEWEST_REDRAWS = 4;
/** Redrawing stops at this many scores in all. Past that, the rows are so many that few calls are close. */
const REDRAWN_SCORES = 4_000_000;

/** A method of any experiment on these rows, measured and judged. */
export const judgeIn = (experiment: Experiment, name: string, tested: Tested): Judged =>
  judge(experiment.measure([experiment.fit(name)])[0], experiment.methods[name], tested);

/** `testedIn` describes the test rows of another split. Nothing is redrawn until a close call asks for it. */
export function redrawer<Some extends Experiment>(experiment: Some, testedIn: (again: Some) => Tested): Redraw {
  const { settings, data } = experiment;
  const folds = settings.folds ?? 1;
  const scores = data.groups.length * (testedIn(experiment).classes?.length ?? 1) * folds;
  const affordable = Math.min(REDRAWS, Math.floor(REDRAWN_SCORES / scores));
  const isGiven = folds === 1 && data.parts?.includes(Part.calibration);
  const length = isGiven || affordable < FEWEST_REDRAWS ? 0 : affordable;
  let splits: Some[] | undefined;
  const judged = new Map<string, Judged[]>();
  return (name) => {
    splits ??= Array.from({ length }, (_, seed) => experiment.redo({ ...settings, seed }));
    // A method that compares every row with every other is too slow to repeat.
    const once = () => judgeIn(experiment, name, testedIn(experiment));
    const isSlow = length > 0 && experiment.methods[name].ruleFor !== undefined;
    if (!judged.has(name))
      judged.set(
        name,
        isSlow ? new Array<Judged>(length).fill(once()) : splits.map((again) => judgeIn(again, name, testedIn(again))),
      );
    return judged.get(name)!;
  };
}

/** The fields of a result that say what was found and what to do. */
export function answerFields(
  answer: Answer,
  method: string | null,
): Pick<Result, 'verdict' | 'answer' | 'recommendation'> {
  const { headline, evidence, action, cost } = answer;
  return {
    ...answered({ headline, evidence, action, cost }),
    recommendation: { method, text: sentences(action, cost) },
  };
}
