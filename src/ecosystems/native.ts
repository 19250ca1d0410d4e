// C and C++.
import type { Ecosystem } from './ecosystem.ts';

export const native: Ecosystem = {
  sources: ['.c', '.h', '.cc', '.cpp', '.cxx', '.hpp'],
  output: {
    otherFolders: ['CMakeFiles'],
    otherFiles: /\.(?:[oad]|obj|lo|la|so(?:\.\d+)*|dylib|dll|exe|gcda|gcno)$/,
    marks: ['CMakeCache.txt'],
  },
  settings: /^(?:CMakeLists\.txt|.+\.cmake|meson\.build)$/,
  tools: [{ program: /^ctest$/, purpose: 'tests' }],
};
