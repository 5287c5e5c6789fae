import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder may import besides `core`. docs/architecture.md gives the reasons. */
const MATHEMATICS = ['stats', 'conformal', 'decisions'];
const ANALYSIS_LAYERS = [...MATHEMATICS, 'report', 'tables', 'inputs', 'models'];
const ENGINE = {
  core: [],
  stats: [],
  conformal: ['stats'],
  decisions: ['stats'],
  report: ['stats'],
  tables: [],
  inputs: ['tables', 'stats'],
  models: [],
  analyses: ANALYSIS_LAYERS,
  runtime: ['analyses', ...ANALYSIS_LAYERS],
};
const MAY_IMPORT = {
  ...ENGINE,
  views: ['report'],
  webview: ['views', 'report'],
  renderers: ['views', 'report'],
  extension: ['runtime', 'report'],
  cli: ['runtime', 'report'],
};
const WITHOUT_NODE = ['core', ...MATHEMATICS, 'report', 'views', 'webview', 'renderers'];
const sourcesOf = (folder) => `${folder in ENGINE ? 'engine/' : ''}${folder}/**/*.ts`;

function importRules([folder, allowed]) {
  const forbidden = Object.keys(MAY_IMPORT).filter((other) => ![folder, 'core', ...allowed].includes(other));
  const paths = forbidden.map((other) => (other in ENGINE && !(folder in ENGINE) ? `engine/${other}` : other));
  const patterns = [
    { regex: `^(\\.\\./)+(${paths.join('|')})/`, message: `${folder}/ may not import that folder.` },
    folder !== 'extension' && { regex: '^vscode$', message: 'Only extension/ talks to the editor.' },
    WITHOUT_NODE.includes(folder) && { regex: '^node:', message: `${folder}/ does no I/O.` },
  ].filter(Boolean);
  const dynamic = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`,
    message,
  }));
  return {
    files: [sourcesOf(folder)],
    rules: { 'no-restricted-imports': ['error', { patterns }], 'no-restricted-syntax': ['error', ...dynamic] },
  };
}

export default typescript.config(
  { ignores: ['dist/', '.vscode-test/', '**/.fairset/', 'python/**/dist/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: Object.keys(MAY_IMPORT).map(sourcesOf),
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  Object.entries(MAY_IMPORT).map(importRules),
  {
    files: MATHEMATICS.map(sourcesOf),
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random' },
        { object: 'Date', property: 'now' },
      ],
    },
  },
);
