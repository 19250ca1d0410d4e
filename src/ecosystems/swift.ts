import type { Ecosystem } from './ecosystem.ts';

export const swift: Ecosystem = {
  sources: ['.swift'],
  settings: /^Package\.swift$/,
};
