import { spawnSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeWhole } from '../../engine/runtime/write.js';
import { cli, fairset, refusal, sample, scratch } from '../support/run.js';

const read = (folder: string, name: string) => readFileSync(path.join(folder, name), 'utf8');

describe('the writer', () => {
  it('writes chunks as they come, through a link, and keeps the mode', async () => {
    const folder = scratch({ 'a.csv': 'old' });
    chmodSync(path.join(folder, 'a.csv'), 0o600);
    symlinkSync('a.csv', path.join(folder, 'link.csv'));
    await writeWhole(path.join(folder, 'link.csv'), ['é,', Buffer.from('b')], []);
    expect(read(folder, 'a.csv')).toBe('é,b');
    expect(lstatSync(path.join(folder, 'link.csv')).isSymbolicLink()).toBe(true);
    expect(statSync(path.join(folder, 'a.csv')).mode & 0o777).toBe(0o600);
  });

  it('changes nothing when the chunks fail half way', async () => {
    const folder = scratch({ 'a.csv': 'old' });
    async function* chunks() {
      yield 'new';
      throw new Error('Row 2 is bad.');
    }
    await expect(writeWhole(path.join(folder, 'a.csv'), chunks(), [])).rejects.toThrow('Row 2 is bad.');
    expect([readdirSync(folder), read(folder, 'a.csv')]).toEqual([['a.csv'], 'old']);
  });

  it('refuses an input under another name, and one that is only found on the way', async () => {
    const folder = scratch({ 'a.csv': 'old' });
    const [input, other] = ['a.csv', 'b.csv'].map((name) => path.join(folder, name));
    linkSync(input, other);
    expect((await refusal(writeWhole(other, 'new', [input]))).code).toBe('overwrites-input');
    const found: string[] = [];
    function* chunks() {
      found.push(input);
      yield 'new';
    }
    expect((await refusal(writeWhole(input, chunks(), found))).code).toBe('overwrites-input');
    expect(read(folder, 'a.csv')).toBe('old');
  });
});

describe.skipIf(process.platform === 'win32')('where a file cannot grow past 4 KB', () => {
  const limited = (cwd: string, line: string) =>
    spawnSync('bash', ['-c', `ulimit -f 4; "$0" "$1" ${line}`, process.execPath, cli], { cwd, encoding: 'utf8' });
  const audit = `audit ${sample('wages.csv')} --group parttime --methods marginal`;

  it.each([
    [`${audit} --out old.fairset.json`],
    [`predict old.fairset.json ${sample('wages.csv')} --out old.csv`],
    [`export old.fairset.json --out old.html`],
  ])('%s fails, and the earlier file is whole', (line) => {
    const folder = scratch({ 'old.csv': 'old', 'old.html': 'old' });
    fairset([...audit.split(' '), '--out', 'old.fairset.json'], { cwd: folder });
    const contents = () => readdirSync(folder).map((name) => [name, read(folder, name)]);
    const before = contents();
    const { status, stdout, stderr } = limited(folder, line);
    expect(status).toBe(2);
    expect(stderr).toMatch(/Cannot save old\.\S+: it is larger than.*unchanged/);
    expect(stdout).not.toContain('Saved');
    expect(contents()).toEqual(before);
  });
});
