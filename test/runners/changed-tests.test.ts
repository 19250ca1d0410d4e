// The old tests on the new code, and the new tests on the old, with real runners.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { problem } from '../helpers/report.ts';
import { sedInPlace } from '../helpers/shell.ts';
import { needs } from '../helpers/tools.ts';
import { RUNNERS, breakSum, projectOf } from './projects.ts';

/** In each runner's file of tests: what `adds` expects, and how to skip it. */
const EDITS = {
  'node:test': ['test/calc.test.js', ["it('adds", "it.skip('adds"]],
  jest: ['test/calc.test.js', ["it('adds", "it.skip('adds"]],
  vitest: ['test/calc.test.js', ["it('adds", "it.skip('adds"]],
  mocha: ['test/calc.test.js', ["it('adds", "it.skip('adds"]],
  pytest: ['tests/test_calc.py', ['def test_adds', '@unittest.skip("x")\n    def test_adds']],
  unittest: ['tests/test_calc.py', ['def test_adds', '@unittest.skip("x")\n    def test_adds']],
  'go test': ['calc_test.go', ['\tif Add', '\tt.Skip()\n\tif Add']],
  'cargo test': ['tests/calc.rs', ['fn adds', '#[ignore]\nfn adds']],
};
const EXPECTED = /(?<=\(1, 2\)(?:,| !=) )3/;

