import type { Ecosystem } from './ecosystem.ts';

export const php: Ecosystem = {
  sources: ['.php'],
  settings: /^composer\.json$/,
  tools: [{ program: /^phpunit$/, purpose: 'tests', files: /^phpunit\.xml(?:\.dist)?$/ }],
  interpreter: { program: /^php$/, scripts: ['.php'] },
};
