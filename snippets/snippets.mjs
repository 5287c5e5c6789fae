// The snippets of a language: one for each analysis, made from its first example, and one for each file of the
// language's folder here. Such a file's first line is its description, and its name is its prefix.
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';

/** An example's files and options. Flags that are not options, such as --out, are left out. */
function readExample(info) {
  const words = info.examples[0].match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"(.*)"$/, '$1'));
  const options = new Map();
  words.forEach((word, at) => {
    const [, negated, flag] = /^--(no-)?(.+)/.exec(word) ?? [];
    const option = info.options.find(({ name }) => name.toLowerCase() === flag?.replaceAll('-', ''));
    if (!option) return;
    const texts = option.type === 'boolean' ? [] : option.list ? words[at + 1].split(',') : [words[at + 1]];
    const values = option.type === 'boolean' ? [!negated] : texts.map(option.type === 'string' ? String : Number);
    options.set(option.name, [...(options.get(option.name) ?? []), ...values]);
  });
  const files = words.slice(1, { none: 1, tables: 3 }[info.input] ?? 2).map((word) => word.replace(/^samples\//, ''));
  return { files, options };
}

function callOf(info, language, functionName) {
  const python = language === 'python';
  let stops = 0;
  const stop = (value) => {
    const text = python && typeof value === 'boolean' ? (value ? 'True' : 'False') : value;
    return typeof value === 'string' ? `"\${${++stops}:${text}}"` : `\${${++stops}:${text}}`;
  };
  const { files, options } = readExample(info);
  const data = files.length > 1 ? [`[${files.map(stop).join(', ')}]`] : files.map(stop);
  // A study's options are in its file. Its snippet asks the simulated model, which needs no key and costs nothing.
  const fields = [...(info.input === 'study' ? [['model', ['simulated']]] : options)].map(([name, values]) => {
    const value = values.length > 1 ? `[${values.map(stop).join(', ')}]` : stop(values[0]);
    return python ? `${name.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`)}=${value}` : `${name}: ${value}`;
  });
  if (python) return `fairset.${info.name.replaceAll('-', '_')}(${[...data, ...fields].join(', ')})`;
  const object = fields.length > 0 ? [`{ ${fields.join(', ')} }`] : [];
  return `await fairset.${functionName(info.name)}(${[...data, ...object].join(', ')});`;
}

export function snippetsFor(language, catalog, { functionName }) {
  const calls = catalog.map((info) => ({
    prefix: `fairset-${info.name}`,
    description: info.question,
    body: [...(language === 'python' ? ['import fairset', ''] : []), callOf(info, language, functionName)],
  }));
  const folder = join(import.meta.dirname, language);
  const written = readdirSync(folder).map((file) => {
    const [description, ...body] = readFileSync(join(folder, file), 'utf8').trimEnd().split(/\r?\n/);
    return { prefix: `fairset-${parse(file).name}`, description, body };
  });
  return Object.fromEntries(
    [...calls, ...written].map((snippet) => [snippet.prefix.replace('fairset-', 'Fairset: '), snippet]),
  );
}
