// node:test's own format, which is its default from Node 23 on.
import type { Counts, Failure } from '../../../contract/test-results.ts';
import { type Collector, explain, Headings, type LineReader, type Reader } from '../../reader.ts';
import { JAVASCRIPT_ENDINGS } from '../endings.ts';
import { addNodeTotal, RUNS_NODE_TEST } from './tap.ts';

/** `✔ adds (0.4ms)`, perhaps with a directive such as `# TODO`. `▶` with no time opens a suite. */
const RESULT = /^( *)([✔✖﹣⚠▶]) (.*?)( \([\d.]+ms\))?( # .*)?$/;
const TOTAL = /^ℹ (tests|suites|pass|fail|cancelled|skipped|todo) (\d+)$/;

export const nodeSpec: Reader = {
  runner: 'node:test',
  opens: RUNS_NODE_TEST,
  endings: JAVASCRIPT_ENDINGS,
  read,
  signs: {
    failedTest: /^ *✖ (\S.*) \([\d.]+ms\)$/,
    red: /^ℹ (?:fail|cancelled) [1-9]\d*$/,
    green: /^ℹ fail 0$/,
  },
};

function read(found: Collector): LineReader {
  let totals: Counts | undefined;
  let isInRecap = false;
  let file: string | undefined;
  let failure: Failure | undefined;

  const suites = new Headings();
  let lastIndent = 0;
  /** The recap gives a failed test's title without its suites. */
  const failed: { title: string; name: string }[] = [];

  function addResult(indent: number, mark: string, title: string, isSkipped: boolean): void {
    const name = [...suites.titlesAbove(indent), title].join(' > ');
    const closesSuite = indent < lastIndent;
    lastIndent = indent;
    if (mark === '✖' && !isSkipped) failed.push({ title, name });
    // Node's totals count a test that has subtests. Here it is only their suite, so one fewer is due.
    if (closesSuite) found.expectTests(-1);
    else if (isSkipped) found.test(name, 'skipped');
    else found.test(name, mark === '✔' ? 'passed' : 'failed');
  }

  function fullNameOf(title: string): string {
    const at = failed.findIndex((each) => each.title === title);
    return at < 0 ? title : failed.splice(at, 1)[0]!.name;
  }

  return (line) => {
    const [, key, figure] = TOTAL.exec(line) ?? [];
    if (key === 'tests') totals = found.summary();
    else if (key && totals) {
      addNodeTotal(totals, key, Number(figure));
      if (key === 'pass' || key === 'fail') found.expectTests(Number(figure));
      if (key === 'pass') found.expectNames(Number(figure));
    } else totals = undefined;
    if (totals) return true;

    const place = /^test at (.*?)(?::\d+)*$/.exec(line)?.[1];
    const [, indent, mark, name = '', duration, directive] = RESULT.exec(line) ?? [];
    if (line === '✖ failing tests:') isInRecap = true;
    else if (isInRecap && place) file = place;
    else if (isInRecap && indent === '' && file) {
      // The recap also has the tests that are marked as to do.
      const hasFailed = mark === '✖' && !directive;
      const isLoadError = name === file;
      failure = hasFailed ? found.fail(fullNameOf(name), { file, isLoadError }) : undefined;
      file = undefined;
    } else if (isInRecap && !/^\S/.test(line)) explain(failure?.message, line);
    else {
      isInRecap = false;
      if (!mark) return false;
      found.name(name);
      if (mark === '▶' && !duration) suites.add(indent!.length, name);
      else addResult(indent!.length, mark, name, mark === '﹣' || directive !== undefined);
    }
    return false;
  };
}
