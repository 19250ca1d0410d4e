import { Collector, explain, figureOf, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT } from '../endings.ts';

/** A file's own line or, from the verbose reporter, that of one of its tests. */
const FILE = /^ [✓❯↓×] +(.+?\.\w+)(?: \(\d+ tests?\b| > )/;
/** Only the verbose reporter names every test. */
const TEST =
  /^ ([✓×↓□]) +(.+?\.\w+)(?::\d+:\d+)? > (.+?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;
const FAILURE = /^ FAIL +(.+?\.\w+)(?: > (.+)| \[ .* \])$/;

export const vitest: Reader = {
  runner: 'vitest',
  opens: /^ RUN {2}v\d/,
  endings: JAVASCRIPT,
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
      found.test(title, mark === '✓' ? 'passed' : mark === '×' ? 'failed' : 'skipped', testFile);
    }
    if (failingFile) {
      if (message?.length !== 0) message = [];
      const more = { file: failingFile, message, isLoadError: !name };
      if (!shown.has(line)) found.fail(name ?? failingFile, more);
      shown.add(line);
    } else if (file) found.file(file);
    else if (/^ ?Test Files {2}\S/.test(line)) {
      found.filesDue = (found.filesDue ?? 0) + total;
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
      found.filesDue ??= 0;
      found.expectTests(0);
      found.summary();
    } else if (/^ {4,5}Errors {2}\d|^ERROR: Coverage for/.test(line)) found.isCutShort = true;
    else if (/^⎯|^ ❯ /.test(line)) message = undefined;
    else explain(message, line);
    return false;
  };
}
