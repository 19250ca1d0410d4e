// What the readers make of real output of Playwright and of `deno test`.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { ranNoTest } from '../src/contract/test-results.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { fixture } from './helpers/project.ts';

function read(...names) {
  const reader = new OutputReader();
  const output = names.map((name) => fixture(`runners/${name}.txt`)).join('\n');
  for (const line of stripVTControlCharacters(output).split('\n')) {
    reader.add(line.trimEnd(), 'stdout');
  }
  return reader.results;
}
const totalsOf = (name) => read(name).totals.map((counts) => Object.values(counts).join());
const outcomesOf = (name) =>
  read(name).runners[0].tests?.map((each) => `${each.result} ${each.file} ${each.name}`);

for (const name of [
  ...['playwright/mixed', 'playwright/mixed-line', 'playwright/mixed-dot'],
  ...['deno/mixed', 'deno/mixed-dot'],
]) {
  test(`${name} has two passes, a skip and one named failure`, () => {
    const { runners, failures, isCutShort, hasUnread, errorsAfter } = read(name);
    assert.deepEqual([totalsOf(name)[0], runners.length, failures.length], ['2,1,1', 1, 1]);
    assert.deepEqual([isCutShort, hasUnread, errorsAfter], [false, false, []]);
    assert.match(`${failures[0].file} ${failures[0].name}`, /^tests\/cart\S+ .*discounts$/);
    assert.match(failures[0].message[0], /wrong total/);
  });
}

test('a list of tests is given only where it shows which of them ran', () => {
  assert.deepEqual(outcomesOf('playwright/mixed'), [
    'passed tests/cart.spec.js cart › adds',
    'failed tests/cart.spec.js cart › discounts',
    'skipped tests/cart.spec.js cart › refunds',
    'passed tests/tax.spec.js rounds',
  ]);
  assert.deepEqual(outcomesOf('deno/mixed'), [
    'passed tests/cart_test.ts adds',
    'failed tests/cart_test.ts discounts',
    'skipped tests/cart_test.ts refunds',
    'passed tests/tax_test.ts rounds',
  ]);
  for (const name of ['playwright/mixed-line', 'playwright/mixed-dot', 'deno/mixed-dot']) {
    assert.equal(outcomesOf(name), undefined, name);
  }
  assert.equal(read('playwright/mixed-dot').runners[0].files, undefined);
});

test('Playwright: a test counts once for each project, by its last try', () => {
  assert.deepEqual(totalsOf('playwright/retries'), ['5,1,0', '3,1,0']);
  assert.deepEqual(outcomesOf('playwright/retries').sort(), [
    'failed more/pay.spec.js [small phone] › discounts',
    'passed more/pay.spec.js [small phone] › pays @fast',
    'passed more/pay.spec.js [wide] › discounts',
    'passed more/pay.spec.js [wide] › pays @fast',
    'skipped more/pay.spec.js [small phone] › is known to fail',
    'skipped more/pay.spec.js [wide] › is known to fail',
  ]);
  const [failure, ...others] = read('playwright/retries').failures;
  assert.deepEqual([failure.message.at(-1), others], ['Received: "small phone"', []]);
});

test('deno: steps are tests, and a count may leave them out', () => {
  const steps = [
    'passed steps/a_test.ts cart > adds',
    'failed steps/a_test.ts cart > sale > discounts',
    'skipped steps/a_test.ts cart > refunds',
    'passed steps/a_test.ts tax > rounds',
  ];
  assert.deepEqual(outcomesOf('deno/steps'), steps);
  assert.deepEqual(outcomesOf('deno/steps-parallel').slice(0, 4), steps);
  assert.deepEqual(totalsOf('deno/steps'), ['1,1,0', '3,3,1']);
  assert.deepEqual(
    read('deno/steps').failures.map(({ name }) => name),
    ['cart > sale > discounts'],
  );
});

test('runs that stop early, load nothing or find nothing are told apart', () => {
  assert.ok(read('playwright/stopped').isCutShort && read('deno/stopped').isCutShort);
  assert.ok(read('deno/load-error').failures[0].isLoadError);
  assert.match(read('deno/only').errorsAfter[0], /"only" option/);
  for (const name of ['playwright/no-match', 'deno/no-match', 'deno/zero']) {
    assert.ok(ranNoTest(read(name)), name);
  }
});

test('no capture is taken for another runner’s, and none changes what another’s shows', () => {
  const folder = new URL('fixtures/runners/', import.meta.url);
  const captures = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.txt'))
    .map((file) => file.replaceAll('\\', '/').slice(0, -4));
  const own = { playwright: 'Playwright', deno: 'deno test' };
  for (const name of captures) {
    const runners = read(name)?.runners.map(({ runner }) => runner) ?? [];
    const expected = own[name.split('/')[0]];
    if (expected) assert.deepEqual(runners, [expected], name);
    else assert.ok(!runners.some((each) => Object.values(own).includes(each)), name);
  }
  for (const other of ['mocha/mixed', 'node-test/mixed-node24', 'jest/mixed', 'bun/mixed']) {
    for (const name of ['playwright/mixed', 'deno/steps']) {
      const apart = new Set([...read(other).runners, ...read(name).runners]);
      assert.deepEqual(new Set(read(other, name).runners), apart, `${other} ${name}`);
    }
  }
});
