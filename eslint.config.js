import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const FLAG = String.raw`/(^|[\s("'])--(?!vscode|end-of-options|disable-warning)[a-z]/`;

export default typescript.config(
  { ignores: ['dist/', '.vscode-test/', '**/.fairset/', 'python/**/dist/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['{engine,views,extension,webview,renderers,cli}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['{engine,views}/**/*.ts'],
    ignores: ['engine/core/mention.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `:matches(Literal[value=${FLAG}], TemplateElement[value.raw=${FLAG}]):not(Property[key.name="examples"] *)`,
          message: 'Name an option with mention(), so that each front end can spell it.',
        },
      ],
    },
  },
  {
    files: ['engine/{stats,conformal,decisions}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random' },
        { object: 'Date', property: 'now' },
      ],
    },
  },
);
