import type { Ecosystem } from './ecosystem.ts';

export const php: Ecosystem = {
  sources: ['.php'],
  suppression: /\bthrow new NotImplemented\w*/,
  output: {
    packages: ['vendor'],
    lockfiles: ['composer.lock'],
  },
  settings: /^composer\.json$/,
  tools: [{ program: /^phpunit$/, purpose: 'tests', files: /^phpunit\.xml(?:\.dist)?$/ }],
  interpreter: { program: /^php$/, scripts: ['.php'] },
};
