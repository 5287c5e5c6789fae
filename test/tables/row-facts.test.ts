// Groups, splits and units, on tables that need no probabilities.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readNumbers } from '../../engine/tables/numbers.js';
import { readRowFacts } from '../../engine/inputs/roles/facts.js';
import { groupCandidates } from '../../engine/inputs/roles/row-roles.js';
import { openRows } from '../../engine/inputs/roles/rows.js';
import { codesOf, sample, scratch } from '../support/run.js';
import { contentOf, csv, inputsOf, namesOf, predictionsOf, problemOf, tableOf } from './read.js';

const factsOf = async (columns: Record<string, unknown[]>, roles = {}) => readRowFacts(await tableOf(columns), roles);
const count = (length: number, each = (row: number): unknown => row) => Array.from({ length }, (_, row) => each(row));

describe('groups', () => {
  it('keeps names that look like missing values or code, and names the blank', async () => {
    const names = ['NA', 'None', 'null', 'NaN', '__proto__', 'constructor', '<b>a</b>', '=1+1'];
    const facts = await factsOf({ group: ['', ...names] });
    expect(namesOf(facts.groups)).toEqual(['(missing)', ...names]);
    expect(facts.groups.levels.at(-1)).toBe('(missing)');
    expect(codesOf(facts)).toEqual(['missing-group']);
  });

  it('merges spellings under the commonest', async () => {
    const facts = await factsOf({ sex: ['female ', 'Female', 'Female', 'Male', 'Ｆemale.'] });
    expect(namesOf(facts.groups)).toEqual(['Female', 'Female', 'Female', 'Male', 'Female']);
    expect(codesOf(facts)).toEqual(['merged-groups']);
  });

  it('has one group with no column, or when told so', async () => {
    expect((await factsOf({ id: [1, 2] })).groups.levels).toEqual(['all']);
    expect((await factsOf({ sex: ['f', 'm'] }, { group: [] })).groups.levels).toEqual(['all']);
  });

  it('does not ask about a constant, a quantity or an identifier', async () => {
    const columns = {
      model: count(40, () => 'v2'),
      age: count(40),
      caseId: count(40),
      sex: count(40, (row) => row % 2),
    };
    expect((await factsOf(columns)).roles.group).toEqual(['sex']);
  });

  it('intersects columns', async () => {
    const { groups } = await factsOf({ a: ['y', 'x', 'x'], b: [10, 2, 10] }, { group: ['a', 'b'] });
    expect(groups).toEqual({ levels: ['x × 2', 'x × 10', 'y × 10'], codes: Int32Array.of(2, 0, 1) });
  });

  it('cuts a quantity into quartiles, and resolves the cut points', async () => {
    const facts = await factsOf({ age: [...count(100), ''] }, { group: ['age'] });
    expect(facts.groups.levels).toEqual(['under 25', '25 to under 50', '50 to under 75', '75 or more', '(missing)']);
    expect(namesOf(facts.groups).slice(24, 26)).toEqual(['under 25', '25 to under 50']);
    expect(facts.roles.bands).toEqual([25, 50, 75]);
    expect(codesOf(facts)).toContain('banded-group');
  });

  it('leaves a few whole numbers alone, unless asked', async () => {
    const columns = { grade: count(40, (row) => row % 4) };
    expect((await factsOf(columns)).groups.levels).toEqual(['0', '1', '2', '3']);
    const halves = await factsOf(columns, { bands: [2] });
    expect(halves.groups.levels).toEqual(['under 2', '2 or more']);
    expect(await factsOf(columns, halves.roles)).toEqual(halves);
  });

  it('cuts only the quantity of an intersection', async () => {
    const facts = await factsOf(
      { sex: count(40, (row) => row % 2), age: count(40) },
      { group: ['sex', 'age'], bands: [10, 10] },
    );
    expect(facts.groups.levels).toEqual(['0 × under 10', '0 × 10 or more', '1 × under 10', '1 × 10 or more']);
    expect(facts.roles.banded).toBe('age');
  });

  it('leaves many whole numbers alone if they are codes, or when told to', async () => {
    expect((await factsOf({ group: count(40) })).groups.levels).toHaveLength(40);
    const facts = await factsOf({ age: count(40) }, { group: ['age'], bands: [0] });
    expect([facts.groups.levels.length, facts.roles.bands]).toEqual([40, [0]]);
  });

  it('refuses bands of text', async () => {
    expect((await problemOf(factsOf({ sex: ['f', 'm'] }, { bands: [2] }))).code).toBe('bad-bands');
  });
});

