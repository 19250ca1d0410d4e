// Built-in subsets and doctests, with the real toolchains.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../helpers/tools.ts';
import { RUNNERS, projectOf } from './projects.ts';

const GO = RUNNERS['go test'];
const CARGO = RUNNERS['cargo test'];
const PYTHON = RUNNERS.unittest;

const goTest = (name, condition) =>
  `\nfunc ${name}(t *testing.T) {\n\tif ${condition} {\n\t\tt.Fatal("wrong")\n\t}\n}\n`;
const GO_HEAD = 'package calc\n\nimport "testing"\n';

test(
  'go test: a proof that needs an earlier test is found in the whole check',
  needs(GO.tool),
  async () => {
    const project = projectOf(GO);
    project.write('sign.go', 'package calc\n\nvar ready bool\n\nfunc Sign() int { return 0 }\n');
    project.write('a_test.go', GO_HEAD + goTest('TestStarts', 'ready = true; !ready'));
    project.commit();
    await project.begin({ require_proof: true });
    project.write('sign.go', 'package calc\n\nvar ready bool\n\nfunc Sign() int { return 1 }\n');
    project.write('sign_test.go', GO_HEAD + goTest('TestSign', '!ready || Sign() != 1'));
    await project.expect({ edited: ['sign.go'], created: ['sign_test.go'] }, 'accept', ['proof']);
  },
);

test('cargo test: an inline test beside a doctest is a proof', needs(CARGO.tool), async () => {
  const source = (sign, more = '') =>
    `/// \`\`\`\n/// assert!(true);\n/// \`\`\`\npub fn sign() -> i32 { ${sign} }\n${CARGO.files[CARGO.source]}\n` +
    `#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_small() { assert!(super::sign() < 2); }\n${more}}\n`;
  const project = projectOf(CARGO);
  project.write(CARGO.source, source(0));
  project.commit();
  await project.begin({ require_proof: true });
  project.write(
    CARGO.source,
    source(1, '    #[test]\n    fn is_one() { assert_eq!(super::sign(), 1); }\n'),
  );
  const { findings } = await project.expect({ edited: [CARGO.source] }, 'accept', ['proof']);
  assert.match(findings[0].found, /is_one/);
});

test(
  'unittest: an edited test is tried in the module that inherits it',
  needs(PYTHON.tool),
  async () => {
    const base = (limit) =>
      `import unittest\nfrom sizes import SIZES\n\nclass Small(unittest.TestCase):\n    kind = 0\n\n    def test_fits(self):\n        self.assertLess(SIZES[self.kind], ${limit})\n`;
    const project = projectOf(PYTHON);
    project.write('sizes.py', 'SIZES = [1, 2]\n');
    project.write('test_small.py', base(5));
    project.write(
      'test_large.py',
      'import test_small\n\nclass Large(test_small.Small):\n    kind = 1\n',
    );
    project.commit();
    await project.begin();
    project.write('sizes.py', 'SIZES = [1, 7]\n');
    project.write('test_small.py', base(9));
    await project.expect({ edited: ['sizes.py', 'test_small.py'] }, 'review', ['test-rewritten']);
  },
);

test('doctest: a new example is left to a reviewer as proof', needs(PYTHON.tool), async () => {
  const source = (code, more = '') =>
    `def twice(n):\n    """\n    >>> twice(2)\n    4\n${more}    """\n    return ${code}\n`;
  const project = projectOf({ ...PYTHON, run: 'python3 -m doctest shop/sums.py' });
  project.write('shop/sums.py', source('n * n'));
  project.commit();
  await project.begin({ require_proof: true });
  project.write('shop/sums.py', source('n + n', '    >>> twice(3)\n    6\n'));
  await project.expect({ edited: ['shop/sums.py'] }, 'review', ['proof-missing']);
});
