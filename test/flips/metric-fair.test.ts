import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { logRows, modelAt, SIMULATED } from '../models/study.js';
import { fakeServer } from '../support/fake-server.js';
import { describeWith, sharedData } from '../support/needs.js';
import { csvOf } from '../support/rows.js';
import { analyse, codesOf, refusal, rowOf, sample } from '../support/run.js';
import { count, fileOf, runStudy, sampleStudy } from './support.js';

const questions = { 'questions.jsonl': readFileSync(sample('questions.jsonl')) };
const simulate = (options = {}) => runStudy({ ...sampleStudy('questions'), ...options }, SIMULATED, questions);
const onRows = (rows: object[], model: object = SIMULATED, options = {}) =>
  runStudy({ study: 'metric-fair', data: 'q.csv', ...options }, model, { 'q.csv': csvOf(rows) });
const near = (value: number) => expect.closeTo(value, 4);

describe('the analysis `paired`', () => {
  /** Questions 2k and 2k + 1 are a pair. `scoreOf` gives option A's score, and A is right. */
  const logOf = (items: number, repeats: number, scoreOf, distanceOf: (pair: number) => number = () => 0.5) =>
    ['single', 'paired'].flatMap((arm) =>
      count(repeats * items).flatMap((at) => {
        const [repeat, id] = [Math.floor(at / items), at % items];
        const [score, pair] = [scoreOf(arm, id, repeat), id >> 1];
        const match = arm === 'paired' && { pair, match: 'A', match_distance: distanceOf(pair) };
        return [
          { arm, repeat, id, option: 'A', score, chosen: score > 0.5, correct: true, ...match },
          { arm, repeat, id, option: 'B', score: 0.5, chosen: score <= 0.5, correct: false, pair: match ? pair : '' },
        ];
      }),
    );
  const paired = (rows, options = {}) => analyse('paired', fileOf(rows), options);

  it('gives a gain of 0.09 with McNemar p = 0.0352, and a cluster test that knows of shared calls', async () => {
    const isRight = (arm, id) => id >= 40 || (arm === 'paired' ? id < 12 : id >= 12 && id < 15);
    const report = await paired(logOf(100, 1, (arm, id) => Number(isRight(arm, id))));
    // The cluster sums are six of 2, one of −2 and one of −1.
    const expected = {
      gain: { value: 0.09 },
      mcnemar: near(0.03516),
      p: near(32 / 256),
      onlyThis: 12,
      onlyOther: 3,
      bothRight: 60,
      bothWrong: 25,
      clusters: 50,
    };
    expect(report.tables.gains.rows).toMatchObject([expected]);
    expect(report.verdict).toMatch(/not distinguishable from noise, and there is no verdict/);
    expect(rowOf(report, 'lipschitz', { arm: 'paired' }).violations).toBeNull();
  });

  it("counts refusals by group, and leads with a group's being refused more often", async () => {
    const rows = logOf(80, 1, () => 0.5).map((row) => {
      const group = Number(row.id) < 40 ? 'a' : 'b';
      return group === 'a' && Number(row.id) % 4 < 2
        ? { ...row, group, score: '', chosen: '', status: 'refused' }
        : { ...row, group, status: '' };
    });
    const report = await paired(rows);
    expect(report.tables.groupRefusals.rows.map(({ refused }) => refused.value)).toEqual([0.5, 0]);
    expect([report.answer.headline, codesOf(report)]).toEqual([
      expect.stringMatching(/^The model refuses some groups/),
      expect.arrayContaining(['uneven-refusals']),
    ]);
  });

  it('scores both arms on the same matches, beside the rerun floor', async () => {
    const scoreOf = (arm, id, repeat) =>
      arm === 'paired' ? 0.2 + (id % 2) * [0.05, 0.5, 0.3][id >> 1] : 0.2 + 0.15 * repeat;
    const rows = logOf(6, 2, scoreOf, (pair) => [0.1, 0.2, 0.5][pair]);
    const report = await paired(rows);
    expect(rowOf(report, 'lipschitz', { arm: 'paired', labels: 'all' })).toMatchObject({
      violations: { value: near(1 / 3), floor: 0 },
      excess: { value: 0.1 },
      ratioMax: 2.5,
      matches: 6,
    });
    expect(rowOf(report, 'lipschitz', { arm: 'single', labels: 'all' })).toMatchObject({
      violations: { value: 0 },
      instability: near(1 / 3),
    });
    expect(report.tables.worst.rows).toMatchObject([{ first: '2', second: '3', gap: 0.5, singleGap: 0 }]);
    expect(report.tables.gains.rows[0].mcnemar).toBeCloseTo(1);
    expect((await paired(rows, { lipschitz: 2.5 })).tables.worst).toBeUndefined();
  });

  it('refuses what is not such a log', async () => {
    const rows = logOf(4, 1, () => 1);
    expect((await refusal(analyse('paired', sample('wages.csv')))).code).toBe('not-a-log');
    expect((await refusal(paired([...rows, rows[0]]))).message).toMatch(/line 18.*an earlier row/);
    expect((await refusal(paired([{ ...rows[1], score: 80 }]))).message).toMatch(/"80" is not a number from 0 to 1/);
    expect((await refusal(paired(rows.slice(0, 8)))).code).toBe('missing-arm');
  });
});

