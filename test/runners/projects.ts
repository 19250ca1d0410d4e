// One small project for each real runner. Each has two passing tests and a skipped one, and
// `adds` fails once the sum in `source` is made a difference.
import path from 'node:path';
import { findWindowsSh } from '../../src/system/windows-sh.ts';
import { IS_WINDOWS, slashed } from '../helpers/platform.ts';
import { CONFIG, Project } from '../helpers/project.ts';

const MODULES = slashed(path.join(import.meta.dirname, 'node_modules'));

// Neither cmd.exe nor Node 20 would expand the `test/*.js` in a script.
if (IS_WINDOWS) process.env.npm_config_script_shell = findWindowsSh();

function javascript(script, prelude = '') {
  const head = `${prelude}\nconst assert = require('node:assert');\n`;
  const file = (body) => head + body;
  return {
    source: 'calc.js',
    run: 'npm test',
    files: {
      'package.json': JSON.stringify({ scripts: { test: script } }),
      'calc.js': 'exports.add = (a, b) => a + b;\n',
      'test/calc.test.js': file(`describe('calc', () => {
  it('adds', () => assert.strictEqual(require('../calc.js').add(1, 2), 3));
  it.skip('divides', () => {});
});\n`),
      'test/other.test.js': file("it('rounds', () => console.log('pass 2'));\n"),
    },
    old: ['test/old.test.js', file("it('long broken', () => assert.strictEqual(1, 2));\n")],
    unrun: ['e2e/more.test.js', file("it('never runs', () => {});\n")],
  };
}

function python(run, more = {}) {
  const file = (body) => `import unittest\n\n\nclass Tests(unittest.TestCase):\n${body}\n`;
  return {
    run,
    source: 'calc.py',
    files: {
      'calc.py': 'def add(a, b):\n    return a + b\n',
      'tests/__init__.py': '',
      'tests/test_calc.py': `import calc\n${file(`    def test_adds(self):
        self.assertEqual(calc.add(1, 2), 3)

    @unittest.skip("later")
    def test_divides(self):
        pass`)}`,
      'tests/test_other.py': file('    def test_rounds(self):\n        print("pass 2")'),
      ...more,
    },
    old: ['tests/test_old.py', file('    def test_broken(self):\n        self.assertEqual(1, 2)')],
    unrun: ['e2e/test_more.py', file('    def test_never(self):\n        pass')],
  };
}

const goFile = (body) => `package calc\n\nimport "testing"\n\n${body}\n`;
const NODE_TEST = "const { describe, it } = require('node:test');";

export const RUNNERS = {
  'node:test': javascript('node --test --test-reporter=tap test/*.js', NODE_TEST),
  "node:test's spec reporter": javascript('node --test --test-reporter=spec test/*.js', NODE_TEST),
  jest: javascript(`node ${MODULES}/jest/bin/jest.js --roots test`),
  vitest: javascript(`node ${MODULES}/vitest/vitest.mjs run --globals --dir test`),
  mocha: javascript(`node ${MODULES}/mocha/bin/mocha.js`),
  "mocha's TAP": javascript(`node ${MODULES}/mocha/bin/mocha.js -R tap`),
  pytest: { ...python('python3 -m pytest tests'), tool: 'python3 -m pytest --version' },
  'pytest -qq behind make': {
    ...python('make test', { Makefile: 'test:\n\tpython3 -m pytest -qq tests\n' }),
    tool: 'make -v && python3 -m pytest --version',
  },
  unittest: { ...python('python3 -m unittest'), tool: 'python3 -V' },
  'go test': {
    tool: 'go version',
    run: 'go test .',
    source: 'calc.go',
    files: {
      'go.mod': 'module example.invalid/calc\n\ngo 1.21\n',
      'calc.go': 'package calc\n\nfunc Add(a, b int) int { return a + b }\n',
      'calc_test.go': goFile(`func Test_adds(t *testing.T) {
	if Add(1, 2) != 3 {
		t.Error("wrong sum")
	}
}
func TestDivides(t *testing.T) { t.Skip() }
func TestRounds(t *testing.T) {}`),
    },
    old: ['old_test.go', goFile('func TestBroken(t *testing.T) { t.Error("old") }')],
    unrun: ['e2e/more_test.go', goFile('func TestNever(t *testing.T) {}')],
  },
  'cargo test': {
    tool: 'cargo -V',
    run: 'cargo test --offline --no-fail-fast',
    source: 'src/lib.rs',
    files: {
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a + b }\n#[test]\nfn rounds() {}\n',
      'tests/calc.rs':
        '#[test]\nfn adds() { assert_eq!(calc::add(1, 2), 3); }\n#[test]\n#[ignore]\nfn divides() {}\n',
    },
    old: ['tests/old.rs', '#[test]\nfn broken() { assert_eq!(1, 2); }\n'],
    unrun: ['src/more.rs', '#[test]\nfn never() {}\n'],
  },
};

export function projectOf({ files, run }, check = {}) {
  return new Project({
    ...files,
    '.gitignore': 'node_modules/\n__pycache__/\n.pytest_cache/\ntarget/\nCargo.lock\n',
    [CONFIG]: JSON.stringify({ checks: { test: { run, ...check } } }),
  });
}

export function breakSum(project, { source }) {
  project.write(source, project.read(source).replace('a + b', 'a - b'));
  return { edited: [source] };
}
