// One model's predictions in many shapes: each gives what the plain file gives, or a question.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readNewRows } from '../../engine/inputs/read-new-rows.js';
import { readPredictions } from '../../engine/inputs/read-predictions.js';
import { readSets } from '../../engine/inputs/read-sets.js';
import { codesOf, sample } from '../support/run.js';
import { contentOf, csv, inputsOf, namesOf, predictionsOf, problemOf } from '../tables/read.js';

/** A calibrated model's rows, with probabilities in thousandths. `skill` 0 knows nothing of the labels. */
function model(classes: string[], { rows = 400, seed = 1, skill = 1 } = {}) {
  let state = seed * 7919;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: rows }, (_, id) => {
    const weights = classes.map(() => 0.02 + random() ** 3);
    const total = weights.reduce((a, b) => a + b);
    const parts = weights.map((weight) => Math.round((1000 * weight) / total));
    parts[0] += 1000 - parts.reduce((a, b) => a + b);
    const p = parts.map((part) => part / 1000);
    let draw = random();
    const truth = skill ? p.findIndex((chance) => (draw -= chance) <= 0) : Math.floor(draw * classes.length);
    const ranks = [...p.keys()].sort((a, b) => p[b] - p[a]);
    return { id, sex: random() < 0.5 ? 'f' : 'm', y: classes.at(truth)!, p, ranks, top: classes[ranks[0]] };
  });
}

type Row = ReturnType<typeof model>[number];
const cell = (value: unknown) =>
  `"${(typeof value === 'object' ? JSON.stringify(value) : String(value)).replaceAll('"', '""')}"`;
const asCsv = (rows: object[]) =>
  csv([Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(cell).join()).join('\n'));
const asLines = (rows: object[]) => csv(rows.map((row) => JSON.stringify(row)).join('\n'), 'rows.jsonl');
const under = (classes: string[], p: number[], name: (of: string) => string) =>
  Object.fromEntries(classes.map((of, k) => [name(of), p[k]]));
const plain = (classes: string[], rows: Row[]) =>
  asCsv(rows.map(({ sex, y, p }) => ({ sex, y, ...under(classes, p, (of) => `p_${of}`) })));

const THREE = ['high', 'low', 'mid'];
const TWO = ['no', 'yes'];
const title = (name: string) => name[0].toUpperCase() + name.slice(1);

