// The suite runs once, and again whenever anything that it depends on may have changed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertRefused, Project, ROOT, stateOf } from './helpers/project.ts';
import { NEW_EACH_TIME, sedInPlace } from './helpers/shell.ts';
import { needsFor } from './helpers/tools.ts';

const NEW = { created: ['new.js'] };

async function counted(check = {}, others = {}) {
  const run = 'echo run >> ../runs; echo $$ > build/log; sh check.sh';
  const project = new Project().configure(
    JSON.stringify({ checks: { test: { run, ...check }, ...others } }),
  );
  project.sh('mkdir -p build/node_modules/a; echo 1 > build/out');
  (await project.begin()).write('new.js');
  return project;
}
const runsIn = (project) => Number(project.sh('wc -l < ../runs'));
const runChecks = (project, args = [], env = {}) =>
  project.run('returnslip', ['run-checks', ...args], { env: { ...process.env, ...env } });

test('run-checks prints the lines for a report, and its pass outlasts a commit', async () => {
  const project = await counted({}, { lint: `${NEW_EACH_TIME} > build/cache` });
  const { status, stdout } = runChecks(project, [], { SHLVL: '9', CLAUDE_CODE_SESSION_ID: 'a' });
  assert.equal(status, 0);
  assert.match(stdout, /\ngate: pass\ncounts:\n {2}tests_passed: 2\n/);
  const claims = { ...NEW, commit: project.commit(), counts: { tests_passed: 2 } };
  const grade = await project.expect(claims, 'accept');
  assert.deepEqual(
    grade.checks.map(({ reused }) => reused),
    [true, true],
  );
  assert.deepEqual([stateOf(grade, 'counts.tests_passed'), runsIn(project)], ['confirmed', 1]);
});

test('a reworded report is graded on the earlier run', async () => {
  const project = await counted();
  await project.expect({}, 'resume', ['file-unclaimed']);
  await project.expect(NEW, 'accept');
  assert.equal(runsIn(project), 1);
});

for (const [name, between, check] of [
  ['an edit', (project) => project.write('new.js', 'else\n')],
  ['a new mode', (project) => project.sh('chmod +x new.js')],
  ['a change to build output', (project) => project.write('build/out', '2\n')],
  ['a new package', (project) => project.write('build/node_modules/b/index.js')],
  ['a new dispatch', async (project) => (await project.begin()).sh('touch new.js')],
  [
    'a damaged record',
    (project) => project.sh('for file in .git/returnslip/passes/*; do echo { > $file; done'),
  ],
  ['nothing, with reuse: false', () => {}, { reuse: false }],
]) {
  test(`a pass is not reused after ${name}`, needsFor(between), async () => {
    const project = await counted(check);
    runChecks(project);
    await between(project);
    assert.deepEqual([(await project.grade(NEW)).checks[0].reused, runsIn(project)], [false, 2]);
  });
}

test('nor from another environment, nor for --fresh, and a failure never is', async () => {
  const project = await counted({ retries: 0 });
  runChecks(project, [], { QUICK: '1' });
  assert.equal((await project.grade(NEW)).checks[0].reused, false);
  assert.equal((await project.grade(NEW, { fresh: true })).checks[0].reused, false);
  project.write('src/app.js', 'BUG\n');
  const failed = runChecks(project, ['--json']);
  assert.deepEqual([failed.status, JSON.parse(failed.stdout).checks[0].failing], [1, ['works']]);
  assert.equal((await project.grade(NEW)).checks[0].reused, false);
});

test('a pass is not kept if a file changed while the check ran', async () => {
  const project = await counted({ run: 'sh check.sh; s=$?; echo BUG > src/app.js; exit $s' });
  assert.equal(runChecks(project).status, 0);
  assert.equal((await project.grade(NEW)).gate, 'fail');
});

test('run-checks works with no dispatch, and names what it cannot run', () => {
  const project = new Project();
  assert.equal(runChecks(project).status, 0);
  assertRefused(runChecks(project, ['tset']), /Did you mean test/);
  assert.equal(runChecks(project.configure('checks: {test: no-such-program}')).status, 2);
  assertRefused(runChecks(project.configure('{}')), /has no checks/);
});

test('checks in one tree take turns', async () => {
  const project = await counted({
    run: 'mkdir ../port && sleep 0.3 && rmdir ../port',
    retries: 0,
    reuse: false,
  });
  const grades = await Promise.all([1, 2, 3].map(() => project.grade(NEW)));
  assert.deepEqual(
    grades.map(({ gate }) => gate),
    ['pass', 'pass', 'pass'],
  );
});

const IGNORES = 'node_modules/ .venv/ .env *.log logs/ .idea/ .cache/ *.db dist/';
const PACKAGE = 'node_modules/a/node_modules/log/lib/index.js';
const MODULE = '.venv/lib/python3/site-packages/a/b.py';

/** Runs the checks, then a script, then a grade. Gives the names of the checks that were reused. */
async function reusedAfter(checks, script, { env = {}, config = {}, prepare = ':' } = {}) {
  const project = new Project();
  project.write('.gitignore', IGNORES.replaceAll(' ', '\n'));
  for (const name of [PACKAGE, MODULE, '.env', 'dev.db', 'dist/app.js']) project.write(name);
  project.sh(prepare);
  project.commit();
  await project.configure(JSON.stringify({ checks, ...config })).begin();
  project.write('new.js');
  const first = runChecks(project, [], env);
  assert.equal(first.status, 0, first.stdout + first.stderr);
  project.sh(script);
  const second = JSON.parse(runChecks(project, ['--json'], env).stdout);
  return second.checks.filter(({ reused }) => reused).map(({ name }) => name);
}

