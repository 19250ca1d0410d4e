import type { Ecosystem } from './ecosystem.ts';

export const swift: Ecosystem = {
  sources: ['.swift'],
  syntax: { kind: 'slashes' },
  longString: /"""|'''/g,
  output: {
    packages: ['Pods'],
    otherFolders: ['Carthage', 'DerivedData', '.build'],
    lockfiles: ['Package.resolved', 'Podfile.lock'],
  },
  settings: /^Package\.swift$/,
};