describe.each<[string, string[], (row: Row) => object, object?]>([
  ['any suffix', THREE, ({ p }) => under(THREE, p, (of) => `${of} (conf)`)],
  ['any prefix, in another case', THREE, ({ p }) => under(THREE, p, (of) => `chance${title(of)}`)],
  [
    'names in brackets',
    THREE,
    ({ p, top }) => ({ 'prediction(y)': top, ...under(THREE, p, (of) => `confidence(${of})`) }),
    { group: ['sex'] },
  ],
  [
    'a list of columns',
    THREE,
    ({ p }) => ({ 'a, mid': p[2], 'a, high': p[0], 'a, low': p[1] }),
    { probabilities: 'a\\, mid,a\\, high,a\\, low' },
  ],
  [
    'a list of columns with classes',
    THREE,
    ({ p }) => ({ first: p[2], second: p[0], third: p[1] }),
    { probabilities: 'first,second,third', classes: ['mid', 'high', 'low'] },
  ],
  [
    'numbered columns with classes',
    THREE,
    ({ p }) => ({ prob_0: p[1], prob_1: p[2], prob_2: p[0] }),
    { classes: ['low', 'mid', 'high'] },
  ],
  ['an object', THREE, ({ p }) => ({ output: under(THREE, p, String) })],
  ['pairs by rank', THREE, ({ p, ranks }) => ({ out: ranks.map((k) => ({ name: THREE[k], value: p[k] })) })],
  ['tuples by rank', THREE, ({ p, ranks }) => ({ out: ranks.map((k) => [THREE[k], p[k]]) })],
  [
    'two lists by rank',
    THREE,
    ({ p, ranks }) => ({ top_classes: ranks.map((k) => `__label__${THREE[k]}`), probs: ranks.map((k) => p[k]) }),
  ],
  [
    'columns by rank',
    THREE,
    ({ p, ranks }) =>
      Object.fromEntries(
        ranks.flatMap((k, rank) => [
          [`guess_${rank + 1}`, THREE[k]],
          [`score_${rank + 1}`, p[k]],
        ]),
      ),
  ],
  [
    'scores beside those of group membership',
    THREE,
    ({ p, id }) => ({ prob_white: (id % 8) / 8, prob_black: 1 - (id % 8) / 8, ...under(THREE, p, (of) => `m_${of}`) }),
  ],
  [
    'a winning score beside a prediction called "label"',
    TWO,
    ({ y, p, top }) => ({ y: undefined, target: y, label: `LABEL_${top}`, score: Math.max(...p) }),
  ],
  [
    'all scores beside a prediction called "Label"',
    THREE,
    ({ y, p, top }) => ({ y: undefined, target: y, Label: top, ...under(THREE, p, (of) => `Score_${of}`) }),
  ],
  ['a prediction under any name', THREE, ({ p, top }) => ({ verdict: top, ...under(THREE, p, (of) => `prob.${of}`) })],
  [
    'ranks under the name "top"',
    THREE,
    ({ p, ranks }) =>
      Object.fromEntries(
        ranks.flatMap((k, rank) => [
          [`top${rank + 1}`, THREE[k]],
          [`top${rank + 1}_prob`, p[k]],
        ]),
      ),
  ],
  ['a word that starts like the prefix', TWO, ({ p, id }) => ({ price: id / 400, pNo: p[0], pYes: p[1] })],
  ["the predicted class's score", TWO, ({ p, top }) => ({ prediction_label: top, prediction_score: Math.max(...p) })],
  [
    'the same, in percent',
    TWO,
    ({ p, top }) => ({ predicted: top, probability: `${(100 * Math.max(...p)).toFixed(1)}` }),
  ],
  ['the same, under another threshold', TWO, ({ p }) => ({ pred: p[1] > 0.3 ? 'yes' : 'no', score: p[+(p[1] > 0.3)] })],
  ['the same, as one pair', TWO, ({ p, top }) => ({ out: [{ label: top, score: Math.max(...p) }] })],
  ["one class's score beside a prediction", TWO, ({ p }) => ({ pred: p[1] > 0.3 ? 'yes' : 'no', score: p[1] })],
  ["the other class's", TWO, ({ p, top }) => ({ pred: top, score: p[0] })],
  [
    'points out of 1,000',
    TWO,
    ({ p }) => ({ points: Math.round(1000 * p[1]) }),
    { probabilities: 'points', outOf: 1000 },
  ],
  [
    'folds under any name',
    TWO,
    ({ p, id }) => ({ id: `Fold${id % 5}`, cv: `Resample0${id % 3}`, fold: id % 5, prob: p[1] }),
  ],
])('%s', (_, classes, shape, roles = {}) => {
  const rows = model(classes);
  const shaped = rows.map((row) => JSON.parse(JSON.stringify({ sex: row.sex, y: row.y, ...shape(row) })));
  const close = ({ probabilities, classes, labels, ...rest }: any) => ({
    ...rest,
    names: [...classes, ...labels].join().toLowerCase(),
    probabilities: probabilities.map((p) => p.toFixed(9)),
  });

  it.each([asCsv, asLines])('reads as the plain file does, and new rows with no label do too', async (write) => {
    const expected = close(await contentOf(plain(classes, rows)));
    expect(close(await contentOf(write(shaped), roles))).toEqual(expected);
    const read = await predictionsOf(write(shaped), roles);
    expect(read.units).toBeUndefined();
    expect(read.findings.filter(({ level }) => level !== 'info')).toEqual([]);
    expect((await predictionsOf(write(shaped), read.roles)).findings).toEqual(read.findings);
    const one = write(
      [{ ...shaped[0], y: undefined, target: undefined }].map((row) => JSON.parse(JSON.stringify(row))),
    );
    const fresh = await readNewRows(inputsOf(one), { roles: read.roles, classes: read.classes, groups: ['f', 'm'] });
    expect([...fresh.probabilities.values]).toEqual([...read.probabilities.values.subarray(0, classes.length)]);
  });
});

