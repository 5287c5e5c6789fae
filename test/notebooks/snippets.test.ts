import { afterAll, expect, it } from 'vitest';
import { functionName } from '../../engine/core/notebook.js';
import { sample } from '../support/run.js';
import { startKernel } from './kernel.js';
import { codeCells, copyOfSamples, examplesIn, expandedSnippets, readJson, typeScriptNotebooks } from './shipped.js';

const { client, run } = startKernel(copyOfSamples());
afterAll(() => client.stop());

it.each(expandedSnippets('typescript'))('%s runs as it expands', async (_, code) => {
  expect((await run(code)).error).toBeUndefined();
});

it.each([...examplesIn('notebooks.md', 'ts'), ...examplesIn('api.md', 'js')])(
  'example %# of the manual runs',
  async (code) => {
    expect((await run(code)).error).toBeUndefined();
  },
);

it('has a sample cell for every analysis, and an output for every sample cell', () => {
  const cells = typeScriptNotebooks.flatMap((name) => codeCells(readJson(sample(name))));
  const code = cells.flatMap(({ source }) => source).join('');
  const analyses = readJson('dist/catalog.json').map(({ name }) => functionName(name));
  expect(analyses.filter((name) => !code.includes(`fairset.${name}(`))).toEqual([]);
  expect(cells.filter(({ outputs }) => outputs.length === 0)).toEqual([]);
});
