// Times, features, finished sets, and rows with no label.
import { describe, expect, it } from 'vitest';
import { readFeatures } from '../../engine/inputs/features.js';
import { readNewRows } from '../../engine/inputs/read-new-rows.js';
import { readSets } from '../../engine/inputs/read-sets.js';
import { parseSet } from '../../engine/inputs/set-cell.js';
import { readTimes } from '../../engine/inputs/times.js';
import { codesOf, sample } from '../support/run.js';
import { csv, inputsOf, namesOf, predictionsOf, problemOf, tableOf } from './read.js';

describe('times', () => {
  const timesOf = async (...date: unknown[]) => readTimes(await tableOf({ date }), 'date');
  const moment = Date.UTC(2024, 2, 31, 14, 30);

  it.each([
    ...['2024-03-31T14:30:00', '2024-03-31 14:30', '2024-03-31T16:30:00.000+02:00', '2024/03/31 11:00:00 -0330'],
    ...['31/03/2024 14:30', '3/31/24 2:30 PM', '31.03.2024 14:30:00', '31 Mar 2024 14:30', 'March 31, 2024 14:30'],
    ...[moment, moment / 1000, `${moment}000000`, new Date(moment), 45382.604166666664],
  ])('reads %s', async (time) => expect((await timesOf(time)).values[0]).toBe(moment));

  it('lets the column settle day and month, or refuses', async () => {
    expect((await timesOf('01/02/2024', '13/02/2024')).values[0]).toBe(Date.UTC(2024, 1, 1));
    expect((await timesOf('01/02/2024', '02/13/2024')).values[0]).toBe(Date.UTC(2024, 0, 2));
    expect((await problemOf(timesOf('01/02/2024', '03/02/2024'))).code).toBe('ambiguous-date');
  });

  it.each(['', '2024-02-30', 'soon'])('refuses %j by its row', async (time) => {
    expect((await problemOf(timesOf('2024-01-01', '2024-01-02', time))).places).toMatchObject([{ row: 3 }]);
  });

  it('keeps steps as numbers, and reads a typed time on the same scale', async () => {
    const [steps, days] = [await timesOf(1, 2), await timesOf(20240331)];
    expect([steps.calendar, steps.parse('2'), steps.parse('2024-01-01')]).toEqual([false, 2, undefined]);
    expect([days.parse('2024-03-31'), days.parse('01/02/2024')]).toEqual([days.values[0], undefined]);
  });
});

describe('features', () => {
  it('are the columns with no other role', async () => {
    const { table, taken } = await predictionsOf(sample('flights_drift.csv'), { group: ['origin'] });
    const { columns, features } = await readFeatures(table, undefined, taken);
    expect(columns).toEqual(['carrier', 'origin', 'dest', 'distance']);
    expect(features[1]).toMatchObject({ levels: ['EWR', 'JFK', 'LGA'] });
    expect((features[3] as any).values[0]).toBe(719);
  });

  it('fill a blank with the median, and mark it', async () => {
    const read = await readFeatures(await tableOf({ age: [10, 'NA', 30, 20] }), undefined, []);
    expect(read.features).toEqual([
      { name: 'age', values: Float64Array.of(10, 20, 30, 20) },
      { name: 'age (missing)', values: Float64Array.of(0, 1, 0, 0) },
    ]);
    expect(codesOf(read)).toEqual(['blank-feature']);
  });

  it('take codes with a word among them as categories, and a named list entry by entry', async () => {
    const table = await tableOf({ rooms: [1, 2, '3+'], e: ['[1, 2]', '[3, 4]', '[5, 6]'] });
    expect((await readFeatures(table, ['rooms', 'e'], [])).features).toMatchObject([
      { levels: ['1', '2', '3+'] },
      { name: 'e[0]', values: Float64Array.of(1, 3, 5) },
      { name: 'e[1]', values: Float64Array.of(2, 4, 6) },
    ]);
  });
});

