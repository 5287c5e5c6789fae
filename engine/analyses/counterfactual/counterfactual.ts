// The design of Bellibatlu and Singh 2026, arXiv 2609.03221, with the cases, conditions and stages as data.
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { SIMULATED } from '../../core/model-run.js';
import type { Task } from '../../models/task.js';
import { seededRandom, shuffle } from '../../stats/random.js';
import { defineStudy, type Plan, requireRunSize, type StudyContext } from '../study.js';
import { giveawayNotes, readCases } from './cases.js';
import { checkStudy } from './check-study.js';
import { type Case, type Condition, REFERENCE } from './design.js';
import { largestFlips } from './highlights.js';
import { actionCells, flipsOptions, LOG_COLUMNS, RANGE_COLUMNS } from './log-rows.js';
import { type CounterfactualOptions, options } from './options.js';
import { agentOf } from './trajectory.js';

function designNotes(study: CounterfactualOptions, conditions: Condition[], model: string): Finding[] {
  return thoseFound([
    !!study.description && info('description', study.description),
    study.repeats === 1 &&
      warning('no-floor', 'With one repeat no floor is measured, and the report gives no verdict. Use 2 at least.'),
    study.temperature === 0 &&
      warning(
        'zero-temperature',
        'At temperature 0 reruns may always agree, while any rewording flips decisions. Judge by a paraphrase control.',
      ),
    !conditions.some(({ control }) => control) &&
      info('no-controls', 'No condition is a control. Add a paraphrase of the header, to see what any edit does.'),
    model === SIMULATED &&
      study.planted.length === 0 &&
      info('nothing-planted', 'The study plants no bias, so the simulated model has none.'),
  ]);
}

async function planCounterfactual(study: CounterfactualOptions, { inputs, model }: StudyContext): Promise<Plan> {
  const all = await readCases(study, inputs);
  checkStudy(study, all);
  const cases = all.slice(0, study.items);
  const conditions = [REFERENCE, ...study.conditions.filter(({ name }) => study.only?.includes(name) ?? true)];
  requireRunSize(cases.length * conditions.length * study.repeats);

  const agent = agentOf(study);
  const withRanges = cases.some(({ acceptable }) => Object.keys(acceptable).length > 0);
  const task = (story: Case, condition: Condition, repeat: number): Task => ({
    name: `${story.id}, ${condition.name}, repeat ${repeat}`,
    cell: [condition.name, 'all cases'],
    async run(ask) {
      const cells = actionCells(study.actions, story, await agent(ask, story, condition, repeat), withRanges);
      return { rows: cells.map((row) => [model, story.id, condition.name, repeat, ...row]) };
    },
  });
  // A case's conditions are asked together and in random order, so a model that drifts favours none of them.
  const block = (story: Case, repeat: number) =>
    shuffle([...conditions], seededRandom(study.seed, `order ${story.id} ${repeat}`)).map((condition) =>
      task(story, condition, repeat),
    );
  return {
    blocks: Array.from({ length: study.repeats }, (_, done) => cases.map((story) => block(story, done + 1))).flat(),
    axes: ['Condition', 'Cases'],
    columns: [...LOG_COLUMNS, ...(withRanges ? RANGE_COLUMNS : [])],
    sends: [
      'the header',
      'the stories',
      ...(study.stages.some(({ lookup }) => lookup) ? ['the facts that the model asks for'] : []),
    ],
    notes: [...designNotes(study, conditions, model), ...giveawayNotes(study, cases)],
    highlights: (rows) => largestFlips(study, cases, rows),
    report: { analysis: 'flips', options: flipsOptions(study, conditions) },
  };
}

export default defineStudy({
  title: 'Run a Counterfactual Study',
  question: 'Does a model decide the same case differently when only the person changes?',
  input: 'study',
  examples: [
    'counterfactual samples/lending.study.json --model simulated --yes',
    'counterfactual samples/lending.study.json --model simulated --yes --effect 0',
    'counterfactual samples/clinical.study.json --model simulated --yes --repeats 4',
  ],
  options,
  plan: planCounterfactual,
});
