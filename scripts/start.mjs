// `npm start`: an audit of the sample, on the terminal and as a web page.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));
const node = (...words) => execFileSync(process.execPath, words, { stdio: 'inherit' });
const cli = join('dist', 'cli.js');

if (!existsSync(cli)) node(join('scripts', 'build.mjs'));
mkdirSync('.fairset', { recursive: true });
node(cli, 'audit', 'samples/insurance.csv', '--group', 'ethnicity', '--out', join('.fairset', 'audit.html'));
console.log(`Open it in a browser to see the charts. It needs no network.

To audit a file of your own:  npx fairset audit FILE
To install the extension:     npm run package && code --install-extension fairset.vsix`);
