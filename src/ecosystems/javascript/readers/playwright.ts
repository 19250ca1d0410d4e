// Playwright's list, line and dot reporters. They end alike, and only that end tells what failed.
import { type Counts, type Failure, noTests } from '../../../contract/test-results.ts';
import { type Collector, explain, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';

/** `[chromium] › cart.spec.ts:3:5 › adds`: the project, the file and the title. */
const TEST = /^(\[.+?\] › )?(.+?\.\w+):\d+:\d+ › (.+?)(?: ─*)?$/;
/** The list reporter's `✓  1 TEST (2ms)`. On a Windows console the marks are `ok` and `x`. */
const LISTED = /^ {2}(✓|✘|-|ok|x) +\d+ (.+?)(?: \(retry #\d+\))?(?: \([\d.]+(?:ms|[smh])\))?$/;
/** The line reporter's `[1/3] TEST`. */
const STARTED = /^\[\d+\/\d+\] (?:\(retries\) )?(.+?)(?: \(retry #\d+\))?$/;
const TOTAL =
  /^ {2}(\d+) (failed|interrupted|flaky|skipped|did not run|passed)(?: \([\d.]+\w+\))?$/;

export const playwright: Reader = {
  runner: 'Playwright',
  opens: /^Running \d+ tests? using \d/,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    // No `failedTest`: a test with a cross may yet pass on a retry, and a numbered one may be flaky.
    red: /^(?: {2})?[1-9]\d* failed$/,
    green: /^(?: {2})?\d+ passed \([\d.]+(?:ms|[smh])\)$/,
    ofPart: /passed \(/,
  },
};

function read(found: Collector): LineReader {
  let run: Run | undefined;
  return (line) => {
    const due = /^Running (\d+) tests? using \d+ workers?(?:, shard .*)?$/.exec(line)?.[1];
    if (due) run = new Run(found, Number(due));
    else if (line === 'Error: No tests found') {
      found.noTestsFound();
    }
    return run?.read(line);
  };
}

/** `id` also has the line, by which two tests of one name differ. */
function testIn(text = ''): { id: string; name: string; file: string } | undefined {
  const [, project = '', file, title] = TEST.exec(text) ?? [];
  return file ? { id: text.replace(/ ─*$/, ''), name: project + title, file } : undefined;
}

class Run {
  readonly #found: Collector;
  /** The tests that no total has counted yet. */
  #due: number;
  /** By test, the mark of its last try. The line reporter gives none. */
  readonly #marks = new Map<string, string | undefined>();
  readonly #messages = new Map<string, string[]>();
  readonly #failed = new Set<string>();
  #message?: Failure['message'];
  /** The last total's word, such as `failed`. The tests that it counts are listed below it. */
  #group?: string;
  readonly #totals = noTests();
  readonly #withoutFlaky = noTests();
  #isOver = false;

  constructor(found: Collector, due: number) {
    this.#found = found;
    this.#due = due;
  }

  /** Gives true for a line of the closing summary. */
  read(line: string): boolean {
    const [, figure, group] = TOTAL.exec(line) ?? [];
    const recapped = this.#group && testIn(/^ {4}(\S.*)/.exec(line)?.[1]);
    if (/^ {2}\d+ errors? (?:was|were) not a part of any test/.test(line)) {
      this.#found.isCutShort = true;
      return true;
    }
    if (recapped) this.#addRecapped(recapped.id);
    else if (group && this.#due > 0) this.#addTotal(group, Number(figure));
    else {
      this.#group = undefined;
      if (!this.#isOver) this.#readProgress(line);
      return false;
    }
    const isRecapWhole = this.#failed.size >= this.#totals.failed;
    if (this.#due <= 0 && isRecapWhole && !this.#isOver) this.#end();
    return true;
  }

  #readProgress(line: string): void {
    const [, mark, listed] = LISTED.exec(line) ?? [];
    const test = testIn(listed ?? STARTED.exec(line)?.[1]);
    const explained = testIn(/^ {2}\d+\) (.+)/.exec(line)?.[1]);
    if (test) this.#marks.set(test.id, mark);
    else if (explained) {
      this.#message = [];
      this.#messages.set(explained.id, this.#message);
    } else if (/^ {4}(?:Error Context:|attachment #|Retry #)/.test(line)) this.#message = undefined;
    else explain(this.#message, line);
  }

  #addTotal(group: string, figure: number): void {
    const result = resultOf(group);
    this.#group = group;
    this.#due -= figure;
    this.#totals[result] += figure;
    if (group !== 'flaky') this.#withoutFlaky[result] += figure;
    this.#found.isCutShort ||= group === 'interrupted' || group === 'did not run';
  }

  #addRecapped(id: string): void {
    if (this.#group !== 'failed') return;
    const { name, file } = testIn(id)!;
    // The heading of an error goes on with the step that failed.
    const [, message = []] =
      [...this.#messages].find(([heading]) => `${heading} › `.startsWith(`${id} › `)) ?? [];
    // `--repeat-each` names one test several times.
    this.#failed.add(this.#failed.has(id) ? `${id} ${this.#failed.size}` : id);
    this.#found.fail(name, { file, message });
  }

  #end(): void {
    const found = this.#found;
    const { passed, failed, skipped } = found.summary(this.#totals, this.#withoutFlaky);
    this.#isOver = true;
    found.expectTests(passed + failed);
    found.expectNames(passed + failed);
    found.expectFiles(this.#marks.size < passed + failed ? Infinity : 0);
    for (const [id, mark] of this.#marks) {
      const { name, file } = testIn(id)!;
      const hasPassed = mark ? mark === '✓' || mark === 'ok' : skipped === 0;
      found.name(name);
      found.file(file);
      if (this.#failed.has(id)) found.test(name, 'failed', file);
      else if (hasPassed) found.test(name, 'passed', file);
      else if (mark) {
        found.test(name, 'skipped', file);
        // The totals count a test that fails as `test.fail()` expects among the passes.
        if (mark !== '-') found.expectTests(-1);
      }
    }
  }
}

function resultOf(group: string): keyof Counts {
  if (group === 'passed' || group === 'flaky') return 'passed';
  return group === 'failed' ? 'failed' : 'skipped';
}
