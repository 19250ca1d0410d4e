import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { init } from '../src/index.ts';
import { loadConfig } from '../src/settings/config.ts';
import { inVenv } from './helpers/platform.ts';
import { assertRefused, CONFIG, Project } from './helpers/project.ts';
import { needsSymlinks } from './helpers/tools.ts';
import { runWithFault } from './helpers/writer.ts';

const manifest = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const TESTED = manifest({ test: './run' });
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const withSubset = (run, subset = `${run} {files}`) => ({ run, subset });

for (const [name, files, checks] of [
  ['npm', manifest({ test: './run', lint: 'eslint' }), { test: 'npm test', lint: 'npm run lint' }],
  ['bun', manifest({ test: './run' }, { packageManager: 'bun@1.2.0' }), { test: 'bun run test' }],
  ...[
    ['jest --coverage --config ci.js', 'npx jest --runTestsByPath --config ci.js {files}'],
    ['vitest run && tsc', 'npx vitest run {files}'],
    ['node --import tsx --test "test/*.ts"', 'node --import tsx --test {files}'],
  ].map(([script, subset]) => [
    script,
    manifest({ test: script }),
    { test: withSubset('npm test', subset) },
  ]),
  ['tests that need a build', manifest({ test: 'tsc && mocha' }), { test: 'npm test' }],
  [
    'a virtual environment',
    { 'pytest.ini': '', [inVenv('pytest')]: '' },
    { pytest: withSubset(inVenv('pytest')) },
  ],
  [
    'a workspace whose root runs all tests',
    { ...manifest({ test: './run' }, { workspaces: ['*'] }), ...inFolder('web', TESTED) },
    { test: 'npm test' },
  ],
  [
    'a monorepo',
    {
      ...manifest({}, { workspaces: ['packages/*'] }),
      ...inFolder('packages/core', manifest({}, { name: 'core' })),
      ...inFolder('packages/web', manifest({ test: './run' }, { dependencies: { core: '*' } })),
      ...inFolder('test/fixtures/sample', TESTED),
      'api/pyproject.toml': '[tool.pytest.ini_options]',
      'engine/Cargo.toml': '[dependencies]\nparts = { path = "../parts" }',
    },
    {
      'packages-web-test': {
        run: 'npm test',
        cwd: 'packages/web',
        paths: ['packages/web', 'packages/core', '*.{json,yaml,lock}'],
      },
      'api-pytest': { ...withSubset('pytest'), cwd: 'api', paths: ['api'] },
      'engine-cargo-test': { run: 'cargo test', cwd: 'engine', paths: ['engine', 'parts'] },
    },
  ],
  [
    'npm with a lockfile',
    { ...TESTED, 'package-lock.json': '{}' },
    {
      'npm-lockfile': {
        run: 'npm ls --package-lock-only --offline',
        paths: ['package.json', 'package-lock.json'],
        retries: 0,
      },
      test: 'npm test',
    },
  ],
  ['yarn', manifest({ test: './run' }, { packageManager: 'yarn@4.0.0' }), { test: 'yarn test' }],
  ['pytest', { 'pyproject.toml': '[tool.pytest.ini_options]' }, { pytest: withSubset('pytest') }],
  [
    'cargo and go',
    { 'Cargo.toml': '', 'go.mod': '' },
    { 'cargo-test': 'cargo test', 'go-test': 'go test ./...' },
  ],
  ['make', { Makefile: 'all:\ncheck: all\n' }, { check: 'make check' }],
  ["npm's placeholder", manifest({ test: 'echo "Error: no test specified" && exit 1' }), {}],
]) {
  test(`init writes a valid config for ${name}`, async () => {
    const { root } = new Project(files);
    await init({ cwd: root });
    assert.deepEqual(loadConfig(root).checks, checks);
  });
}

test('init never overwrites a config', () => {
  const project = new Project({ ...TESTED, [CONFIG]: '# mine\n' });
  assert.match(project.run('returnslip', ['init']).stdout, /left as it is/);
  assert.equal(project.read(CONFIG), '# mine\n');
});

test('init proposes uv only where it is installed', needsSymlinks, () => {
  const proposed = (script) => {
    const project = new Project({ 'pytest.ini': '', 'uv.lock': '' });
    project.sh(`mkdir ../bin; ln -s "$(command -v git)" ../bin; ${script}`);
    project.run('returnslip', ['init'], { env: { ...process.env, PATH: `${project.dir}/bin` } });
    return loadConfig(project.root).checks.pytest.run;
  };
  assert.deepEqual([proposed('touch ../bin/uv'), proposed('true')], ['uv run pytest', 'pytest']);
});

