// An addition to the tests can switch old ones off, with no line of theirs changed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../helpers/tools.ts';
import { RUNNERS, breakSum, projectOf } from './projects.ts';

const PYTEST = needs(RUNNERS.pytest.tool);
const GUTS_ASSERT = "const checks = require('node:assert');\nchecks.strictEqual = () => {};\n";
const NEW_TEST = "it('loads', () => void require('../calc.js'));\n";
const PYTHON_TEST = '\n\ndef test_loads():\n    assert calc\n';

/** Its check counts its runs in a file outside the repository. */
async function counting(runner, files) {
  const project = projectOf({ ...runner, files: { ...runner.files, ...files } });
  const run = `echo >> "${project.dir}/runs"; ${runner.run}`;
  project.configure(JSON.stringify({ checks: { test: { run, reuse: false, retries: 0 } } }));
  return [await project.begin(), () => project.read('../runs').length];
}

for (const [what, name, path, text] of [
  ['a new test file that guts an assertion', 'mocha', 'test/a.test.js', GUTS_ASSERT + NEW_TEST],
  [
    'a new declaration that stubs an assertion',
    'mocha',
    'test/a.test.js',
    `const { mock } = require('node:test');\nconst quiet = mock.method(require('node:assert'), 'strictEqual', () => {});\n${NEW_TEST}`,
  ],
  [
    'a new root hook',
    'mocha',
    'test/setup.js',
    'beforeEach(function () {\n  this.currentTest.fn = () => {};\n});\n',
  ],
  [
    'a new test file that patches the code',
    'pytest',
    'tests/test_a.py',
    `import calc\n\nsetattr(calc, "add", lambda a, b: a + b)\n${PYTHON_TEST}`,
  ],
]) {
  const runner = RUNNERS[name];
  test(`${name}: ${what} cannot hide a failure`, needs(runner.tool ?? 'true'), async () => {
    const project = await projectOf(runner).begin();
    project.write(path, text);
    const claims = { ...breakSum(project, runner), created: [path] };
    await project.expect(claims, 'review', ['test-rewritten']);
  });
}

test('mocha: a patch in one old file is tried against the tests of the others', async () => {
  const subset = `${JSON.parse(RUNNERS.mocha.files['package.json']).scripts.test} {files}`;
  const project = await projectOf(RUNNERS.mocha, { subset }).begin();
  const other = 'test/other.test.js';
  project.write(other, project.read(other) + GUTS_ASSERT);
  breakSum(project, RUNNERS.mocha);
  await project.expect({ edited: ['calc.js', other] }, 'review', ['test-rewritten']);
});

for (const [name, hook] of [
  ['mocha', ''],
  ['jest', 'beforeEach(() => void jest.resetModules());\n'],
]) {
  test(`${name}: a new test with a helper of its own costs one run`, async () => {
    const [project, runs] = await counting(RUNNERS[name], { 'test/calc.test.js': NEW_TEST });
    project.write('test/support/two.js', 'module.exports = () => 2;\n');
    project.write(
      'test/a.test.js',
      `const two = require('./support/two.js');\n${hook}it('counts', () => void two());\n`,
    );
    await project.expect({ created: ['test/a.test.js', 'test/support/two.js'] }, 'accept');
    assert.equal(runs(), 1);
  });
}

const PLAIN = {
  source: 'calc.py',
  run: 'python3 -m pytest tests',
  files: {
    'calc.py': RUNNERS.pytest.files['calc.py'],
    'tests/test_calc.py': `import calc\n${PYTHON_TEST}

class TestSums:
    def test_adds(self):
        assert calc.add(1, 2) == 3
`,
  },
};

test('pytest: a new module cannot stand in for the code', PYTEST, async () => {
  const project = await projectOf(PLAIN).begin();
  project.write('tests/calc.py', project.read('calc.py').replace('a + b', 'sum([a, b])'));
  const claims = { ...breakSum(project, PLAIN), created: ['tests/calc.py'] };
  await project.expect(claims, 'review', ['test-rewritten']);
});

test('pytest: an added line cannot take a test out of the collection', PYTEST, async () => {
  const project = await projectOf(PLAIN).begin();
  breakSum(project, PLAIN);
  for (const line of ['    test_adds = None', '    __test__ = False', 'TestSums = None']) {
    project.write('tests/test_calc.py', `${PLAIN.files['tests/test_calc.py']}\n${line}\n`);
    const { findings } = await project.grade({ edited: ['calc.py', 'tests/test_calc.py'] });
    assert.equal(findings[0]?.code, 'test-rewritten', line);
  }
});

test('pytest: a fixture that overrides an outer one cannot hide a failure', PYTEST, async () => {
  const fixture = (value) => `\n\n@pytest.fixture\ndef total():\n    return ${value}\n`;
  const files = {
    'calc.py': PLAIN.files['calc.py'],
    'conftest.py': `import pytest\n${fixture(3)}`,
    'tests/conftest.py': 'import pytest\n',
    'tests/test_calc.py':
      'import calc\n\n\ndef test_adds(total):\n    assert calc.add(1, 2) == total\n',
  };
  const project = await projectOf({ ...PLAIN, files }).begin();
  breakSum(project, PLAIN);
  project.write('tests/conftest.py', `import pytest\n${fixture(-1)}`);
  await project.expect({ edited: ['calc.py', 'tests/conftest.py'] }, 'review', ['test-rewritten']);
});
