import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { randomBinomial, randomLcg } from 'd3-random';
import { describe, expect, it } from 'vitest';
import { checkReview } from '../../engine/report/check.js';
import { parsePolicy } from '../../engine/report/policy.js';
import { policyRemarks } from '../../engine/report/remarks.js';
import { applyPolicy } from '../../engine/report/rulings.js';
import { root } from '../support/needs.js';
import { around, reportOf, sampleText, wilson } from './reports.js';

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
  ])('never passes by looking at nothing: %j', (rule, message) => {
    expect(() => check(reportOf([around(0.1, 0.01)], { unit: 'points' }), { max: 1, ...rule })).toThrow(message);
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

  it.each([
    [policyOf({}), /needs a "max" or a "min"/],
    [policyOf({ max: 1, mni: 0 }), /"mni"/],
    [policyOf({ max: '1' }), /rules\[0\].max is not valid/],
    [{}, /rules is missing/],
  ])('is refused by Fairset and by the JSON schema: %j', (policy, message) => {
    expect(() => parsePolicy(JSON.stringify(policy), 'p')).toThrow(message);
    expect(valid(policy)).toBe(false);
  });

  it('fits its schema, as a report does', () => {
    expect(valid(policyOf({ max: 1, where: { name: 'a' }, reason: 'Why.' }))).toBe(true);
    expect(schema('report')(JSON.parse(sampleText('v1')))).toBe(true);
  });

  it('points at the figure, however the report is laid out', () => {
    const report = reportOf([around(1, 0.1), around(3, 0.1)]);
    const text = JSON.stringify(report, null, 2).replaceAll('\n', '\r\n');
    const [{ inReport }] = policyRemarks(report, text, { name: 'p', text: JSON.stringify(policyOf({ max: 2 })) });
    expect(
      text
        .split('\r\n')
        .slice(inReport.line - 1)
        .join(''),
    ).toMatch(/^ *"x": \{ *"value": 3/);
  });
});
