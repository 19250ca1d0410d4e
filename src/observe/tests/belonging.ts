// The files that belong to the tests by their names: test files, fixtures, snapshots and helpers.
import { hasInlineTests, supportsTests } from '../../ecosystems/index.ts';
import { languageOf } from './cases.ts';

const TEST_FOLDER =
  /(?:^|\/)(?:(?:[\w.]+[-_])?tests?|specs?|e2e|testdata|test[-_](?:data|utils|helpers)|__(?:tests|mocks|snapshots|fixtures)__)\//;
const TEST_NAME = /\.(?:snap|golden)$|\.(?:test|spec)(?:-d)?\.\w+$/;

/** A README or a lockfile in a folder of tests is read by no test. */
const NO_FIXTURE = /(?:^|\/)(?:README[^/]*|\.git\w+|[\w-]*lock\.\w+|[\w-]+\.lock)$/i;

const HELPER_NAME = /(?:^|\/)test[-_]?(?:util|helper|setup|support|case)[^/]*$|_test\.go$/i;

/** By the ecosystems' conventions alone. */
export function belongsToTests(path: string): boolean {
  const isTestFile = !hasInlineTests(path) && languageOf(path) !== undefined;
  return isPlainlyOfTests(path) || (isTestFile && !NO_FIXTURE.test(path));
}

/** Stricter: false for names that ordinary source may have too, such as `test_mode.py` and `ab-test.js`. */
export function isPlainlyOfTests(path: string): boolean {
  if (NO_FIXTURE.test(path)) return false;
  return (
    [TEST_FOLDER, TEST_NAME, HELPER_NAME].some((sign) => sign.test(path)) || supportsTests(path)
  );
}

/** A snapshot is read by one test file. Any test may read a fixture or a helper. */
export function testFileOfSnapshot(path: string): string | undefined {
  const file = path.replace(/__snapshots__\/(.+)\.snap$/, '$1');
  return file !== path && languageOf(file) ? file : undefined;
}
