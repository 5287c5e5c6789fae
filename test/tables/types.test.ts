// The fixtures were written by real programs: see fixtures/tables/make_types.py.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { shortFloat32, ticksOf, timeText } from '../../engine/tables/formats/values.js';
import { csv, fixture, namesOf, opened, problemOf, textsOf } from './read.js';

const caseFile = (name: string) => fixture(`../cases/${name}`);

describe('codecs', () => {
  const rows = [...Array(20_000).keys()];
  const expected = [rows.map((row) => (row % 97) / 8).join(), rows.map((row) => `g${row % 7}`).join()];
  async function read(source: any) {
    const { numbers, text } = await (await opened(source)).read({ numbers: ['number'], text: ['text'] });
    return [numbers[0].join(), namesOf(text[0]).join()];
  }

  it.each(readdirSync(fixture('codecs')))('reads %s', async (name) => {
    expect(await read(fixture(`codecs/${name}`))).toEqual(expected);
  });

  it("reads polars' LZ4 blocks that did not shrink, each of which has a checksum", async () => {
    expect(await textsOf(caseFile('polars-lz4.arrow'))).toEqual(await textsOf(caseFile('polars-zstd.arrow')));
  });

  it('refuses a damaged LZ4 block, and then reads a sound one', async () => {
    const bytes = readFileSync(fixture('codecs/polars-lz4.arrow'));
    bytes[bytes.indexOf('04224d18', 'hex') + 100] ^= 1;
    expect((await problemOf(read({ name: 'flipped', bytes }))).code).toBe('damaged-file');
    expect(await read(fixture('codecs/polars-lz4.arrow'))).toEqual(expected);
  });
});

