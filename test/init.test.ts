import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init } from '../src/index.ts';
import { loadConfig } from '../src/settings/config.ts';
import { CONFIG, Project } from './helpers/project.ts';

const manifest = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const TESTED = manifest({ test: 'jest' });

for (const [name, files, checks] of [
  ['npm', manifest({ test: 'jest', lint: 'eslint' }), { test: 'npm test', lint: 'npm run lint' }],
  ['pnpm', { ...TESTED, 'pnpm-lock.yaml': '' }, { test: 'pnpm test' }],
  ['yarn', manifest({ test: 'jest' }, { packageManager: 'yarn@4.0.0' }), { test: 'yarn test' }],
  ['pytest', { 'pyproject.toml': '[tool.pytest.ini_options]' }, { pytest: 'pytest' }],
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