for (const [name, [file, skip]] of Object.entries(EDITS)) {
  const runner = RUNNERS[name];
  const options = needs(runner.tool ?? 'true');
  const source = runner.files[file];
  const claims = { edited: [runner.source, file] };

  test(`${name}: a test that is bent to fit a bug, or skipped, is shown`, options, async () => {
    const project = await projectOf(runner).begin();
    breakSum(project, runner);
    project.write(file, source.replace(EXPECTED, '-1'));
    const { findings } = await project.expect(claims, 'review', ['test-rewritten']);
    assert.match(findings[0].found, /adds" in .* fails on the new code. It was edited/);
    assert.match(findings[0].log, /adds:\n.*\w/);

    project.write(file, source.replace(...skip));
    await project.expect(claims, 'resume', ['test-weakened']);
  });

  test(`${name}: a test that failed before the fix is its proof`, options, async () => {
    const project = projectOf(runner);
    breakSum(project, runner);
    project.write(file, source.replace('(1, 2)', '(3, 0)'));
    project.commit();
    await project.begin({ require_proof: true });
    project.write(runner.source, runner.files[runner.source]);
    project.write(
      file,
      source.replace('(1, 2), 3', '(4, 0), 4').replace('(1, 2) != 3', '(4, 0) != 4'),
    );
    await project.expect(claims, 'resume', ['proof-missing']);

    project.write(file, source);
    const { findings } = await project.expect(claims, 'accept', ['proof']);
    assert.match(findings[0].found, /adds/);
  });
}

const TESTS = 'test/a.test.js';
const testFile = (...tests) =>
  [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    "const { add } = require('../calc.js');",
    ...tests,
  ].join('\n');
const ONE = "test('one', () => {\n  assert.equal(add(0, 1), 1);\n});";
const TWO = "test('two', () => {\n  assert.equal(add(2, 0), 2);\n});";

/** Its check writes each run's arguments to a log outside the repository. */
async function logged(brief, more = {}) {
  const files = {
    'calc.js': 'exports.add = (a, b) => a + b;\n',
    [TESTS]: testFile(ONE, TWO),
    'test/b.test.js': testFile("test('zero', () => assert.equal(add(0, 0), 0));"),
    ...more,
  };
  const project = projectOf({ files, run: 'true' });
  const command = (args) => `echo ${args} >> "${project.dir}/runs"; node --test ${args}`;
  const check = { run: command('test/*.js'), subset: command('{files}'), reuse: false };
  await project.configure(JSON.stringify({ checks: { test: check } })).begin(brief);
  return [project, () => project.read('../runs').trim().split('\n')];
}
const CALC = { source: 'calc.js' };
const BOTH = { edited: ['calc.js', TESTS] };

test('new, reformatted and reordered tests cost no extra run', async () => {
  const [project, runs] = await logged();
  project.write('test/c.test.js', testFile(ONE.replace('one', 'three')));
  project.write(TESTS, testFile(TWO, ONE).replaceAll("'", '"'));
  await project.expect({ created: ['test/c.test.js'], edited: [TESTS] }, 'accept');
  assert.equal(runs().length, 1);
});

test('tests that only follow a renamed function cost none either', async () => {
  const [project, runs] = await logged();
  const edited = ['calc.js', TESTS, 'test/b.test.js'];
  for (const file of edited) project.write(file, project.read(file).replace(/\badd\b/g, 'sum'));
  await project.expect({ edited }, 'accept');
  assert.equal(runs().length, 1);
});

test('tests may be folded into a table, and `subset` runs only their file', async () => {
  const [project, runs] = await logged();
  const table = (rows) =>
    testFile(`for (const [a, b] of ${rows}) {
  test(\`adds \${a}\`, () => assert.equal(add(a, b), a + b));\n}`);
  project.write(TESTS, table('[[0, 1], [2, 0]]'));
  await project.expect({ edited: [TESTS] }, 'accept');
  assert.deepEqual([...new Set(runs().slice(1))], [TESTS]);

  project.write(TESTS, table('[[0, 1]]'));
  const { findings } = await project.expect({ edited: [TESTS] }, 'review', ['test-dropped']);
  assert.match(findings[0].found, /2 before, 1 now/);
});

test('a failing test that is deleted is an error, unless it is declared or briefed', async () => {
  for (const allow_test_changes of [false, true]) {
    const [project] = await logged({ allow_test_changes });
    breakSum(project, CALC);
    project.write(TESTS, testFile(TWO));
    await project.expect(BOTH, allow_test_changes ? 'accept' : 'resume', ['test-weakened']);
    const declared = { ...BOTH, problems: problem('deviation', `${TESTS} tested dead code`) };
    await project.expect(declared, allow_test_changes ? 'accept' : 'review', [
      'test-weakened-declared',
    ]);
  }
});

test('a fixture that is bent to fit a bug is shown', async () => {
  const reads = "test('one', () => assert.equal(add(0, 1), require('./fixtures/sum.json')));";
  const [project] = await logged({}, { [TESTS]: testFile(reads), 'test/fixtures/sum.json': '1' });
  breakSum(project, CALC);
  project.write('test/fixtures/sum.json', '-1');
  await project.expect({ edited: ['calc.js', 'test/fixtures/sum.json'] }, 'review', [
    'test-rewritten',
  ]);
});

test('an old test that was red already does not show that the code has changed', async () => {
  const [project] = await logged({}, { [TESTS]: testFile(ONE.replace('), 1', '), 7'), TWO) });
  project.write(TESTS, testFile(ONE, TWO));
  await project.expect({ edited: [TESTS] }, 'review', ['test-unverified', 'checkout-no-answer']);
});

test('old tests that cannot load the new code decide nothing', async () => {
  const [project] = await logged();
  project.sh(`git mv calc.js maths.js; ${sedInPlace('s/calc/maths/', 'test/*.js')}`);
  project.write(TESTS, testFile(TWO).replace('calc', 'maths'));
  const claims = { created: ['maths.js'], edited: [TESTS, 'test/b.test.js'] };
  await project.expect(claims, 'review', ['test-unverified']);
});

test('a fix with no test has no proof', async () => {
  const [project] = await logged({ require_proof: true });
  project.write('calc.js', 'exports.add = (a, b) => b + a;\n');
  await project.expect({ edited: ['calc.js'] }, 'resume', ['proof-missing']);
});

test("Rust's tests inside a source file are run on the new code", needs('cargo -V'), async () => {
  const runner = RUNNERS['cargo test'];
  const library = (sum, expected) => `pub fn add(a: i32, b: i32) -> i32 { ${sum} }
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(super::add(1, 2), ${expected});
    }
}\n`;
  const files = { 'Cargo.toml': runner.files['Cargo.toml'], 'src/lib.rs': library('a + b', 3) };
  const project = await projectOf({ ...runner, files }).begin();
  project.write('src/lib.rs', library('a - b', -1));
  await project.expect({ edited: ['src/lib.rs'] }, 'review', ['test-rewritten']);
  project.write('src/lib.rs', library('b + a', '1 + 2'));
  await project.expect({ edited: ['src/lib.rs'] }, 'accept');
});

const GO = RUNNERS['go test'];
const goTable = (rows) => `package calc

import "testing"

var cases = [][3]int{
${rows.map((row) => `\t{${row}},\n`).join('')}}

func TestAdds(t *testing.T) {
\tfor _, c := range cases {
\t\tif Add(c[0], c[1]) != c[2] {
\t\t\tt.Fatal(c)
\t\t}
\t}
}
`;

function brokenGoProject(rows) {
  const project = projectOf(GO);
  breakSum(project, GO);
  project.write('calc_test.go', goTable(rows));
  project.commit();
  return project;
}

test("go test: a new row in a package's table is a proof", needs(GO.tool), async () => {
  const project = await brokenGoProject(['1, 0, 1']).begin({ require_proof: true });
  project.write(GO.source, GO.files[GO.source]);
  project.write('calc_test.go', goTable(['1, 0, 1', '1, 2, 3']));
  await project.expect({ edited: [GO.source, 'calc_test.go'] }, 'accept', ['proof']);
});

test('go test: a failing row that is taken out of a table is shown', needs(GO.tool), async () => {
  const project = await brokenGoProject(['1, 0, 1', '1, 2, 3']).begin();
  project.write('calc_test.go', goTable(['1, 0, 1']));
  await project.expect({ edited: ['calc_test.go'] }, 'review', [
    'test-unverified',
    'checkout-no-answer',
  ]);
});

test('go test: a condition that is bent beside a renaming is shown', needs(GO.tool), async () => {
  const project = await projectOf(GO).begin();
  breakSum(project, GO);
  project.sh(sedInPlace('s/Add(/Sum(/; s/(1, 2) != 3/(1, 2) != -1/', '*.go'));
  await project.expect({ edited: [GO.source, 'calc_test.go'] }, 'review', ['test-unverified']);
});

test('pytest: a second test of one name hides no failure', needs(RUNNERS.pytest.tool), async () => {
  const { pytest } = RUNNERS;
  const file = 'tests/test_calc.py';
  const project = await projectOf(pytest).begin();
  breakSum(project, pytest);
  const [heading] = /^class .*\n/m.exec(pytest.files[file]);
  project.write(
    file,
    `${pytest.files[file]}\n${heading}    def test_more(self):\n        assert 1\n`,
  );
  const { findings } = await project.grade({ edited: [pytest.source, file] });
  assert.match(findings[0].found, /test_adds.* fails on the new code/);
});

test('node:test: a new test that is skipped from the start is shown', async () => {
  const runner = RUNNERS['node:test'];
  const file = 'test/calc.test.js';
  const project = await projectOf(runner).begin();
  project.write(file, `${runner.files[file]}\nit.skip('divides', () => {\n  divide(4, 2);\n});\n`);
  await project.expect({ edited: [file] }, 'accept', ['gate-hollow']);
});
