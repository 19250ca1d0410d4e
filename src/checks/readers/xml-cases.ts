// The test cases in one file of JUnit XML or TRX.
import sax from 'sax';
import type { Counts } from '../../contract/test-results.ts';
import { explain } from '../../ecosystems/failure-message.ts';

export interface XmlCase {
  name: string;
  className?: string;
  file?: string;
  result: keyof Counts;
  message: string[];
  /** The outermost method of its class in a failure's stack trace. */
  method?: string;
}

type Attributes = Record<string, string | undefined>;

interface Format {
  open(tag: string, attributes: Attributes): void;
  text(text: string, tag?: string): void;
  close(tag: string): void;
}

/** Throws for a file that is not well formed. */
export function casesIn(xml: string): XmlCase[] {
  const cases: XmlCase[] = [];
  const parser = sax.parser(true);
  const tags: string[] = [];
  let format: Format | undefined;
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name, attributes }) => {
    format ??= name === 'TestRun' ? trx(cases) : junit(cases);
    tags.push(name);
    format.open(name, attributes as Attributes);
  };
  parser.ontext = parser.oncdata = (text) => format?.text(text, tags.at(-1));
  parser.onclosetag = () => format?.close(tags.pop()!);
  parser.write(xml).close();
  return cases;
}

function explainAll(message: string[], text = ''): void {
  for (const line of text.split('\n', 20)) explain(message, line);
}

/** Surefire's `flakyFailure` and `rerunFailure` are earlier tries, and decide nothing. */
function junit(cases: XmlCase[]): Format {
  let test: XmlCase | undefined;
  return {
    open(tag, { name = '', classname, file, status = '', message }) {
      if (tag === 'testcase') {
        // GoogleTest and CTest mark a disabled test with an attribute alone.
        const result = /^(?:notrun|disabled|skipped)$/.test(status) ? 'skipped' : 'passed';
        test = { name, className: classname, file, result, message: [] };
        cases.push(test);
      } else if (test && (tag === 'failure' || tag === 'error')) {
        test.result = 'failed';
        explainAll(test.message, message);
      } else if (tag === 'skipped' && test?.result === 'passed') test.result = 'skipped';
    },
    text(text) {
      if (test?.result !== 'failed') return;
      if (!test.message.length) explainAll(test.message, text);
      test.method ??= outermostMethod(text, test.className);
    },
    close(tag) {
      if (tag === 'testcase') test = undefined;
    },
  };
}

function outermostMethod(trace: string, className?: string): string | undefined {
  const frames = trace.split('\nCaused by')[0]!.matchAll(/^\s*at (?:\S*\/)?([\w.$]+)\.(\w+)\(/gm);
  return [...frames].findLast(([, owner]) => owner === className)?.[2];
}

/** .NET's format. It lists the results first, and then the definitions that name their classes. */
function trx(cases: XmlCase[]): Format {
  const open: { test: XmlCase; hasRows: boolean }[] = [];
  const byId = new Map<string | undefined, XmlCase[]>();
  /** The results of the test whose definition is being read. */
  let defined: XmlCase[] = [];
  return {
    open(tag, { testName = '', outcome = '', testId, id, className }) {
      if (tag === 'UnitTestResult') {
        // A test with rows of data has a result for each row inside its own.
        if (open.length) open.at(-1)!.hasRows = true;
        const test = { name: testName, result: trxResult(outcome), message: [] };
        open.push({ test, hasRows: false });
        if (!byId.has(testId)) byId.set(testId, []);
        byId.get(testId)!.push(test);
      } else if (tag === 'UnitTest') defined = byId.get(id) ?? [];
      else if (tag === 'TestMethod' && className) {
        // xUnit's names start with the class, and MSTest's do not. An assembly may follow it.
        const [type = ''] = className.split(',');
        for (const test of defined) if (!test.name.startsWith(type)) test.className = type;
      }
    },
    text(text, tag) {
      if (tag === 'Message' && open.length) explainAll(open.at(-1)!.test.message, text);
    },
    close(tag) {
      const closed = tag === 'UnitTestResult' ? open.pop() : undefined;
      if (closed && !closed.hasRows) cases.push(closed.test);
    },
  };
}

function trxResult(outcome: string): keyof Counts {
  if (/^(?:Passed|PassedButRunAborted|Completed|Warning)$/.test(outcome)) return 'passed';
  return /^(?:Failed|Error|Timeout|Aborted)$/.test(outcome) ? 'failed' : 'skipped';
}
