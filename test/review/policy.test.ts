import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { randomBinomial, randomLcg } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkReview } from '../../engine/report/check.js';
import { draftPolicy } from '../../engine/report/draft.js';
import { parsePolicy, policyToJson } from '../../engine/report/policy.js';
import { policyRemarks } from '../../engine/report/remarks.js';
import { applyPolicy } from '../../engine/report/rulings.js';
import { analyse, codesOf, sample } from '../support/run.js';
import { root } from '../support/needs.js';
import { around, reportOf, sampleText, wilson } from './reports.js';

const fixture = (name: string) => path.join(root, 'test/fixtures', name);
const policyOf = (rule: object) => ({ rules: [{ analysis: 'made-up', table: 't', column: 'x', ...rule }] });
const check = (report, rule) => checkReview('r', report, applyPolicy(report, policyOf(rule), 'p'));
const schema = (name) =>
  new Ajv({ strict: false }).compile(JSON.parse(readFileSync(path.join(root, `dist/${name}.schema.json`), 'utf8')));

describe('a rule', () => {
  it.each([
    ['pass', around(2, 1), { max: 3 }],
    ['undecided', around(2, 1), { max: 2.5 }],
    ['undecided', around(2, 1), { max: 1 }],
    ['fail', around(2, 1), { max: 0.9 }],
    ['pass', around(2, 1), { min: 1 }],
    ['fail', around(2, 1), { min: 3.1 }],
    ['undecided', around(2, 1), { min: 0, max: 2.9 }],
    ['undecided', null, { max: 1 }],
    ['undecided', { value: 9, low: 0, high: 1 }, { max: 2 }],
    ['undecided', { value: 1, low: 0, high: 'Infinity' }, { max: 2 }],
    ['fail', 'Infinity', { max: 1 }],
    ['pass', 0, { max: 0 }],
  ])('is %s for %j and %j', (status, cell, limit) => {
    expect(check(reportOf([cell]), limit).status).toBe(status);
  });

  it('applies to every row unless it names some, and a failure outranks the rest', () => {
    const report = reportOf([around(1, 0.1), around(2, 0.1), around(3, 0.1)]);
    expect(check(report, { max: 2 }).tables.rules.rows.map(({ status }) => status)).toEqual([
      'fail',
      'undecided',
      'pass',
    ]);
    expect(check(report, { max: 2, where: { name: 'a' } }).status).toBe('pass');
  });

  it.each([
    [{ table: 'constructor' }, /no table "constructor". It has "t"/],
    [{ column: 'y' }, /no column "y"/],
    [{ where: { nme: 'a' } }, /no column "nme"/],
    [{ where: { name: 'z' } }, /no row .* name is one of "a"/],
    [{ column: 'name' }, /holds no numbers/],
    [{ analysis: 'other' }, /no rule for the analysis "made-up"/],
    [{ max: 5 }, /written 0.05/],
    [{ min: -5 }, /written -0.05/],
    [{ unit: 'labels' }, /unit of "x" is "fraction"/],
    [{ max: 101, unit: 'percent' }, /cannot reach 101%/],
  ])('never passes by looking at nothing: %j', (rule, message) => {
    expect(() => check(reportOf([around(0.1, 0.01)], { unit: 'points' }), { max: 1, ...rule })).toThrow(message);
  });

  it.each([
    ['rate', { min: 85 }, /85% is written 0.85/],
    ['rate', { min: 0.8, max: 95 }, /95% is written 0.95/],
    ['rate', { max: 2 }, /2% is written 0.02/],
    ['rate', { max: -0.1 }, /never below 0/],
    ['labels', { min: -3 }, /never below 0/],
    ['count', { max: -1 }, /never below 0/],
  ])('refuses a limit that no %s can reach: %j', (unit, limit, message) => {
    expect(() => check(reportOf([around(0.9, 0.01)], { unit }), limit)).toThrow(message);
  });

  it('takes limits in percent, and warns of one that nothing can fail', () => {
    const report = reportOf([around(0.9, 0.01)], { unit: 'rate' });
    expect([85, 95].map((min) => check(report, { min, unit: 'percent' }).status)).toEqual(['pass', 'fail']);
    expect(codesOf(check(report, { max: 1 }))).toEqual(['idle-rule']);
  });

  it('fails one of many rows only if luck cannot explain it', () => {
    const others = Array.from({ length: 50 }, () => around(0, 1));
    const statusOf = (cells) => check(reportOf(cells), { max: 2 }).status;
    expect([[around(3.2, 1)], [around(3.2, 1), ...others], [around(4, 1), ...others]].map(statusOf)).toEqual([
      'fail',
      'undecided',
      'fail',
    ]);
    expect([3.2, 1].map((value) => statusOf([{ ...around(value, 1), luck: 0.5 }]))).toEqual(['undecided', 'pass']);
  });

  it.each([
    [0.9, { min: 0.89 }],
    [0.9, { min: 0.915 }],
    [0.3, { max: 0.32 }],
  ])('is settled about four times in five by the rows that it asks for: %d against %j', (rate, limit) => {
    const rows = check(reportOf([wilson(1000 * rate, 1000)]), limit).tables.rules.rows[0].rowsToSettle as number;
    const draw = randomBinomial.source(randomLcg(0.7))(rows, rate);
    const settled = Array.from(
      { length: 1000 },
      () => check(reportOf([wilson(draw(), rows)]), limit).status !== 'undecided',
    );
    expect(settled.filter(Boolean).length).toBeGreaterThan(720);
    expect(settled.filter(Boolean).length).toBeLessThan(910);
  });

  it('names no number of rows for a figure that is on its limit', () => {
    expect(check(reportOf([around(2, 1)]), { max: 2 }).tables.rules.rows[0].rowsToSettle).toBeNull();
  });
});

