// Ordinary files on which a plausible reading of the columns would give a confident, wrong answer.
import { expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { Session } from '../../engine/runtime/session.js';
import { analyse, codesOf, predict, rowOf } from '../support/run.js';

/** A calibrated two-class model: `cells` gets each row's probability of the event, and whether it happened. */
function file(header: string, cells: (p: number, happened: boolean, row: number) => unknown[], rows = 2000) {
  const { uniform } = generator(1);
  const lines = Array.from({ length: rows }, (_, row) => {
    const p = Number((uniform() ** 3).toFixed(4));
    return cells(p, uniform() < p, row).join();
  });
  return { name: 'scores.csv', text: [header, ...lines].join('\n') };
}
const both = (p: number) => [p, (1 - p).toFixed(4)];
const marginal = (report) => rowOf(report, 'methods', { method: 'marginal' });
const predictOn = (report, text: string) =>
  predict(
    new Session(),
    { report, folder: '.' },
    { source: { name: 'new.csv', text }, options: { method: 'marginal' }, folder: '.' },
  );

it('takes a lone probability column for the class that it predicts, whatever the alphabet says', async () => {
  const lone = await analyse(
    'audit',
    file('label,probability', (p, fraud) => [fraud ? 'fraud' : 'legit', p]),
  );
  const full = await analyse(
    'audit',
    file('label,p_fraud,p_legit', (p, fraud) => [fraud ? 'fraud' : 'legit', ...both(p)]),
  );
  expect(lone.tables).toEqual(full.tables);
  expect(lone.options.classes).toEqual(['legit', 'fraud']);
  expect((await predictOn(lone, 'probability\n0.99')).sets).toMatchObject({
    classes: ['fraud', 'legit'],
    members: [[0]],
  });
});

it('reads new rows in percent when the audited ones were, however small they are', async () => {
  const source = file('label,probability', (p, happened) => [+happened, (100 * p).toFixed(2)]);
  const report = await analyse('audit', source);
  expect((await predictOn(report, 'probability\n0.95')).sets!.members).toEqual([[0]]);
  expect(await analyse('audit', source, report.options)).toEqual(report);
});

it('keeps every column that it did not read as a probability', async () => {
  const report = await analyse(
    'audit',
    file('label,a_prob,b_prob', (p, a) => [a ? 'a' : 'b', ...both(p)]),
  );
  const columns = await (await predictOn(report, 'p_id,score,a_prob,b_prob\nx,3,0.9,0.1')).columns();
  expect([...columns.keys()]).toEqual(['p_id', 'score', 'set', 'size']);
});

it('prefers "actual" to a "label" that holds the prediction, and doubts a model that never errs', async () => {
  const source = file('label,actual,p_a,p_b', (p, a) => [p >= 0.5 ? 'a' : 'b', a ? 'a' : 'b', ...both(p)]);
  expect((await analyse('audit', source, { group: [] })).options.label).toBe('actual');
  expect(codesOf(await analyse('audit', source, { group: [], label: 'label' }))).toContain('flawless-model');
});

it('leaves out training rows, whatever their column is called', async () => {
  const report = await analyse(
    'audit',
    file('cohort,label,p_a,p_b', (p, a, row) => [row % 2 ? 'train' : 'test', a ? 'a' : 'b', ...both(p)]),
  );
  expect(report.options.split).toBe('cohort');
  expect(marginal(report).coverage.value).toBeGreaterThan(0.85);
  expect(rowOf(report, 'groups', { method: 'marginal' }).n).toBe(1000);
});

it('says so in the verdict when sizes are equal and a group is badly covered', async () => {
  const source = file(
    'site_id,label,p_a,p_b',
    (p, a, row) => [row % 10 ? 1 : 2, a !== (row % 10 === 0) ? 'a' : 'b', ...both(p)],
    4000,
  );
  const report = await analyse('audit', source, { group: 'site_id' });
  expect(report.verdict).toMatch(
    /^Standard \(marginal\) sets cover site_id = 2 only \d\d% .* coverage gap .* chance gives up to.*not distinguishable from noise/,
  );
  expect(report.recommendation.text).toMatch(/^Use mondrian sets: [^.]* may be unlawful/);
  expect(codesOf(report)).toContain('under-covered-group');
  expect((await analyse('scan', source)).verdict).toContain('site_id = 2 is covered');
});

it('never recommends sets that hold every label', async () => {
  const source = file(
    'group,label,p_a,p_b',
    (p, a, row) => (row % 40 ? ['x', row % 3 ? 'a' : 'b', ...both(0.5 + p / 1000)] : ['y', a ? 'a' : 'b', ...both(p)]),
    6000,
  );
  const report = await analyse('audit', source, { alpha: 0.02 });
  expect(rowOf(report, 'methods', { method: 'backward' }).size.value).toBe(2);
  expect(marginal(report).sizeGap.low).toBeGreaterThan(0);
  expect(report.recommendation.text).not.toContain('backward');
});

it('asks which column is the item when a decision log also numbers its rows', async () => {
  const log = file('id,ticket_id,arm,group,label,answer,set', (p, right, row) => [
    row,
    row >> 2,
    row % 2 ? 'control' : 'marginal',
    'g',
    'a',
    right ? 'a' : 'b',
    row % 2 ? '' : 'a|b',
  ]);
  await expect(analyse('impact', log)).rejects.toThrow(/"ticket_id" and "id".*--item ticket_id/);
});

it('keeps the guarantee when a few people have many like rows', async () => {
  // Sixty groups, each calibrated on four people with ten copies of one row, and tested on new people.
  const { name, text } = file('group,split,PatientNumber,label,p_a,p_b', (p, a, row) => [
    `g${row % 60}`,
    row < 240 ? 'calibration' : 'test',
    `P${row}`,
    a ? 'a' : 'b',
    ...both(p),
  ]);
  const [header, ...lines] = text.split('\n');
  const report = await analyse(
    'audit',
    { name, text: [header, ...lines.flatMap((line) => Array(10).fill(line))].join('\n') },
    { empty: 'keep' },
  );
  expect(rowOf(report, 'methods', { method: 'mondrian' }).coverage.value).toBeGreaterThan(0.9);
  expect(codesOf(report)).toContain('infinite-threshold');
});

it('does not merge numbered states into bands', async () => {
  const report = await analyse(
    'audit',
    file('state,label,p_a,p_b', (p, a, row) => [row % 20, a ? 'a' : 'b', ...both(p)]),
    { group: 'state' },
  );
  expect(report.calibration.groups).toHaveLength(20);
});

it.each(['audit', 'clusters', 'scan'])('%s does not pass off full sets as equal ones', async (analysis) => {
  const report = await analyse(
    analysis,
    file('sex,label,p_a,p_b', (p, a, row) => [row % 2 ? 'F' : 'M', a ? 'a' : 'b', ...both(p)]),
    { alpha: 0.0001 },
  );
  expect(codesOf(report)).toContain('infinite-threshold');
  expect(report.recommendation?.text ?? '').not.toContain('Use marginal');
});

it('counts a reply that names no label as invalid, and calls harm by its name', async () => {
  const cells = (_, right, row) => [
    row >> 1,
    row % 2 ? 'control' : 'marginal',
    'g',
    'a',
    row % 2 || right ? 'a' : 'I cannot say',
    row % 2 ? '' : 'a|b',
  ];
  const report = await analyse('impact', file('item,arm,group,label,answer,set', cells));
  expect(codesOf(report)).toEqual(expect.arrayContaining(['invalid-answers', 'harmful-sets']));
});
