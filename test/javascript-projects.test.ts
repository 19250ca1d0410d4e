// What `init` proposes for JavaScript and Deno projects, and how a workspace's check is narrowed.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { deno } from '../src/ecosystems/deno/index.ts';
import { javascript } from '../src/ecosystems/javascript/index.ts';
import { toRunEveryTask, withOwnCaches } from '../src/ecosystems/javascript/task-caches.ts';
import { linkWorkspaces } from '../src/ecosystems/javascript/workspaces.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { Part } from '../src/ecosystems/part.ts';
import { folderWith as folderWithTexts } from './helpers/folder.ts';

const scratch = folderWithTexts({});

/** What is not text is saved as JSON. */
function folderWith(files) {
  const textOf = (content) => (typeof content === 'string' ? content : JSON.stringify(content));
  return folderWithTexts(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, textOf(content)])),
  );
}

function proposed(files, { proposer } = javascript) {
  const root = folderWith(files);
  const parts = Object.keys(files)
    .filter((file) => proposer.manifests.includes(path.basename(file)))
    .map((file) => new Part(root, path.dirname(file)));
  return parts.flatMap((part) =>
    proposer
      .checksOf(part, parts)
      .map(({ run }) => (part.folder === '.' ? run : `${part.folder}: ${run}`)),
  );
}

const devDependencies = {
  typescript: '*',
  eslint: '*',
  prettier: '*',
  '@biomejs/biome': '*',
  dprint: '*',
};
const SETTINGS = {
  'tsconfig.json': {},
  'eslint.config.js': '',
  '.prettierrc': '',
  'biome.json': {},
  'dprint.json': {},
};

for (const [name, scripts, runs, settings = SETTINGS] of [
  [
    'odd names',
    {
      type: 'tsc --noEmit',
      dev: 'tsc -w --noEmit',
      lint: 'eslint --fix .',
      'lint:check': 'eslint .',
      style: 'prettier -c .',
    },
    ['npm run type', 'npm run lint:check', 'npm run style'],
  ],
  [
    'a lint that the tests run',
    { test: 'npm run lint && ./run', lint: 'eslint .', 'lint:ci': 'eslint . --max-warnings 0' },
    ['npm test'],
  ],
  ['a lint before the tests', { pretest: 'xo', test: './run', lint: 'xo' }, ['npm test']],
  [
    'one script for all',
    { check: 'run-p check:*', 'check:a': 'vue-tsc --noEmit', 'check:b': 'oxlint' },
    ['npm run check'],
  ],
  ['a fix that is handed on', { lint: 'npm run es -- --fix', es: 'eslint .' }, ['npm run es']],
  ['a fix behind concurrently', { lint: 'concurrently "npm:a"', a: 'standard --fix' }, []],
  ['two projects', { a: 'tsc --noEmit', b: 'tsc --noEmit -p web' }, ['npm run a', 'npm run b']],
  [
    'scripts that only write',
    {
      build: 'tsc -p tsconfig.json --outDir dist',
      fix: 'eslint --fix src',
      format: 'prettier --write "**/*.ts"',
      f: 'dprint fmt',
    },
    ['npx tsc --noEmit', 'npx eslint src', 'npx prettier --check "**/*.ts"', 'npx dprint check'],
  ],
  ['biome that writes', { lint: 'biome check --write --unsafe .' }, ['npx biome check .']],
  ['writing tools with no settings', { build: 'tsc', format: 'prettier -w .' }, [], {}],
  [
    'a compiler that emits nothing',
    { ts: 'tsc' },
    ['npm run ts'],
    { 'tsconfig.json': { compilerOptions: { noEmit: true } } },
  ],
  ['a step that prepares', { check: 'svelte-kit sync && svelte-check' }, ['npm run check']],
  ['a check inside a release', { release: 'eslint . && npm publish' }, ['npx eslint .']],
  ['a formatter with no files', { prettier: 'prettier' }, []],
  ['an unknown linter', { lint: './lint.sh' }, ['npm run lint']],
  ['scripts in a circle', { lint: 'npm run a', a: 'eslint . && npm run a -- x' }, ['npm run lint']],
  ['vitest', { test: 'vitest' }, ['npm test -- --run']],
  ['tests that watch', { test: 'jest --watch', 'test:ci': 'jest' }, ['npm run test:ci']],
]) {
  test(`init with ${name}`, () => {
    assert.deepEqual(proposed({ 'package.json': { scripts, devDependencies }, ...settings }), runs);
  });
}

test('init adds a type check that no script has, where plain tsc can do it', () => {
  const withManifest = (more) =>
    proposed({
      'package.json': { devDependencies, ...more },
      'tsconfig.json': {},
      'node_modules/typescript/index.js': '',
    });
  assert.deepEqual(withManifest({}), ['npx tsc --noEmit']);
  assert.deepEqual(withManifest({ scripts: { types: 'vue-tsc --noEmit' } }), ['npm run types']);
  assert.deepEqual(withManifest({ dependencies: { vue: '*' } }), []);
  assert.deepEqual(withManifest({ workspaces: ['packages/*'] }), []);
});

