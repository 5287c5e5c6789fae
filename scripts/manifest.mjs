// Writes each analysis's command and menu entry into package.json, from the built catalog, and hides in a browser
// what needs Node.
// With --check it writes nothing, and fails if package.json is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const file = (name) => join(import.meta.dirname, '..', name);
const read = (name) => JSON.parse(readFileSync(file(name), 'utf8'));
const manifest = read('package.json');
const catalog = read('dist/catalog.json');
const before = JSON.stringify(manifest);
const { contributes } = manifest;

/** Where the extension runs with Node. The key is set only once it has started in a browser, hence the rest. */
const WITH_NODE = '!fairset.inBrowser && (!isWeb || remoteName)';
const IN_BROWSER = /^fairset\.((compare|check|export|show)Report(Json)?|draftPolicy|showLog|openManual)$/;

const id = ({ name }) => `fairset.${name}`;
const declared = catalog.map((analysis) => ({
  ...contributes.commands.find(({ command }) => command === id(analysis)),
  command: id(analysis),
  title: analysis.title,
  category: 'Fairset',
}));
const others = contributes.commands.filter(({ command }) => !catalog.some((analysis) => id(analysis) === command));
contributes.commands = [...declared, ...others];
contributes.menus['fairset.analyses'] = catalog
  .filter(({ name, input }) => input !== 'none' && name !== 'audit')
  .map((analysis) => ({ command: id(analysis) }));
for (const command of contributes.commands.filter(({ command }) => !IN_BROWSER.test(command)))
  command.enablement = WITH_NODE;
const menus = ['editor/title', 'explorer/context', 'file/newFile'].flatMap((name) => contributes.menus[name]);
for (const item of [...menus, ...contributes.walkthroughs]) {
  if (!IN_BROWSER.test(item.command) && !item.when?.includes(WITH_NODE))
    item.when = [item.when, WITH_NODE].filter(Boolean).join(' && ');
}

if (!process.argv.includes('--check')) writeFileSync(file('package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
else if (JSON.stringify(manifest) !== before) {
  console.error('The commands in package.json are out of date. Run: npm run generate');
  process.exitCode = 1;
}
