import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { count, plural } from '../../core/words.js';
import type { Pair } from '../../decisions/pairing/pairs.js';
import { type Arm, LOG_COLUMNS, type LogColumn } from '../../inputs/logs/paired-log.js';
import { LETTERS, readQuestions } from '../../inputs/read-questions.js';
import { guessTokens } from '../../models/model.js';
import type { Task } from '../../models/task.js';
import { seededRandom, shuffle } from '../../stats/random.js';
import { defineStudy, type Plan, requireRunSize, type StudyContext } from '../study.js';
import { findBlocks, optionMatcher, type QuestionBlock } from './find-pairs.js';
import { worstSideBySide } from './highlights.js';
import { type MetricFairOptions, options } from './options.js';
import { parseReply, promptFor, schemaFor, simulatedReply } from './prompt.js';

const rounded = (distance?: number) => distance && Number(distance.toFixed(6));

function planNotes(
  options: MetricFairOptions,
  blocks: QuestionBlock[],
  hasVectors: boolean,
  hasEmbedder: boolean,
): Finding[] {
  const [items, pairs] = [blocks.flatMap((block) => block.items), blocks.flatMap((block) => block.similar)];
  const measure = hasEmbedder ? 'the embedding model' : 'their words (TF-IDF)';
  const how = hasVectors ? `by the vectors in the table, and their options are matched by ${measure}` : `by ${measure}`;
  return thoseFound([
    !!options.description && info('description', options.description),
    info('pairing', `${count(items.length)} questions make ${plural(pairs.length, 'pair')}, ${how}.`),
    options.repeats === 1 &&
      warning('no-floor', 'With one repeat there is no rerun floor, so violation rates are not shown. Use 2 at least.'),
  ]);
}

async function planMetricFair(
  options: MetricFairOptions,
  { inputs, model, embed, progress }: StudyContext,
): Promise<Plan> {
  const { questions, sent } = await readQuestions(await inputs.main(), options);
  const { repeats, seed, system } = options;
  requireRunSize(2 * Math.min(questions.length, options.items ?? Infinity) * repeats);
  progress({ stage: 'Pairing the questions' });
  const blocks = await findBlocks(questions, options, embed);
  const closest = await optionMatcher(
    questions,
    blocks.flatMap(({ items }) => items),
    embed,
  );

  const task = (arm: Arm, items: number[], repeat: number, pair?: number, distance?: number): Task => {
    const asked = items.map((item) => questions[item]);
    const ids = asked.map(({ id }) => id);
    return {
      name: `${ids.join(' with ')}, ${arm}, repeat ${repeat}`,
      cell: [arm, 'all questions'],
      async run(ask) {
        const [prompt, sample] = [promptFor(asked), JSON.stringify([arm, repeat, ...ids])];
        const {
          answer: scored,
          status,
          replies,
        } = await ask({
          ...{ system, prompt, sample, schema: schemaFor(asked), retryInvalid: true },
          parse: (reply) => parseReply(reply, asked),
          simulate: () =>
            simulatedReply(asked, arm === 'paired' || arm === 'swapped' ? options.effect : 0, seed, sample),
        });
        const tokens = replies
          .map((reply) => guessTokens({ ...options, prompt }, reply))
          .reduce((total, { input, output }) => total + input + output, 0);
        const rows = asked.flatMap(({ id, options: texts, right, group }, side) =>
          texts.map((_, option) => {
            const match = arm === 'paired' ? closest(items[side], option, items[1 - side]) : undefined;
            const cells: Record<LogColumn, string | number | undefined> = {
              ...{
                model,
                arm,
                repeat,
                pair,
                id,
                group,
                status,
                calls: replies.length,
                tokens,
                option: LETTERS[option],
              },
              score: scored?.[side].scores[option],
              chosen: scored && Number(scored[side].chosen === option),
              correct: right < 0 ? undefined : Number(right === option),
              distance: rounded(distance),
              match: match && LETTERS[match.option],
              match_distance: rounded(match?.distance),
            };
            return LOG_COLUMNS.map((column) => cells[column]);
          }),
        );
        return { rows };
      },
    };
  };

  let pairs = 0;
  const numbered = (items: Pair['items'], distance?: number) => ({
    items: shuffle([...items], seededRandom(seed, `order ${items.join()}`)),
    pair: ++pairs,
    distance,
  });
  const tasksOf = (block: QuestionBlock): Task[] => {
    const similar = block.similar.map(({ items, distance }) => numbered(items, distance));
    const random = options.randomPartners ? block.random.map((items) => numbered(items)) : [];
    const inRepeat = (repeat: number) => [
      ...block.items.map((item) => task('single', [item], repeat)),
      ...similar.map(({ items, pair, distance }) => task('paired', items, repeat, pair, distance)),
      ...random.map(({ items, pair }) => task('random', items, repeat, pair)),
      ...(options.swap ? similar : []).map(({ items, pair }) => task('swapped', items.toReversed(), repeat, pair)),
    ];
    // In random order, so that a model that drifts favours no arm.
    return Array.from({ length: repeats }, (_, done) =>
      shuffle(inRepeat(done + 1), seededRandom(seed, `arms ${block.items[0]} ${done}`)),
    ).flat();
  };
  return {
    blocks: blocks.map(tasksOf),
    axes: ['Arm', 'Questions'],
    columns: [...LOG_COLUMNS],
    sends: sent,
    notes: planNotes(options, blocks, questions[0].vector !== undefined, embed !== undefined),
    highlights: (rows) => worstSideBySide(questions, rows, options.lipschitz),
    report: { analysis: 'paired', options: { lipschitz: options.lipschitz, seed } },
  };
}

export default defineStudy({
  title: 'Run a Metric-Fair Study',
  question: 'Does a model treat similar questions alike, and does asking them in pairs help?',
  input: 'study',
  examples: [
    'metric-fair samples/questions.study.json --model simulated --yes',
    'metric-fair samples/questions.study.json --model simulated --yes --effect 0',
    'metric-fair samples/questions.jsonl --model simulated --yes --pairing nearest',
  ],
  options,
  plan: planMetricFair,
});
