import type { Counts } from '../../../contract/test-results.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';

/** A file's own line or, from the verbose reporter, that of one of its tests. */
const FILE = /^ [✓❯↓×] +(.+?\.\w+)(?: \(\d+ tests?\b| > )/;
/** ` ✓ cart.test.js > cart > adds 2ms`. Only the verbose reporter names every test. */
const TEST =
  /^ ([✓×↓□]) +(.+?\.\w+)(?::\d+:\d+)? > (.+?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;
const RESULTS: Record<string, keyof Counts> = { '✓': 'passed', '×': 'failed' };
/** A failed test, or with `[ cart.test.js ]` in place of its name, a file that could not be loaded. */
const FAILURE = /^ FAIL +(.+?\.\w+)(?: > (.+)| \[ .* \])$/;

export const vitest: Reader = {
  runner: 'vitest',
  opens: /^ RUN {2}v\d/,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest:
      /^ ?FAIL {2}.+?\.[cm]?[jt]sx?(?: > (.+)| \[ .* \])$|^ ?❯ .+\.[cm]?[jt]sx? \(\d+ tests? \| \d+ failed/,
    red: /^ *(?:Test Files|Tests) {2}[1-9]\d* failed.* \(\d+\)$/,
    green: /^ *Tests {2}\d+ passed.* \(\d+\)$/,
  },
};

function read(found: Collector): LineReader {
  /** Tests that fail alike are listed together, above one message. */
  let message: string[] | undefined;
  let isAfterFiles = false;
  const shown = new Set<string>();

  return (line) => {
    const [, failingFile, name] = FAILURE.exec(line) ?? [];
    const file = FILE.exec(line)?.[1];
    const total = Number(/\((\d+)\)$/.exec(line)?.[1] ?? 0);
    const [, mark, testFile, title] = TEST.exec(line) ?? [];
    if (title) {
      found.test(title, RESULTS[mark!] ?? 'skipped', testFile);
    }
    if (failingFile) {
      if (message?.length !== 0) message = [];
      const more = { file: failingFile, message, isLoadError: !name };
      if (!shown.has(line)) found.fail(name ?? failingFile, more);
      shown.add(line);
    } else if (file) found.file(file);
    else if (/^ ?Test Files {2}\S/.test(line)) {
      found.expectFiles(total);
      found.isCutShort ||= figureOf(line, 'passed', 'failed', 'skipped') < total;
      isAfterFiles = true;
      return true;
    } else if (isAfterFiles && /^ {5,6}Tests {2}\S/.test(line)) {
      const [passed, failed] = [figureOf(line, 'passed'), figureOf(line, 'failed')];
      found.summary(
        { passed, failed, skipped: figureOf(line, 'skipped', 'todo', 'expected fail') },
        { passed, failed, skipped: figureOf(line, 'skipped') },
      );
      found.expectTests(passed + failed);
      isAfterFiles = false;
      return true;
    } else if (line.startsWith('No test files found')) {
      found.noTestsFound();
    } else if (/^ {4,5}Errors {2}\d|^ERROR: Coverage for/.test(line)) found.isCutShort = true;
    else if (/^⎯|^ ❯ /.test(line)) message = undefined;
    else explain(message, line);
    return false;
  };
}
