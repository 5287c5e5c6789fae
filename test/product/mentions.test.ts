import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  asFlag,
  inJavaScript,
  inPython,
  marked,
  mention,
  piecesOf,
  spelled,
  withMentions,
} from '../../engine/core/mention.js';
import { InputError } from '../../engine/core/problem.js';
import { root } from '../support/needs.js';
import { fairset, refusal, sample, scratch } from '../support/run.js';

describe('a mention', () => {
  it.each([
    [mention('minGroup'), '--min-group', '`minGroup`', 'min_group='],
    [mention('score', 'aps'), '--score aps', '`score: "aps"`', 'score="aps"'],
    [mention('perGroup', false), '--no-per-group', '`perGroup: false`', 'per_group=False'],
    [mention('group', ['a', 'b']), '--group a,b', '`group: ["a","b"]`', 'group=["a","b"]'],
    [mention('unit', ''), '--unit ""', '`unit: ""`', 'unit=""'],
  ])('is spelled by each front end', (text, ...wanted) => {
    const stored = JSON.parse(JSON.stringify(withMentions({ text })));
    expect([asFlag, inJavaScript, inPython].map((spelling) => spelled(stored, spelling).text)).toEqual(wanted);
    expect(stored.text).toBe(wanted[0]);
  });

  it("is neither forged nor broken by users' text", () => {
    const likeOne = fc.constantFrom(
      '--min-group',
      '\u2063',
      '\u20631\u2063',
      '%',
      '\ud800',
      '"',
      '$&',
      '{"option":"a"}',
    );
    const userText = fc.array(fc.oneof(likeOne, fc.string())).map((parts) => parts.join(''));
    fc.assert(
      fc.property(userText, userText, (name, value) => {
        const stored = withMentions({ findings: [{ text: `${name}${mention('group', value)}${name}` }] });
        expect(piecesOf(marked(stored).findings[0].text)).toEqual([name, { option: 'group', value }, name]);
      }),
      { seed: 1 },
    );
  });

  it('is ignored once its text has been edited, and outlives being put in a longer message', () => {
    const { problem, marked } = new InputError('a', `Raise ${mention('minGroup')}.`);
    expect(spelled({ ...problem, message: 'Now raise --min-group.' }, inPython).message).toBe('Now raise --min-group.');
    expect(spelled(new InputError('b', `No. ${marked}`).problem, inPython).message).toBe('No. Raise min_group=.');
  });
});

describe('the API', async () => {
  const { default: api } = await import(path.join(root, 'dist/api.js'));

  it('spells options as JavaScript, and saves the bytes that the command line does', async () => {
    const [own, theirs] = ['a', 'b'].map((name) => path.join(scratch(), `${name}.fairset.json`));
    const result = await api.audit(sample('wages.csv'), { group: 'parttime', alpha: 0.9 });
    expect(result.findings.find(({ code }) => code === 'large-alpha').text).toContain('`alpha: 0.1`');
    expect(result.toText({ details: true })).not.toContain('--');
    await result.save(own);
    fairset(['audit', sample('wages.csv'), '--group', 'parttime', '--alpha', '0.9', '--out', theirs]);
    expect(readFileSync(own, 'utf8')).toBe(readFileSync(theirs, 'utf8'));
    expect(JSON.stringify(result)).toContain('--alpha 0.1');
    expect((await refusal(api.audit(sample('wages.csv'), { minGroup: 1 }))).message).toContain('`minGroup` is 1');
  });

  it('gives each of two calls at once its own progress and its own cancel', async () => {
    const folder = scratch({ 'a.csv': readFileSync(sample('wages.csv')), 'b.csv': readFileSync(sample('wages.csv')) });
    const heard = { a: [], b: [] };
    const cancel = new AbortController();
    const audit = (name: string, signal?: AbortSignal) => {
      const progress = ({ stage }) => heard[name].push(stage) && cancel.abort();
      return api.audit(`${name}.csv`, { group: 'parttime' }, { folder, signal, progress });
    };
    const [stopped, finished] = await Promise.all([refusal(audit('a', cancel.signal)), audit('b')]);
    expect([stopped.code, finished.analysis]).toEqual(['cancelled', 'audit']);
    expect(new Set(heard.a)).toEqual(new Set(['Reading a.csv']));
    expect(heard.b).toContain('Reading b.csv');
    expect(heard.b).not.toContain('Reading a.csv');
  });
});

it("a study's option is named as it was given: as a flag, or as a key of its file", () => {
  const study = { study: 'evaluate', data: sample('wages.csv'), maxTokens: 0 };
  const cwd = scratch({ 'a.study.json': JSON.stringify(study) });
  const run = (...words: string[]) => fairset([...words, '--model', 'simulated', '--yes'], { cwd }).stderr;
  const both = run('evaluate', 'a.study.json', '--min-group', '1');
  expect(both).toContain('The option maxTokens is 0.');
  expect(both).toContain('The option --min-group is 1.');
  expect(run('evaluate', 'a.study.json', '--max-calls', '1.5')).toContain('The option --max-calls is 1.5.');
});
