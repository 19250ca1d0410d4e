import type { Ecosystem } from '../ecosystem.ts';
import { phpunit } from './phpunit.ts';
import { proposer } from './propose.ts';

export const php: Ecosystem = {
  sources: ['.php'],
  coverage: { declaration: /^<\?php$|^(?:namespace \S+;|use |interface |declare\()/ },
  suppression: /\bthrow new NotImplemented\w*/,
  output: {
    packages: ['vendor'],
    caches: ['.phpunit.cache', '.phpunit.result.cache'],
    lockfiles: ['composer.lock'],
  },
  settings: /^composer\.json$/,
  tools: [
    { program: /^phpunit$/, purpose: 'tests', files: /^phpunit(?:\.dist)?\.xml(?:\.dist)?$/ },
    { program: /^pest$/, purpose: 'tests', files: /^phpunit\.xml(?:\.dist)?$/ },
    { program: /^phpstan$/, purpose: 'analysis', files: /^phpstan.*\.neon(?:\.dist)?$/ },
    { program: /^psalm$/, purpose: 'analysis', files: /^psalm.*\.xml(?:\.dist)?$/ },
    {
      program: /^(?:phpcs|php-cs-fixer|pint)$/,
      purpose: 'analysis',
      files: /^\.?(?:phpcs\.xml|php-cs-fixer\.|pint\.json)/,
    },
  ],
  interpreter: { program: /^php$/, scripts: ['.php'] },
  tests: {
    // Its sources are not read for tests, so these two match nothing.
    files: /(?!)/,
    test: /(?!)/,
    cannotLoad: /\b(?:PHP Parse error|ParseError): |\bFailed opening required /,
    missingName:
      /Call to undefined (?:function|method) (?:\S+(?:::|\\))?(\w+)|Class "(?:\S+\\)?(\w+)" not found/,
  },
  readers: [phpunit],
  proposer,
};
