// Studies of people's decisions, as they are published and as small trials record them.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeWith, root, sharedData } from '../support/needs.js';
import { analyse, codesOf, refusal, rowOf } from '../support/run.js';
import { type Decision, impactOf, smallLog, without } from './logs.js';

const near = (value: number, digits = 3) => expect.closeTo(value, digits);
const log = smallLog();
const clean = await impactOf(log);
const pick = ({ tables }, ...columns: string[]) =>
  tables.groups.rows.map((row) => columns.map((column) => row[column]));

describeWith(['sharedData'], 'the trial of Cresswell, Kumar, Sui and Belbahri (2025) on RAVDESS', () => {
  const [people, published] = ['people', 'published'].map((name) => path.join(sharedData, `ravdess_${name}.csv`));

  it('gives the published maxROR of 1.0% and 28%, below its floor', async () => {
    const report = await analyse('impact', people);
    expect(rowOf(report, 'arms', { arm: 'marginal' }).maxRor.value).toBeCloseTo(0.014, 3);
    const { maxRor } = rowOf(report, 'arms', { arm: 'mondrian' });
    expect(maxRor).toMatchObject({ value: near(0.277), low: 0, floor: near(0.49, 2) });
    expect(rowOf(report, 'marginalArms', { arm: 'mondrian' }).maxRor.floor).toBeLessThan(0.8 * maxRor.floor);
  });

  it('is read as it was published, and never with one column of sets for every arm', async () => {
    const group = ['group_text'];
    expect(rowOf(await analyse('impact', published, { group }), 'arms', { arm: 'conditional' })).toMatchObject({
      maxRor: { value: near(0.277) },
      sizeGap: { value: near(0.76, 2) },
    });
    expect((await refusal(analyse('impact', published, { group, sets: 'conformal_marginal_set' }))).code).toBe(
      'sets-by-arm',
    );
  });

  it('keeps the fitted accuracy apart from the observed one', async () => {
    const control = rowOf(await analyse('impact', people, { correlation: 'exchangeable' }), 'arms', { arm: 'control' });
    expect([control.accuracy.value, control.fittedAccuracy.value]).toEqual([near(0.618), near(0.551)]);
  });
});

describe('a column of sets for each arm', () => {
  const setOf = (item, arm) => log.find((row) => row.item === item && row.arm === arm)!.set;
  const wide = (first: string, second: string) =>
    without(log, 'set').map((row) => ({
      ...row,
      [first]: setOf(row.item, 'marginal'),
      [second]: setOf(row.item, 'mondrian'),
    }));

  it('is found by its name, or given, and the report reruns', async () => {
    const report = await impactOf(wide('marginal_set', 'set_mondrian'));
    expect(report.tables).toEqual(clean.tables);
    expect(await impactOf(wide('marginal_set', 'set_mondrian'), report.options)).toEqual(report);
    expect((await impactOf(wide('a', 'b'), { armSets: ['marginal=a', 'Mondrian=b'] })).tables).toEqual(clean.tables);
  });

  it.each([
    [wide('marginal_set', 'mondrian_set'), { sets: 'marginal_set' }, 'marginal=marginal_set,mondrian=mondrian_set'],
    [wide('marginal_set', 'b'), {}, 'mondrian=COLUMN'],
    [wide('a', 'b'), { armSets: ['other=a'] }, 'ARM=COLUMN'],
  ])('is never guessed: %#', async (rows, options, remedy) => {
    expect((await refusal(impactOf(rows, options))).message).toContain(remedy);
  });
});

describe('a right-or-wrong column', () => {
  const graded = log.map(({ item, arm, group, label, answer, set }) => ({
    item,
    arm,
    group,
    label,
    set,
    correct: answer === label,
  }));

  it('gives the same effects, with coverage but no adoption', async () => {
    const report = await impactOf(graded);
    const columns = ['accuracy', 'gain', 'oddsRatio', 'size', 'coverage'];
    expect(pick(report, ...columns)).toEqual(pick(clean, ...columns));
    expect(pick(report, 'adoption').flat()).toEqual(Array(6).fill(null));
    expect(await impactOf(graded, report.options)).toEqual(report);
  });

  it('needs no sets or labels, and then gives no size gap', async () => {
    const report = await impactOf(
      graded.map(({ item, arm, group, correct }) => ({ item, arm, group, correct: +correct })),
    );
    const { maxRor } = rowOf(clean, 'arms', { arm: 'mondrian' });
    expect(rowOf(report, 'arms', { arm: 'mondrian' })).toMatchObject({
      maxRor,
      sizeGap: null,
      coverageGap: null,
      size: null,
    });
    expect(codesOf(report).sort()).toEqual(['no-difficulty', 'no-sets']);
  });

  it('is refused where it holds anything else', async () => {
    expect((await refusal(impactOf(graded.map((row) => ({ ...row, correct: 0.5 }))))).code).toBe('bad-grade');
  });
});

it('sets an arm against the marginal one as it would against a control', async () => {
  const direct = await impactOf(
    log.filter(({ arm }) => arm !== 'control'),
    { control: 'marginal' },
  );
  const { gain, oddsRatio } = rowOf(direct, 'groups', { arm: 'mondrian', group: 'g1' });
  expect(rowOf(clean, 'marginalGroups', { arm: 'mondrian', group: 'g1' })).toMatchObject({ gain, oddsRatio });
  expect(clean.tables.marginalArms.rows[0].maxRor).toEqual(rowOf(direct, 'arms', { arm: 'mondrian' }).maxRor);
});

it('flags a lower maxROR in which no group gains, and no other', async () => {
  const trial = (even: number[]) =>
    Object.entries({ control: [5, 5], marginal: [9, 6], even }).flatMap(([arm, tenths]) =>
      Array.from({ length: 400 }, (_, item) => ({
        item,
        arm,
        group: `g${item % 2}`,
        correct: (item >> 1) % 10 < tenths[item % 2],
      })),
    );
  const down = await impactOf(trial([6, 6]));
  expect([codesOf(down), down.answer.cost]).toEqual([
    expect.arrayContaining(['levelling-down']),
    expect.stringContaining('The even sets'),
  ]);
  expect(codesOf(await impactOf(trial([8, 8])))).not.toContain('levelling-down');
});

it('names a cell that is all right, and headlines no maxROR that rests on the correction', async () => {
  const report = await analyse('impact', path.join(root, 'test/fixtures/cases/separation.csv'));
  expect(report.verdict).toMatch(/"a" in "marginal".*42\.0 pts/);
  expect(report.verdict).not.toMatch(/%|maxROR/);
  expect(rowOf(report, 'arms', { arm: 'marginal' }).corrected).toBe(true);
});

describe("a model's refusals", () => {
  const refusing = (test: (row: Decision) => boolean) =>
    impactOf(
      smallLog({ items: 200, repeats: 1 }).map((row) => ({
        ...row,
        model: 'm',
        status: '',
        ...(test(row) && { answer: '', status: 'refused' }),
      })),
    );

  it('are the finding if they fall on one group', async () => {
    const report = await refusing(({ item }) => Number(item) % 4 === 0);
    expect(report.answer.headline).toContain("refuses some groups' items more often");
    expect(rowOf(report, 'refusals', { arm: 'control' }).groupGap.value).toBe(0.5);
    expect(codesOf(report)).not.toContain('refusals-by-arm');
  });

  it('are tested by arm too', async () => {
    const codes = codesOf(await refusing(({ item, arm }) => arm === 'mondrian' && Number(item) % 8 < 2));
    expect([codes.includes('refusals-by-arm'), codes.includes('uneven-refusals')]).toEqual([true, false]);
  });
});
