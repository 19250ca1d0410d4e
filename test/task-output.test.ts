// Results behind a task runner's prefixes, and summaries that no reader knows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { withWholePaths } from '../src/checks/package-files.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { fixture, Project } from './helpers/project.ts';

function readerOf(output, command) {
  const reader = new OutputReader(command);
  const lines = stripVTControlCharacters(output).replaceAll('/project/', '').split('\n');
  for (const line of lines) reader.add(line.trimEnd(), 'stdout');
  return reader;
}
const read = (output, command) => readerOf(output, command).results;
const captured = (name) => fixture(`runners/${name}.txt`);
const behind = (prefix, text) => text.split('\n').map((line) => prefix + line);
const interleaved = (a, b) =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, at) => [a[at] ?? [], b[at] ?? []])
    .flat(2)
    .join('\n');

for (const name of ['turbo', 'turbo-gh', 'pnpm', 'pnpm-nobail', 'nx-stream']) {
  test(`${name}: two packages add up, and the failure keeps its message`, () => {
    const results = read(captured(`tasks/${name}`));
    assert.deepEqual(results.totals[0], { passed: 2, failed: 1, skipped: 1 });
    assert.deepEqual(
      results.failures.map(({ name, message }) => [name, message[0]]),
      [['discounts', "'2 == 3'"]],
    );
    assert.deepEqual([results.hasUnread, results.isCutShort], [false, name === 'pnpm']);
  });
}

test('a task whose output was left out leaves the count open', () => {
  for (const name of ['turbo-quiet', 'nx']) {
    assert.ok(read(captured(`tasks/${name}`)).hasUnread, name);
  }
  assert.ok(read(captured('tasks/turbo-quiet')).isCutShort);
});

test('any two runners are told apart when their lines are mixed', () => {
  const names = ['jest/mixed', 'vitest/mixed', 'mocha/mixed', 'pytest/mixed', 'go/mixed-v'];
  for (const [first, second] of [
    ['web-1  | ', 'api-1  | '],
    ['[0] ', '[1] '],
    ['@shop/web:test:unit: ', '//:test: '],
  ]) {
    for (const [at, name] of names.entries()) {
      const other = names[(at + 1) % names.length];
      const output = interleaved(behind(first, captured(name)), behind(second, captured(other)));
      const { totals, failures, hasUnread } = read(output);
      assert.deepEqual(
        [totals[0], failures.length, hasUnread],
        [{ passed: 4, failed: 2, skipped: 2 }, 2, false],
        `${name} behind ${first}`,
      );
    }
  }
});

test('a log with a new prefix on each line does not hide the tasks around it', () => {
  const log = Array.from({ length: 3000 }, (_, at) => `[10:00:00.${at}] served`).join('\n');
  const lines = behind('web:test: ', captured('jest/mixed'));
  const results = read([...lines.slice(0, 20), log, ...lines.slice(20)].join('\n'));
  assert.deepEqual([results.totals[0].passed, results.failures.length], [2, 1]);
  assert.equal(results.hasUnread, false);
});

test("another step's summary leaves the count open, with or without a known runner", () => {
  const green = captured('jest/green');
  for (const summary of [
    'Files=1, Tests=3,  0 wallclock secs',
    '  3 tests passed',
    'Executed 3 of 3 SUCCESS',
    '[  PASSED  ] 3 tests.',
    'Passed!  - Failed:     0, Passed:     3, Skipped:     0',
    'api:test: 3 scenarios (3 passed)',
  ]) {
    assert.ok(read(`${summary}\n${green}`).hasUnread, summary);
    assert.ok(readerOf(summary).hasUnread, summary);
  }
  for (const other of ['Checked 3 files', '    40 passed', '# 40 passed']) {
    assert.equal(read(`${other}\n${green}`).hasUnread, false, other);
  }
});

test("one package's file does not vouch for another's of the same name", async () => {
  const project = new Project();
  for (const name of ['cart', 'tax']) {
    project.write(`packages/${name}/package.json`, JSON.stringify({ name: `@shop/${name}` }));
    project.write(`packages/${name}/src/index.test.js`, '');
  }
  project.commit();
  const jest = 'PASS src/index.test.js\nTest Suites: 1 passed, 1 total\nTests: 1 passed, 1 total';
  for (const output of [
    behind('@shop/cart:test: ', jest).join('\n'),
    behind('packages/cart test: ', jest).join('\n'),
    `> @shop/cart@1.0.0 test\n${jest}`,
    behind('packages/cart test: ', jest.replace('PASS', 'PASS |unit|')).join('\n'),
  ]) {
    const { runners } = await withWholePaths(read(output), project.root, project.root);
    assert.deepEqual(runners[0].files, ['packages/cart/src/index.test.js']);
  }
});

test("a test's own output leaves no count open, and adds no task", () => {
  const logged = ['40 passed', '[child] 1..1', '[child] ok 1 - inner'];
  for (const [name, command] of [
    ['pytest/mixed'],
    ['vitest/mixed'],
    ['go/mixed-v'],
    ['bun/mixed'],
    ['playwright/mixed'],
    ['mocha/mixed', 'npx mocha test'],
    ['node-test/mixed-node24', 'node --test'],
  ]) {
    const lines = captured(name).replace(/^\n+/, '').split('\n');
    const results = read(lines.toSpliced(1, 0, ...logged).join('\n'), command);
    assert.deepEqual(
      [results.totals[0], results.hasUnread],
      [{ passed: 2, failed: 1, skipped: 1 }, false],
      name,
    );
  }
});

test("a test that prints what looks like ctest's first line hides no result", () => {
  const output = `Test project created\n${captured('mocha/mixed')}`;
  assert.deepEqual(read(output).totals[0], { passed: 2, failed: 1, skipped: 1 });
});
