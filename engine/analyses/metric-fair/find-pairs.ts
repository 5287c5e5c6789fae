// Which questions are asked together, and which of their options are compared.
import { InputError } from '../../core/problem.js';
import { denseSpace } from '../../decisions/pairing/dense-space.js';
import { componentsOf, disjointPairs, nearestPairs, type Pair } from '../../decisions/pairing/pairs.js';
import { distanceOf, type Space } from '../../decisions/pairing/space.js';
import { tfIdfSpace } from '../../decisions/pairing/tf-idf.js';
import type { Question } from '../../inputs/read-questions.js';
import type { Embed } from '../../models/embeddings.js';
import { positionsByCode } from '../../stats/arrays.js';
import { seededRandom, shuffle } from '../../stats/random.js';
import { isDirection } from '../../stats/vectors.js';
import type { MetricFairOptions } from './options.js';

/** Questions that share calls only with each other, in any arm. */
export interface QuestionBlock {
  items: number[];
  similar: Pair[];
  random: [number, number][];
}

async function spaceOf(texts: string[], embed?: Embed): Promise<Space> {
  if (!embed) return tfIdfSpace(texts);
  const vectors = await embed(texts);
  if (vectors.every((vector) => vector.length === vectors[0].length && isDirection(vector))) return denseSpace(vectors);
  throw new InputError(
    'bad-embedding',
    'The embedding model gave a vector that is zero, not finite, or of another length. Choose another model.',
  );
}

/**
 * Two random clusters make a block, and exchange partners for the random arm. Partners drawn from the whole set would
 * chain all the questions into a few clusters, and leave no test of one arm against the other.
 */
function blockOf(clusters: { items: number[]; pairs: Pair[] }[]): QuestionBlock {
  const items = clusters.flatMap((cluster) => cluster.items);
  const half = Math.ceil(items.length / 2);
  const random = items.slice(0, half).map((item, at): [number, number] => [item, items[(at + half) % items.length]]);
  return { items, similar: clusters.flatMap(({ pairs }) => pairs), random };
}

/** The blocks in random order, so that the first few are a fair sample. The odd question out comes last, alone. */
export async function findBlocks(
  questions: Question[],
  options: MetricFairOptions,
  embed?: Embed,
): Promise<QuestionBlock[]> {
  const space = questions[0].vector
    ? denseSpace(questions.map(({ vector }) => vector!))
    : await spaceOf(
        questions.map(({ text }) => text),
        embed,
      );
  const pairs = options.pairing === 'disjoint' ? disjointPairs(space) : nearestPairs(space);
  const { codes, count } = componentsOf(
    questions.length,
    pairs.map(({ items }) => items),
  );
  const random = seededRandom(options.seed, 'blocks');
  const all = positionsByCode(codes, count).map((items) => ({
    items: shuffle([...items], random),
    pairs: [] as Pair[],
  }));
  for (const pair of pairs) all[codes[pair.items[0]]].pairs.push(pair);

  let room = options.items ?? Infinity;
  const clusters = shuffle(
    all.filter((cluster) => cluster.pairs.length > 0),
    random,
  ).filter(({ items }) => (room -= items.length) + items.length > 0);
  const blocks = Math.max(1, clusters.length >> 1);
  const alone = all.filter((cluster) => cluster.pairs.length === 0 && room > 0);
  return [
    ...Array.from({ length: blocks }, (_, at) =>
      blockOf(clusters.slice(2 * at, at + 1 === blocks ? undefined : 2 * at + 2)),
    ),
    ...alone.map(({ items }) => ({ items, similar: [], random: [] })),
  ];
}

type Closest = (item: number, option: number, partner: number) => { option: number; distance: number };

/** Finds the partner's option that is closest, as "question + option". Letters play no part. */
export async function optionMatcher(questions: Question[], items: number[], embed?: Embed): Promise<Closest> {
  const texts: string[] = [];
  const starts = new Map<number, number>();
  for (const item of items) {
    starts.set(item, texts.length);
    texts.push(...questions[item].options.map((option) => `${questions[item].text}\n${option}`));
  }
  const space = await spaceOf(texts, embed);
  return (item, option, partner) => {
    const cosines = questions[partner].options.map((_, other) =>
      space.cosine(starts.get(item)! + option, starts.get(partner)! + other),
    );
    const best = Math.max(...cosines);
    return { option: cosines.indexOf(best), distance: distanceOf(best) };
  };
}
