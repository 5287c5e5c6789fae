// Files as people save and type them.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { count } from '../../engine/core/words.js';
import { keyColumn } from '../../engine/inputs/roles/key-columns.js';
import { codesOf } from '../support/run.js';
import { contentOf, csv, opened, predictionsOf, problemOf, textsOf } from './read.js';

const CLEAN = 'sex,label,p_cat,p_dog\nf,cat,0.75,0.25\nm,dog,0.125,0.875\nf,dog,0.5,0.5\n';
const clean = {
  classes: ['cat', 'dog'],
  labels: ['cat', 'dog', 'dog'],
  groups: ['f', 'm', 'f'],
  probabilities: [0.75, 0.25, 0.125, 0.875, 0.5, 0.5],
  parts: undefined,
};
const eachLine = (change: (line: string, index: number) => string) => CLEAN.trim().split('\n').map(change).join('\n');
const withHeader = (header: string) => CLEAN.replace(/.*/, header);

describe('gives the same as the clean file', () => {
  it.each(
    Object.entries({
      'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'quoted decimal commas': CLEAN.replace(/0\.(\d+)/g, '"0,$1"'),
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'mixed line ends': CLEAN.replace('\n', '\r\n'),
      'no last line break': CLEAN.trim(),
      'a byte-order mark': `\ufeff${CLEAN}`,
      'quoted cells': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'spaces around cells': CLEAN.replace(/[^,\n]+/g, ' $& '),
      'spaces around quoted cells': CLEAN.replace(/[^,\n]+/g, ' "$&" '),
      'empty rows': `\n${CLEAN.replaceAll('\n', '\n\n  \n,,,\n')}`,
      'a title': `Animal model, second run\n\n${CLEAN}`,
      'a padded title': `Animals,,,\nMade by,Ann,,\n,,,\n${CLEAN}`,
      comments: `# one, two, three\n# four\n${CLEAN}`,
      "Excel's separator line": `sep=;\n${CLEAN.replaceAll(',', ';')}`,
      'a delimiter after each line': eachLine((line) => `${line},`),
      'a delimiter after each row': eachLine((line, index) => (index ? `${line},` : line)),
      "pandas' index": eachLine((line, index) => `${index ? index - 1 : ''},${line}`),
      "pandas' index, saved twice": eachLine((line, index) => `${index ? `${index},${index}` : ',Unnamed: 0'},${line}`),
      "R's row names": eachLine((line, index) => `"${index || ''}",${line}`),
      "R's row names with no heading": eachLine((line, index) => (index ? `"${index}",${line}` : line)),
      percentages: CLEAN.replace(/0\.\d+/g, (p) => `${100 * +p}`),
      'percent signs': CLEAN.replace(/0\.\d+/g, (p) => `${100 * +p}%`),
      'full-width digits': CLEAN.replace('0.125', '０．１２５'),
      exponents: CLEAN.replace(/0\.\d+/g, (p) => (+p).toExponential().toUpperCase()),
      'labels in another case': CLEAN.replace(',cat', ',Cat'),
      "the model's own answer": eachLine((line, index) => `${line},${index ? 'cat' : 'y_pred'}`),
      'a column that is no class': eachLine((line, index) => `${line},${index ? 0.3 : 'p_value'}`),
    }),
  )('with %s', async (_, text) => expect(await contentOf(csv(text))).toEqual(clean));

  it.each([
    ['gzip', gzipSync(CLEAN)],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ])('in %s', async (_, bytes) => expect(await contentOf({ name: 'rows', bytes })).toEqual(clean));

  it.each([
    ['sex,y_true,prob_cat,prob_dog', 'y_true', 'prob_'],
    ['sex,target,proba_cat,proba_dog', 'target', 'proba_'],
    ['Sex,Label,P(cat),P(dog)', 'Label', 'P(*)'],
    ['sex,True Label,cat_prob,dog_prob', 'True Label', '*_prob'],
    ['sex,truth,.pred_cat,.pred_dog', 'truth', '.pred_'],
    ['sex,y,cat,dog', 'y', ''],
  ])('under the header %s, and again from its resolved roles', async (header, label, probabilities) => {
    const source = csv(withHeader(header));
    const { roles } = await predictionsOf(source);
    expect(roles).toMatchObject({ label, probabilities });
    expect(await contentOf(source)).toEqual(clean);
    expect(await contentOf(source, roles)).toEqual(clean);
  });

  it('with whole numbers saved as 3.0', async () => {
    const read = await contentOf(csv('g,y,prob_3,prob_10\n1.0,3.0,1,0\n1,10,0,1\n'));
    expect(read).toMatchObject({ classes: ['3', '10'], labels: ['3', '10'], groups: ['1', '1'] });
  });

  it('with TRUE, true and True', async () => {
    const read = await predictionsOf(csv('g,y,p_False,p_True\nTRUE,TRUE,0,1\ntrue,true,0,1\nTrue,False,1,0\n'));
    expect(read).toMatchObject({ classes: ['false', 'true'], labels: Int32Array.of(1, 1, 0), findings: [] });
    expect(read.groups.levels).toEqual(['true']);
  });

  it('and counts the title rows', async () => {
    expect(codesOf(await predictionsOf(csv(`Animals\n${CLEAN}`)))).toEqual(['title-rows']);
  });
});

