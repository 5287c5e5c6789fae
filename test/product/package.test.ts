// The extension's own page in the editor, which loads pictures only over HTTPS.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { root } from '../support/needs.js';
import { scratch } from '../support/run.js';

/** The page that packaging gives a copy of the project, with no code, whose manifest has this repository. */
function packagedPage(repository?: string): string {
  const manifest = { ...JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')), repository };
  const copy = scratch({ 'package.json': JSON.stringify(manifest) });
  mkdirSync(path.join(copy, 'dist'));
  for (const entry of [manifest.main, manifest.browser]) writeFileSync(path.join(copy, entry), '');
  for (const name of ['scripts/package.mjs', 'media', 'CHANGELOG.md', 'LICENSE', '.vscodeignore'])
    cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  symlinkSync(path.join(root, 'node_modules'), path.join(copy, 'node_modules'), 'junction');
  execFileSync(process.execPath, ['scripts/package.mjs'], { cwd: copy, stdio: 'pipe' });
  return strFromU8(unzipSync(readFileSync(path.join(copy, 'fairset.vsix')))['extension/readme.md']);
}

it('has no picture or link that the editor could not load, while there is no repository', () => {
  const page = packagedPage();
  expect(page).toContain('# Fairset');
  expect(page).not.toMatch(/!\[|\]\(/);
});

it('takes its picture from the repository, once the manifest names one', () => {
  const page = packagedPage('https://github.com/OWNER/PROJECT');
  const [, picture] = /!\[.+\]\(https:\/\/github\.com\/OWNER\/PROJECT\/raw\/HEAD\/(.+\.png)\)/.exec(page) ?? [];
  expect(existsSync(path.join(root, picture))).toBe(true);
});
