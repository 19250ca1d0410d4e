import type { Ecosystem } from './ecosystem.ts';

export const php: Ecosystem = {
  sources: ['.php'],
  settings: /^composer\.json$/,
  tools: [{ program: /^phpunit$/, files: /^phpunit\.xml(?:\.dist)?$/ }],
};
