// ESLint's settings for the page and the tests. Paths are relative to the root of the checkout.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      'array-callback-return': 'error',
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-self-compare': 'error',
      'no-throw-literal': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  {
    files: ['web-client/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Prettier leaves long comments and strings as they are, and adds no braces.
      'max-len': ['error', 100],
      curly: ['error', 'multi-line'],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Players' text must stay text: build elements and set textContent.",
        })),
      ],
    },
  },
  { ignores: ['web-client/**'], languageOptions: { globals: globals.nodeBuiltin } },
  {
    // These hand functions to a browser.
    files: ['tests/{browser,hosting,bench/page}/**'],
    languageOptions: { globals: globals.browser },
  },
];
