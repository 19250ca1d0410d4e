import type { TestOutcome } from '../../contract/test-results.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../reader.ts';

/** `PASS [ 0.004s] (1/3) shop tests::adds`. Only newer versions print the counter. */
const STATUS = /^ *(?:TRY \d+ )?([A-Z][A-Z\d/ +-]*?) \[[ \d.>s]+\] (?:\([ \d/─-]+\) )?(\S+) (\S.*)/;
const PASSED = /^(?:PASS|LEAK|FLAKY.*|TIMEOUT-PASS|TMPASS)$/;
const FAILED = /FAIL|^(?:FL|SIG|ABORT|TIMEOUT|TMT|SEGV|ABRT|KILL)/;
const SUMMARY = /^ *Summary \[ *[\d.]+s\] (\d+)(\/\d+)? tests? run: (.*)/;
/** The lines that nextest and the test program print around a panic's message. */
const BOILERPLATE =
  /^\s*(?:std(?:out|err) ─|-+ STD|running \d+ test|test \S+ \.{3}|test result:|failures:|thread .* panicked at \S+$|\d+: |note: |Cancell?ing)/;

export const nextest: Reader = {
  runner: 'nextest',
  outranksJunit: true,
  endings: ['.rs'],
  read,
  signs: {
    failedTest: /^ *FAIL \[ *[\d.]+s\] (?:\([ \d/]+\) )?\S+ (\S+)$/,
    red: /^ *Summary \[ *[\d.]+s\] .* run: .*\b[1-9]\d* (?:failed|timed out|exec failed)|^error: test run failed$/,
    green: /^ *Summary \[ *[\d.]+s\] \d+ tests? run: [1-9]\d* passed(?: \(.*\))?, \d+ skipped$/,
  },
};

function read(found: Collector): LineReader {
  /** A test is listed again for each retry, and after the summary. Its last status counts. */
  const tests = new Map<string, { outcome: TestOutcome; message: string[] }>();
  let message: string[] | undefined;
  /** Set from the summary on: the failures that have been collected already. */
  let collected: Set<string> | undefined;

  function addStatus(status: string, binary: string, name: string): void {
    const isFailed = !PASSED.test(status) && FAILED.test(status);
    if (!isFailed && !PASSED.test(status) && status !== 'SKIP') return;
    const id = `${binary} ${name}`;
    if (collected) {
      // A quiet profile names a failure only here.
      if (isFailed && !collected.has(id)) found.fail(name, { file: binary });
      return;
    }
    if (!tests.has(id)) {
      if (status !== 'SKIP') found.name(name);
      tests.set(id, { outcome: found.test(name, 'skipped', binary), message: [] });
    }
    const test = tests.get(id)!;
    if (status !== 'SKIP') test.outcome.result = isFailed ? 'failed' : 'passed';
    test.message = [];
    message = isFailed ? test.message : undefined;
  }

  function addSummary(ran: number, text: string): void {
    const passed = figureOf(text, 'passed');
    found.summary({ passed, failed: ran - passed, skipped: figureOf(text, 'skipped') });
    found.expectNames(ran);
    found.expectTests(ran);
    collected = new Set();
    for (const [id, { outcome, message }] of tests) {
      if (outcome.result !== 'failed') continue;
      found.fail(outcome.name, { file: outcome.file, message });
      collected.add(id);
    }
    tests.clear();
    message = undefined;
  }

  return (line) => {
    const [, ran, outOf, totals] = SUMMARY.exec(line) ?? [];
    const [, status, binary, name] = STATUS.exec(line) ?? [];
    if (ran) {
      addSummary(Number(ran), totals!);
      found.isCutShort ||= outOf !== undefined;
    } else if (status) addStatus(status, binary!, name!);
    else if (/^ *Starting \d+ tests? across /.test(line)) collected = undefined;
    else if (/^\s*stack backtrace:/.test(line)) message = undefined;
    else if (/^\s*test result:/.test(line)) message?.splice(0);
    else if (!BOILERPLATE.test(line)) explain(message, line);
    const isClosing = status !== undefined || /^error: test run failed|were not run due/.test(line);
    // A failing test program prints its own `test result:`, which must not count as an unknown runner's.
    const isInner = tests.size > 0 && /^\s+test result:/.test(line);
    return ran !== undefined || isInner || (collected !== undefined && isClosing);
  };
}