describe('sets', () => {
  it.each([
    '[3, 7]',
    '3 7',
    '[3 7]',
    '{3,7}',
    '(3, 7)',
    'c(3, 7)',
    '3;7',
    '[3.0, 7.0]',
    '[3. 7.]',
    '[np.int64(3), np.int64(7)]',
  ])('parses %s', (cell) => expect(parseSet(cell)).toEqual(['3', '7']));

  it.each(['sea lion|dog', "['sea lion', 'dog']", "['sea lion' 'dog']", '["sea\\u0020lion","dog"]', 'sea lion, dog'])(
    'parses %s',
    (cell) => expect(parseSet(cell)).toEqual(['sea lion', 'dog']),
  );

  it.each(['', '[]', '{}', 'set()'])('parses %j as empty', (cell) => expect(parseSet(cell)).toEqual([]));

  const setsOf = async (label: unknown[], sets: unknown[], roles = {}) => {
    const columns = new Map(Object.entries({ label, sets }));
    const read = await readSets(inputsOf({ name: 'frame', columns }), { sets: 'sets', ...roles });
    return [[...read.sizes], [...read.covered]];
  };
  const expected = [
    [2, 1, 0],
    [1, 0, 0],
  ];

  it('gives each row its size and whether it is covered', async () => {
    expect(await setsOf(['Cat', 'dog', 'sea lion'], ['cat|dog|dog', 'sea lion', ''])).toEqual(expected);
    expect(await setsOf([1, 0, 0], [[0, 1], [1], []])).toEqual(expected);
  });

  it('reads masks', async () => {
    expect(await setsOf([1, 0, 0], ['[ True  True False]', '[False  True False]', '[False False False]'])).toEqual(
      expected,
    );
    expect(await setsOf([1, 0, 0], ['[1, 1]', '[0, 1]', '[0, 0]'])).toEqual(expected);
  });

  it('needs --classes where sets hold numbers and labels are names', async () => {
    const [labels, sets] = [
      ['dog', 'cat', 'cat'],
      ['[0, 1]', '[1]', '[]'],
    ];
    expect((await problemOf(setsOf(labels, sets))).message).toContain('--classes');
    expect(await setsOf(labels, sets, { classes: ['cat', 'dog'] })).toEqual(expected);
  });

  it.each(['[1, 2', '[1 2 ... 8 9]', 'NA'])('refuses %s', async (cell) => {
    expect((await problemOf(setsOf([1, 2], ['[1]', cell]))).places).toMatchObject([{ row: 2, column: 'sets' }]);
  });
});

describe('new rows under saved roles', () => {
  async function newRows(old: string, text: string, given = {}) {
    const { roles, classes, groups } = await predictionsOf(csv(old), given);
    return readNewRows(inputsOf(csv(text)), { roles, classes, groups: groups.levels });
  }
  const OLD = 'sex,y,p_a,p_b\nFemale,a,1,0\nMale,b,0,1\n';

  it('need no label, and keep the saved order of classes and groups', async () => {
    const { probabilities, groups } = await newRows(OLD, 'p_b,p_a,sex\n0.25,0.75,male\n1,0,Diverse\n');
    expect([...probabilities.values]).toEqual([0.75, 0.25, 0, 1]);
    expect(groups).toEqual({ levels: ['Female', 'Male', 'Diverse'], codes: Int32Array.of(1, 2) });
  });

  it('fall in the saved bands', async () => {
    const old = `age,y,p\n${Array.from({ length: 100 }, (_, age) => `${age},${age % 2},0.5`).join('\n')}`;
    const { groups, probabilities } = await newRows(old, 'age,p\n30,0.25\n', { group: ['age'] });
    expect(namesOf(groups)).toEqual(['25 to under 50']);
    expect([...probabilities.values]).toEqual([0.75, 0.25]);
  });

  it.each([
    ['sex,p_a,p_c\nMale,0.5,0.5\n', 'lacks "b" and also has "c"'],
    ['sex,p_a,p_b,p_c\nMale,0.5,0.5,0\n', 'also has "c"'],
    ['p_a,p_b\n0.5,0.5\n', 'no column "sex"'],
  ])('refuse %j', async (text, message) => expect((await problemOf(newRows(OLD, text))).message).toContain(message));
});
