// The subsets that Go, Rust and Python cut from a check's own command.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { go } from '../src/ecosystems/go/index.ts';
import { python } from '../src/ecosystems/python/index.ts';
import { rust } from '../src/ecosystems/rust/index.ts';
import { Project } from './helpers/project.ts';

const { root } = new Project({
  'go.mod': 'module shop\n',
  'a_test.go': 'func TestA(t *testing.T) {}\nfunc ExampleA() {}\nfunc helper() {}\n',
  'tax/b_test.go': 'func TestB(t *testing.T) {}\n',
  'tax/suite_test.go': 'func (s *Suite) TestC() {}\nfunc TestSuite(t *testing.T) {}\n',
  'tools/go.mod': 'module tools\n',
  'tools/d_test.go': 'func TestD(t *testing.T) {}\n',
  'Cargo.toml': '[package]\n[[bench]]\nharness = false\n',
  'src/lib.rs':
    'fn add() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n    #[quickcheck]\n    fn commutes() {}\n}\n',
  'src/made.rs': '#[cfg(test)]\nmod tests {\n    #[test]\n    fn one() {}\n    cases! { two }\n}\n',
  'tests/cart.rs': '#[test]\nfn totals() {}\n',
  'tests/it/main.rs': 'mod tax;\n',
  'tests/it/tax.rs': '#[test]\nfn rounds() {}\n',
  'tests/common/mod.rs': '#[test]\nfn shared() {}\n',
  'cli/Cargo.toml': '[package]\n',
  'cli/src/main.rs': '#[test]\nfn parses() {}\n',
  'odd/Cargo.toml': '[package]\nautotests = false\n',
  'odd/tests/a.rs': '#[test]\nfn a() {}\n',
  'cart/__init__.py': '',
  'cart/tests.py': '',
  'loose/test_a.py': '',
  'picky/__init__.py': 'def load_tests(loader, tests, pattern): ...\n',
  'picky/test_a.py': '',
});

const A = { 'a_test.go': ['TestA'] };
const CART = { 'tests/cart.rs': ['totals'] };
const LIB = { 'src/lib.rs': ['adds'] };
const APP = { 'cart/tests.py': ['test_a'] };

for (const [run, files, expected] of [
  ['go test -coverpkg=./... -coverprofile=c.out ./...', A, 'go test -run ^(TestA|ExampleA)$ .'],
  ['go test ./...', A, 'go test -run ^(TestA|ExampleA)$ .'],
  [
    'TZ=UTC go test ./... -race -tags "a b"',
    { 'tax/b_test.go': ['TestB'] },
    'TZ=UTC go test -race -tags "a b" -run ^(TestB)$ ./tax',
  ],
  ['go test ./...', { ...A, 'tax/suite_test.go': ['TestC', 'TestSuite'] }, 'go test . ./tax'],
  ['go test ./...', { 'a_test.go': ['TestA', 'TestGone'] }, 'go test .'],
  ['go test ./...', { 'a_test.go': [] }, 'go test .'],
  ['go test -run Unit ./...', A, 'go test -run Unit .'],
  ['go test ./tax/...', A],
  ['go test ./...', { 'gone/a_test.go': ['TestA'] }],
  ['go test ./...', { 'tools/d_test.go': ['TestD'] }],
  ['go test ./... -args -update', A],
  ['go vet ./... && go test ./...', A],
  ['go test $(go list ./...)', A],
  ['go test ./...\ngo test -race ./...', A],

  [
    'cargo test --workspace --all-targets',
    CART,
    'cargo test --workspace --no-fail-fast --test=cart --',
  ],
  [
    'cargo +beta test -F a -- --nocapture',
    LIB,
    'cargo +beta test -F a --no-fail-fast --lib -- adds commutes --nocapture',
  ],
  [
    'cargo nextest run',
    { ...LIB, ...CART },
    'cargo nextest run --no-fail-fast --lib --test=cart adds commutes totals',
  ],
  ['cargo test', { 'src/made.rs': ['one'] }, 'cargo test --no-fail-fast --lib --'],
  ['cargo test', { 'src/lib.rs': [] }, 'cargo test --no-fail-fast --lib --'],
  ['cargo test', { 'tests/it/tax.rs': ['rounds'] }, 'cargo test --no-fail-fast --test=it --'],
  [
    'cargo test --all',
    { 'cli/src/main.rs': ['parses'] },
    'cargo test --all --no-fail-fast --bins -- parses',
  ],
  ['cargo test --doc', CART, 'cargo test --doc '],
  ['cargo test', { 'tests/common/mod.rs': ['shared'] }],
  ['cargo test', { 'tests/gone.rs': ['gone'] }],
  ['cargo test --all', { 'odd/tests/a.rs': ['a'] }],
  ['cargo test unit', LIB],
  ['cargo test --lib', CART],
  ['cargo test -- --skip slow', CART],

  [
    '.venv/bin/python manage.py test --noinput',
    APP,
    '.venv/bin/python manage.py test --noinput cart.tests',
  ],
  ['./manage.py test cart --parallel', APP, './manage.py test --parallel=auto cart.tests'],
  ['uv run python -m unittest discover -v', APP, 'uv run python -m unittest -v cart.tests'],
  [
    'python3 -m unittest discover -s loose',
    { 'loose/test_a.py': ['test_a'] },
    'python3 -m unittest discover -s loose -p test_a.py',
  ],
  ['python manage.py test tax', APP],
  ['python manage.py test -p "check_*.py"', APP],
  ['python manage.py test', { 'cart/tests.py': [] }],
  ['python manage.py test', { 'loose/test_a.py': ['test_a'] }],
  ['python -m unittest', { 'picky/test_a.py': ['test_a'] }],
  ['python -m unittest cart.tests.Fast', APP],
]) {
  test(`${JSON.stringify(run)} for ${JSON.stringify(files)} is ${expected ?? 'not narrowed'}`, () => {
    const asked = Object.entries(files).map(([path, names]) => ({ path, names }));
    const commands = [go, rust, python]
      .flatMap((ecosystem) => ecosystem.subset({ run, root, cwd: root }, asked) ?? [])
      .map((subset) => subset.run.replace('{files}', () => subset.words.join(' ')));
    assert.deepEqual(commands, expected ? [expected] : []);
  });
}
