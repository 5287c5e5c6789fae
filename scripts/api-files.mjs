// Writes what is derived from the catalog for people who write code: the package's entry, its types and the snippets.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { snippetsFor } from '../snippets/snippets.mjs';

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Declares a source file and every file that its declarations import. */
function declare(typescript, file, done = new Set()) {
  if (done.has(file)) return;
  done.add(file);
  const { outputText } = typescript.transpileDeclaration(readFileSync(`engine/${file}.ts`, 'utf8'), {});
  write(`dist/types/${file}.d.ts`, outputText);
  for (const [, path] of outputText.matchAll(/from '(\..*)\.js'/g)) {
    declare(typescript, posix.join(posix.dirname(file), path), done);
  }
}

const comment = (text) => `/** ${text.replaceAll('*/', '*\\/')} */`;

function analysisTypes(info, { functionName, optionHelp, optionType, parameters }) {
  const name = functionName(info.name);
  const options = `${name[0].toUpperCase()}${name.slice(1)}Options`;
  const fields = info.options.map(
    (option) => `  ${comment(optionHelp(option))}\n  ${option.name}?: ${optionType(option)};`,
  );
  return `export interface ${options} {\n${fields.join('\n')}\n}
${comment(info.question)}
export declare function ${name}(${parameters(info, options)}): Promise<Result>;`;
}

/** Through other names, since no variable can be called `export`. */
const exported = (names, declare) =>
  `${names.map(declare).join('\n')}\nexport { ${names.map((name) => `_${name} as ${name}`).join(', ')} };`;

export async function writeApi(catalog) {
  const { fairset } = await import(pathToFileURL('dist/library.js'));
  const signatures = await import(pathToFileURL('dist/signatures.js'));
  const analyses = catalog.map(({ name }) => signatures.functionName(name));
  const tools = Object.keys(fairset).filter((name) => !analyses.includes(name));
  write(
    'dist/api.js',
    `import { fairset } from './library.js';
export * from './library.js';
${exported([...analyses, ...tools], (name) => `const _${name} = fairset.${name};`)}
export default fairset;\n`,
  );

  const { default: typescript } = await import('typescript');
  const declared = new Set();
  for (const file of ['runtime/api/types', 'core/problem']) declare(typescript, file, declared);
  write(
    'dist/types/runtime/api.d.ts',
    `import type { Data, Result, RunOptions, Settings, Tools } from './api/types.js';
export type * from './api/types.js';
export type { Cell, Column, Measured, Report, ReportTable, Row } from '../report/report.js';
export { InputError } from '../core/problem.js';
${catalog.map((info) => analysisTypes(info, signatures)).join('\n')}
${exported(tools, (name) => `declare const _${name}: Tools['${name}'];`)}
export declare const fairset: Tools & { ${analyses.map((name) => `${name}: typeof ${name}`).join('; ')} };
export default fairset;\n`,
  );

  for (const language of ['typescript', 'python']) {
    write(`dist/snippets/${language}.json`, JSON.stringify(snippetsFor(language, catalog, signatures), null, 1));
  }
}
