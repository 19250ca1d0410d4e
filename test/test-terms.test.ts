// `allow_test_changes` with globs, and `keep_behaviour`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CONFIG, Project } from './helpers/project.ts';

const testOf = (title, body) =>
  `const assert = require('node:assert');\nconst test = require('node:test');\n\ntest('${title}', () => {\n  ${body}\n});\n`;
const adds = (sum, name = 'add') =>
  testOf('adds', `assert.equal(require('../src/add.js').${name}(1, 2), ${sum});`);
const ADD = ['src/add.js', 'test/add.test.js'];
const LABEL = ['src/label.js', 'test/golden/label.json'];

function shop(brief) {
  return new Project({
    [CONFIG]: 'checks: {test: node --test}\n',
    'src/add.js': 'exports.add = (a, b) => a + b;\n',
    'src/label.js': "exports.label = 'Total';\n",
    'test/add.test.js': adds(3),
    'test/golden/label.json': '"Total"\n',
    'test/label.test.js': testOf(
      'labels',
      "assert.equal(require('../src/label.js').label, require('./golden/label.json'));",
    ),
  }).begin(brief);
}

function relabel(project) {
  for (const file of LABEL) project.write(file, project.read(file).replace('Total', 'Sum'));
}

function breakAdding(project) {
  project.write('src/add.js', 'exports.add = (a, b) => a - b;\n');
  project.write('test/add.test.js', adds(-1));
}

test('globs allow a snapshot to change, and no test beside it', async () => {
  const project = await shop({ allow_test_changes: ['test/golden'] });
  relabel(project);
  await project.expect({ edited: LABEL }, 'accept');
  breakAdding(project);
  const grade = await project.expect({ edited: [...LABEL, ...ADD] }, 'review', ['test-rewritten']);
  assert.deepEqual(grade.findings[0].paths, ['test/add.test.js']);
  assert.match(
    grade.findings[0].log,
    /was: assert.*\(1, 2\), 3\);\n {2}now: assert.*\(1, 2\), -1\);/,
  );
});

test('an empty list allows nothing', async () => {
  const project = await shop({ allow_test_changes: [] });
  relabel(project);
  await project.expect({ edited: LABEL }, 'review', ['test-rewritten']);
});

test('a test under the globs may be skipped, and one outside them may not', async () => {
  const project = await shop({ allow_test_changes: ['test/add.test.js'] });
  const skip = (file) => project.write(file, project.read(file).replace("test('", "test.skip('"));
  skip('test/add.test.js');
  await project.expect({ edited: ['test/add.test.js'] }, 'accept');
  skip('test/label.test.js');
  const grade = await project.grade({ edited: ['test/add.test.js', 'test/label.test.js'] });
  const dropped = grade.findings.find(({ code }) => code === 'test-dropped');
  assert.deepEqual(dropped.paths, ['test/label.test.js']);
});

test('a title under the globs does not excuse its namesake outside them', async () => {
  const project = new Project({
    [CONFIG]: 'checks: {test: node --test}\n',
    'test/free.test.js': testOf('works', 'assert.equal(1, 1);'),
    'test/held.test.js': `${testOf('stays', 'assert.ok(2);')}test('works', () => {\n  assert.match('a', /a/);\n});\n`,
  });
  await project.begin({ allow_test_changes: ['test/free.test.js'] });
  project.write('test/free.test.js', testOf('works', 'assert.equal(3, 3);'));
  project.write('test/held.test.js', testOf('stays', 'assert.ok(2);'));
  const edited = ['test/free.test.js', 'test/held.test.js'];
  const grade = await project.expect({ edited }, 'review', ['test-dropped']);
  assert.deepEqual(grade.findings[0].paths, ['test/held.test.js']);
});

test('by totals, a test under the globs that never ran makes up for none outside them', async () => {
  const [kept, lost] = ["test('a', () => {\n  f(1);\n});\n", "test('b', () => {\n  g(22);\n});\n"];
  const project = new Project({
    [CONFIG]: 'checks: {test: sh check.sh}\n',
    'check.sh': String.raw`n=$(grep -c '^test(' test/a.test.js)
      printf "PASS test/a.test.js\nTest Suites: 1 passed, 1 total\nTests: $n passed, $n total\n"`,
    'test/a.test.js': kept + lost,
    'e2e/pay.test.js': "test('pays', () => {\n  expect(pay()).toBe('ok');\n});\n",
  });
  await project.begin({ allow_test_changes: ['e2e'] });
  const deleted = ['e2e/pay.test.js'];
  project.sh('rm -r e2e');
  await project.expect({ deleted }, 'accept');
  project.write('test/a.test.js', kept);
  await project.expect({ deleted, edited: ['test/a.test.js'] }, 'review', ['test-dropped']);
});

test('keep_behaviour makes a changed assertion or snapshot an error, unless the globs cover it', async () => {
  const project = await shop({ keep_behaviour: true, allow_test_changes: ['test/golden'] });
  relabel(project);
  await project.expect({ edited: LABEL }, 'accept');
  breakAdding(project);
  await project.expect({ edited: [...LABEL, ...ADD] }, 'resume', ['behaviour-changed']);

  const strict = await shop({ keep_behaviour: true });
  relabel(strict);
  await strict.expect({ edited: LABEL }, 'resume', ['behaviour-changed']);
  const admitted = await strict.grade({ edited: LABEL, gate: 'fail', verdict: 'partial' });
  assert.equal(admitted.status, 'usable');
});

test('keep_behaviour accuses no renaming, even beside another edit of the test', async () => {
  const project = await shop({ keep_behaviour: true });
  project.write('src/add.js', 'exports.plus = (a, b) => a + b;\n');
  project.write('test/add.test.js', adds(3, 'plus'));
  await project.expect({ edited: ADD }, 'accept');
  project.write('test/add.test.js', adds(3, 'plus').replace('.equal', '.strictEqual'));
  assert.equal((await project.grade({ edited: ADD })).status, 'usable');
});

test('code that goes with its tests is no refactoring, unless the globs cover them', async () => {
  for (const [brief, next, codes] of [
    [{ keep_behaviour: true }, 'resume', ['behaviour-changed']],
    [{ keep_behaviour: true, allow_test_changes: ['test/add.test.js'] }, 'accept', []],
  ]) {
    const project = await shop(brief);
    project.sh(`rm ${ADD.join(' ')}`);
    await project.expect({ deleted: ADD }, next, codes);
  }
});
