import { LIMITS } from '../../contract/limits.ts';
import type { TestOutcome } from '../../contract/test-results.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../reader.ts';

const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ignored)?/;
const SUMMARY = /^test result: \w+\. \d+ passed; \d+ failed; \d+ ignored;/;

export const cargoTest: Reader = {
  runner: 'cargo test',
  opens: /^running \d+ tests?$/,
  endings: ['.rs'],
  read,
  signs: {
    failedTest: /^test (.+) \.{3} FAILED$/,
    red: /^test result: FAILED\. \d+ passed;|^error: (?:doc)?test failed, to rerun|^error: \d+ targets? failed/,
    green: /^test result: ok\. \d+ passed;/,
    ofPart: /^test result/,
  },
};

function read(found: Collector): LineReader {
  const messages = new Map<string, string[]>();
  const outcomes = new Map<string, TestOutcome>();
  let message: string[] | undefined;
  let isInList = false;

  return (line) => {
    const [, name, ignored] = RESULT.exec(line) ?? [];
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const listed = isInList ? /^ {4}(\S.*)/.exec(line)?.[1] : undefined;
    isInList = line === 'failures:' || listed !== undefined;

    if (SUMMARY.test(line)) {
      const [passed, failed] = [figureOf(line, 'passed'), figureOf(line, 'failed')];
      found.summary({ passed, failed, skipped: figureOf(line, 'ignored') });
      found.expectNames(passed + failed);
      found.expectTests(passed + failed);
      outcomes.clear();
      messages.clear();
      message = undefined;
      return true;
    }
    if (name) {
      found.name(name);
      // A doctest's name has its line, which moves with any edit.
      const stable = name.replace(/ \(line \d+\)/, '');
      // With --nocapture a test's output stands where its result would, so the closing list decides.
      outcomes.set(name, found.test(stable, ignored ? 'skipped' : 'passed'));
    } else if (listed) {
      found.fail(listed, { message: messages.get(listed) ?? [] });
      const outcome = outcomes.get(listed);
      if (outcome) outcome.result = 'failed';
    } else if (heading && messages.size < LIMITS.namedFailures) {
      message = [];
      messages.set(heading, message);
    } else if (isInList || line === 'stack backtrace:') message = undefined;
    // cargo stops at the first target that fails. With --no-fail-fast it goes on, and then counts them.
    else if (/^error: (?:doc)?test failed/.test(line)) found.isCutShort = true;
    else if (/^error: \d+ targets? failed/.test(line)) found.isCutShort = false;
    else if (!/^thread .* panicked at \S+$/.test(line)) explain(message, line);
    return false;
  };
}