describe('a policy file', () => {
  const valid = schema('policy');
  const auditRule = (rule) => policyOf({ analysis: 'audit', ...rule });

  it.each([
    [auditRule({}), /needs a "max" or a "min"/],
    [auditRule({ max: 1, mni: 0 }), /"mni"/],
    [auditRule({ max: '1' }), /rules\[0\].max is not valid/],
    [auditRule({ max: 1, analysis: 'Audit' }), /no analysis "Audit"/],
    [auditRule({ max: 1, analysis: 'audit ' }), /no analysis "audit "/],
    [auditRule({ max: 1, analysis: 'evaluate' }), /no analysis "evaluate"/],
    [{}, /rules is missing/],
  ])('is refused by Fairset and by the JSON schema: %j', (policy, message) => {
    expect(() => parsePolicy(JSON.stringify(policy), 'p')).toThrow(message);
    expect(valid(policy)).toBe(false);
  });

  it('is refused when a key is given twice, since the first would be dropped', () => {
    const text = JSON.stringify(auditRule({ max: 1 }));
    expect(() => parsePolicy(text.replace('"max"', '"max":0,\n"max"'), 'p')).toThrow('line 2: "max" is given twice');
    expect(() => parsePolicy(text.replace(/}$/, ',"rules":[]}'), 'p')).toThrow('"rules" is given twice');
  });

  it('fits its schema, as a report does', () => {
    expect(valid(auditRule({ max: 1, where: { name: 'a' }, reason: 'Why.' }))).toBe(true);
    expect(schema('report')(JSON.parse(sampleText('v1')))).toBe(true);
  });

  it('points at the figure, however the report is laid out', () => {
    const report = reportOf([around(1, 0.1), around(3, 0.1)], { analysis: 'audit' });
    const text = JSON.stringify(report, null, 2).replaceAll('\n', '\r\n');
    const [{ inReport }] = policyRemarks(report, text, { name: 'p', text: JSON.stringify(auditRule({ max: 2 })) });
    expect(
      text
        .split('\r\n')
        .slice(inReport.line - 1)
        .join(''),
    ).toMatch(/^ *"x": \{ *"value": 3/);
  });
});

