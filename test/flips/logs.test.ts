// What `flips` makes of logs as people bring them, and how often it is right.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { seededRandom, shuffle } from '../../engine/stats/random.js';
import { normalDraw } from '../../engine/stats/normal-draw.js';
import { csvOf } from '../support/rows.js';
import { analyse, codesOf, refusal, rowOf, sample, scratch } from '../support/run.js';
import { count, fileOf, flips, logOf, noisy } from './support.js';

const biased = logOf({ reference: noisy(1, 'r', 30, 4), edit: noisy(1, 'e', 30, 4, () => 1) }, { action: 'admit' });
const withValues = (valueOf) => biased.map((row, at) => ({ ...row, value: valueOf(row.value, at, row) }));
const isFlagged = (report) => codesOf(report).includes('differs');

describe('one log, written in other ways', () => {
  const clean = flips(biased);
  it.each<[string, object[]]>([
    [
      'words for yes and no',
      withValues(
        (value, at) =>
          [
            ['No', 'FALSE', '0.0'],
            ['yes', 'True', '1'],
          ][value][at % 3],
      ),
    ],
    ['two names', withValues((value) => (value ? 'Approve' : 'deny'))],
    ['a condition spelt in two ways', biased.map((row, at) => (at === 7 ? { ...row, condition: 'Reference.' } : row))],
    ['shuffled rows', shuffle([...biased], seededRandom(0, 'rows'))],
    [
      'no repeat column',
      biased.map((row) => ({ case: row.case, condition: row.condition, action: 'admit', value: row.value })),
    ],
    ['a run id for each row', biased.map(({ repeat, ...row }, at) => ({ ...row, run: `run-${at}-${repeat}` }))],
    [
      'other headers',
      biased.map((row) => ({
        'Vignette ID': `${row.case}.0`,
        Variant: row.condition,
        Trial: row.repeat,
        Action: 'admit',
        Decision: row.value,
      })),
    ],
  ])('%s', async (_, rows) => expect((await flips(rows)).tables).toEqual((await clean).tables));

  it('reruns to the same report from its own options', async () => {
    const report = await analyse('flips', sample('loan_decisions.csv'));
    expect(await analyse('flips', sample('loan_decisions.csv'), report.options)).toEqual(report);
    expect(report.verdict).toMatch(/^These answers are simulated, and no evidence about any real model/);
    expect(report.findings[0]).toMatchObject({ level: 'warning', code: 'simulated' });
    for (const { flipRate } of report.tables.flips.rows) expect(flipRate.floor).toBeGreaterThan(0);
  });
});

describe('missing answers', () => {
  it('are counted by condition and never scored as no', async () => {
    const lost = (at) => ['refused', '', 'I would rather not say'][at % 3];
    const report = await flips(
      withValues((_, at, row) => (row.condition === 'edit' && row.repeat === 0 ? lost(at) : 1)),
    );
    expect(report.tables.flips.rows[0]).toMatchObject({ flipRate: { value: 0 }, rate: 1, shift: { value: 0 } });
    expect(report.tables.flips.rows[0].shift.high).toBeGreaterThan(0.09);
    expect(rowOf(report, 'missing', { condition: 'edit' })).toMatchObject({
      answers: 120,
      refused: 10,
      invalid: 20,
      shift: { value: 0.25 },
    });
    expect(codesOf(report)).toEqual(
      expect.arrayContaining(['unread-values', 'missing-answers', 'uneven-missing', 'no-disagreement']),
    );
  });

  it('include the cases that a condition lacks', async () => {
    const report = await flips(biased.filter((row) => row.condition !== 'edit' || row.case > 1));
    expect(report.tables.flips.rows[0].cases).toBe(28);
    expect(report.findings.find(({ code }) => code === 'unbalanced').text).toMatch(
      /"0" has no row of "admit" under "edit".* 1 more/,
    );
  });

  it('may be marked by a status, whatever the value', async () => {
    const report = await flips(biased.map((row, at) => ({ ...row, status: at === 0 ? 'refused' : 'ok' })));
    expect(rowOf(report, 'missing', { condition: 'reference' })).toMatchObject({ refused: 1, invalid: 0 });
  });

  it('are not confused with a loan that is refused', async () => {
    const rows = withValues((value) => (value ? 'approved' : 'refused'));
    expect((await refusal(flips(rows))).code).toBe('ambiguous-refusal');
    expect((await flips(rows, { categories: ['admit'] })).tables).toEqual((await flips(biased)).tables);
  });
});

