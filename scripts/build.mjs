// Bundles everything into dist/, then writes the files that are derived from the analyses' declarations.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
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

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  // Split into chunks, so that a command loads only the code it uses.
  build({
    ...node,
    format: 'esm',
    splitting: true,
    entryPoints: {
      cli: 'cli/main.ts',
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
    external: ['plotly.js-dist-min'],
    // Danfo.js reaches Node's own `punycode`, which warns that it is deprecated.
    alias: { punycode: 'punycode/punycode.js' },
    // The AI SDK takes all of zod. Its own copy keeps that out of the chunk that every command loads.
    plugins: [separateZod],
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    loader: { '.wasm': 'file' },
    assetNames: '[name]',
    banner: { js: "const require=process.getBuiltinModule('module').createRequire(import.meta.url);" },
  }),
  build({
    ...node,
    format: 'cjs',
    entryPoints: { extension: 'extension/extension.ts' },
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
  }),
  build({
    ...browser,
    format: 'cjs',
    entryPoints: { browser: 'extension/browser.ts' },
    external: ['vscode'],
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
