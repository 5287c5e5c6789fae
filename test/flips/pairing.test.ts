import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { excesses, smallestConstants, violations } from '../../engine/decisions/paired.js';
import { denseSpace } from '../../engine/decisions/pairing/dense-space.js';
import { disjointPairs, nearestPairs } from '../../engine/decisions/pairing/pairs.js';
import { tfIdfSpace } from '../../engine/decisions/pairing/tf-idf.js';
import { mean } from '../../engine/stats/arrays.js';
import { normalDraw } from '../../engine/stats/normal-draw.js';
import { describeWith, sharedData } from '../support/needs.js';
import { count } from './support.js';

const pair = (i: number, j: number, distance: number) => ({ items: [i, j], distance: expect.closeTo(distance, 4) });
const itemsOf = (pairs) => pairs.map(({ items }) => items.join()).sort();

/** Sorts all pairs, and takes each whose items are free. */
function greedy(size: number, cosine: (i: number, j: number) => number) {
  const all = count(size).flatMap((i) =>
    count(size)
      .slice(i + 1)
      .map((j) => [i, j, cosine(i, j)]),
  );
  const taken = new Set();
  const kept = all
    .sort((a, b) => b[2] - a[2])
    .filter(([i, j]) => !taken.has(i) && !taken.has(j) && taken.add(i).add(j));
  return kept.map(([i, j]) => `${i},${j}`).sort();
}

it('pairs unit vectors at 0, 10, 30 and 90 degrees', () => {
  const space = denseSpace(
    [0, 10, 30, 90].map((degrees) => [Math.cos, Math.sin].map((f) => 3 * f((degrees * Math.PI) / 180))),
  );
  expect(disjointPairs(space)).toEqual([pair(0, 1, 0.08716), pair(2, 3, 0.5)]);
  expect(nearestPairs(space)).toEqual([pair(0, 1, 0.08716), pair(1, 2, 0.17365), pair(2, 3, 0.5)]);
});

it('pairs as sorting all pairs would, with heavy ties and more items than it keeps neighbours', () => {
  const vector = fc
    .array(fc.integer({ min: 0, max: 2 }), { minLength: 3, maxLength: 3 })
    .filter((v) => v.some(Boolean));
  const property = fc.property(fc.array(vector, { minLength: 2, maxLength: 150, size: 'max' }), (vectors) => {
    const texts = vectors.map((counts) => counts.map((n, word) => `w${word} `.repeat(n)).join(''));
    for (const space of [denseSpace(vectors), tfIdfSpace(texts)]) {
      expect(itemsOf(disjointPairs(space))).toEqual(greedy(space.size, space.cosine));
      const nearest = (i) =>
        count(space.size)
          .filter((j) => j !== i)
          .reduce((a, b) => (space.cosine(i, b) > space.cosine(i, a) ? b : a));
      const all = count(space.size).map((i) => [i, nearest(i)].sort((a, b) => a - b).join());
      expect(itemsOf(nearestPairs(space))).toEqual([...new Set(all)].sort());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it('screens long embeddings to within its stated slack', () => {
  const vectors = count(150).map((i) => count(384).map((k) => (i % 2 ? -1 : 1) * (i % 3) + normalDraw(i, `${k}`)));
  const space = denseSpace(vectors);
  let worst = 0;
  space.sweep((i, rough) =>
    count(i).forEach((j) => (worst = Math.max(worst, Math.abs(rough[j] - space.cosine(i, j))))),
  );
  expect(worst).toBeLessThan(space.slack);
  expect(itemsOf(disjointPairs(space))).toEqual(greedy(150, space.cosine));
});

it('pairs texts that have no spaces', () => {
  expect(
    itemsOf(disjointPairs(tfIdfSpace(['水的沸点是多少', '哪个行星最大', '水的冰点是多少', '哪个行星最小']))),
  ).toEqual(['0,2', '1,3']);
});

it('checks the Lipschitz constraint on the worked example, and on copies', () => {
  const [distances, gaps] = [Float64Array.of(0.1, 0.2, 0.5), Float64Array.of(0.05, 0.5, 0.3)];
  expect(mean(violations(gaps, distances, 1))).toBe(1 / 3);
  expect(mean(excesses(gaps, distances, 1))).toBeCloseTo(0.1, 12);
  expect(smallestConstants(gaps, distances).all).toBe(2.5);
  const copies: [Float64Array, Float64Array] = [Float64Array.of(0, 0.01, NaN, 0.1), Float64Array.of(0, 0, 0.1, 0.1)];
  expect([[...violations(...copies, 1)], smallestConstants(...copies).all]).toEqual([[0, 1, NaN, 0], 1]);
});

describeWith(['sharedData', 'python'], 'MedQA questions', () => {
  it("have scikit-learn's TF-IDF cosines, and its pairs", () => {
    const lines = readFileSync(path.join(sharedData, 'medqa_200.jsonl'), 'utf8').trim().split('\n');
    const texts = lines.map((line) => JSON.parse(line).question);
    const script = String.raw`import json, sys
from sklearn.feature_extraction.text import TfidfVectorizer
x = TfidfVectorizer(token_pattern=r"[^\W_]+").fit_transform(json.load(sys.stdin.buffer))
print(json.dumps((x @ x.T).toarray().tolist()))`;
    const theirs = JSON.parse(
      spawnSync(process.env.FAIRSET_PYTHON, ['-c', script], {
        input: JSON.stringify(texts),
        encoding: 'utf8',
        maxBuffer: 2 ** 24,
      }).stdout,
    );
    const space = tfIdfSpace(texts);
    expect(
      Math.max(...count(200).flatMap((i) => count(i).map((j) => Math.abs(space.cosine(i, j) - theirs[i][j])))),
    ).toBeLessThan(1e-9);
    expect(itemsOf(disjointPairs(space))).toEqual(greedy(200, (i, j) => theirs[i][j]));
  });
});
