import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import sax from 'sax';
import { LIMITS } from '../../contract/limits.ts';
import type { Counts, TestResults } from '../../contract/test-results.ts';
import { Collector, explain, resultsOf } from '../../ecosystems/reader.ts';

/** Gives a function that reads the files written since. An older one says nothing of this run. */
export function watchJunit(
  root: string,
  cwd: string,
  pattern: string,
): () => TestResults | undefined {
  const before = findFiles(cwd, pattern);
  return () => {
    const written = [...findFiles(cwd, pattern)].filter(([file, at]) => before.get(file) !== at);
    return readJunit(
      root,
      written.map(([file]) => file),
    );
  };
}

/** Each file that a path or glob names, with the time of its last change. */
function findFiles(cwd: string, pattern: string): Map<string, number> {
  const { base, glob, isGlob } = picomatch.scan(pattern);
  const files = isGlob
    ? filesMatching(path.resolve(cwd, base), glob)
    : [path.resolve(cwd, pattern)].filter((file) => existsSync(file));
  return new Map(files.map((file) => [file, statSync(file).ctimeMs]));
}

function filesMatching(folder: string, glob: string): string[] {
  if (!existsSync(folder)) return [];
  const matches = picomatch(glob, { dot: true });
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => matches(name.replaceAll(path.sep, '/')))
    .map((name) => path.join(folder, name));
}

/** Counts test cases, as the totals on suites differ between writers. Nothing if a file is bad. */
function readJunit(root: string, files: string[]): TestResults | undefined {
  if (!files.length || files.some((file) => statSync(file).size > LIMITS.junitBytes)) {
    return undefined;
  }
  const found = new Collector();
  const counts = found.summary();
  found.namesDue = 0;
  found.expectTests(0);
  try {
    for (const file of files) {
      // Some writers give absolute paths, which would differ from one checkout to the next.
      const xml = readFileSync(file, 'utf8').replaceAll(root + path.sep, '');
      parserFor(found, counts).write(xml).close();
    }
  } catch {
    return undefined;
  }
  return resultsOf([[{ runner: 'JUnit' }, found]]);
}

function parserFor(found: Collector, counts: Counts): sax.SAXParser {
  const parser = sax.parser(true);
  let test: Record<string, string> = {};
  let result: keyof Counts = 'passed';
  let message: string[] = [];

  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = (tag) => {
    const attributes = tag.attributes as Record<string, string>;
    if (tag.name === 'testcase') {
      // GoogleTest and CTest mark a disabled test with an attribute alone.
      const hasNotRun = /^(?:notrun|disabled|skipped)$/.test(attributes.status ?? '');
      [test, result, message] = [attributes, hasNotRun ? 'skipped' : 'passed', []];
    } else if (tag.name === 'failure' || tag.name === 'error') {
      result = 'failed';
      for (const line of attributes.message?.split('\n') ?? []) explain(message, line);
    } else if (tag.name === 'skipped' && result === 'passed') result = 'skipped';
  };
  parser.ontext = parser.oncdata = (text) => {
    if (result !== 'failed' || message.length) return;
    for (const line of text.split('\n', 20)) explain(message, line);
  };
  parser.onclosetag = (tag) => {
    if (tag !== 'testcase') return;
    const name = [...new Set([test.classname, test.name])].filter(Boolean).join(' > ');
    counts[result]++;
    found.name(name);
    found.test(name, result, test.file);
    if (result === 'failed') found.fail(name, { file: test.file, message });
    result = 'passed';
  };
  return parser;
}
