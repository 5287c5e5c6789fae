import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cursorAt, fileBehind } from '../../extension/notebooks/cursor.js';
import { suggestionsAt } from '../../extension/notebooks/suggestions.js';
import { readJson } from './shipped.js';

const catalog = readJson('dist/catalog.json');

const files = async (kind) => [kind === 'table' ? 'a.csv' : `a ${kind}`];

async function offered(before: string) {
  const cursor = cursorAt(before);
  const columns = async (data) => [[`column of ${fileBehind(data, before, 'samples')}`, []]] as any;
  const found = cursor ? await suggestionsAt(cursor, { catalog, columns, files }) : [];
  return found.map(({ name }) => name);
}

it.each([
  ['await fairset.', 'audit'],
  ['fairset\n  .cl', 'clusters'],
  ['fairset.audit("', 'a.csv'],
  ['fairset.audit("a.csv", { ', 'group'],
  ['fairset.audit("a, (b.csv", {\n // a comment, {\n alpha: f(1, 2), mi', 'minGroup'],
  ['fairset.plan({ ', 'tolerance'],
  ['fairset.evaluate("a.study.json", { ', 'model'],
  ['fairset.audit(rows, { methods: ["marginal", \'', 'mondrian'],
  ['fairset.audit("a.csv", { calibration: "', 'a.csv'],
  ['display(await fairset.audit("a.csv", { group: "part', 'column of a.csv'],
  [
    'const a = await fairset.frame("b.csv")\nconst kept = a.query(x)\nfairset.audit(kept, { group: [',
    'column of b.csv',
  ],
  ['let a = "old.csv"; a = fairset.sample("new.csv"); fairset.audit(a, { label: ', 'column of samples/new.csv'],
])('offers at the end of %j: %s', async (before, name) => {
  expect(await offered(before)).toContain(name);
});

it.each([
  '// fairset.',
  '"fairset.',
  'other.audit("a.csv", { ',
  'fairset.audit("a.csv"); ({ ',
  'fairset.audit("a.csv", { alpha: ',
])('offers nothing at the end of %j', async (before) => expect(await offered(before)).toEqual([]));

it.each([
  ['fairset.sample("', ['a sample']],
  ['fairset.open("', ['a report']],
  ['fairset.openFile("', ['a open']],
  ['fairset.diff("old.fairset.json", "', ['a report']],
  ['fairset.check(report, "', ['a policy']],
  ['fairset.evaluate("', ['a study', 'a.csv']],
  ['fairset.run("', catalog.map(({ name }) => name)],
  ['fairset.run("audit", "', ['a.csv']],
  ['fairset.run("audit", "a.csv", { group: "', ['column of a.csv']],
  ['fairset.plan("', []],
])('offers at the end of %j only what fits there', async (before, names) => {
  expect(await offered(before)).toEqual(names);
});

it('does not offer an option twice', async () => {
  expect(await offered('fairset.audit("a.csv", { group: "sex", ')).not.toContain('group');
});

it('copes with anything half typed', async () => {
  const pieces = fc.array(
    fc.constantFrom(...'fairset.audit( fairset. a = { } [ ] ( ) , : " \' group \\ // \n'.split(' ')),
    { maxLength: 30 },
  );
  const property = fc.asyncProperty(pieces, async (typed) => Array.isArray(await offered(typed.join(''))));
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
