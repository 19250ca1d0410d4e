import { type Counts, noTests } from '../../contract/test-results.ts';
import { foldersAbove } from '../../text/folders.ts';
import { parseJsonObject } from '../../text/json.ts';
import { type Collector, explain, type LineReader, type Reader } from '../reader.ts';

const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/;
/** A package's result: `ok`, `FAIL` or `?`, its path, and a time or a remark, with tabs between. */
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/;
/** When coverage is on, this stands in place of `[no test files]`. */
const UNTESTED = /^\t(\S+)\t\tcoverage: .*/;
/** Stands above the compiler's errors, as in `# shop/cart [shop/cart.test]`. */
const BUILDING = /^# (\S+?)(?:_test)?(?: \[\S+\.test\])?$/;
const BUILD_ERROR = /^\S+\.go:\d+:\d+: /;
const KEYS = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

export const goTest: Reader = {
  runner: 'go test',
  opens: /^=== RUN {3}Test/,
  endings: ['.go'],
  read,
  // `=== FAIL`, `✖` and `DONE` are gotestsum's.
  signs: {
    failedTest:
      /^(?: *--- FAIL:|=== FAIL: \S+) (\S+) \([\d.]+s\)|^FAIL \S+\.(Test\S+) \(|^✖ {2}\S+ \([\d.]+m?s\)$|^\{"Time":.*"Action":"fail"/,
    red: /^FAIL\s+\S+\s+(?:[\d.]+s|\[build failed\])$|^FAIL$|^DONE \d+ tests?,.* \d+ (?:failure|error)s?\b/,
    green:
      /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^DONE [1-9]\d* tests?(?:, \d+ skipped)? in |^\{"Time":.*"Action":"pass"/,
    ofPart: /^(?!DONE)/,
    bare: { line: /^FAIL$/, above: /^(?:ok|\?|FAIL)\s+\S+\s/ },
  },
};

/** The compiler's errors, by package. The two streams share them, as the result is on the other one. */
const buildErrors = new WeakMap<Collector, Map<string, string[]>>();

function buildErrorsOf(found: Collector, path: string): string[] {
  const byPackage = buildErrors.get(found) ?? new Map<string, string[]>();
  const lines = byPackage.get(path) ?? [];
  buildErrors.set(found, byPackage.set(path, lines));
  return lines;
}

function read(found: Collector): LineReader {
  /** `go test -json` mixes the lines of packages, and says whose each is. Plain output has one. */
  const packages = new Map<string, Package>();
  let tests = newPackage();
  let message: string[] | undefined;
  let building: string | undefined;

  function addResult(result: keyof typeof KEYS, name: string): void {
    found.name(name);
    tests.results.push([name, KEYS[result]]);
    tests.all[KEYS[result]]++;
    if (!name.includes('/')) tests.topLevel[KEYS[result]]++;
    // With -v a test's output comes before its result, and without it, after.
    message = result === 'FAIL' ? (tests.output.get(name) ?? []) : undefined;
    if (message) tests.failed.set(name, message);
    tests.output.delete(name);
  }

  function endPackage(hasFailed: boolean, file: string, remark: string): void {
    // A test that failed only through a subtest such as `TestCart/adds` is no failure of its own.
    const parents = new Set([...tests.failed.keys()].flatMap(foldersAbove));
    for (const [name, lines] of tests.failed) {
      if (!parents.has(`${name}/`) || lines.length) found.fail(name, { file, message: lines });
    }
    if (hasFailed && !tests.failed.size) {
      found.fail(file, { file, isLoadError: true, message: buildErrorsOf(found, file) });
    }
    const isCounted = tests.isVerbose || /\[(?:no test|build failed|setup failed)/.test(remark);
    found.lacksTotals ||= !isCounted;
    found.expectNames(isCounted ? 0 : Infinity);
    for (const [name, result] of tests.results) found.test(name, result, file);
    found.expectTests(isCounted ? 0 : Infinity);
    found.summary(tests.all, tests.topLevel);
    Object.assign(tests, newPackage());
    message = undefined;
  }

  return (printed) => {
    const [line, owner] = printed.startsWith('{"Time":') ? readEvent(printed) : [printed, ''];
    tests = packages.get(owner) ?? newPackage();
    packages.set(owner, tests);
    const [, result, name] = RESULT.exec(line) ?? [];
    const [, ending, path, remark] =
      PACKAGE.exec(line.replace(UNTESTED, '?   \t$1\t[no test files]')) ?? [];
    const running = /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(line)?.[1];
    building = BUILDING.exec(line)?.[1] ?? building;
    if (building && BUILD_ERROR.test(line)) explain(buildErrorsOf(found, building), line);
    else if (result) addResult(result as keyof typeof KEYS, name!);
    else if (ending) endPackage(ending === 'FAIL', path!, remark!);
    else if (running) {
      tests.isVerbose = true;
      message = tests.output.get(running) ?? [];
      tests.output.set(running, message);
    } else if (line.startsWith('panic: ')) {
      found.isCutShort = true;
      explain(message, line);
    } else if (line.startsWith('    ')) explain(message, line);
    return ending !== undefined;
  };
}

interface Package {
  /** With and without subtests. */
  all: Counts;
  topLevel: Counts;
  results: [name: string, result: keyof Counts][];
  /** The lines of each test that is running, and of each that has failed. */
  output: Map<string, string[]>;
  failed: Map<string, string[]>;
  isVerbose: boolean;
}

function newPackage(): Package {
  const counts = { all: noTests(), topLevel: noTests() };
  return { ...counts, results: [], output: new Map(), failed: new Map(), isVerbose: false };
}

/** `go test -json` wraps the same lines. Another program's log may start alike, with other types. */
function readEvent(line: string): [output: string, owner: string] {
  const { Output, Package = '' } =
    parseJsonObject<{ Output: unknown; Package: string }>(line) ?? {};
  return [typeof Output === 'string' ? Output.trimEnd() : '', Package];
}
