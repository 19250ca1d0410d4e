// Names that many toolchains share, and tools that are not known well enough for a file of their own.
import type { Ecosystem } from './ecosystem.ts';

export const others: Ecosystem = {
  output: {
    builds: ['dist', 'build', '_build', 'out', 'coverage'],
    otherFolders: [
      'deps',
      '.direnv',
      '.terraform',
      '.dart_tool',
      '.stack-work',
      'output',
      'bin',
      'lib',
      'libs',
      'lib64',
      'gen',
      'generated',
      '__generated__',
      'public',
      '_site',
      'site',
      'test-results',
      'log',
      'logs',
      'tmp',
      '.tmp',
      'temp',
      '.temp',
      '.idea',
      '.vs',
      '.history',
    ],
    litter: ['.DS_Store'],
    otherFiles:
      /\.(?:wasm|beam|mo|lcov|prof|out|aux|toc|pb\.\w+)$|^(?:coverage\.\w+|junit.*\.xml)$/,
    marks: ['CACHEDIR.TAG'],
    lockfiles: ['mix.lock', 'pubspec.lock', 'flake.lock'],
  },
  interpreter: { program: /^perl$/, scripts: ['.pl'] },
};