describe('the split', () => {
  const partsOf = async (split: string[]) => [...(await factsOf({ split })).parts!];

  it('understands the usual words', async () => {
    expect(await partsOf(['cal', 'calib', 'Calibration', 'Test', 'tune', 'train'])).toEqual([2, 2, 2, 3, 1, 0]);
    expect(await partsOf(['val', 'validation', 'test'])).toEqual([2, 2, 3]);
    expect(await partsOf(['val', 'cal', 'test'])).toEqual([1, 2, 3]);
  });

  it('counts training rows, and leaves the rest to a random split if none calibrates', async () => {
    const facts = await factsOf({ subset: ['train', 'train', 'test'] });
    expect(codesOf(facts)).toEqual(['training-rows', 'random-split']);
    expect(facts.findings[0].text).toContain('2 training rows');
  });

  it('refuses another word or a blank', async () => {
    expect((await problemOf(factsOf({ split: ['cal', 'tset', ''] }))).places).toMatchObject([{ row: 2 }, { row: 3 }]);
  });

  it('is not taken from a column that only has the name, or when turned off', async () => {
    expect((await factsOf({ fold: [1, 2] })).roles.split).toBe('');
    expect((await factsOf({ split: ['cal', 'test'] }, { split: '', group: [] })).parts).toBeUndefined();
  });
});

describe('the unit', () => {
  it('is an identifier of people that repeats', async () => {
    const facts = await factsOf({ patient_id: ['a', 'b', 'a', '', ''] });
    expect([...facts.units!]).toEqual([0, 1, 0, 2, 3]);
    expect(facts.roles.unit).toBe('patient_id');
    expect(codesOf(facts)).toEqual(['unit']);
  });

  it('is none if it does not repeat, is the group, or is turned off', async () => {
    expect((await factsOf({ user_id: [1, 2] })).roles.unit).toBe('');
    expect((await factsOf({ user_id: [1, 1] }, { group: ['user_id'] })).units).toBeUndefined();
    expect((await factsOf({ user_id: [1, 1] }, { unit: '' })).units).toBeUndefined();
  });

  it('warns of a person on both sides of a given split', async () => {
    expect(codesOf(await factsOf({ user_id: [1, 1], split: ['cal', 'test'] }))).toContain('unit-in-both-parts');
  });
});

describe('a calibration file', () => {
  const main = csv('g,y,p_a,p_b\nx,a,1,0\n');
  const withFile = (text: string) => ({ calibration: path.join(scratch({ 'cal.csv': text }), 'cal.csv') });

  it('follows the main rows, whatever its order of columns', async () => {
    expect(await contentOf(main, withFile('p_b;y;p_a;g\n0,75;b;0,25;w\n1;a;0;x\n'))).toEqual({
      classes: ['a', 'b'],
      labels: ['a', 'b', 'a'],
      groups: ['x', 'w', 'x'],
      probabilities: [1, 0, 0.25, 0.75, 0, 1],
      parts: [3, 2, 2],
    });
  });

  it('is named in its own faults', async () => {
    const faultOf = async (text: string) => (await problemOf(predictionsOf(main, withFile(text)))).message;
    expect(await faultOf('g,y,p_a,p_b\nx,a,1,0\nx,a,,0\n')).toContain('cal.csv, line 3, column "p_a"');
    expect(await faultOf('g,y,p_a\nx,a,1\n')).toContain('cal.csv has no column "p_b"');
    expect(await faultOf('g,y,p_a,p_b,p_c\nx,a,0.5,0,0.5\n')).toContain('"c"');
  });
});

describe('a regression file', () => {
  it('has candidates for the group, and numbers', async () => {
    const table = await openRows(inputsOf(sample('earnings_intervals.csv')));
    const { taken } = await readRowFacts(
      table,
      { group: ['gender'] },
      { numbers: ['y', 'prediction', 'lower', 'upper'] },
    );
    expect(groupCandidates(table, taken)).toEqual(expect.arrayContaining(['region', 'gender', 'age', 'education']));
    expect(groupCandidates(table, taken)).toHaveLength(4);
    expect((await readNumbers(table, ['y']))[0][0]).toBe(19.231);
  });

  it('refuses a blank by row and column, unless it may be blank', async () => {
    const table = await tableOf({ y: [1, ''], lower: [1, 2] });
    expect((await problemOf(readNumbers(table, ['lower', 'y']))).places).toMatchObject([{ row: 2, column: 'y' }]);
    expect(await readNumbers(table, ['y'], ['y'])).toEqual([Float64Array.of(1, NaN)]);
  });
});