describe('a limit on a gap', () => {
  const rule = { analysis: 'audit', table: 'methods', where: { method: 'marginal' }, column: 'sizeGap', max: 0.75 };
  const checked = (report, change = {}) =>
    checkReview('r', report, applyPolicy(report, { rules: [{ ...rule, ...change }] }, 'p'));

  it('does not pass while a small group lies far outside it', async () => {
    const report: any = await analyse('audit', fixture('cases/minority.csv'), { methods: 'marginal' });
    expect(checked(report)).toMatchObject({
      status: 'fail',
      verdict: expect.stringMatching(/with 27 rows, which has 6\.\d+/),
    });
    expect(checked(report, { max: 7 }).status).toBe('pass');
    expect(draftPolicy(report).rules.filter(({ reason }) => reason)).toMatchObject([
      { column: 'sizeGap', reason: expect.stringMatching(/did not pass.*"minority"/) },
    ]);
  });

  it('is not held up by a few rows that agree by luck', () => {
    const report = JSON.parse(sampleText('v1'));
    report.tables.groups.rows.push({ method: 'marginal', group: 'few', n: 2, size: around(5, 0) });
    expect(checked(report).status).toBe('pass');
  });
});

describe('a drafted policy', () => {
  const options = { group: 'parttime', methods: 'marginal' };

  it('shows every unit, and fails a model that is worse for one class', async () => {
    const [before, after] = await Promise.all(
      [sample('review/v1.csv'), fixture('cases/one-class-worse.csv')].map((file) => analyse('audit', file, options)),
    );
    const policy = parsePolicy(policyToJson(draftPolicy(before, 'marginal')), 'p');
    expect(new Set(policy.rules.map(({ unit }) => unit))).toEqual(new Set(['labels', 'fraction']));
    expect(new Set(policy.rules.map(({ table }) => table))).toEqual(new Set(['methods', 'groups', 'classes', 'cells']));
    const [was, is] = [before, after].map((report) => checkReview('r', report, applyPolicy(report, policy, 'p')));
    expect([was.status, is.status]).toEqual(['pass', 'fail']);
    expect(is.verdict).toContain('650_to_849');
  });

  it.each(readdirSync(fixture('policies/format-1')))('of the first release still passes its report: %s', (name) => {
    const read = (file: string) => readFileSync(fixture(file), 'utf8');
    const report = JSON.parse(read(`reports/format-1/${name.replace('policy', 'fairset')}`));
    const rulings = applyPolicy(report, parsePolicy(read(`policies/format-1/${name}`), name), name);
    expect(rulings.filter(({ status }) => status !== 'pass')).toEqual([]);
  });

  it('of the first release stays valid where its limits ran past the ends of their ranges', () => {
    const ends = (min, max) => fc.array(fc.double({ min, max, noNaN: true }), { minLength: 2, maxLength: 2 });
    const figure = fc.oneof(fc.tuple(fc.constant('rate'), ends(-0.2, 3)), fc.tuple(fc.constant('points'), ends(-1, 1)));
    const holds = ([unit, pair]) => {
      const [low, high] = pair.map((end) => Number(end.toFixed(3))).sort((a, b) => a - b);
      const value = (low + high) / 2;
      const room = 0.75 * (high - low) || 0.02 * (Math.abs(value) || 1);
      const step = 10 ** Math.floor(Math.log10(room));
      const [min, max] = [step * Math.floor((low - room) / step), step * Math.ceil((high + room) / step)];
      const limits = { min, max: unit === 'points' || high <= 1 ? Math.min(max, 1) : max };
      fc.pre(unit === 'points' || high > 0);
      expect(check(reportOf([{ value, low, high }], { unit }), limits).status).toBe('pass');
    };
    fc.assert(fc.property(figure, holds), { seed: 1, numRuns: 500 });
  });
});
