// Classes, probabilities and labels.
import { describe, expect, it } from 'vitest';
import { readPredictions } from '../../engine/inputs/read-predictions.js';
import { codesOf } from '../support/run.js';
import { contentOf, csv, inputsOf, predictionsOf, problemOf } from './read.js';

const valuesOf = async (text: string, roles = {}) => (await contentOf(csv(text), roles)).probabilities;

it('matches labels to columns by name, in natural order', async () => {
  expect(await contentOf(csv('p_c10,label,p_c2,p_c1\n0.5,c10,0.3,0.2\n'))).toMatchObject({
    classes: ['c1', 'c2', 'c10'],
    labels: ['c10'],
    probabilities: [0.2, 0.3, 0.5],
  });
});

it('keeps signs and symbols that tell classes apart', async () => {
  expect((await contentOf(csv('y,p_1,p_-1,p_0\n-1,1,0,0\n'))).classes).toEqual(['-1', '0', '1']);
  expect((await contentOf(csv('y,p_A+,p_A-,p_<5\nA-,1,0,0\n<5,1,0,0\n'))).labels).toEqual(['A-', '<5']);
});

it('refuses labels 1 to 4 under p_0 to p_3', async () => {
  const text = `label,p_0,p_1,p_2,p_3\n${[1, 2, 3, 4].map((label) => `${label},.25,.25,.25,.25\n`).join('')}`;
  expect((await problemOf(predictionsOf(csv(text)))).message).toContain('the label "4" has no probabilities');
});

it('keeps the column of a class that is never the label', async () => {
  expect((await contentOf(csv('y,age,cat,dog,emu\ncat,30,.5,.495,.005\ndog,40,.2,.8,0\n'))).classes).toEqual([
    'cat',
    'dog',
    'emu',
  ]);
});

it('counts rows with no label, and tells NA from a class called None', async () => {
  const read = await predictionsOf(csv('y,p_None,p_mild\nNone,1,0\n,1,0\nNA,1,0\nmild,0,1\n'));
  expect([...read.labels]).toEqual([1, -1, -1, 0]);
  expect(read.findings).toMatchObject([{ code: 'unlabelled-rows', text: expect.stringContaining('2 rows') }]);
});

describe('probabilities', () => {
  it.each(['0.333,0.333,0.333', '0.33,0.33,0.33', '0.3334,0.3334,0.3333', '1,0,0'])(
    'leaves %s as it is',
    async (row) => {
      const read = await predictionsOf(csv(`y,p_a,p_b,p_c\na,${row}\n`));
      expect([...read.probabilities.values]).toEqual(row.split(',').map(Number));
      expect(read.findings).toEqual([]);
    },
  );

  it('normalises only the rows that need it, and not in the kept column', async () => {
    const inputs = inputsOf(csv('y,p_a,p_b\na,1,3\nb,0.333,0.666\n'));
    const read = await readPredictions(inputs, {});
    expect([...read.probabilities.values]).toEqual([0.25, 0.75, 0.333, 0.666]);
    expect(codesOf(read)).toEqual(['normalised']);
    const asLogits = await readPredictions(inputs, { logits: 'p_' });
    expect(asLogits.probabilities.values[0]).toBeCloseTo(1 / (1 + Math.exp(2)), 12);
  });

  it('takes extreme logits', async () => {
    const text = 'y,logit_a,logit_b\na,1000,-1000\nb,-inf,0\na,-1000,-1000\nb,inf,3\n';
    expect(await valuesOf(text)).toEqual([1, 0, 0, 1, 0.5, 0.5, 1, 0]);
  });

  it('asks which of two models to use', async () => {
    const { question } = await problemOf(predictionsOf(csv('y,p_a,p_b,prob_a,prob_b\na,1,0,0,1\n')));
    expect(question).toEqual({ option: 'probabilities', candidates: ['p_', 'prob_'] });
  });

  it('refuses a list of another length by its line', async () => {
    const { message } = await problemOf(predictionsOf(csv('y,probs\n0,[1 0]\n1,[0 1]\n1,[1]\n')));
    expect(message).toContain('line 4, column "probs": "[1]" is not a list of 2 numbers');
  });

  it('are prepared once for a table', async () => {
    const inputs = inputsOf(csv('g,h,y,logit_a,logit_b\nx,u,a,1,3\n'));
    const [first, second] = [
      await readPredictions(inputs, { group: ['g'] }),
      await readPredictions(inputs, { group: ['h'] }),
    ];
    expect(second.probabilities).toBe(first.probabilities);
    expect(second.labels).toBe(first.labels);
  });
});

describe('one column for two classes', () => {
  it.each([
    ['y,score\n0,0.7\n1,0.25\n', '1'],
    ['y,p_cat\ncat,0.7\ndog,0.25\n', 'cat'],
    ['y,prob_0\n0,0.7\n1,0.25\n', '0'],
    ['y,p0\n0,0.7\n1,0.25\n', '0'],
    ['y,p_not_sick\nsick,0.7\nnot_sick,0.25\n', 'not_sick'],
    ['y,p_not_sick\nsick,0.7\nwell,0.25\n', 'well'],
    ['y,p_no_show\nno,0.7\nyes,0.25\n', 'yes'],
    ['y,cat_prob\ncat,0.7\ndog,0.25\n', 'cat'],
    ['y,probability\nYes,70\nNo,25\n', 'Yes'],
    ['y,prob\nbenign,0.7\nmalignant,0.25\n', 'malignant'],
  ])('%j is for %s', async (text, positive) => {
    const read = await predictionsOf(csv(text));
    const at = read.classes.indexOf(positive);
    expect([read.probabilities.values[at], read.probabilities.values[1 - at]]).toEqual([0.7, 0.3]);
    expect(read.findings[0]).toMatchObject({ text: expect.stringContaining(`probability of "${positive}"`) });
    expect(await contentOf(csv(text), read.roles)).toEqual(await contentOf(csv(text)));
  });

  it('is for the second of --classes', async () => {
    expect(await valuesOf('y,prob\na,0.7\nb,0.25\n', { classes: ['b', 'a'] })).toEqual([0.7, 0.3, 0.25, 0.75]);
  });

  it('can be a logit', async () => expect(await valuesOf('y,logit\n0,0\n1,inf\n')).toEqual([0.5, 0.5, 0, 1]));

  it('refuses a third class, and a value above 1', async () => {
    expect((await problemOf(predictionsOf(csv('y,p\na,0.1\nb,0.2\nc,0.3\n')))).code).toBe('other-classes');
    expect((await problemOf(predictionsOf(csv('y,p\n0,0.1\n1,0.2\n1,1.3\n')))).message).toContain('line 4');
  });
});