const workspace = (scripts, more = {}, packageManager = 'pnpm@10.0.0') => ({
  'package.json': { packageManager, scripts, workspaces: ['packages/*'] },
  'packages/core/package.json': {
    name: 'core',
    scripts: { test: 'node --test', types: 'tsc --noEmit' },
  },
  'packages/app/package.json': {
    name: '@shop/app',
    dependencies: { core: '*' },
    scripts: { test: 'vitest run' },
  },
  ...more,
});
const TURBO = { 'turbo.json': { tasks: { test: { dependsOn: ['^build'] }, types: {} } } };
const BUILT = {
  '.gitignore': 'dist/\n',
  'packages/core/package.json': {
    name: 'core',
    main: './dist/index.js',
    scripts: { build: 'tsup' },
  },
};
const SHOWN = '--continue --output-logs=full --force';

for (const [name, files, runs] of [
  [
    'turbo',
    workspace({ test: 'turbo run test' }, TURBO),
    [`pnpm test ${SHOWN}`, `pnpm exec turbo run types ${SHOWN}`],
  ],
  [
    'nx',
    workspace({}, { 'nx.json': {} }, 'npm@10.0.0'),
    ['npx nx run-many -t test --skip-nx-cache', 'npx nx run-many -t types --skip-nx-cache'],
  ],
  [
    'pnpm -r',
    workspace({ test: 'pnpm -r test' }),
    ['pnpm --no-bail --stream -r test', 'packages/core: pnpm run types'],
  ],
  [
    'a member that fixes',
    workspace(
      { test: './run', lint: 'pnpm -r lint' },
      { 'packages/core/package.json': { scripts: { lint: 'xo --fix' } } },
    ),
    ['pnpm test'],
  ],
  [
    'a member that is imported from its build',
    workspace({ test: 'vitest run' }, BUILT),
    ['pnpm --dir packages/core run build && pnpm test'],
  ],
  [
    'a tool whose vitest may watch',
    workspace(
      { test: 'pnpm -F core test' },
      {
        ...BUILT,
        'packages/app/package.json': {},
        'packages/core/package.json': {
          name: 'core',
          bin: 'cli.js',
          scripts: { build: 'tsup', test: 'vitest' },
        },
      },
    ),
    ['pnpm --dir packages/core run build && pnpm --no-bail --stream -F core test --run'],
  ],
  [
    'no script at the top',
    workspace({}, BUILT),
    ['packages/app: pnpm --dir ../core run build && pnpm test'],
  ],
]) {
  test(`init in a workspace with ${name}`, () => assert.deepEqual(proposed(files), runs));
}

test('a lockfile is checked unless git ignores it', () => {
  const files = { 'package.json': {}, 'bun.lock': '' };
  assert.match(
    proposed({ ...files, '.gitignore': '*\n!*.*\n' })[0],
    /^bun install --frozen-lockfile --dry-run/,
  );
  assert.deepEqual(proposed({ ...files, '.gitignore': '/*.lock\n' }), []);
});

test('init with Deno', () => {
  const withSettings = (settings) => proposed({ 'deno.jsonc': settings }, deno);
  assert.deepEqual(withSettings({ lint: {} }), ['deno test --permit-no-files', 'deno lint']);
  assert.deepEqual(
    withSettings(`{ // Ours
      "tasks": { "test": "deno test -A --watch", "types": { "command": "deno check src/**/*.ts" }, "f": "deno fmt", },
    }`),
    ['deno test -A --permit-no-files', 'deno task types', 'deno fmt --check'],
  );
  const tasks = { test: { command: 'deno test', dependencies: ['l'] }, l: 'deno lint' };
  assert.deepEqual(withSettings({ tasks }), ['deno task test']);
});

function narrowed(files, run, ...paths) {
  const root = folderWith(files);
  const subset = javascript.subset(
    { run, root, cwd: root },
    paths.map((each) => ({ path: each, names: [] })),
  );
  return subset?.run.replace('{files}', subset.words.join(' '));
}
const [APP, CORE] = ['packages/app/a.test.js', 'packages/core/a.test.js'];
const ONLY = '--coverage.enabled=false --passWithNoTests a.test.js';

test('a subset runs the member concerned, and only the files where its runner takes them', () => {
  const turbo = workspace({ test: 'turbo run test --filter=./packages/*' }, TURBO);
  assert.equal(
    narrowed(turbo, 'pnpm test --force', APP),
    `pnpm exec turbo run test --force --filter=./packages/app -- ${ONLY}`,
  );
  assert.equal(
    narrowed(turbo, 'pnpm test', APP, CORE),
    'pnpm exec turbo run test --filter=./packages/app --filter=./packages/core',
  );
  assert.equal(
    narrowed(workspace({}), 'pnpm -r test', APP),
    `pnpm --stream --filter=./packages/app -r test ${ONLY}`,
  );
  assert.equal(
    narrowed(workspace({}), 'pnpm run build && pnpm -r test', CORE),
    'pnpm run build && pnpm --stream --filter=./packages/core -r test',
  );
  assert.equal(
    narrowed(workspace({}), 'npm test --workspaces', CORE),
    'npm test --workspace=packages/core',
  );
  assert.equal(
    narrowed(workspace({}), 'npx nx run-many -t test', APP),
    'npx nx run-many -t test --projects=@shop/app',
  );
});

