// Matching the names that a runner prints with the tests in the sources.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { isOfTest, testFinder } from '../../src/observe/tests/presence.ts';
import { runs } from './arbitraries.ts';

const piece = fc.constantFrom('adds', 'up', 'test_a', ' ', ' ', ' > ', '::', '%s', ...'./[]($');
const text = (minLength, maxLength) =>
  fc.array(piece, { minLength, maxLength }).map((pieces) => pieces.join(''));

test('the index finds the same tests as a comparison with each of them', () =>
  fc.assert(
    fc.property(fc.array(text(1, 7)), text(0, 2), text(0, 2), (titles, before, after) => {
      const tests = titles.map((name) => ({ name, path: 'a.test.js' }));
      const find = testFinder(tests);
      for (const title of titles) {
        const printed = { name: before + title.replaceAll('%s', '7') + after };
        assert.deepEqual(
          find(printed),
          tests.filter((each) => isOfTest(printed, each)),
        );
      }
    }),
    runs(500),
  ));

test('a printed name is compared with a few tests of a large suite, and not with all', () => {
  let reads = 0;
  const tests = Array.from({ length: 2000 }, (_, at) => ({
    path: 'a.test.js',
    get name() {
      reads++;
      return `adds up ${at}`;
    },
  }));
  const find = testFinder(tests);
  for (const [at, each] of tests.entries()) {
    assert.deepEqual(find({ name: `cart > adds up ${at}` }), [each]);
  }
  assert.ok(reads < 10 * tests.length, `${reads} reads`);
});
