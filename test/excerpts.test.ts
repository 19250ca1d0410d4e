// An excerpt shows the line that matters.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LogExcerpt } from '../src/checks/log-excerpt.ts';
import { explain, shorten } from '../src/ecosystems/failure-message.ts';
import { Redactor } from '../src/text/redact.ts';

const items = (count) => Array.from({ length: count }, (_, at) => `item ${at}`);
const bill = (price) => [...items(41), `postage ${price}`, ...items(18)];

function messageOf(lines) {
  const message = [];
  for (const line of lines) explain(message, line);
  return shorten(message);
}

function excerptOf(lines) {
  const log = new LogExcerpt();
  for (const line of lines) log.add(line);
  return log.toString();
}

for (const [form, lines] of Object.entries({
  'a diff': ['Error', '- Expected', '+ Received', ...items(9), '- postage 495', '+ postage 990'],
  "pytest's diff": ['E  assert', ...items(9), 'E    - postage 495', 'E    + postage 990'],
  'two blocks': ['differ', 'expected: |-', ...bill(495), 'actual: |-', ...bill(990)],
  'two escaped strings': [
    'failed',
    `left: "${bill(990).join('\\n')}"`,
    `right: "${bill(495).join('\\n')}"`,
  ],
  'two long lines': ['toBe', `Expected: "${bill(495).join()}"`, `Received: "${bill(990).join()}"`],
  "JUnit's brackets":
    `expected: <${bill(495).join('\n')}> but was: <${bill(990).join('\n')}>`.split('\n'),
})) {
  test(`a long message keeps where the values differ: ${form}`, () => {
    const message = messageOf(lines);
    assert.match(message.join('\n'), /postage 495/);
    assert.match(message.join('\n'), /postage 990/);
    assert.ok(message.length <= 6 && message.every((line) => line.length <= 201));
  });
}

test('a message with no difference in it keeps its start, and a list is no diff', () => {
  const lines = ['TypeError: no cart', ...items(20).map((item) => `- ${item}`)];
  assert.deepEqual(messageOf(lines), lines.slice(0, 6));
});

test('the messages of many failures are cut as they are read', () => {
  const messages = items(100).map(() => []);
  for (const message of messages) for (const line of items(500)) explain(message, line);
  assert.equal(messages.filter(({ length }) => length > 6).length, 16);
});

test("a log keeps the error above a failure, and not an earlier test's logged one", () => {
  const excerpt = excerptOf([
    'Error: expected, and logged',
    ...items(40),
    "# import { add } from '../add.mjs';",
    "# SyntaxError: '../add.mjs' does not provide an export named 'add'",
    ...items(20).map(() => '#     at ModuleJob.run (node:internal/modules/esm/module_job:320:5)'),
    'not ok 1 - test/a.test.mjs',
    ...items(40),
    'npm error code 1',
  ]);
  assert.match(excerpt, /import \{ add \}.*\n# SyntaxError.*\nnot ok 1/);
  assert.doesNotMatch(excerpt, /logged|node:internal|npm error/);
});

test("a log keeps a compiler's first error, and an error below a failure", () => {
  assert.match(
    excerptOf([...items(40), './calc.go:4:13: undefined: x', ...items(40)]),
    /undefined: x/,
  );
  assert.match(
    excerptOf(['FAIL a.test.js', ...items(30), 'TypeError: no', ...items(30)]),
    /TypeError/,
  );
});

test('the middle of a long credential is blanked where an excerpt has cut off both its ends', () => {
  const token = Array.from({ length: 150 }, (_, at) => `k${at}`).join('');
  const other = token.replace('k50', 'x50');
  const shown = shorten(['tokens differ', `expected: ${other}`, `actual: ${token}`]).at(-1);
  assert.match(shown, /^actual: ….*k50.*… \(cut\)$/);
  assert.equal(new Redactor([token]).text(shown), 'actual: …[redacted]… (cut)');
  assert.equal(new Redactor(['another-credential']).text(shown), shown);
});
