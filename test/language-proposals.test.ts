// The checks that `init` finds for Go, Rust and Python.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayRunTests } from '../src/ecosystems/commands.ts';
import { proposeChecks } from '../src/setup/propose.ts';
import { inVenv, IS_WINDOWS, pathWith } from './helpers/platform.ts';
import { Project } from './helpers/project.ts';
import { runSh } from './helpers/shell.ts';

const TOOLS = [
  'cargo-nextest',
  'cargo-clippy',
  'cargo-fmt',
  'golangci-lint',
  'uv',
  'poetry',
  'python',
];
const standIns = new Project(
  Object.fromEntries(TOOLS.map((name) => [IS_WINDOWS ? `${name}.exe` : name, ''])),
);
const withStandIns = pathWith(standIns.root);

async function proposedIn({ root }) {
  const { PATH } = process.env;
  process.env.PATH = withStandIns;
  return proposeChecks(root).finally(() => (process.env.PATH = PATH));
}

const ci = (...commands) => ({
  '.github/workflows/ci.yml': commands.map((command) => `      - run: ${command}\n`).join(''),
});
const venv = (...tools) => Object.fromEntries(tools.map((tool) => [inVenv(tool), '']));
const DJANGO = { 'manage.py': 'import django\n' };

for (const [name, files, expected] of [
  [
    'Django',
    { ...DJANGO, 'pyproject.toml': '', 'tests/test_a.py': '', ...venv('python') },
    [`${inVenv('python')} manage.py test --noinput`],
  ],
  ['pytest-django', { ...DJANGO, 'requirements.txt': 'pytest-django\n' }, ['pytest']],
  ["another framework's manage.py", { 'manage.py': 'import flask\n' }, []],
  [
    'uv, with tools in its lockfile',
    {
      ...DJANGO,
      'pyproject.toml': '[tool.ruff]\nfix = true\n[tool.mypy]\nfiles = ["shop"]\n',
      'uv.lock': '\nname = "ruff"\n\nname = "mypy"\n',
      ...ci('uv run ruff format'),
    },
    [
      'uv lock --check',
      'uv run python manage.py test --noinput',
      'uv run mypy',
      'uv run ruff check --no-fix .',
      'uv run ruff format --check .',
    ],
  ],
  [
    'Python tools that only CI names',
    {
      'setup.py': '',
      'shop/a.py': '',
      ...venv('mypy', 'black', 'pyright'),
      ...ci('pip install pyright', 'mypy shop', 'black .'),
    },
    [`${inVenv('mypy')} shop`, `${inVenv('black')} --check .`],
  ],
  [
    'Go',
    { 'go.mod': '', 'go.sum': '', '.golangci.yml': '', ...ci('go vet ./...') },
    [
      'go list -mod=readonly -test ./...',
      'go test ./...',
      'go vet ./...',
      'golangci-lint run --fix=false',
    ],
  ],
  [
    'a workspace that uses nextest',
    {
      'Cargo.toml': '[workspace]\n',
      'Cargo.lock': '',
      'core/Cargo.toml': '',
      'core/src/lib.rs': '',
      ...ci('cargo nextest run', 'cargo clippy --fix -- -Dwarnings', 'cargo fmt'),
    },
    [
      'cargo update --workspace --locked',
      'cargo nextest run --workspace',
      'cargo test --doc --workspace',
      'cargo clippy --workspace -- -D warnings',
      'cargo fmt --all --check',
    ],
  ],
  [
    'a program with an ignored lockfile',
    {
      'Cargo.toml': '',
      'Cargo.lock': '',
      '.gitignore': '/Cargo.lock\n',
      '.config/nextest.toml': '',
      'src/main.rs': '',
    },
    ['cargo nextest run'],
  ],
]) {
  test(`init proposes for ${name}`, async () => {
    const checks = await proposedIn(new Project(files));
    assert.deepEqual(
      checks.map(({ run }) => run),
      expected,
    );
    // A linter that passed for a test runner would be run again for each proof.
    const others = checks.filter((check) => !/test|lockfile/.test(check.name));
    assert.deepEqual(
      others.filter(({ run }) => mayRunTests(run)),
      [],
    );
  });
}

test('the format check of Go fails on a listed file', async () => {
  const project = new Project({
    'go.mod': '',

    good: '',
    bad: 'bad.go\n',
    ...ci('gofmt -w .'),
  });
  project.writeProgram('gofmt', 'cat "$2"');
  const { run } = (await proposedIn(project)).at(-1);
  const statusOf = (file) =>
    runSh(`PATH=.:$PATH; ${run.replace('{files}', file)}`, { cwd: project.root }).status;
  assert.deepEqual([statusOf('good'), statusOf('bad'), mayRunTests(run)], [0, 1, false]);
});

test('each part gets names of its own, whatever its folder is called', async () => {
  const files = ['前端', '后端', 'a-b', 'a/b'].map((folder) => [`${folder}/go.mod`, '']);
  const checks = await proposedIn(new Project(Object.fromEntries(files)));
  assert.deepEqual(checks.map(({ name }) => name).sort(), [
    'a-b-go-test',
    'a-b-go-test-2',
    '前端-go-test',
    '后端-go-test',
  ]);
});