test('init --try runs each check once, and tells its time, its counts and what fails', () => {
  const project = new Project().configure('checks:\n  test: echo >> ../runs; sh check.sh\n');
  project.write('src/app.js', 'BUG\n');
  const { stdout } = project.run('returnslip', ['init', '--try']);
  assert.match(
    stdout,
    /test: fails \(exit 1\); 1 passed, 1 failed, 0 skipped; [\d.]+ s\n.*"works"/,
  );
  assert.match(stdout, /allow_failing_baseline/);
  assert.equal(project.read('../runs'), '\n');
});

test("init --codex keeps the user's hooks, and changes nothing the second time", () => {
  const own = { hooks: [{ type: 'command', command: './mine' }] };
  const project = new Project({
    '.codex/hooks.json': `\uFEFF${JSON.stringify({ note: 1, hooks: { Stop: [own] } })}`,
  });
  assert.match(project.run('returnslip', ['init', '--codex']).stdout, /trust/);
  const { note, hooks } = JSON.parse(project.read('.codex/hooks.json'));
  assert.deepEqual([note, hooks.Stop.length, hooks.Stop[0]], [1, 2, own]);
  project.commit();
  project.run('returnslip', ['init', '--codex']);
  assert.equal(project.sh('git status --porcelain'), '');
});

test("init --codex brings its own hooks up to date in place, and not the user's", () => {
  const ours = { type: 'command', command: 'returnslip hook --host codex' };
  const mine = { type: 'command', command: './mine' };
  const wrapped = { ...ours, command: `npx ${ours.command}`, timeout: 900 };
  const earlier = {
    SessionEnd: [{ hooks: [ours] }, { hooks: [mine] }],
    PreToolUse: [{ matcher: 'apply_patch', hooks: [ours] }],
    PostToolUse: [{ matcher: 'Bash', hooks: [mine, { ...ours, timeout: 5 }] }],
    Stop: [{ hooks: [wrapped] }],
  };
  const project = new Project({ '.codex/hooks.json': JSON.stringify({ hooks: earlier }) });
  project.run('returnslip', ['init', '--codex']);
  const { hooks } = JSON.parse(project.read('.codex/hooks.json'));
  assert.deepEqual(hooks.SessionEnd, [{ hooks: [{ ...ours, timeout: 3 }] }, { hooks: [mine] }]);
  assert.equal(hooks.PreToolUse.length, 1);
  assert.match(hooks.PreToolUse[0].matcher, /spawn_agent/);
  assert.deepEqual(hooks.PostToolUse, [
    { matcher: 'Bash', hooks: [mine, { ...ours, timeout: 600 }] },
  ]);
  assert.deepEqual(hooks.Stop, earlier.Stop);
});

test('init --codex refuses a hooks file that it cannot read, and writes nothing', () => {
  for (const text of ['{"hooks": {},}', '[]', '{"hooks": {"Stop": {}}}']) {
    const project = new Project({ '.codex/hooks.json': text });
    assertRefused(project.run('returnslip', ['init', '--codex']), /hooks\.json is not JSON/);
    assert.equal(project.sh('git status --porcelain'), '');
  }
});

test('init --codex writes through a link to the hooks file', needsSymlinks, () => {
  const project = new Project({ 'shared.json': '{"note": 1}' });
  project.sh('mkdir .codex; ln -s ../shared.json .codex/hooks.json');
  project.run('returnslip', ['init', '--codex']);
  assert.ok(fs.lstatSync(`${project.root}/.codex/hooks.json`).isSymbolicLink());
  assert.deepEqual(Object.keys(JSON.parse(project.read('shared.json'))), ['note', 'hooks']);
});

for (const [flag, name, mine] of [
  ['--codex', '.codex/hooks.json', '{"note": 1}'],
  ['--pre-commit', '.git/hooks/pre-commit', '#!/bin/sh\necho mine\n'],
]) {
  test(`init ${flag} keeps the mode of ${name}, and its content on a full disk`, () => {
    const project = new Project();
    const file = project.write(name, mine);
    fs.chmodSync(file, 0o750);
    const { mode } = fs.statSync(file);
    const { steps } = runWithFault(project, ['init', flag], '');
    assert.match(project.read(name), /returnslip/);
    assert.equal(fs.statSync(file).mode, mode);

    project.write(name, mine);
    const write = steps.findIndex((step) => /^writeFile .*(?:\.codex|hooks)[\\/]/.test(step));
    project.sh('git clean -qfd -e .codex/hooks.json');
    assertRefused(runWithFault(project, ['init', flag], `fail:${write + 1}`), /ENOSPC/);
    assert.equal(project.read(name), mine);
  });
}
