import { fork } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { REPORT_TYPE, SCREEN_TYPE } from '../../engine/core/notebook.js';
import { fakeServer } from '../support/fake-server.js';
import { root } from '../support/needs.js';
import { sample, scratch } from '../support/run.js';
import { startKernel } from './kernel.js';

const folder = scratch({ 'helper.mjs': 'export const twice = (n) => 2 * n; export default 7;', 'data.json': '[5]' });
copyFileSync(sample('wages.csv'), path.join(folder, 'wages.csv'));
const { client, run, interrupted } = startKernel(folder);
afterAll(() => client.stop());

describe('the language of cells', () => {
  it.each([
    ['const n: number = await Promise.resolve(2); n * 3', '6'],
    ['let n = 4, m\n;[n, m]', '[ 4, undefined ]'],
    ['function n() { return 1 } n()', '1'],
    ['class n { static k = 3 }\n[n.k]', '[ 3 ]'],
    ['const { a, b: [c = 2, ...d], ...e } = { a: 1, b: [], z: 0 }; [a, c, d, e]', '[ 1, 2, [], { z: 0 } ]'],
    ['{ a, c }', '{ a: 1, c: 2 }'],
    ['early(); function early() { return "hoisted" }\nearly() // said twice', 'hoisted'],
    ['enum Colour { Red, Green }\ninterface Unused {}\nColour.Green as number;', '1'],
    ['export const shared = await(await 1) + await\n2; shared', '3'],
    ['const later = async () => await 5\nlater()', '5'],
    ['async function own() { return await 8 }\r\nawait own();', '8'],
    ['import seven, {\n twice as double } from "./helper.mjs"\ndouble(seven)', '14'],
    ['import * as os from "node:os"; import process from "node:process"; typeof os.EOL', 'string'],
    ['import list from "./data.json" with { type: "json" }; list', '[ 5 ]'],
    ['(await import("./helper.mjs")).twice(4)', '8'],
    ['import { audit } from "fairset"; audit === fairset.audit', 'true'],
    ['a = 9', undefined],
    ['', undefined],
  ])('%j shows %j', async (code, text) => {
    expect(await run(code)).toMatchObject({ error: undefined, text });
  });

  it('calls the newest definition of a function', async () => {
    await run('function inner() { return 1 }\nfunction outer() { return inner() }');
    expect((await run('const inner = () => 2; outer()')).text).toBe('2');
  });

  it('keeps printing and outputs in order, and cuts a flood short', async () => {
    const { events } = await run('console.log("a"); display(1); console.error("b"); 2');
    expect(events.map((event) => event.stream ?? event.output['text/plain'])).toEqual(['stdout', '1', 'stderr', '2']);
    const { printed } = await run('for (let i = 0; i < 1e5; i++) console.log("a line of text")');
    expect(printed.length).toBeLessThan(201_000);
    expect(printed).toMatch(/Only the first 200,000 characters/);
  });

  it.each([
    ['type T = {\n a: 1 }\nconst x: T = null\nx.a', 'TypeError', 4],
    ['1\nconst = 2', 'SyntaxError', 2],
    [
      'import {\n twice } from "./helper.mjs"\nfunction f() {\n\n}\nfunction g() {\n throw new RangeError()\n}\ng()',
      'RangeError',
      7,
    ],
    ['1\nawait fairset.audit("missing.csv")', 'InputError', 2],
    ['1\n\nfairset.audit("wages.csv", { grup: "parttime" })', 'InputError', 3],
    ['\nimport { thrice } from "./helper.mjs"', 'SyntaxError', 2],
  ])('points at the line that fails in %j', async (code, name, line) => {
    const { error } = await run(code);
    expect(error.frames.at(-1).line).toBeLessThanOrEqual(code.split('\n').length);
    expect([error.name, error.frames[0].line, error.frames[0].source]).toEqual([
      name,
      line,
      code.split('\n')[line - 1].trim(),
    ]);
  });

  it('refuses a name that Fairset itself relies on', async () => {
    expect((await run('const performance = 1')).error.message).toMatch(/Choose another name/);
  });
});

