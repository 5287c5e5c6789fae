// Packages what is in dist/ as fairset.vsix.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = join(import.meta.dirname, '..');
const read = (name) => readFileSync(join(root, name), 'utf8');

/**
 * The editor's page for an extension loads pictures and links only over HTTPS. vsce points them at the manifest's
 * `repository`; while there is none, they are left out instead of being broken.
 */
function pageOf(source, name) {
  const text = read(source);
  const alone = text.replace(/!\[.*?\]\((?!https:).*?\)\n*/g, '').replace(/\[([^\]]*)\]\((?!https:).*?\)/g, '$1');
  mkdirSync(join(root, 'dist/page'), { recursive: true });
  writeFileSync(join(root, 'dist/page', name), JSON.parse(read('package.json')).repository ? text : alone);
  return `dist/page/${name}`;
}

export const packageExtension = (packagePath) =>
  createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    readmePath: pageOf('media/page.md', 'README.md'),
    changelogPath: pageOf('CHANGELOG.md', 'CHANGELOG.md'),
  });

if (process.argv[1] === import.meta.filename) await packageExtension(join(root, 'fairset.vsix'));