describe.each<[string, string[], string, (row: Row) => object, object?]>([
  [
    'a prediction called "label"',
    THREE,
    'label-is-prediction',
    ({ y, top, p }) => ({ annotation: y, label: top, ...under(THREE, p, (of) => `p_${of}`) }),
    { label: 'label' },
  ],
  [
    'no truth at all',
    THREE,
    'label-is-prediction',
    ({ top, p }) => ({ label: top, ...under(THREE, p, (of) => `p_${of}`) }),
    { label: 'label' },
  ],
  [
    'a list in another order',
    ['0', '1', '2'],
    'swapped-classes',
    ({ y, p }) => ({ y, probs: [p[1], p[0], p[2]] }),
    { probabilities: 'probs' },
  ],
  [
    'a score for the other class than its name',
    TWO,
    'swapped-classes',
    ({ y, p, top }) => ({ y, pred: top, p_no: p[1] }),
    { probabilities: 'p_no' },
  ],
  [
    'distances as logits',
    THREE,
    'worse-than-chance',
    ({ y, p }) => ({
      y,
      ...under(
        THREE,
        p.map((chance) => -Math.log(chance)),
        (of) => `logit_${of}`,
      ),
    }),
    { logits: 'logit_' },
  ],
  [
    'scores by rank with no classes',
    ['0', '1', '2'],
    'scores-by-rank',
    ({ y, p, ranks }) => ({ y, scores: ranks.map((k) => p[k]) }),
    { probabilities: 'scores' },
  ],
  [
    "the winner's score with no winner",
    TWO,
    'scores-by-rank',
    ({ y, p }) => ({ y, confidence: Math.max(...p) }),
    { probabilities: 'confidence' },
  ],
  [
    'the best two of three',
    THREE,
    'other-classes',
    ({ y, p, ranks }) => ({
      y,
      labels: ranks.slice(0, 2).map((k) => THREE[k]),
      scores: ranks.slice(0, 2).map((k) => p[k]),
    }),
  ],
  ["the winner's score of three", THREE, 'other-classes', ({ y, p, top }) => ({ y, pred: top, score: Math.max(...p) })],
  [
    'lists of labels',
    THREE,
    'multi-label',
    ({ y, top, p }) => ({ y: `${y}|${top}`, ...under(THREE, p, (of) => `p_${of}`) }),
  ],
  [
    'lists of labels, with chances that do not add up',
    THREE,
    'multi-label',
    ({ y, top, p }) => ({ y: [...new Set([y, top])], ...under(THREE, p.map(Math.sqrt), (of) => `p_${of}`) }),
  ],
  [
    'a column for each label',
    THREE,
    'multi-label',
    ({ p }) => ({
      ...under(
        THREE,
        p.map((chance) => +(chance > 0.2)),
        (of) => `y_${of}`,
      ),
      ...under(THREE, p, (of) => `p_${of}`),
    }),
  ],
])('%s', (_, classes, code, shape, insisting) => {
  const source = asCsv(model(classes).map((row) => ({ group: row.sex, ...shape(row) })));

  it(`is refused as ${code}, and runs with that finding only if the roles are given`, async () => {
    expect((await problemOf(predictionsOf(source))).code).toBe(code);
    if (insisting) expect(codesOf(await predictionsOf(source, insisting))).toContain(code);
  });
});

