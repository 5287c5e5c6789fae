import { describe, expect, it } from 'vitest';
import { summarySample } from '../../scripts/synthetic-samples.mjs';
import { anyMissed, shareMissed } from '../../engine/conformal/risk/risk-control.js';
import { analyse, codesOf, refusal, rowOf } from '../support/run.js';
import { average, csv, times } from './support.js';

const documentOf = (errors: number[]) => ({ alarms: errors, errors });
const text = summarySample({ documents: 200 });
const source = (content: string) => ({ name: 'summaries.csv', text: content });

it('matches the worked examples', () => {
  const summaries = [[], [], [], [], [], [-0.2], [-0.4, -0.1], [-0.6], [-0.9]].map(documentOf);
  expect(anyMissed.calibrate(summaries, 0.2)).toBe(-0.6);
  const sources = [[0.9, 0.3], [0.6], [], [0.8, 0.5]].map(documentOf);
  expect(shareMissed.calibrate(sources, 0.3)).toBe(0.5);
  for (const loss of [anyMissed, shareMissed]) expect(loss.calibrate(sources, 0.1)).toBe(-Infinity);
});

it('bounds the risk over all documents, and in each category only with a cut for each', async () => {
  const reports = await Promise.all(
    times(80, (seed) => analyse('risk', source(summarySample({ documents: 200, seed, harder: 2.5 })))),
  );
  const risk = (table: string, where: object) =>
    average(reports.map((report) => rowOf(report, table, where).risk.value));
  for (const task of ['hallucination', 'omission']) {
    const overall = risk('methods', { task, method: 'marginal' });
    expect([overall > 0.11, overall < 0.162]).toEqual([true, true]);
    expect(risk('groups', { task, method: 'marginal', group: 'discharge' })).toBeGreaterThan(0.17);
    for (const group of ['discharge', 'radiology'])
      expect(risk('groups', { task, method: 'mondrian', group })).toBeLessThan(0.168);
  }
});

describe('files as they come', () => {
  it('1 − covered reaches a cut that it equals', async () => {
    const rows = times(40, (doc) => ({ doc, importance: 1, covered: 0.9, error: 1 }));
    expect(rowOf(await analyse('risk', csv(rows)), 'methods', {})).toMatchObject({
      threshold: 0.1,
      risk: { value: 0 },
    });
  });

  it('a label that marks the good sentences is refused, until it is explained', async () => {
    const reversed = source(text.replace(/[01]$/gm, (mark) => String(1 - Number(mark))));
    expect(await refusal(analyse('risk', reversed))).toMatchObject({ code: 'reversed-label' });
    expect((await analyse('risk', reversed, { errorValue: '0' })).tables).toEqual(
      (await analyse('risk', source(text))).tables,
    );
  });

  it('a blank label leaves out its whole document, and too few documents flag everything', async () => {
    const report = await analyse('risk', source(summarySample({ documents: 8 }).replace(/[01]$/m, '')), { group: [] });
    expect(codesOf(report)).toEqual(expect.arrayContaining(['unlabelled-documents', 'flags-everything']));
    expect(rowOf(report, 'methods', {})).toMatchObject({ rule: 'every sentence', flagged: { value: 1 } });
  });

  it.each([
    ['bad-score', text.replace(/,0\.\d\d,/, ',7,')],
    ['bad-score', text.replace(/,0\.\d\d,/, ',,')],
    ['bad-label', text.replace(/[01]$/m, 'maybe')],
    ['split-document', text.replace(/discharge|radiology/, 'other')],
    ['missing-role', text.replace('support,importance', 'a,b')],
  ])('refuses with %s', async (code, content) => {
    expect(await refusal(analyse('risk', source(content)))).toMatchObject({ code });
  });
});