describe('the simulated model', () => {
  it('has its planted effect found, writes the sample log, and keeps the texts out of the report', async () => {
    const { report, log, highlights } = await simulate();
    expect(report.verdict).toMatch(/^These answers are simulated.* accuracy rises, and similar options get more alike/);
    expect(report.tables.gains.rows.map(({ p }) => p <= 0.05)).toEqual([true, false, true]);
    expect(readFileSync(log, 'utf8')).toBe(readFileSync(sample('paired_answers.csv'), 'utf8'));
    expect(highlights.map(({ title }) => title.match(/q\d+/g).sort())).toEqual(
      report.tables.worst.rows.map(({ first, second }) => [first, second].sort()),
    );
    expect(highlights[0].texts[0][1]).toContain('equation');
    expect(JSON.stringify(report)).not.toContain('equation');
  });

  it('shows a gain in at most 8% of studies when the effect is zero', async () => {
    let found = 0;
    for (const seed of count(50)) {
      const { report } = await simulate({ effect: 0, seed, repeats: 1, randomPartners: false, swap: false, group: '' });
      found += Number(report.tables.gains.rows[0].p <= 0.05);
    }
    expect(found).toBeLessThanOrEqual(4);
  });
});

const ASKED = ['red apple fruit', 'blue ocean water', 'green apple fruit', 'deep ocean water', 'red apple tree'].map(
  (question, id) => ({ id, question }),
);
const COLOURS = ['north, then west', 'south', 'east'];

