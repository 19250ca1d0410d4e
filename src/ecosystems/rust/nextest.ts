import type { Failure, TestOutcome } from '../../contract/test-results.ts';
import { Collector, explain, figureOf, type LineReader, type Reader } from '../reader.ts';

/** The status, the time, a counter in newer versions, the binary and the test. */
const STATUS = /^ *(?:TRY \d+ )?([A-Z][A-Z\d/ +-]*?) \[[ \d.>s]+\] (?:\([ \d/─-]+\) )?(\S+) (\S.*)/;
const PASSED = /^(?:PASS|LEAK|FLAKY.*|TIMEOUT-PASS|TMPASS)$/;
const FAILED = /FAIL|^(?:FL|SIG|ABORT|TIMEOUT|TMT|SEGV|ABRT|KILL)/;
const SUMMARY = /^ *Summary \[ *[\d.]+s\] (\d+)(\/\d+)? tests? run: (.*)/;
/** What the test's own harness prints around the panic. */
const FRAME =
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
  let listedAfter: Set<string> | undefined;

  function addStatus(status: string, binary: string, name: string): void {
    const isFailed = !PASSED.test(status) && FAILED.test(status);
    if (!isFailed && !PASSED.test(status) && status !== 'SKIP') return;
    const id = `${binary} ${name}`;
    if (listedAfter) {
      // A quiet profile names a failure only here.
      if (isFailed && !listedAfter.has(id)) found.fail(name, { file: binary });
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
    found.namesDue = (found.namesDue ?? 0) + ran;
    found.expectTests(ran);
    const failures = [...tests.values()]
      .filter(({ outcome }) => outcome.result === 'failed')
      .map(({ outcome: { name, file }, message }): Failure => found.fail(name, { file, message }));
    listedAfter = new Set(failures.map(({ file, name }) => `${file} ${name}`));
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
    else if (/^ *Starting \d+ tests? across /.test(line)) listedAfter = undefined;
    else if (/^\s*stack backtrace:/.test(line)) message = undefined;
    else if (/^\s*test result:/.test(line)) message?.splice(0);
    else if (!FRAME.test(line)) explain(message, line);
    const isClosing = status !== undefined || /^error: test run failed|were not run due/.test(line);
    // A failing test's own summary is no other runner's.
    const isInner = tests.size > 0 && /^\s+test result:/.test(line);
    return ran !== undefined || isInner || (listedAfter !== undefined && isClosing);
  };
}
