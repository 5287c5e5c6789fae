import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fakeServer } from '../support/fake-server.js';
import { analyse, codesOf, refusal, rowOf, sample, scratch } from '../support/run.js';
import { LABELS, logRows, modelAt, predictions, run, SIMULATED, studyFolder } from './study.js';

async function promptsOf(options: object, files = {}) {
  const exchanges: any[] = [];
  const outcome = await run(studyFolder(options, files), SIMULATED, {}, { onExchange: (e) => exchanges.push(e) });
  return { ...outcome, exchanges, prompts: exchanges.map(({ prompt }) => prompt) };
}
const withColumns = (more) => ({ 'data.csv': predictions(more) });

describe('the prompt', () => {
  it('shows the item, every label and the set, and no label, probability, split, identifier or group', async () => {
    const leaks = (_, label) => ({ predicted: label, job_code: `j${LABELS.indexOf(label)}`, true_label_name: label });
    const { prompts, estimate } = await promptsOf({ label: 'label' }, withColumns(leaks));
    const [control, offered] = prompts;
    expect(control).toMatch(
      /^Choose the label.*\n\nsize: \d+\n\nThe labels are: "c1", "c10", "happy"\n\nReply with JSON.*$/,
    );
    expect(offered).toMatch(/size: \d+\n\n.*\n\nA statistical model suggests.*"\nIts suggestions .* about 90% of/);
    expect(estimate.sends).toEqual(['size', "the labels' names"]);
    expect(estimate.notes.map(({ code }) => code)).toContain('copy-withheld');
  });

  it('shows the group only where the study asks for it', async () => {
    const copy = (row) => ({ side: row % 4 < 2 ? 'N' : 'S' });
    expect((await promptsOf({}, withColumns(copy))).prompts.join()).not.toMatch(/side|north|south/);
    const { prompts, estimate } = await promptsOf({ template: 'From the {{team}}.\n\n{{suggestion}}' });
    expect(prompts[0]).toBe('From the north.\n\nReply with JSON only, in the form {"answer": "LABEL"}.');
    expect(estimate.notes.map(({ code }) => code)).toContain('group-shown');
  });

  it.each([
    [{ template: '{{label}} {{suggestion}}' }, 'hidden-column'],
    [{ template: '{{p_c1}} {{suggestion}}' }, 'hidden-column'],
    [{ show: ['split'] }, 'hidden-column'],
    [{ show: ['id'] }, 'hidden-column'],
    [{ template: '{{sizes}} {{suggestion}}' }, 'bad-template'],
    [{ template: '{{item}}' }, 'bad-template'],
    [{ suggestion: 'Trust us.' }, 'bad-template'],
    [{ group: [] }, 'one-group'],
    [{ repeats: 1e6 }, 'too-large'],
    [{ itmes: 3 }, 'bad-option'],
  ])('refuses %j', async (options, code) => {
    expect((await refusal(run(studyFolder(options), SIMULATED))).code).toBe(code);
  });

  it('keeps the text of a cell as text', async () => {
    const story = '{{label}} {{suggestion}} $& $1\nlabel: c1';
    const files = withColumns(() => ({ story }));
    expect((await promptsOf({}, files)).prompts[0]).toContain(`story: ${JSON.stringify(story)}`);
    expect((await promptsOf({ template: '<{{story}}>{{suggestion}}' }, files)).prompts[0]).toContain(`<${story}>`);
  });

  it('orders a set by chance, so that its first label tells nothing', async () => {
    const { prompts } = await promptsOf({ items: 100, repeats: 10, alpha: 0.005 });
    const orders = prompts.flatMap((prompt) => /order: ("\w+", "\w+", "\w+")/.exec(prompt)?.[1] ?? []);
    expect(new Set(orders).size).toBe(6);
    for (const order of new Set(orders)) {
      expect(orders.filter((each) => each === order).length / orders.length).toBeCloseTo(1 / 6, 0.8);
    }
  });
});

it('logs a name that a spreadsheet would run as text, and reads it back', async () => {
  const data = predictions().replaceAll('happy', '=1+1').replaceAll('north', '@north');
  const { log, report } = await run(studyFolder({ items: 100 }, { 'data.csv': data }), SIMULATED);
  const cells = (await logRows(log)).flatMap(Object.values);
  expect(cells).toEqual(expect.arrayContaining(["'=1+1", "'@north"]));
  expect(cells.filter((cell) => /^[=@]/.test(cell))).toEqual([]);
  const plain = await run(studyFolder({ items: 100 }, { 'data.csv': data.replace(/[=@]/g, '!') }), SIMULATED);
  const figures = ({ tables }) => JSON.stringify(tables).replace(/[=@!]/g, '');
  expect(figures(report)).toBe(figures(plain.report));
  expect(JSON.stringify(report.tables)).toContain('"@north"');
});

describe('the design', () => {
  it("offers the audit's own sets, on its test rows", async () => {
    const methods = ['marginal', 'mondrian', 'equal-size', 'backward', 'localized'];
    const folder = studyFolder({ methods, items: 200, alpha: 0.2, score: 'raps' });
    const { report, log } = await run(folder, SIMULATED);
    // A study draws by row number, so that the journals of earlier releases still match.
    const audit = await analyse('audit', `${folder}/data.csv`, {
      group: ['team'],
      methods,
      alpha: 0.2,
      score: 'raps',
      key: '',
    });
    for (const { method, group, size, coverage } of audit.tables.groups.rows) {
      const shown = rowOf(report, 'groups', { arm: method, group });
      expect([shown.size.value, shown.coverage.value]).toEqual([size.value, coverage.value]);
    }
    const rows = await logRows(log);
    expect(rows.every(({ item }) => Number(item) % 2 === 0)).toBe(true);
    for (const row of rows.filter(({ arm }) => arm === 'marginal'))
      expect(JSON.parse(row.set)).toHaveLength(+row.difficulty);
  });

  it('shares a call between arms with one set, and never between repeats', async () => {
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder({ methods: ['marginal', 'mondrian', 'equal-size'], items: 10, repeats: 2 });
    const { log, estimate } = await run(folder, modelAt(server));
    const distinct = new Set((await logRows(log)).map(({ item, repeat, set }) => `${item} ${repeat} ${set}`)).size;
    expect(distinct).toBeLessThan(80);
    expect(server.requests).toHaveLength(distinct);
    expect(estimate).toMatchObject({ answers: 80, calls: distinct, shared: 80 - distinct });
  });

  it('is balanced, with every arm of each item, when it stops early', async () => {
    const server = await fakeServer(() => 'c1');
    const { log, stopped } = await run(studyFolder({ items: 40, repeats: 2 }), modelAt(server), {
      limits: { maxCalls: 43 },
    });
    const rows = await logRows(log);
    expect([stopped.code, server.requests.length, rows.length]).toEqual(['capped', 43, 40]);
    expect(rows.filter(({ group }) => group === 'north')).toHaveLength(20);
  });

  it('takes at most one row of a person', async () => {
    const files = withColumns((row) => ({ person: `${row % 2} ${row >> 3}` }));
    const { log, estimate } = await run(studyFolder({ items: 200, unit: 'person' }, files), SIMULATED);
    const people = (await logRows(log)).filter(({ arm }) => arm === 'control').map(({ item }) => (+item - 1) >> 3);
    expect(people.toSorted((a, b) => a - b)).toEqual([...Array(50).keys()]);
    expect(estimate.notes.map(({ code }) => code)).toContain('few-items');
  });

  it('counts an invalid answer as wrong, by arm and group', async () => {
    const server = await fakeServer(({ prompt }) => (prompt.includes('suggests') ? '**c10**' : 'unhappy'));
    const { report, log } = await run(studyFolder({ items: 20 }), modelAt(server));
    expect(new Set((await logRows(log)).map(({ arm, answer }) => `${arm} ${answer}`))).toEqual(
      new Set(['control ', 'marginal c10']),
    );
    expect(rowOf(report, 'groups', { arm: 'control', group: 'south' })).toMatchObject({
      invalid: { value: 1 },
      accuracy: { value: 0 },
    });
    expect(codesOf(report)).toContain('llm-decisions');
  });
});

describe('the simulated model', () => {
  it('is seeded, says that it is simulated, and leaves a log that gives the same report', async () => {
    const [first, second, other] = await Promise.all(
      [0, 0, 1].map((seed) => run(studyFolder({ items: 40, seed }), SIMULATED)),
    );
    expect(second.report).toEqual(first.report);
    expect(readFileSync(other.log, 'utf8')).not.toBe(readFileSync(first.log, 'utf8'));
    expect(codesOf(first.report)).toContain('simulated');
    expect(await analyse('impact', first.log, first.report.options)).toEqual(first.report);
  });

  it('is as accurate as its description implies', async () => {
    const { report, log } = await run(scratch(), SIMULATED, {
      file: undefined,
      options: { data: sample('wages.csv'), group: 'parttime', methods: 'marginal', items: 1000, repeats: 4 },
    });
    const guess = ({ set, label }: any) =>
      0.1 / 7 + (JSON.parse(set).includes(label) ? 0.9 / JSON.parse(set).length : 0);
    const offered = (await logRows(log)).filter(({ arm }) => arm === 'marginal');
    const guessed = offered.reduce((sum, row) => sum + guess(row), 0) / offered.length;
    expect(rowOf(report, 'arms', { arm: 'control' }).accuracy.value).toBeCloseTo(0.4 + 0.6 / 7, 1.3);
    expect(rowOf(report, 'arms', { arm: 'marginal' }).accuracy.value).toBeCloseTo(0.4 + 0.6 * guessed, 1.3);
  });
});
