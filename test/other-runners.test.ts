// What the readers make of the real output of RSpec, PHPUnit and ctest.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { ranNoTest } from '../src/contract/test-results.ts';
import { readExcerpt } from '../src/ecosystems/excerpt.ts';
import { showsLoadError } from '../src/ecosystems/failures.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { fixture } from './helpers/project.ts';

function captured(name) {
  const reader = new OutputReader();
  for (const line of fixture(`runners/${name}.txt`).split('\n')) {
    reader.add(line.trimEnd(), 'stdout');
  }
  return reader.results;
}
const totalsOf = (results) => Object.values(results.totals[0] ?? {});
const namesOf = (results) => results.failures.map(({ name }) => name);

for (const [name, failing, message] of [
  ['rspec/mixed', 'cart with a code discounts', /^expected: 90,got: 100/],
  ['rspec/mixed-documentation', 'cart with a code discounts', /^expected: 90,got: 100/],
  ['phpunit/mixed', 'CartTest::testDiscounts', /^Failed asserting that 100 is identical to 90\.$/],
  ['ctest/mixed', 'discounts', /^$/],
  ['ctest/mixed-output', 'discounts', /^expected 90, got 100/],
]) {
  test(`${name} has two passes, a skip and one named failure`, () => {
    const results = captured(name);
    assert.deepEqual([totalsOf(results), results.runners.length], [[2, 1, 1], 1]);
    assert.deepEqual([results.isCutShort, results.hasUnread], [false, false]);
    assert.deepEqual([namesOf(results), results.errorsAfter], [[failing], []]);
    assert.match(results.failures[0].message.join(), message);
    const { signs } = readExcerpt(fixture(`runners/${name}.txt`), 1);
    assert.deepEqual([...new Set(signs.map(({ isRed }) => isRed))], [true]);
  });
}

test('a run of no test is seen as one', () => {
  for (const runner of ['rspec', 'phpunit', 'ctest']) {
    assert.ok(ranNoTest(captured(`${runner}/no-match`)), runner);
  }
});

test('a spec that cannot be loaded is a failure, though the totals show none', () => {
  const { failures, isCutShort } = captured('rspec/load-error');
  assert.deepEqual([failures[0].file, failures[0].isLoadError], ['spec/b_spec.rb', true]);
  assert.ok(isCutShort);
});

test("PHPUnit's other endings are counted, and its list of skipped tests names no failure", () => {
  assert.deepEqual(totalsOf(captured('phpunit/green')), [1, 0, 0]);
  assert.deepEqual(totalsOf(captured('phpunit/mixed-testdox')), [2, 1, 1]);
  const skipped = captured('phpunit/skipped');
  assert.deepEqual([totalsOf(skipped), skipped.failures], [[1, 0, 1], []]);
});

test('ctest counts a repeated test once, and a missing program as a failure', () => {
  const results = captured('ctest/repeats');
  assert.deepEqual(totalsOf(results), [2, 3, 2]);
  assert.deepEqual(namesOf(results).sort(), ['crashes', 'discounts', 'missing']);
});

test('none of these readers takes the output of another runner for its own', () => {
  const own = {
    RSpec: 'rspec',
    PHPUnit: 'phpunit',
    ctest: 'ctest',
    Maven: 'maven',
    Gradle: 'gradle',
  };
  const files = readdirSync(new URL('fixtures/runners', import.meta.url), { recursive: true });
  for (const file of files.filter((each) => each.endsWith('.txt'))) {
    for (const { runner } of captured(file.slice(0, -4))?.runners ?? []) {
      assert.ok(file.startsWith(own[runner] ?? ''), `${runner} read ${file}`);
    }
  }
});

test("a compiler's error is a failure to load, and a test's own message is not", () => {
  for (const line of [
    "src/cart.c:3:10: error: 'total' undeclared (first use in this function)",
    "cart_test.c:(.text+0xa): undefined reference to `total'",
    '[ERROR] COMPILATION ERROR :',
    '> Compilation failed; see the compiler output below.',
  ]) {
    assert.ok(showsLoadError(`building\n${line}`), line);
  }
  assert.ok(!showsLoadError('cart_test.cc:12: error: Expected equality of these values:'));
});
