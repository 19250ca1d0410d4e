// C and C++.
import type { Ecosystem } from '../ecosystem.ts';
import { ctest } from './ctest.ts';
import { proposer } from './propose.ts';

export const native: Ecosystem = {
  sources: ['.c', '.h', '.cc', '.cpp', '.cxx', '.hpp'],
  coverage: { unlisted: /\.h(?:pp)?$/ },
  output: {
    builds: ['build-checks'],
    otherFolders: ['CMakeFiles'],
    otherFiles: /\.(?:[oad]|obj|lo|la|so(?:\.\d+)*|dylib|dll|exe|gcda|gcno)$/,
    marks: ['CMakeCache.txt'],
  },
  settings: /^(?:CMakeLists\.txt|.+\.cmake|meson\.build)$/,
  tools: [{ program: /^ctest$/, purpose: 'tests' }],
  tests: {
    // A test is whatever program CMake registers, so these two match nothing.
    files: /(?!)/,
    test: /(?!)/,
    cannotLoad:
      /^\S+\.(?:[ch]|cc|[ch](?:pp|xx)):\d+:\d+: (?:fatal )?error: |: undefined reference to |^Undefined symbols for |: (?:fatal )?error (?:C|LNK)\d{4}: /m,
  },
  readers: [ctest],
  proposer,
};