test('a subset keeps a member whose tests build what the other needs', () => {
  const core = {
    'packages/core/package.json': { name: 'core', scripts: { test: 'tsc && mocha' } },
  };
  assert.equal(
    narrowed(workspace({}, core), 'npm test --workspaces', APP),
    'npm test --workspace=packages/core --workspace=packages/app',
  );
});

test('there is no subset where it might leave out a test, or run one that the check does not', () => {
  for (const [files, run, file = APP] of [
    [workspace({}), 'pnpm -r test', 'e2e/a.test.js'],
    [workspace({}), 'pnpm -r test', 'packages/app/test_a.py'],
    [workspace({}), 'pnpm --filter core test'],
    [workspace({}), 'pnpm --filter core... test'],
    [workspace({}), 'pnpm -r test && node e2e.js'],
    [workspace({}), 'vitest run && pnpm -r test'],
    [workspace({}), 'turbo run test e2e'],
    [workspace({}), 'nx affected -t test'],
    [workspace({ test: 'pnpm -r test', pretest: './prepare' }), 'pnpm test'],
    [workspace({}, { 'turbo.json': { tasks: { '//#test': {} } } }), 'turbo test'],
    [workspace({}, { 'packages/core/package.json': '{' }), 'pnpm -r test'],
  ]) {
    assert.equal(narrowed(files, run, file), undefined, `${run} ${file}`);
  }
});

test('turbo is forced to run, unless a script has a setting that it would refuse beside that', () => {
  const root = folderWith(workspace({ test: 'turbo test --cache=local:rw' }));
  assert.equal(toRunEveryTask('turbo test', scratch).TURBO_FORCE, 'true');
  assert.equal(toRunEveryTask('pnpm test', root).TURBO_FORCE, undefined);
  const env = withOwnCaches({ root, commands: [{ run: 'pnpm test' }], toolsFolder: scratch });
  assert.deepEqual(
    [env.TURBO_REMOTE_CACHE_READ_ONLY, path.dirname(env.TURBO_CACHE_DIR)],
    [undefined, scratch],
  );
});

test("an early vitest's totals, which are indented less, are read", () => {
  const reader = new OutputReader();
  for (const line of ['Test Files  1 passed (1)', '     Tests  1 passed | 1 skipped (2)']) {
    reader.add(line, 'stdout');
  }
  assert.deepEqual(reader.results.totals[0], { passed: 1, failed: 0, skipped: 1 });
});

test("a rule that ignores other folders' lockfiles does not cost the top one its check", () => {
  const files = { 'package.json': {}, 'bun.lock': '', '.gitignore': 'examples/**/bun.lock\n' };
  assert.equal(proposed(files).length, 1);
});

test('a part knows what git ignores in it', () => {
  for (const [rules, isIgnored] of [
    ['dist/', true],
    ['packages/*/dist', true],
    ['**/dist/**', true],
    ['/dist', false],
    ['dist/*', false],
    ['# dist', false],
    ['dist\n!packages/core/dist', false],
  ]) {
    const part = new Part(folderWith({ '.gitignore': `${rules}\n` }), 'packages/core');
    assert.equal(part.ignores('dist'), isIgnored, rules);
  }
});

test('a script that rewrites files with no flag for it is no check', () => {
  for (const scripts of [
    { lint: 'lint-staged' },
    { lint: 'vue-cli-service lint' },
    { lint: 'gts fix' },
    { test: 'jest -u' },
    { test: 'vitest run --update' },
  ]) {
    assert.deepEqual(proposed({ 'package.json': { scripts } }), [], JSON.stringify(scripts));
  }
  const scripts = { lint: 'vue-cli-service lint --no-fix' };
  assert.deepEqual(proposed({ 'package.json': { scripts } }), ['npm run lint']);
});

test("a task of Deno's that checks the types and then deploys is no check", () => {
  const tasks = { ship: 'deno check main.ts && deployctl deploy' };
  assert.deepEqual(proposed({ 'deno.json': { tasks } }, deno), [
    'deno test --permit-no-files',
    'deno check',
  ]);
});

test('a manifest with a number for a glob or a name keeps no other member from its link', () => {
  const manifests = {
    'package.json': { workspaces: [7, './packages/*/'] },
    'packages/core/package.json': { name: 'core' },
    'packages/odd/package.json': { name: 7 },
  };
  const root = folderWith({ ...manifests, 'node_modules/.keep': '' });
  linkWorkspaces(root, Object.keys(manifests));
  assert.deepEqual(readdirSync(`${root}/node_modules`).sort(), ['.keep', 'core']);
});
