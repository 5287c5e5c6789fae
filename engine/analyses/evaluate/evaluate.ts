// The experiment of "Beyond Procedure" (arXiv 2602.16794), with an LLM as the decision-maker.
import { METHODS } from '../../conformal/methods/index.js';
import { info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, listOf, plural, quoted } from '../../core/words.js';
import type { Task } from '../../models/task.js';
import { streamKey, uniformAt } from '../../stats/random.js';
import { alphaFindings } from '../options.js';
import { prepareSets } from '../shared/prepare-sets.js';
import { defineStudy, type Plan, requireRunSize, type StudyContext } from '../study.js';
import { type Item, readItems, sampleItems } from './items.js';
import { labelMatcher } from './match-label.js';
import { type EvaluateOptions, options } from './options.js';
import { FEWEST_ITEMS, powerNotes } from './power-notes.js';
import { answerSchema, promptWriter } from './prompt.js';
import { shownColumns } from './shown-columns.js';
import { simulatedChoice } from './simulated.js';

const LOG_COLUMNS = ['item', 'arm', 'group', 'label', 'answer', 'set', 'difficulty', 'repeat', 'model', 'status'];

/** The order depends on the item and the repeat, not on the arm, so that equal sets make equal prompts. */
function shuffled(set: number[], seed: number, sample: string): number[] {
  const key = streamKey(seed, `order ${sample}`);
  return set.toSorted((a, b) => uniformAt(key, a) - uniformAt(key, b));
}

async function planEvaluation(options: EvaluateOptions, context: StudyContext): Promise<Plan> {
  const { seed, repeats } = options;
  const methods = [...new Set(options.methods)];
  const prepared = await prepareSets(
    context.inputs,
    // No key is inferred: a study's sets must stay those in its journal.
    { ...options, temperature: options.scoreTemperature, key: options.key ?? '' },
    { withFeatures: methods.some((name) => METHODS[name].needsFeatures) },
  );
  const { classes, groups, table } = prepared.predictions;
  const { test } = prepared.experiment;
  const positions = sampleItems(test, groups.levels.length, options.items, seed);
  const sizes = groups.levels.map(() => 0);
  for (const position of positions) sizes[test.groups[position]]++;
  if (sizes.filter(Boolean).length < 2) {
    const remedy = `Name a column with two or more groups in ${mention('group')}.`;
    throw new InputError('one-group', `The test rows of ${table.name} are all in one group. ${remedy}`);
  }
  requireRunSize(positions.length * repeats * (methods.length + 1));

  const shown = await shownColumns(prepared.predictions, options);
  const items = await readItems(prepared, positions, methods, shown, context);
  const write = promptWriter(options, classes, shown.fields);
  const [schema, parse] = [answerSchema(classes), labelMatcher(classes)];
  const namesOf = (set: number[]) => set.map((label) => classes[label]);

  const decide = (item: Item, repeat: number, arm: string, offer?: Item['offers'][number]): Task => ({
    name: `item ${item.number}, repeat ${repeat}`,
    cell: [arm, item.group],
    async run(ask) {
      const { number, label, media } = item;
      const sample = `${number} ${repeat}`;
      const set = shuffled(offer?.set ?? [], seed, sample);
      const prompt = write(item.cells, offer && { labels: namesOf(set), coverage: offer.coverage });
      const decision = { item: number, repeat, label, classes: classes.length, set };
      const simulate = () => JSON.stringify({ answer: classes[simulatedChoice(seed, decision)] });
      const { answer, status } = await ask({ prompt, media, schema, sample, parse, simulate });
      const offered = JSON.stringify(namesOf(offer?.set ?? []));
      return {
        rows: [
          [number, arm, item.group, classes[label], answer, offered, item.difficulty, repeat, context.model, status],
        ],
        right: answer === classes[label],
      };
    },
  });
  const everyArm = (item: Item, repeat: number) => [
    decide(item, repeat, 'control'),
    ...methods.map((method, m) => decide(item, repeat, method, item.offers[m])),
  ];

  const byGroup = listOf(groups.levels.map((name, group) => `${count(sizes[group])} ${quoted(name)}`));
  const design =
    `${plural(items.length, 'item')}, by ${listOf(prepared.options.group ?? [])}: ${byGroup}. ` +
    `Each is decided ${plural(repeats, 'time')} in each arm: ${listOf(['control', ...methods], Infinity)}.`;

  return {
    blocks: items.map((item) => Array.from({ length: repeats }, (_, r) => everyArm(item, r + 1)).flat()),
    axes: ['Arm', 'Group'],
    columns: LOG_COLUMNS,
    sends: [...shown.columns, ...(shown.media ? [`the files named in ${shown.media}`] : []), "the labels' names"],
    notes: [
      info('design', design),
      ...alphaFindings(options),
      ...prepared.findings.filter(({ level }) => level !== 'info'),
      ...shown.notes,
      ...powerNotes(groups.levels, sizes, { arms: methods.length, repeats, wanted: options.items }),
    ],
    report: { analysis: 'impact', options: { group: ['group'], seed, minGroup: FEWEST_ITEMS } },
  };
}

export default defineStudy({
  title: 'Evaluate Decisions with an LLM',
  question: "With an LLM deciding, do the sets help every group's decisions equally?",
  input: 'study',
  examples: [
    'evaluate samples/wages.study.json --model simulated --yes',
    'evaluate samples/wages.csv --group parttime --items 100 --repeats 3 --model simulated --yes',
  ],
  options,
  plan: planEvaluation,
});
