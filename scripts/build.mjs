// Bundles everything into dist/, then writes the files that are derived from the analyses' declarations.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { licenceNotices } from './licences.mjs';
import { writeTemplates } from './templates.mjs';
import { writeApi } from './api-files.mjs';

process.chdir(join(import.meta.dirname, '..'));
const common = {
  bundle: true,
  minify: !process.argv.includes('--debug'),
  outdir: 'dist',
  logLevel: 'warning',
  metafile: true,
  legalComments: 'none',
};
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };
const browser = {
  ...common,
  target: 'es2022',
  define: { global: 'globalThis' },
  loader: { '.css': 'text' },
  alias: { 'csv-stringify/sync': 'csv-stringify/browser/esm/sync' },
};

const separateZod = {
  name: 'separate-zod',
  setup: (plugin) =>
    plugin.onResolve({ filter: /^zod\/v[34]$/ }, ({ path }) => ({
      path: createRequire(import.meta.url).resolve(path),
    })),
};

/** Each module that imported the editor's API for itself would copy all of it, which is a fifth of activation. */
const oneEditorApi = {
  name: 'one-editor-api',
  setup(plugin) {
    const namespace = 'editor-api';
    plugin.onResolve({ filter: /^vscode$/ }, ({ path, namespace: from }) =>
      from === namespace ? { path, external: true } : { path, namespace },
    );
    plugin.onLoad({ filter: /^vscode$/, namespace }, () => ({ contents: "export * from 'vscode';" }));
  },
};

const engine = {
  ...node,
  external: ['plotly.js-dist-min'],
  // Danfo.js reaches Node's own `punycode`, which warns that it is deprecated.
  alias: { punycode: 'punycode/punycode.js' },
  // The AI SDK takes all of zod. Its own copy keeps that out of the code that every command runs.
  plugins: [separateZod],
  loader: { '.wasm': 'file' },
  assetNames: '[name]',
};

/** Large libraries that few commands use. Within the one script, they would cost every start 5 ms. */
const APART = {
  'command-providers.cjs': ['@ai-sdk/anthropic', '@ai-sdk/google', '@ai-sdk/openai-compatible'],
  'command-workbooks.cjs': ['@e965/xlsx'],
};

const librariesApart = {
  name: 'libraries-apart',
  setup: (plugin) =>
    plugin.onResolve({ filter: /^@/ }, ({ path }) => {
      const file = Object.keys(APART).find((name) => APART[name].includes(path));
      return file && { path: `./${file}`, external: true };
    }),
};

function buildApart([file, libraries]) {
  const contents = libraries.map((name) => `export * from '${name}';`).join('');
  return build({
    ...node,
    format: 'cjs',
    stdin: { contents, resolveDir: '.' },
    outdir: undefined,
    outfile: `dist/${file}`,
  });
}

/** One script, which is a function of `require` and `import.meta`, so that cli/launch.ts can cache its compiled code. */
async function buildCommandLine() {
  const bundle = await build({
    ...engine,
    format: 'cjs',
    plugins: [librariesApart],
    entryPoints: { command: 'cli/main.ts' },
    entryNames: '[name]-[hash]',
    supported: { 'dynamic-import': false },
    define: { 'import.meta': '__meta', __filename: '__meta.filename', __dirname: '__meta.dirname' },
    banner: { js: '(function (require, __meta) {"use strict";' },
    footer: { js: '})' },
  });
  const name = Object.keys(bundle.metafile.outputs).find((output) => output.endsWith('.js'));
  // All in ASCII, which is the quickest to read. Only regular expressions have anything else left.
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(name, readFileSync(name, 'utf8').replace(/[\x80-\uffff]/g, escape));
  const define = { BUNDLE: JSON.stringify(basename(name)) };
  await build({ ...node, format: 'esm', entryPoints: { cli: 'cli/launch.ts' }, define });
  return bundle;
}

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  buildCommandLine(),
  ...Object.entries(APART).map(buildApart),
  // Split into chunks, so that each loads only the code it uses.
  build({
    ...engine,
    format: 'esm',
    splitting: true,
    entryPoints: {
      library: 'engine/runtime/api.ts',
      signatures: 'engine/runtime/api/signatures.ts',
      bridge: 'engine/runtime/bridge/main.ts',
      describe: 'engine/runtime/describe.ts',
      worker: 'engine/runtime/worker/main.ts',
      kernel: 'engine/runtime/kernel/main.ts',
      'kernel-watchdog': 'engine/runtime/kernel/watchdog.ts',
      'table-thread': 'engine/tables/thread.ts',
      'job-thread': 'engine/runtime/job-thread.ts',
    },
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: { js: "const require=process.getBuiltinModule('module').createRequire(import.meta.url);" },
  }),
  build({
    ...node,
    format: 'cjs',
    entryPoints: { extension: 'extension/extension.ts' },
    outExtension: { '.js': '.cjs' },
    plugins: [oneEditorApi],
  }),
  build({
    ...browser,
    format: 'cjs',
    entryPoints: { browser: 'extension/browser.ts' },
    outExtension: { '.js': '.cjs' },
    plugins: [oneEditorApi],
  }),
  build({ ...browser, format: 'iife', entryPoints: { webview: 'webview/main.ts' } }),
  build({ ...browser, format: 'esm', entryPoints: { renderer: 'renderers/main.ts' } }),
]);

await writeTemplates();
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(bundles.map(({ metafile }) => metafile)));
const { describeAnalyses, describeTools, jsonSchemas } = await import('../dist/describe.js');
const catalog = await describeAnalyses();
writeFileSync('dist/catalog.json', JSON.stringify(catalog));
writeFileSync('dist/tools.json', JSON.stringify(await describeTools()));
for (const [name, schema] of await jsonSchemas()) {
  writeFileSync(`dist/${name}.schema.json`, JSON.stringify(schema, null, 2));
}
await writeApi(catalog);