describe('what is read rightly still runs', () => {
  it('a model that knows nothing, nearly always with a finding', async () => {
    let found = 0;
    for (let seed = 1; seed <= 100; seed++) {
      const classes = seed % 2 ? TWO : THREE;
      found += +codesOf(await predictionsOf(plain(classes, model(classes, { seed, skill: 0, rows: 100 })))).includes(
        'weak-model',
      );
    }
    expect(found).toBeGreaterThan(87);
  });

  it('a weak model with miscalibrated classes, in a long file that repeats itself', async () => {
    const [header, ...rows] = readFileSync(sample('review/v1.csv'), 'utf8').trim().split('\n');
    const repeated = csv([header, ...Array(100).fill(rows.slice(0, 1000).join('\n'))].join('\n'));
    expect(codesOf(await predictionsOf(repeated, { group: [] }))).not.toContain('swapped-classes');
  });

  it('a file of one class', async () => {
    const rows = model(THREE).filter(({ y }) => y === 'low');
    expect(codesOf(await predictionsOf(plain(THREE, rows)))).toEqual(['one-class']);
  });

  it('a rare class that is never likeliest, in percent', async () => {
    const rows = model(TWO, { rows: 2000 }).map(({ id, y, p }) => ({ y: id % 10 ? 'no' : y, prob: 10 * p[1] }));
    expect((await predictionsOf(asCsv(rows))).roles.percent).toBe(true);
  });
});

describe('cases that repeat', () => {
  const rows = model(TWO);
  const stacked = (each: (row: Row, round: number) => object) =>
    asCsv(
      [0, 1, 2].flatMap((round) =>
        rows.map((row) => ({ sex: row.sex, y: row.y, prob: row.p[1], ...each(row, round) })),
      ),
    );

  it('under several models are a question, though the first rows show one', async () => {
    const source = stacked(({ id }, round) => ({ id, model: `v${round}` }));
    const { question } = await problemOf(predictionsOf(source, { group: ['sex'] }));
    expect(question).toEqual({ option: 'where', candidates: ['model=v0', 'model=v1', 'model=v2'] });
    expect(await contentOf(source, { where: ['model=v2'] })).toEqual(await contentOf(plain(TWO, rows)));
    expect((await problemOf(predictionsOf(source, { where: ['model=v3'] }))).code).toBe('no-rows');
  });

  it('under repeated folds count once', async () => {
    const read = await predictionsOf(stacked(({ id }, round) => ({ '.row': id + 1, id: `Repeat${round}` })));
    expect([read.roles.unit, new Set(read.units).size]).toEqual(['.row', rows.length]);
  });

  it('are not an index that starts again', async () => {
    const source = asCsv(
      rows.map(({ id, sex, y, p }) => ({ '': id % 100, batch: Math.floor(id / 100), sex, y, prob: p[1] })),
    );
    expect((await predictionsOf(source, { group: ['sex'] })).units).toBeUndefined();
  });

  it("keep the file's lines in messages", async () => {
    const source = csv('m,y,prob\na,0,0.1\nb,0,0.2\nb,1,-1\n');
    expect((await problemOf(predictionsOf(source, { where: ['m=b'] }))).message).toContain('line 4');
  });
});

