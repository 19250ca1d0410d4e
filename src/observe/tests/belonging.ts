// What belongs to the tests: their files, fixtures, snapshots and helpers, and Rust's inline tests.
import { supportsTests } from '../../ecosystems/index.ts';
import { languageOf } from './cases.ts';
import { depthOf, Outline } from './outline.ts';

const TEST_FOLDER =
  /(?:^|\/)(?:(?:[\w.]+[-_])?tests?|specs?|e2e|testdata|test[-_](?:data|utils|helpers)|__(?:tests|mocks|snapshots|fixtures)__)\//;
const TEST_NAME = /\.(?:snap|golden)$|\.(?:test|spec)(?:-d)?\.\w+$/;

/** These are read by people, or by a package manager. */
const NO_FIXTURE = /(?:^|\/)(?:README[^/]*|\.git\w+|[\w-]*lock\.\w+|[\w-]+\.lock)$/i;

const HELPER_NAME = /(?:^|\/)test[-_]?(?:util|helper|setup|support|case)[^/]*$|_test\.go$/i;

/** By the ecosystems' conventions alone. */
export function belongsToTests(path: string): boolean {
  const isTestFile = !path.endsWith('.rs') && languageOf(path) !== undefined;
  return isPlainlyOfTests(path) || (isTestFile && !NO_FIXTURE.test(path));
}

/** False also for names that source may have, such as `test_mode.py` and `ab-test.js`. */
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

export interface RustFile {
  code: string;
  tests: string;
  /** False if a test is inside another item, so that it cannot be put back by itself. */
  isSeparable: boolean;
}

const RUST_TEST_ITEM = /^\s*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case)\b)/;

export function splitRust(source: string): RustFile {
  const outline = new Outline(source, 'rust');
  const { lines } = outline;
  const all = source.split('\n');
  const isTest = all.map(() => false);
  let isSeparable = true;
  for (let at = 0; at < lines.length; at++) {
    if (!RUST_TEST_ITEM.test(lines[at]!)) continue;
    const first = outline.startOf(at, /^\s*#\[/);
    while (/^\s*#\[.*\]$/.test(lines[at]!) && at + 1 < lines.length) at++;
    const end = outline.endOf(at);
    isTest.fill(true, outline.lineNumber(first), outline.lineNumber(end - 1) + 1);
    isSeparable &&= depthOf(lines[at]!) === 0;
    at = end - 1;
  }
  const part = (wanted: boolean): string => all.filter((_, at) => isTest[at] === wanted).join('\n');
  return { code: part(false), tests: part(true), isSeparable };
}
