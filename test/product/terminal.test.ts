import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyOfSamples } from '../notebooks/shipped.js';
import { fakeServer } from '../support/fake-server.js';
import { root } from '../support/needs.js';
import { cli, fairset, sample, scratch } from '../support/run.js';

const catalog = JSON.parse(readFileSync(path.join(root, 'dist/catalog.json'), 'utf8'));
const wages = readFileSync(sample('wages.csv'), 'utf8');

describe('the answer', () => {
  const cwd = copyOfSamples();

  it.each<string>(catalog.map(({ examples }) => examples[0]))('to %s fits 40 lines', (example) => {
    const words = example.replaceAll('samples/', '').split(' ');
    const { stdout, stderr } = fairset([...words, '--out', `${words[0]}.out.json`], { cwd });
    expect(stdout, stderr).toContain('Saved');
    expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
    const saved = readFileSync(path.join(cwd, `${words[0]}.out.json`), 'utf8');
    expect(stdout + saved).not.toContain('\u2063');
    const details = fairset(['export', `${words[0]}.out.json`, '--details'], { cwd }).stdout;
    const tables = Object.values<any>(JSON.parse(saved).tables).filter(({ rows }) => rows.length > 0);
    for (const { title } of tables) expect(details).toContain(title);
  });

  it('shows methods with the same figures once', () => {
    const { stdout } = fairset(['export', path.join(root, 'test/fixtures/reports/format-1/audit.fairset.json')]);
    expect(stdout).not.toMatch(/^group-clustered /m);
    expect(stdout).toContain('The same as mondrian: group-clustered.');
  });
});

describe("users' text", () => {
  const hostile = 'a\x1b[31m\x9b\u202e\u2066b';
  const cwd = scratch({
    'hostile.csv': wages.replace(/,south,/gi, `,${hostile},`).replace('region', `re${hostile}`),
    'long.csv': wages.replace(/,south,/gi, `,${'x'.repeat(3000)},`),
  });
  const audit = ['audit', 'hostile.csv', '--methods', 'marginal', '--group'];

  it.each([
    [['--details']],
    [['--json']],
    [['--markdown']],
    [['--label', 'none']],
    [[`--${hostile}`]],
    [['--out', `${hostile}.md`]],
  ])('reaches no terminal raw, with %j', (more) => {
    const { stdout, stderr } = fairset([...audit, `re${hostile}`, ...more], { cwd });
    expect(stdout + stderr).toContain('\\u202e');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  });

  it('is whole in JSON', () => {
    const { options } = JSON.parse(fairset([...audit, `re${hostile}`, '--json'], { cwd }).stdout);
    expect(options.group).toEqual([`re${hostile}`]);
  });

  it('pads no other row when it is very long', () => {
    const { stdout } = fairset(['audit', 'long.csv', '--group', 'region', '--details'], { cwd });
    const others = stdout.split('\n').filter((line) => !line.includes('xxx'));
    expect(Math.max(...others.map(({ length }) => length))).toBeLessThan(200);
  });
});

describe.skipIf(process.platform === 'win32')('in a shell', () => {
  const shell = (cwd: string, line: string) =>
    spawnSync('bash', ['-c', `f() { "$0" "$CLI" "$@"; }; set -o pipefail; ${line}`, process.execPath], {
      cwd,
      env: { ...process.env, CLI: cli },
      encoding: 'utf8',
    });
  const audit = `f audit ${sample('wages.csv')} --group parttime`;

  it('keeps the true status when the pipe closes', () => {
    const policy = JSON.stringify({
      rules: [{ analysis: 'audit', table: 'methods', where: { method: 'marginal' }, column: 'sizeGap', max: 0.1 }],
    });
    const cwd = scratch({ 'strict.json': policy });
    const check = `f check ${sample('review/v1.fairset.json')} --policy strict.json`;
    expect([shell(cwd, check).status, shell(cwd, `${check} 2>&1 | true`).status]).toEqual([1, 1]);
  });

  it('still saves when the pipe closes', () => {
    const cwd = scratch();
    expect(shell(cwd, `${audit} --details --out r.fairset.json | true`).status).toBe(0);
    expect(fairset(['export', 'r.fairset.json'], { cwd }).status).toBe(0);
    expect(shell(cwd, `f predict r.fairset.json ${sample('wages.csv')} | head -1`)).toMatchObject({ status: 0 });
  });

  it('fails when a redirected output is cut short', () => {
    const { status, stderr } = shell(scratch(), `ulimit -f 4; ${audit} --json > r.json`);
    expect([status, stderr]).toEqual([2, expect.stringContaining('The output is cut short')]);
  });

  it('leaves no draft when it is ended while it writes', () => {
    const cwd = scratch();
    const header = wages.slice(0, wages.indexOf('\n') + 1);
    const rows = path.join(scratch({ 'rows.csv': header + wages.slice(header.length).repeat(40) }), 'rows.csv');
    const predict = `"$0" "$CLI" predict ${sample('review/v1.fairset.json')} ${rows} --out sets.csv`;
    const waiting = 'until compgen -G ".fairset-*" || ! kill -0 $!; do sleep 0.01; done';
    expect(shell(cwd, `${predict} & ${waiting}; kill -TERM $!; wait $!`).status).toBe(143);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

it.each(['nowhere/r.fairset.json', 'r.docx', 'notes.json', 'wages.csv'])(
  'a study refuses to save to %s before it shows its estimate',
  async (out) => {
    const cwd = scratch({ 'wages.csv': wages, 'notes.json': '{"mine": 1}' });
    const model = ['--model', 'm', '--base-url', (await fakeServer(() => 'yes')).baseUrl];
    const { status, stderr } = fairset(['evaluate', 'wages.csv', '--group', 'parttime', ...model, '--out', out], {
      cwd,
    });
    expect([status, existsSync(path.join(cwd, '.fairset'))]).toEqual([2, false]);
    expect(stderr).toContain(out);
    expect(stderr).not.toContain('An example prompt');
  },
);