describe('typed values lose nothing', () => {
  const expected = {
    id: ['1500000000000000001', '-9223372036854775808', ''],
    unsigned: ['18446744073709551615', '0', ''],
    wide: ['12345678901234567890123', '-10', ''],
    price: ['10.1', '-0.05', ''],
    single: ['0.1', '16777216', ''],
    flag: ['true', 'false', ''],
    local: ['2024-03-09T01:30:00.123456789', '1969-12-31T23:59:59.500', ''],
    zoned: ['2024-03-09T01:30:00.123456Z', '1969-12-31T23:59:59.500Z', ''],
    day: ['2024-02-29', '1900-01-01', ''],
    clock: ['13:05:00.000250', '00:00:00.000', ''],
    bytes: ['é', '/wA=', ''],
    fixed: ['ab', 'cd', ''],
    doc: ['{"id":1500000000000000001,"tag":"x","on":"2024-02-29"}', '{"id":2,"tag":null,"on":null}', ''],
    'doc.id': ['1500000000000000001', '2', ''],
    'doc.tag': ['x', '', ''],
    'doc.on': ['2024-02-29', '', ''],
    scores: ['{"cat":0.25}', '{"dog":0.5}', ''],
    'scores.cat': ['0.25', '', ''],
    'scores.dog': ['', '0.5', ''],
  };

  it.each([
    ['pyarrow.parquet', 19],
    ['pyarrow.arrow', 19],
    ['polars.parquet', 16],
    ['polars.arrow', 16],
    ['int96.parquet', 1],
    ['numpy.npz', 3],
  ])('in %s', async (name, columns) => {
    const table = await opened(fixture(`types/${name}`));
    const wanted = Object.fromEntries(table.columns.map((column) => [column, expected[column]]));
    expect(table.columns).toHaveLength(columns);
    expect(await textsOf(fixture(`types/${name}`))).toEqual(wanted);
    expect(table.sample[0]).toEqual(table.columns.map((column) => expected[column][0]));
  });

  it.each(['periods.parquet', 'periods.feather'])('names the periods of %s as pandas does', async (name) => {
    const printed = JSON.parse(readFileSync(fixture('other/periods.json'), 'utf8'));
    expect(await textsOf(fixture(`other/${name}`))).toEqual(printed);
  });

  it('keeps the long integers of JSON, and leaves long fractions and text alone', async () => {
    const line =
      '{"id": 1500000000000000001, "p": 0.12345678901234567, "e": 1e-300, "s": "a: 12345678901234567,", "n": -9007199254740993}';
    for (const source of [csv(`${line}\n`, 'a.jsonl'), csv(`[${line}]`, 'a.json')]) {
      expect(await textsOf(source)).toEqual({
        ...{ id: ['1500000000000000001'], n: ['-9007199254740993'], s: ['a: 12345678901234567,'] },
        ...{ p: [String(Number('0.12345678901234567'))], e: ['1e-300'] },
      });
    }
    expect(new Set((await textsOf(caseFile('long-ids.jsonl'))).user_id).size).toBe(300);
  });

  it('writes any time and any 32-bit float so that it can be read back', () => {
    const ticks = fc.bigInt(-(10n ** 12n), 10n ** 12n);
    const property = fc.property(
      ticks,
      fc.constantFrom(0, 3, 6, 9),
      fc.float({ noNaN: true }),
      (time, digits, single) => {
        expect(ticksOf(timeText(time, digits, true), digits)).toBe(time);
        expect(Math.fround(shortFloat32(single)) + 0).toBe(single + 0);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

describe('an odd column stops only those who ask for it', () => {
  it.each(['binary-labels.arrow', 'unused-int128.arrow', 'unused-interval.parquet', 'unused-datetime.npz'])(
    'reads every column of %s',
    async (name) => expect((await textsOf(caseFile(name))).sex.slice(0, 2)).toEqual(['male', 'female']),
  );

  it.each([
    ['names', 'pickled-array'],
    ['cube', 'unknown-array'],
    ['short', 'uneven-columns'],
  ])('leaves out the array "%s", and says so', async (name, code) => {
    const table = await opened(fixture('other/odd.npz'));
    expect((await table.read({ list: 'batch' })).rows).toBe(2);
    expect(table.findings.map(({ text }) => text).join()).toContain(`"${name}"`);
    expect((await problemOf(table.read({ text: [name] }))).code).toBe(code);
  });
});

describe('nested cells', () => {
  const probabilities = [0.25, 0.75, 0, 0.5, 0, 0.5];

  it.each(readdirSync(fixture('shapes')))('are columns and lists in %s', async (name) => {
    const table = await opened(fixture(`shapes/${name}`));
    expect(table.columns.join(' ')).toBe(
      'doc doc.sex doc.at doc.at.age pairs pairs.label pairs.score tuples tuples.0 tuples.1 mask batch vector',
    );
    expect(table.parents!.get('doc.at.age')).toBe('doc');
    const { text, numbers } = await table.read({ text: ['doc.sex', 'pairs.label', 'mask'], numbers: ['doc.at.age'] });
    expect(text.map(namesOf)).toEqual([
      ['f', "it's"],
      ['["a","b","c"]', '["a","b","c"]'],
      ['[true,true,false]', '[true,false,true]'],
    ]);
    expect([...numbers[0]]).toEqual([30, 41]);
    for (const list of ['pairs.score', 'tuples.0', 'batch', 'vector']) {
      expect([...(await table.read({ list })).matrix!.values]).toEqual(probabilities);
    }
  });

  it('lose a spare axis in NumPy too', async () => {
    const { text, matrix } = await (await opened(fixture('other/odd.npz'))).read({ text: ['mask'], list: 'batch' });
    expect([namesOf(text[0])[0], [...matrix!.values]]).toEqual(['[true,true,false]', probabilities]);
  });

  it('leave alone a column of the same name, a list of one message, and text that only looks nested', async () => {
    const row = { 'a.b': 1, a: { b: 2, c: 3 }, chat: [{ role: 'user' }], note: '{not json' };
    expect(await textsOf(csv(JSON.stringify([row]), 'a.json'))).toEqual({
      ...{ 'a.b': ['1'], a: ['{"b":2,"c":3}'], 'a.c': ['3'] },
      ...{ chat: ['[{"role":"user"}]'], 'chat.role': ['user'], note: ['{not json'] },
    });
  });

  it("keep long integers and NumPy's own numbers in Python's text", async () => {
    const read = await textsOf(csv(`y,doc\na,"{'id': 1500000000000000001, 'p': np.float32(0.5), 'q': -inf}"\n`));
    expect(read).toMatchObject({ 'doc.id': ['1500000000000000001'], 'doc.p': ['0.5'], 'doc.q': ['-inf'] });
  });

  it('are placed at their parent when they are wrong', async () => {
    const table = await opened(csv('y,doc\na,"{""p"": 1}"\nb,"{""p"": ""x""}"\n'));
    const { places } = await problemOf(table.read({ numbers: ['doc.p'] }));
    expect(places).toMatchObject([{ line: 3, field: 2, column: 'doc.p' }]);
  });
});

describe('workbooks', () => {
  it('fills merged cells, and still skips a merged title', async () => {
    expect(await textsOf(fixture('other/merged.xlsx'))).toEqual({
      ...{ site: ['A', 'A', ''], label: ['x', 'y', 'x'] },
      ...{ p: ['0.5', '1', '0'], q: ['0.5', '0', '1'] },
    });
    expect(new Set((await textsOf(caseFile('merged.xlsx'))).sex)).toEqual(new Set(['female', 'male']));
  });

  it('takes a visible sheet before a longer hidden one', async () => {
    const table = await opened(caseFile('hidden-sheet.xlsx'));
    expect((await table.read({})).rows).toBe(600);
    expect(table.findings[0].text).toContain('the longest visible sheet');
  });

  it.each([
    [caseFile('formula.xlsx'), 'cell A2, in the column "sex"'],
    [fixture('other/zero-formulas.xlsx'), 'cell B2, in the column "q"'],
  ])('refuses formulas that were never worked out', async (file, place) => {
    expect(await problemOf(opened(file))).toMatchObject({
      code: 'formula-without-value',
      message: expect.stringContaining(place),
    });
  });

  it('gives times no zone', async () => {
    expect((await textsOf(fixture('columns/libreoffice.xlsx'))).time[0]).toBe('2024-03-09T01:30:00.000');
  });

  it('reads formulas that have their values', async () => {
    expect((await textsOf(fixture('other/valued-formulas.xlsx'))).q).toEqual(['0', '0.5']);
  });
});
