// C and C++.
import type { Ecosystem } from './ecosystem.ts';

export const native: Ecosystem = {
  sources: ['.c', '.h', '.cc', '.cpp', '.cxx', '.hpp'],
  settings: /^(?:CMakeLists\.txt|.+\.cmake|meson\.build)$/,
  tools: [{ program: /^ctest$/, purpose: 'tests' }],
};