it('reads a file with no group', async () => {
  const text = 'probs,label\n"[1, 0]",0\n"[0, 1]",1\n';
  expect(await contentOf(csv(text))).toMatchObject({ labels: ['0', '1'], groups: ['all', 'all'] });
});

describe('bad input names the file, the place and the remedy', () => {
  it.each([
    ['', 'empty-file', 'rows.csv has no rows'],
    ['sex,label,p_cat,p_dog\n', 'empty-file', 'rows.csv has no rows'],
    [withHeader('sex,animal,p_cat,p_dog'), 'missing-role', /columns are "sex", "animal".* Add --label/],
    [withHeader('sex,label,one,two'), 'missing-role', /no probabilities in rows.csv.*--probabilities/],
    [withHeader('sex,label,p_cat,p_cat'), 'duplicate-column', 'several columns called "p_cat"'],
    [`${CLEAN}m,cow,0.5,0.5\n`, 'unknown-label', 'rows.csv, line 5, column "label": the label "cow"'],
    [`${CLEAN}m,cat,,0.5\n`, 'empty-probability', 'line 5, column "p_cat"'],
    [`${CLEAN}m,cat,0.5,NaN\n`, 'empty-probability', 'line 5, column "p_dog"'],
    [`${CLEAN}m,cat,1.5,-0.5\n`, 'negative-probability', /line 5, column "p_dog".*--logits/],
    [`${CLEAN}m,cat,0,0\n`, 'bad-probability', 'line 5: every probability is 0'],
    [`${CLEAN}m,cat,inf,0\n`, 'bad-probability', 'line 5, column "p_cat"'],
    [`${CLEAN}m,cat,0x1,0\n`, 'not-a-number', 'line 5, column "p_cat": "0x1" is not a number'],
    [`${CLEAN}m,cat,0.5\n${CLEAN.slice(22)}`, 'broken-row', 'line 5: 3 cells under a header of 4'],
    [`${CLEAN}m,cat,"0.5"\n`, 'broken-row', 'line 5: 3 cells'],
    [`${CLEAN}m,cat,0,5,0,5\n`, 'broken-row', 'line 5: 6 cells'],
    [`${CLEAN}"m,cat,0.5,0.5\n`, 'broken-row', 'line 5: a quote is never closed'],
    [`${CLEAN}"m"f,cat,0.5,0.5\n`, 'broken-row', 'line 5: text follows a closing quote'],
    [`${CLEAN}Total,,1.375,1.625\n`, 'total-row', 'line 5, column "sex": "Total" starts a row of totals'],
    ['\0\x01binary', 'unknown-format', 'not a table'],
    ['{"fairset": 1}', 'unknown-format', 'JSON, but not a table'],
  ])('%j', async (text, code, message) => {
    const problem = await problemOf(predictionsOf(csv(text)));
    expect(problem.code).toBe(code);
    expect(problem.message).toMatch(message);
  });

  it('counts many bad cells, and places the first few on their lines', async () => {
    const text = `Title\n\n${CLEAN}"two\nlines",cat,1,0\n\n${'f,cat,1,0\n'.repeat(30_000)}${'m,cat,1,\n'.repeat(50)}`;
    const { places, message } = await problemOf(predictionsOf(csv(text)));
    expect(message).toContain('and 47 more (50 in all)');
    expect(places).toHaveLength(20);
    expect(places[0]).toMatchObject({ file: 'rows.csv', row: 30_005, line: 30_010, field: 4, column: 'p_dog' });
  });

  it('lists the columns when an option names none of them', async () => {
    const { message, question } = await problemOf(predictionsOf(csv(CLEAN), { group: ['race'] }));
    expect(message).toContain('no column "race" for --group. Its columns are "sex", "label"');
    expect(question.option).toBe('group');
  });
});

