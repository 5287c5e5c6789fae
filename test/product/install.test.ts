// The npm package, installed in an empty folder as a user would install it.
import { exec } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { describeWith, root } from '../support/needs.js';
import { scratch } from '../support/run.js';

const shell = async (command: string, cwd: string) => (await promisify(exec)(command, { cwd })).stdout;

const PROGRAM = `
import { audit } from 'fairset';
const report = await audit('node_modules/fairset/samples/wages.csv', { group: 'parttime' });
console.log(report.recommendation?.method);
`;

async function installAndAudit(what: string) {
  const cwd = scratch({
    'package.json': '{ "type": "module" }',
    'audit.js': PROGRAM,
    'typed.ts': `${PROGRAM}\n// @ts-expect-error There is no such score.\nawait audit('x.csv', { score: 'magic' });\n`,
  });
  await shell(`npm install --no-audit "${what}"`, cwd);
  expect(
    await shell(
      'npm exec --no -- fairset audit node_modules/fairset/samples/wages.csv --group parttime --out a.html',
      cwd,
    ),
  ).toContain('Use marginal');
  expect((await shell('node audit.js', cwd)).trim()).toBe('marginal');
  return cwd;
}

it('the tarball runs an audit, exports the typed API and carries its libraries’ licences', async () => {
  // Packing builds, which would pull dist/ from under the other tests, so a copy with no scripts is packed.
  const { scripts, ...manifest } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
  expect(scripts.prepare).toContain('build');
  const copy = scratch({ 'package.json': JSON.stringify(manifest) });
  for (const name of ['.npmignore', 'dist', 'samples', 'engine', 'LICENSE'])
    cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  const cwd = await installAndAudit(path.join(copy, (await shell('npm pack --silent', copy)).trim()));
  const installed = path.join(cwd, 'node_modules/fairset');
  expect(readdirSync(installed)).not.toContain('engine');
  expect(readFileSync(path.join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^plotly\.js\b[^]*Plotly/m,
  );
  const tsc = path.join(root, 'node_modules/typescript/bin/tsc');
  expect(
    await shell(`node "${tsc}" --noEmit --strict --module nodenext --target es2022 typed.ts || echo failed`, cwd),
  ).toBe('');
});

describeWith(['registry'], 'from a git URL', () => {
  it('builds itself and runs an audit', { timeout: 600_000 }, async () => {
    await installAndAudit(`git+${pathToFileURL(root).href}`);
  });
});
