// TAP, as node:test, tape, mocha and bats print it.
import { type Counts, type Failure, noTests } from '../../../contract/test-results.ts';
import { type Collector, explain, type LineReader, type Reader } from '../../reader.ts';

/** A point is TAP's word for a test's line: `not ok 2 - discounts # TODO`. */
const POINT = /^( *)(not )?ok(?: +(\d+))?(?: +-)?(?: +(.*))?$/;
const DIRECTIVE = /\s*(?<!\\)#\s*(skip|todo|time=).*/i;
const TOTAL = /^# (tests|suites|pass|fail|cancelled|skipped|skip|todo) +(\d+)$/;

/** The keys of a diagnostic that say what went wrong, and not where or how fast. */
const MESSAGE_KEY = /^ *(?:error|message|expected|actual|operator):(?: [|>]-?$)?/;

/** A command that runs only node:test, as npm echoes it: `> node --test`. */
export const RUNS_NODE_TEST = /^[>$] (?:node|tsx) (?:[^;&|]* )?--test(?: [^;&|]*)?$/;

export const tap: Reader = {
  runner: 'TAP',
  opens: RUNS_NODE_TEST,
  read,
  signs: {
    failedTest: /^ *not ok \d+ (?:- )?(?!.*# *(?:TODO|SKIP|todo|skip))(.+)/,
    red: /^# (?:fail|cancelled) +[1-9]\d*$/,
    green: /^# (?:fail +0|ok)$/,
  },
};

function read(found: Collector): LineReader {
  const suites: { depth: number; name: string; failuresBefore: number }[] = [];
  const diagnostic = new Diagnostic();
  let points = noTests();
  let totals: Counts | undefined;
  let lastDepth = 0;
  /** A `describe` with no test in it passes as a test would. Only its diagnostic tells them apart. */
  let mayBeEmptySuite = false;
  /** Totals count only straight after the plan. Anywhere else they are a test's own output. */
  let isAfterPlan = false;
  /** The plan, such as `1..3`, came before the tests, as it does from bats. */
  let isPlanFirst = false;

  function addPoint(depth: number, hasFailed: boolean, number: string, text: string): void {
    while ((suites.at(-1)?.depth ?? -1) > depth) suites.pop();
    const own = suites.at(-1)?.depth === depth ? suites.pop() : undefined;
    const title = text.replace(DIRECTIVE, '').replace(/\\([#\\])/g, '$1') || `test ${number}`;
    const name = [...suites.map((suite) => suite.name), title].join(' > ');
    const isSkipped = /^(?:skip|todo)/i.test(DIRECTIVE.exec(text)?.[1] ?? '');
    // A point that closes deeper ones is their suite. It may still have failed by itself.
    const isSuite = depth < lastDepth;
    const isExplained = isSuite && found.failures.length > (own?.failuresBefore ?? 0);
    lastDepth = depth;
    mayBeEmptySuite = !isSuite && !hasFailed && !isSkipped;
    if (!isSuite) {
      const result = resultOf(hasFailed, isSkipped);
      found.name(name);
      // node:test gives the file of a failure only, and a test must read the same when it passes.
      found.test(name, result);
      points[result]++;
    }
    diagnostic.follow(hasFailed && !isSkipped && !isExplained ? found.fail(name) : undefined);
  }

  function addPlan(count: number): void {
    const isEmpty = points.passed + points.failed + points.skipped === 0;
    found.expectNames(0);
    found.expectTests(0);
    isPlanFirst = isEmpty && count > 0;
    totals = undefined;
    found.summary(points);
    if (!isPlanFirst) points = noTests();
  }

  function addTotal(key: string, figure: number): void {
    // The runner's totals become the plain reading, and the counted points the other.
    if (key === 'tests') {
      totals = noTests();
      found.summaries.at(-1)![0] = totals;
    } else if (totals) addNodeTotal(totals, key, figure);
  }

  return (line) => {
    if (mayBeEmptySuite && /^ +type: 'suite'$/.test(line)) {
      found.tests.pop();
      mayBeEmptySuite = false;
    }
    const isInDiagnostic = diagnostic.read(line);
    if (isInDiagnostic || !line) return false;
    const [, key, figure] = (isAfterPlan && TOTAL.exec(line)) || [];
    const plan = /^1\.\.(\d+)(?: #.*)?$/.exec(line);
    if (key) addTotal(key, Number(figure));
    // A second plan after one that came first starts another run.
    if (plan && isPlanFirst) points = noTests();
    if (plan) addPlan(Number(plan[1]));
    isAfterPlan = Boolean(key) || (plan !== null && !isPlanFirst);
    if (key || plan) return true;

    if (line.startsWith('Bail out!')) found.isCutShort = true;
    const [, margin, suite] = /^( *)# Subtest: (.*)/.exec(line) ?? [];
    if (suite) {
      suites.push({ depth: margin!.length, name: suite, failuresBefore: found.failures.length });
    }
    const [, indent, not, number = '', text = ''] = POINT.exec(line) ?? [];
    // Go starts a package's line with "ok" too, and a tab.
    if (indent !== undefined && !text.includes('\t')) {
      addPoint(indent.length, Boolean(not), number, text);
    } else diagnostic.addPlain(line);
    return false;
  };
}

function resultOf(hasFailed: boolean, isSkipped: boolean): keyof Counts {
  if (isSkipped) return 'skipped';
  return hasFailed ? 'failed' : 'passed';
}

/** node:test prints the same totals in TAP and in its own format. */
export function addNodeTotal(totals: Counts, key: string, figure: number): void {
  if (key === 'pass') totals.passed += figure;
  if (key === 'fail' || key === 'cancelled') totals.failed += figure;
  if (key.startsWith('skip') || key === 'todo') totals.skipped += figure;
}

/** The YAML block after a point. Nothing in it is TAP, not even `ok: true`. */
class Diagnostic {
  #failure?: Failure;
  #mayOpen = false;
  #margin?: string;
  #isInMessage = false;

  /** Call it at each point. A block that follows explains `failure`, if there is one. */
  follow(failure?: Failure): void {
    this.#failure = failure;
    this.#mayOpen = true;
  }

  /** Gives true for a line of the block. */
  read(line: string): boolean {
    const margin = this.#margin;
    if (margin === undefined) {
      if (this.#mayOpen) this.#margin = /^( +)---$/.exec(line)?.[1];
      this.#mayOpen = false;
      return this.#margin !== undefined;
    }
    const hasLeft = line !== '' && !line.startsWith(margin);
    if (hasLeft || line === `${margin}...`) this.#margin = this.#failure = undefined;
    else if (this.#failure) this.#readEntry(line.slice(margin.length), this.#failure);
    return !hasLeft;
  }

  /** mocha and bats explain a failure in indented lines, or in comments. */
  addPlain(line: string): void {
    if (/^ |^# (?!Subtest|tests \d|pass \d|fail \d)/.test(line)) {
      explain(this.#failure?.message, line.replace(/^#/, ''));
    } else if (line) this.#failure = undefined;
  }

  #readEntry(line: string, failure: Failure): void {
    // The quotes are JavaScript's, so each backslash of a Windows path is doubled.
    const file = /^location: '(.*?)(?::\d+)*'$/.exec(line)?.[1]?.replace(/\\+/g, '\\');
    if (file) Object.assign(failure, { file, isLoadError: file === failure.name });
    if (/^ {0,2}\w+:/.test(line)) this.#isInMessage = MESSAGE_KEY.test(line);
    if (this.#isInMessage) explain(failure.message, line.replace(/^error:(?: [|>]-?$)?/, ''));
  }
}