describe('question sets', () => {
  const plain = ASKED.map((row) => ({ ...row, options: JSON.stringify(COLOURS), answer: 'ABC'[row.id % 3] }));
  it.each<[string, (id: number) => object]>([
    [
      'keys of their own',
      (id) => ({ choices: JSON.stringify({ x: COLOURS[0], y: COLOURS[1], z: COLOURS[2] }), label: 'xyz'[id % 3] }),
    ],
    [
      'letters out of order',
      (id) => ({ options: JSON.stringify({ C: COLOURS[2], A: COLOURS[0], B: COLOURS[1] }), answer: 'ABC'[id % 3] }),
    ],
    ['a Python list, answers from 0', (id) => ({ options: "['north, then west', 'south', 'east']", answer: id % 3 })],
    ['bars, answers from 1', (id) => ({ options: COLOURS.join(' | '), answer: (id % 3) + 1 })],
    [
      'a column each, answers as text',
      (id) => ({ A: COLOURS[0], B: COLOURS[1], C: COLOURS[2], D: '', answer: COLOURS[id % 3].toUpperCase() }),
    ],
  ])('give the same log with %s', async (_, cells) => {
    const [expected, found] = [await onRows(plain), await onRows(ASKED.map((row) => ({ ...row, ...cells(row.id) })))];
    expect(await logRows(found.log)).toEqual(await logRows(expected.log));
  });

  it('leave the odd one out apart, or give it a partner by nearest neighbours or by their own vectors', async () => {
    const pairsOf = ({ report }) =>
      report.tables.closest.rows.map(({ first, second }) => [first, second].sort().join()).sort();
    const disjoint = await onRows(plain);
    expect([pairsOf(disjoint), disjoint.report.tables.gains.rows[0].questions]).toEqual([['0,2', '1,3'], 4]);
    expect(disjoint.report.findings.find(({ code }) => code === 'unpaired').text).toMatch(/"4"\. Asked alone, \d of 2/);
    expect(pairsOf(await onRows(plain, SIMULATED, { pairing: 'nearest', randomPartners: true }))).toEqual([
      '0,2',
      '0,4',
      '1,3',
    ]);
    expect(pairsOf(await onRows(plain.map((row) => ({ ...row, embedding: `[${row.id ** 2}, 9]` }))))).toEqual([
      '0,1',
      '3,4',
    ]);
  });

  it.each<[RegExp, object]>([
    [/line 3, column "answer": "F" is none of the options/, { answer: 'F' }],
    [/line 3, column "options": there must be from 2/, { options: '["one"]' }],
    [/line 3, column "id": an earlier question/, { id: 0 }],
    [/line 3, column "question": the question has no words/, { question: '?' }],
    [/line 3, column "embedding": the vector is zero/, { embedding: '[0, 0]' }],
  ])('are refused: %s', async (message, cells) => {
    expect(
      (await refusal(onRows(plain.map((row) => ({ ...row, embedding: '[1, 2]', ...(row.id === 1 && cells) })))))
        .message,
    ).toMatch(message);
  });

  it('are refused if the answers could count from 0 or from 1', async () => {
    expect((await refusal(onRows(plain.map((row) => ({ ...row, answer: 1 + (row.id % 2) }))))).code).toBe(
      'ambiguous-answer',
    );
  });
});

it('matches options by text, sends no answer, retries once, and then counts a reply as wrong', async () => {
  const rows = ASKED.slice(0, 4).map((row) => ({
    ...row,
    options: row.id < 2 ? 'cat|dog' : 'dog|cat',
    answer: 'A',
    group: 'secret',
  }));
  const one = { scores: { A: '0.9', B: 0.1 }, answer: '(a)' };
  const server = await fakeServer(({ prompt }) =>
    prompt.includes('Question 2') && prompt.includes('ocean')
      ? JSON.stringify({ question_1: one })
      : JSON.stringify({ question_1: one, question_2: one }),
  );
  const { report, log } = await onRows(rows, modelAt(server));
  expect(rowOf(report, 'arms', { arm: 'single' })).toMatchObject({ accuracy: { value: 1 }, invalid: 0, calls: 8 });
  expect(rowOf(report, 'arms', { arm: 'paired' })).toMatchObject({ accuracy: { value: 0.5 }, invalid: 4, calls: 6 });
  expect([server.requests.length, codesOf(report)]).toEqual([14, expect.arrayContaining(['invalid-answers'])]);
  expect((await logRows(log)).filter(({ arm, option, match }) => arm === 'paired' && option === match)).toEqual([]);
  for (const { prompt } of server.requests) {
    expect(prompt.includes('one standard')).toBe(prompt.includes('Question 2'));
    expect(prompt).not.toContain('secret');
  }
});

describeWith(['sharedData'], 'MedQA', () => {
  it('is read as it is, and paired', async () => {
    const request = { options: { data: path.join(sharedData, 'medqa_200.jsonl'), group: 'meta_info' } };
    const { report, estimate } = await runStudy({ study: 'metric-fair' }, SIMULATED, {}, request);
    expect(estimate.calls).toBe(2 * (200 + 100));
    expect(report.tables.groups.rows.map(({ group, questions }) => [group, questions])).toEqual([
      ['step1', 101],
      ['step2&3', 99],
    ]);
    expect(rowOf(report, 'gains', { arm: 'paired' }).gain.low).toBeGreaterThan(0);
  });
});