describe('further roles', () => {
  const withColumns = (each: (row: Row) => object, uses: object, roles = {}) =>
    readPredictions(
      inputsOf(asCsv(model(TWO).map((row) => ({ group: row.sex, y: row.y, prob: row.p[1], ...each(row) })))),
      roles,
      [],
      uses,
    );

  it.each<[string, (row: Row) => object, string]>([
    ['an identifier', ({ id }) => ({ order_id: `A${id}` }), 'order_id'],
    ['a person who comes once', ({ id }) => ({ patient_id: 7 * id + 3 }), 'patient_id'],
    ['a row index', ({ id }) => ({ index: 7 * id, id: id + 1 }), ''],
    ['a column that repeats late', ({ id }) => ({ order_id: `A${id % 399}` }), ''],
  ])('infers a key from %s as "%s"', async (_, each, key) => {
    const read = await withColumns(each, { key: true });
    expect([read.roles.key, read.keys?.levels.length]).toEqual([key, key ? 400 : undefined]);
  });

  it('infers sample weights, and only points out a bare weight', async () => {
    const read = await withColumns(({ id }) => ({ 'Sample Weight': id / 2 }), { weight: true });
    expect([read.roles.weight, read.weights![3]]).toEqual(['Sample Weight', 1.5]);
    const bare = await withColumns(({ id }) => ({ weight: id }), { weight: true });
    expect([bare.weights, codesOf(bare)]).toEqual([undefined, expect.arrayContaining(['weights-unused'])]);
    expect(codesOf(await withColumns(({ id }) => ({ sample_weight: id }), {}))).toContain('weights-unused');
    expect((await problemOf(withColumns(({ id }) => ({ sample_weight: id - 1 }), { weight: true }))).code).toBe(
      'bad-weight',
    );
  });

  it('infers dates as the time, but no duration, birthday or broken date', async () => {
    const day = (id: number) => new Date(id * 864e5).toISOString().slice(0, 10);
    const timeOf = async (each: (row: Row) => object) => (await withColumns(each, { time: true })).roles.time;
    expect(await timeOf(({ id }) => ({ seen: day(id) }))).toBe('seen');
    expect(await timeOf(({ id }) => ({ time: id, birth_date: day(id) }))).toBe('');
    expect(await timeOf(({ id }) => ({ date: id === 399 ? 'soon' : day(id) }))).toBe('');
  });

  it('orders the classes as given, by number, or as the columns are', async () => {
    const orderOf = async (text: string, roles = {}) => {
      const { classes, classOrder } = await predictionsOf(csv(text), roles);
      return classOrder.map((k) => classes[k]).join();
    };
    expect(await orderOf('y,p_low,p_mid,p_high\nlow,1,0,0\n')).toBe('low,mid,high');
    expect(await orderOf('y,p_mid,p_low,p_high\nlow,1,0,0\n', { classes: ['low', 'mid', 'high'] })).toBe(
      'low,mid,high',
    );
    expect(await orderOf('y,p_10,p_2,p_-1\n2,1,0,0\n')).toBe('-1,2,10');
  });

  it('says what probabilities of group membership are, and cuts them if asked', async () => {
    const each = ({ id }: Row) => ({ p_female: id / 400 });
    const roles = { group: ['p_female'] };
    expect((await problemOf(withColumns(each, {}, roles))).code).toBe('group-probabilities');
    expect((await withColumns(each, {}, { ...roles, bands: [0.2, 0.8] })).groups.levels).toHaveLength(3);
  });

  it('reads tallies, and sets that have no label yet', async () => {
    const tallies = csv('period,sex,label,set_size,hit,n\n2024-01,f,a,2,1,40\n2024-01,m,b,1,0,3\n2024-02,m,,3,,7\n');
    const read = await readSets(inputsOf(tallies), { count: 'n' });
    expect([read.sizes, read.covered, read.labels, read.counts!].map((values) => [...values])).toEqual([
      [2, 1, 3],
      [1, 0, 0],
      [0, 1, -1],
      [40, 3, 7],
    ]);
    expect(namesOf(read.groups)).toEqual(['f', 'm', 'm']);
    const log = csv('sex,served\nf,a|b\nm,[b]\n');
    expect([...(await readSets(inputsOf(log), { sets: 'served' }, [], { unlabelled: true })).sizes]).toEqual([2, 1]);
    expect((await problemOf(readSets(inputsOf(csv('y,served\n,a\n')), { sets: 'served' }))).code).toBe('no-labels');
  });
});

it('advises -inf, and never 0, for an empty log-probability', async () => {
  expect((await problemOf(predictionsOf(csv('y,logprob_a,logprob_b\na,-0.1,\n')))).message).toContain('with -inf');
  expect((await problemOf(predictionsOf(csv('y,p_a,p_b\na,-0.1,\n')))).code).toBe('negative-probability');
});

it('refuses a blank label beside a prediction', async () => {
  const rows = model(TWO).map(({ top, p }) => ({ target: '', pred: top, score: Math.max(...p) }));
  expect((await problemOf(predictionsOf(asCsv(rows)))).code).toBe('no-labels');
});
