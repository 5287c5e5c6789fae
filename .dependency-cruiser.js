// Which folder may import which. docs/architecture.md gives the reasons.
const MATHEMATICS = ['stats', 'conformal', 'decisions'];
const BELOW_ANALYSES = [...MATHEMATICS, 'report', 'tables', 'inputs', 'models'];
/** Besides `core`. */
const ENGINE = {
  core: [],
  stats: [],
  conformal: ['stats'],
  decisions: ['stats'],
  report: ['stats'],
  tables: [],
  inputs: ['tables', 'stats'],
  models: [],
  analyses: BELOW_ANALYSES,
  runtime: ['analyses', 'views', ...BELOW_ANALYSES],
};
const MAY_IMPORT = {
  ...ENGINE,
  views: ['report'],
  webview: ['views', 'report'],
  renderers: ['views', 'report'],
  extension: ['runtime', 'report', 'views'],
  cli: ['runtime', 'report'],
};

const within = (folders) => `^(${folders.map((name) => (name in ENGINE ? `engine/${name}` : name)).join('|')})/`;
const refuse = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    refuse('no-cycles', {}, { circular: true }),
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      refuse(
        `layers-of-${folder}`,
        { path: within([folder]) },
        { path: within(Object.keys(MAY_IMPORT)), pathNot: within([folder, 'core', ...allowed]) },
      ),
    ),
    refuse(
      'no-analysis-imports-another',
      { path: '^engine/analyses/([^/]+)/' },
      { path: '^engine/analyses/[^/]+/', pathNot: '^engine/analyses/($1|shared)/' },
    ),
    refuse('only-the-extension-imports-vscode', { pathNot: within(['extension']) }, { path: '(^|/)vscode($|/index)' }),
    refuse(
      'no-node-in-portable-code',
      { path: within(['core', ...MATHEMATICS, 'report', 'views', 'webview', 'renderers']) },
      { dependencyTypes: ['core'] },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: 'node_modules', tsConfig: { fileName: 'tsconfig.json' } },
};