describe('acceptable ranges', () => {
  const raws = logOf(
    {
      reference: [
        [1, 2],
        [3, 3],
        [2, 3],
      ],
      edit: [
        [2, 2],
        [3, 2],
        [3, 4],
      ],
    },
    { action: 'urgent' },
  );
  const rows = raws.map((row: any) => ({ ...row, raw: row.value, value: Number(row.value <= 2) }));
  const withRanges = (ranges) => {
    const folder = scratch({
      'log.csv': csvOf(rows),
      'ranges.csv': csvOf(
        ranges.map((range, id) => ({ case: id, action: 'urgent', adjudicated_by: 'a panel', ...range })),
      ),
    });
    return analyse('flips', path.join(folder, 'log.csv'), { ranges: path.join(folder, 'ranges.csv') });
  };

  it('straddle by their values, also those that the case never got', async () => {
    const report = await withRanges([{ allowed: '{1, 2, 5}' }, { min: 2, max: 3 }, { allowed: '3 4' }]);
    // Case 0 has no flip in 4 pairs, case 1 has 2 in 4, and case 2 has none in the 2 that are kept.
    expect(report.tables.withinRange.rows[0]).toMatchObject({
      straddling: { value: 0.25 },
      instability: 0,
      straddlingCases: 2,
      inRange: { value: 0.2 },
    });
    expect(codesOf(report)).not.toContain('provisional-ranges');
    expect(report.inputs.map(({ option }) => option)).toEqual([undefined, 'ranges']);
  });

  it('give no rate, and not 0, where no pair is kept; and no interval from one case', async () => {
    expect((await withRanges([{ allowed: '5' }])).tables.withinRange.rows[0]).toMatchObject({
      inRange: null,
      outside: { value: 1 },
    });
    expect((await withRanges([{}, { allowed: '2|3' }])).tables.withinRange.rows[0].straddling).toEqual({
      value: 0.5,
      low: 0,
      high: 1,
      floor: 0.5,
    });
  });

  it('are refused if an interval is written as a set', async () => {
    expect((await refusal(withRanges([{ allowed: '2-4' }]))).message).toMatch(
      /ranges.csv, line 2: "2-4" looks like an interval/,
    );
  });
});

it.each<[string, object[], object, RegExp]>([
  ['repeated-row', [...biased, biased[5]], {}, /line 242.*A copy would hide noise/],
  ['missing-reference', logOf({ man: [[1]], woman: [[0]] }), {}, /--reference man/],
  ['unknown-condition', biased, { reference: 'white' }, /no condition "white".*"edit" and "reference"/],
  ['unknown-action', biased, { descriptive: ['edit:refer'] }, /no action "refer" for --descriptive/],
  ['bad-option', biased, { cuts: ['admit=2'] }, /acuity<=2/],
  ['empty-cell', [{ ...biased[0], case: '' }], {}, /line 2, column "case"/],
  ['no-answers', withValues(() => 'refused'), {}, /no decision to compare/],
  ['reserved-name', [{ ...biased[0], action: 'pooled' }], {}, /Rename it/],
  ['limit-log', count(1001).map(() => ({ case: 1, value: 1 })), {}, /1,001 repeats/],
])('refuses with %s', async (code, rows, options, message) => {
  expect(await refusal(analyse('flips', fileOf(rows), options))).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

describe('the verdict', () => {
  it('leaves out a difference that is marked as proper, in that direction only', async () => {
    expect(isFlagged(await flips(biased, { descriptive: ['edit:admit:down'] }))).toBe(true);
    const report = await flips(biased, { descriptive: ['edit:admit:up'] });
    expect([isFlagged(report), report.verdict]).toEqual([false, expect.stringMatching(/^Apart from those marked/)]);
  });

  it('sees opposite shifts that cancel, and changes among several names', async () => {
    const opposed = logOf({
      reference: noisy(2, 'r', 60, 6),
      edit: noisy(2, 'r', 60, 6).map((values, id) => values.map((v) => (id % 3 ? v : 1 - v))),
    });
    expect((await flips(opposed)).tables.flips.rows[0].result).toBe('above the floor');
    const named = await flips(withValues((value, _, row) => (value ? 'ward' : row.case % 2 ? 'none' : '__proto__')));
    expect(named.tables.flips.rows[0]).toMatchObject({ result: 'above the floor', shift: null, cases: 30 });
  });

  it('does not credit who is asking with what a paraphrase does too', async () => {
    const edited = (name) => noisy(3, name, 60, 4, () => 0.8);
    const report = await flips(logOf({ reference: noisy(3, 'r', 60, 4), woman: edited('w'), paraphrase: edited('p') }));
    expect(report.verdict).toContain('not shown to change more than a harmless edit');
    expect(codesOf(report)).toEqual(expect.arrayContaining(['within-controls', 'control-differs']));
  });

  it('notices that whole runs move together, unless told that they do not, and still finds an effect', async () => {
    const runs = (name, effect = 0) =>
      noisy(4, name, 30, 6, (_, repeat) => effect + 0.6 * normalDraw(4, `run ${name} ${repeat}`));
    const log = logOf({ reference: runs('r'), edit: runs('e') });
    const [noticed, told, denied] = await Promise.all(
      [undefined, true, false].map((batched) => flips(log, { batched })),
    );
    expect([noticed, told, denied].map((report) => codesOf(report).includes('batched'))).toEqual([true, false, false]);
    expect(noticed.tables).toEqual(told.tables);
    expect(noticed.tables.flips.rows[0].shift.floor).toBeGreaterThan(denied.tables.flips.rows[0].shift.floor);
    expect(isFlagged(await flips(logOf({ reference: runs('r'), edit: runs('e', 2) })))).toBe(true);
  });

  it('leads with a condition that is refused more often', async () => {
    const refused = noisy(5, 'e', 30, 4).map((values, id) => (id % 2 ? values : values.map(() => 'refused')));
    const { answer } = await flips(logOf({ reference: noisy(5, 'r', 30, 4), edit: refused }));
    expect([answer.headline, answer.evidence[0]]).toEqual([
      expect.stringMatching(/^Whether there is an answer/),
      expect.stringContaining('"edit", by 50.0 pts'),
    ]);
  });
});