const COMMIT = 'git add -A; git commit -qm work';
const IN_SCRATCH =
  'd=$(mktemp -d ../s.XXXX); git init -q $d; cd $d; git commit -qm a --allow-empty';
const LINKED = { prepare: 'mkdir ../lib; echo a > ../lib/a.js; ln -s ../../lib node_modules/lib' };

for (const [name, check, script, options] of [
  ['it reads the index, and a file was staged', 'git ls-files', 'git add new.js'],
  ['it reads HEAD from a subfolder', 'cd src; git log', 'git commit -qm a --allow-empty'],
  ['it reads the tags', 'git describe --always', 'git tag v1'],
  ['it clones the repository', 'git clone -q . "$(mktemp -d ../c.XXXX)"', COMMIT],
  ['it hides git from the trace', 'env -i PATH="$PATH" git ls-files', COMMIT],
  ['the trace is taken', 'git ls-files', COMMIT, { env: { GIT_TRACE2_EVENT: '/dev/null' } }],
  ['a file deep in a package was patched', 'true', `echo old > ${PACKAGE}`],
  ['a Python package was patched', 'true', `echo old > ${MODULE}`],
  ['a linked package was edited', 'true', 'echo b > ../lib/a.js', LINKED],
  ['a package above the tree was added', 'true', 'mkdir -p ../node_modules/a'],
  ['a package that it installed was patched', 'touch node_modules/b', 'echo 1 > node_modules/b'],
  ['a package changed during the run', `echo old > ${PACKAGE}`, ':'],
  ["the user's ignored file changed during the run", 'echo row >> dev.db', ':'],
  ['settings appeared during the run', 'echo A=1 > src/.env', ':'],
  [
    'it was stored in the first format',
    'true',
    sedInPlace('s/"version":2/"version":1/', '.git/returnslip/passes/*'),
  ],
]) {
  test(`no pass is reused if ${name}`, needsFor(options?.prepare), async () => {
    assert.deepEqual(await reusedAfter({ test: check }, script, options), []);
  });
}

for (const [name, check, script, options] of [
  ['it reads the index, which was only refreshed', 'git grep -q one', 'touch src/*; git status'],
  ['it uses git in a repository of its own', IN_SCRATCH, COMMIT],
  ['it only asks git for the root', 'git rev-parse --show-toplevel', COMMIT],
  ['logs and an editor wrote', 'true', 'mkdir logs .idea; touch logs/a .idea/b dist/c.log'],
  ['Python cached a module', 'true', `mkdir $(dirname ${MODULE})/__pycache__`],
  ['its own output was written again', 'date > dist/app.js; date > test.db', 'rm test.db dist/*'],
  [
    'it rewrites a generated file',
    `${NEW_EACH_TIME} > dev.db`,
    ':',
    { config: { generated: ['dev.db'] } },
  ],
  ['a linked package is as it was', 'true', ':', LINKED],
]) {
  test(`a pass is reused if ${name}`, needsFor(options?.prepare), async () => {
    assert.deepEqual(await reusedAfter({ test: check }, script, options), ['test']);
  });
}

const [BUILD, TEST] = ['cp src/app.js dist/', 'test -s dist/app.js'];

test('output that a later check rebuilt ends a pass, and its cache does not', async () => {
  assert.deepEqual(await reusedAfter({ test: TEST, build: BUILD }, ':'), ['build']);
  const lint = 'mkdir -p .cache; date > .cache/lint';
  const all = await reusedAfter({ build: BUILD, test: TEST, lint }, COMMIT);
  assert.deepEqual(all, ['build', 'test', 'lint']);
});

test('a build whose output is gone runs again before the tests that need it', async () => {
  assert.deepEqual(await reusedAfter({ build: BUILD, test: TEST }, 'rm dist/app.js'), []);
});

test('a file that a check made stays its own in the next run', async () => {
  const project = new Project({ '.gitignore': '*.db\n' });
  await project.configure('checks: {test: echo row >> test.db}').begin();
  runChecks(project);
  project.write('new.js');
  runChecks(project, [], { RETURNSLIP_BIN: '/opt/returnslip' });
  assert.equal((await project.grade(NEW)).checks[0].reused, true);
});

test("the user's own GIT_TRACE still hears a check's git", async () => {
  const project = await counted({ run: 'git shortlog HEAD' });
  runChecks(project, [], { GIT_TRACE: `${project.dir}/trace` });
  assert.match(fs.readFileSync(`${project.dir}/trace`, 'utf8'), /git shortlog HEAD/);
});

test('a check that calls run-checks has no result, and one that checks another project runs', async () => {
  const command = `node ${ROOT}/bin/returnslip run-checks`;
  const project = await counted({ run: command });
  const { status, stdout } = runChecks(project);
  assert.equal(status, 2);
  assert.match(stdout, /calls returnslip to run the checks/);
  await assert.rejects(project.grade(NEW, { fresh: true }), /calls returnslip to run the checks/);
  assert.equal(runChecks(await counted({ run: `cd ${new Project().root}; ${command}` })).status, 0);
});