describe('analyses and data frames', () => {
  it('shows a report with Markdown and without its calibration', async () => {
    const [output] = (await run('const report = await fairset.audit("wages.csv", { group: "parttime" }); report'))
      .outputs;
    expect(output[REPORT_TYPE].inputs[0].path).toBe('wages.csv');
    expect(output[REPORT_TYPE]).not.toHaveProperty('calibration');
    expect(output['text/markdown']).toContain('| marginal |');
  });

  it('audits a frame as it audits the file, and a filtered frame on its own rows', async () => {
    const { text, error } = await run(`
      const frame = await fairset.frame("wages.csv");
      const whole = await fairset.audit(frame, { group: "parttime" });
      const south = await fairset.audit(frame.query(frame["region"].eq("South")), { group: "parttime" });
      const rows = frame["region"].values.filter((region) => region === "South").length;
      [JSON.stringify(whole.tables) === JSON.stringify(report.tables), south.inputs[0].rows === rows, south.inputs[0].path]`);
    expect([error, text]).toEqual([undefined, '[ true, true, null ]']);
  });

  it('draws frames, series and report tables as tables', async () => {
    const { outputs, error } = await run(`
      display(frame); display(frame["parttime"].valueCounts()); display(report.tables.groups);
      display(frame.query(frame["region"].eq("Nowhere")));
      (await report.frame("methods")).loc({ columns: ["method", "sizeGap_floor"] })`);
    expect(error).toBeUndefined();
    const [frame, counts, groups, none, methods] = outputs.map((output) => output[SCREEN_TYPE].data);
    expect([frame.title, frame.rows.length]).toEqual(['15,000 rows × 15 columns; the first 15 rows', 15]);
    expect(counts.rows.map((row) => row.c0)).toEqual(['no', 'yes']);
    expect([groups.keys, none.rows]).toEqual([['method', 'group'], []]);
    expect(methods.rows[0]).toEqual({ c0: 0, c1: 'marginal', c2: expect.any(Number) });
  });
});

describe('what Node and Danfo.js would get in the way of', () => {
  it("imports under the name of one of Node's globals, and leaves the global to libraries", async () => {
    await run('import crypto from "node:crypto"; import { setTimeout } from "node:timers/promises"');
    const code = 'function hash() { return crypto.createHash("md5").digest("hex").slice(0, 4) }';
    const { text } = await run(
      `${code}; [hash(), await setTimeout(1, 'woke'), 'createHash' in globalThis.crypto].join()`,
    );
    expect(text).toBe('d41d,woke,false');
    client.stop();
  });

  it('makes a first frame in silence, whatever its columns are called', async () => {
    const data = '{ index: [7, 8], values: ["a", "b"], shape: ["x", "y"], columns: [1, 2], head: [3, 4] }';
    const { printed, outputs, error } = await run(`const odd = await fairset.frame(${data}); odd`);
    expect([error, printed, outputs[0][SCREEN_TYPE].data.title]).toEqual([undefined, '', '2 rows × 5 columns']);
    const { text } = await run('odd.query(odd.column("index").gt(7)).column("values").values.join()');
    expect(text).toBe('b');
  });
});

describe('stopping', () => {
  it('starts no further study of a loop that catches errors', async () => {
    const server = await fakeServer(() => 'yes');
    const study = `fairset.evaluate("wages.csv", { group: "parttime", model: "m", baseUrl: "${server.baseUrl}" })`;
    const kernel = startKernel(folder, ({ type }) => type === 'confirm' && kernel.client.interrupt());
    const { error } = await kernel.run(`let begun = 0; while (true) try { begun++; await ${study} } catch {}`);
    const { text } = await kernel.run('await new Promise((done) => setTimeout(done, 300)); begun');
    kernel.client.stop();
    expect([error.name, text, server.requests]).toEqual(['Interrupted', '1', []]);
  });

  it.each([
    'console.log(1); while (true) {}',
    'await new Promise((done) => setTimeout(done, 1)); console.log(1); while (true) {}',
    'console.log(1); while (true) await 0',
    'while (true) console.log(1)',
    'console.log(1); await new Promise(() => {})',
    'console.log(1); while (true) try { await new Promise(() => {}) } catch { kept++ }',
    'console.log(1); while (true) { await new Promise((done) => setTimeout(done, 1)); kept++ }',
  ])('interrupts %j and keeps the variables', async (code) => {
    await run('let kept = 1');
    expect((await interrupted(code)).error.name).toBe('Interrupted');
    const after = await run('const before = kept; await new Promise((done) => setTimeout(done, 20)); kept === before');
    expect(after).toMatchObject({ error: undefined, text: 'true' });
  });

  it('survives what a cell leaves behind', async () => {
    const code = 'setTimeout(() => { throw new Error("late") }); Promise.reject(new Error("lost"));';
    const { printed, text } = await run(`${code} await new Promise((done) => setTimeout(done, 50)); kept > 0`);
    expect([printed, text]).toEqual(['Uncaught Error: lost\nUncaught Error: late\n', 'true']);
  });

  it('ends a cell that holds its thread outside JavaScript', async () => {
    const sleep =
      '(await import("node:child_process")).spawnSync(process.execPath, ["-e", "setTimeout(() => {}, 6000)"])';
    const { error } = await interrupted(`console.log(1); ${sleep}`);
    expect(error.message).toMatch(/would not stop/);
  });

  it('starts afresh after a crash', async () => {
    expect((await run('const gone = 1; process.exit(3)')).error.message).toMatch(/status 3.*Variables are lost/);
    expect((await run('typeof gone')).text).toBe('undefined');
  });

  it('ends an endless loop when the editor goes', async () => {
    const child = fork(path.join(root, 'dist/kernel.js'), { stdio: ['ignore', 'ignore', 'ignore', 'ipc', 'pipe'] });
    const params = { run: 1, folder, code: 'console.log(1); while (true) {}' };
    child.send({ jsonrpc: '2.0', id: 1, method: 'run', params });
    await once(child, 'message');
    child.stdio[4].destroy();
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  });
});