describe('a stray quote', () => {
  /** Rows with a note in the column `at`, and these notes on these lines. */
  function noted(notes: Record<number, string>, at = 3, rows = 7000) {
    const line = (cells: string[], note: string) => `${cells.toSpliced(at, 0, note)}\n`;
    const body = Array.from({ length: rows }, (_, row) => line(['cat', '0.75', '0.25'], notes[row + 2] ?? 'fine'));
    return csv(line(['label', 'p_cat', 'p_dog'], 'note') + body.join(''));
  }

  it.each([0, 1, 3])('that another closes is named, in column %i', async (at) => {
    for (const [first, last, taken] of [
      [100, 6000, '5,900 lines'],
      [5000, 5001, 'line'],
      [2, 7001, '6,999 lines'],
    ] as const) {
      const { message } = await problemOf(textsOf(noted({ [first]: '"so he said', [last]: 'six feet 2"' }, at)));
      expect(message).toContain(`line ${count(first)}: a stray quote takes the next ${taken} into one cell`);
    }
  });

  it.each([5, 70_000])('that is never closed is named, above %i rows', async (rows) => {
    expect((await problemOf(opened(noted({ 2: '"so' }, 3, rows)))).message).toContain(
      'line 2: a quote is never closed',
    );
  });

  it('is named in the header, and in a table with no numbers', async () => {
    expect((await problemOf(opened(csv('"a,b\n1,2\n')))).message).toContain('line 1: a quote is never closed');
    const text = `a,b\nx,y\nx,"y\n${'x,y\n'.repeat(20)}x,y"\nx,y\n`;
    expect((await problemOf(textsOf(csv(text)))).message).toContain('line 3: a stray quote');
  });

  it.each([0, 1, 3])('is not seen in a note of several lines, in column %i', async (at) => {
    const note = 'Dear Sir, Madam, or robot, hello\n1, 2, skip, a few\n\nYours, truly, ever, Ann';
    expect((await textsOf(noted({ 3: `"${note}"` }, at, 5))).note).toEqual(['fine', note, 'fine', 'fine', 'fine']);
  });
});

it('reads a column that is there twice as one, unless the two differ anywhere', async () => {
  const text = `y,p,p\n${'a,1,1\n'.repeat(400)}`;
  expect((await opened(csv(text))).columns).toEqual(['y', 'p']);
  expect((await textsOf(csv(text))).p).toHaveLength(400);
  expect((await problemOf(textsOf(csv(`${text}a,1,2\n`)))).code).toBe('duplicate-column');
});

it('reads a first row whose quoted cell is longer than the start of the file that is looked at', async () => {
  const note = 'a line\n'.repeat(60_000).trim();
  expect(await textsOf(csv(`y,note\na,"${note}"\nb,c\n`))).toEqual({ y: ['a', 'b'], note: [note, 'c'] });
});

it('takes an identifier in full-width digits for the same one', async () => {
  expect((await keyColumn(await opened(csv('item,y\n12,a\n１２,b\n')), 'item')).levels).toEqual(['12']);
});
