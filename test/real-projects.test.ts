// What a first user meets in a real project: CI that checks more, results that cannot be read,
// worktrees with no packages, and failures that no second run would change.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { uncoveredInCi } from '../src/setup/ci-commands.ts';
import { CONFIG, Project, stateOf } from './helpers/project.ts';

const EDITED = { edited: ['src/app.js'] };

/** Configures a check, and gives a function that tells how often it ran on code with a word. */
function counting(project, word, command) {
  const log = project.write('../runs', '');
  const run = `grep ${word} src/app.js >> ${log}; ${command}`;
  project.configure(`checks:\n  test: ${JSON.stringify(run)}\n`);
  return () => project.read(log).split('\n').length - 1;
}

test("CI's commands are listed unless a check comes down to the same tool", async () => {
  const scripts = { test: 'jest', lint: 'eslint . && tsc', size: 'size-limit', ci: 'jest --ci' };
  const project = new Project({
    'package.json': JSON.stringify({ scripts }),
    '.github/workflows/ci.yml': `on: [pull_request]
jobs:
  test:
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - run: pip install mypy
      - run: npm run ci
      - run: npx eslint --max-warnings 0 src
      - run: |
          echo "on \${{ matrix.os }}"
          node --version
          npm run size
          sh scripts/links.sh
      - run: npm run lint
  deploy:
    steps: [{run: ./ship.sh}]
`,
    '.github/workflows/nightly.yml': 'on: {schedule: []}\njobs: {fuzz: {steps: [{run: ./fuzz}]}}\n',
    '.github/workflows/broken.yml': 'on: [',
    '.gitlab-ci.yml': 'audit:\n  script:\n    - cargo deny check\n',
  });
  assert.deepEqual(
    await uncoveredInCi(project.root, [{ run: 'npm test' }, { run: 'npx eslint .' }]),
    ['npm run size', 'sh scripts/links.sh', 'npm run lint', 'cargo deny check'],
  );
});

test('init --try and then doctor say that results cannot be read, until they can', () => {
  const project = new Project({
    'verify.sh': 'echo all is well\n',
    [CONFIG]: 'checks:\n  verify: sh verify.sh\n  lint: sh -n verify.sh && echo eslint\n',
  });
  const said = (...args) => project.run('returnslip', args).stdout;
  assert.doesNotMatch(said('doctor'), /junit/);
  assert.match(said('init', '--try'), /^verify: not all of its test results .* junit\.$/m);
  assert.match(said('doctor'), /check verify.*junit/);

  project.write('verify.sh', 'echo 1..1; echo ok 1 works\n');
  assert.doesNotMatch(said('init', '--try'), /junit/);
  assert.doesNotMatch(said('doctor'), /check verify.*junit/);
});

test('a count is open where a second check prints a summary that cannot be read', async () => {
  const project = new Project();
  project.configure('checks:\n  test: sh check.sh\n  perl: echo Files=1, Tests=3\n');
  await project.begin();
  project.write('src/app.js');
  await project.expect({ ...EDITED, counts: { tests_passed: 5 } }, 'accept');
});

test('a compile error is not retried, and a crash is', async () => {
  for (const [said, runs] of [
    ["a.ts(1,1): error TS2304: Cannot find name 'x'.", 1],
    ['Error: listen EADDRINUSE', 2],
  ]) {
    const project = new Project();
    const count = counting(
      project,
      'BUG',
      `! grep -q BUG src/app.js || { echo "${said}"; false; }`,
    );
    await project.begin();
    project.write('src/app.js', 'BUG\n');
    await project.expect(EDITED, 'resume', ['gate-contradicted']);
    assert.equal(count(), runs, said);
  }
});

test('a runner that only a new worktree lacks has not started, whoever reports that', () => {
  const project = new Project();
  project.write('.gitignore', 'node_modules/\n');
  project.write('node_modules/runner');
  project.write('check.sh', 'test -e node_modules/runner || { cat said; exit 1; }\n');
  project.commit();
  project.sh('git worktree add -q ../task');
  for (const [said, status] of [
    ['web:test: sh: 1: vitest: not found', 2],
    ['ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL Command "vitest" not found', 2],
    ["Usage Error: Couldn't find the node_modules state file", 2],
    ['expected 3, got 4', 1],
  ]) {
    project.write('../task/said', `${said}\n`);
    const run = project.run('returnslip', ['run-checks'], { cwd: path.join(project.dir, 'task') });
    assert.equal(run.status, status, run.stdout);
  }
  project.write(
    '../task/check.sh',
    `echo "Couldn't find the node_modules state file" >&2; exit 1\n`,
  );
  const run = project.run('returnslip', ['run-checks'], { cwd: path.join(project.dir, 'task') });
  assert.equal(run.status, 2, run.stdout);
});

test("a pass is reused in the agent's new worktree, and an older worktree is not its", async () => {
  const project = new Project();
  const count = counting(project, 'new', 'sh check.sh');
  project.sh('git worktree add -q ../older');
  await project.begin();
  project.sh('git worktree add -q ../task');
  const runIn = (folder, ...args) =>
    project.run('returnslip', ['run-checks', ...args], { cwd: path.join(project.dir, folder) });
  assert.match(runIn('older', '--dispatch', project.id).stderr, /that dispatch's tree/);

  project.write('../task/src/app.js');
  assert.equal(runIn('task').status, 0);
  const claims = { ...EDITED, extra: `worktree: ${project.dir}/task` };
  await project.expect(claims, 'accept');
  assert.equal(count(), 1);
  project.write('../task/src/app.js', 'new BUG\n');
  await project.expect(claims, 'resume', ['gate-contradicted']);
});

test('after init --try, a test that was skipped already costs no run of the baseline', async () => {
  const project = new Project();
  project.write('check.sh', 'echo 1..2; echo ok 1 works; echo "ok 2 later # SKIP"\n');
  project.commit();
  const baselineRuns = counting(project, 'three', 'sh check.sh');
  project.run('returnslip', ['init', '--try']);
  const before = baselineRuns();
  await project.begin();
  project.write('src/app.js');
  await project.expect(EDITED, 'accept');
  assert.equal(baselineRuns(), before);

  project.write('src/app.js', 'skips\n');
  project.write('check.sh', 'echo 1..2; echo "ok 1 works # SKIP"; echo "ok 2 later # SKIP"\n');
  const grade = await project.grade({ edited: ['src/app.js', 'check.sh'] });
  assert.equal(stateOf(grade, 'tests.run'), 'contradicted');
});

test('doctor stops doubting a build step once the tests beside it can be read', () => {
  const project = new Project({
    'verify.sh': 'echo all is well\n',
    [CONFIG]: 'checks:\n  verify: sh verify.sh\n  bundle: sh -n verify.sh\n',
  });
  const diagnosis = () => {
    project.run('returnslip', ['init', '--try']);
    return project.run('returnslip', ['doctor']).stdout;
  };
  assert.match(diagnosis(), /check bundle.*junit/);
  project.write('verify.sh', 'echo 1..1; echo ok 1 works\n');
  assert.doesNotMatch(diagnosis(), /junit/);
});

test("a check that has a lockfile among its paths is not taken for the lockfile's check", () => {
  const project = new Project({
    'verify.sh': 'echo all is well\n',
    [CONFIG]: 'checks:\n  verify: {run: sh verify.sh, retries: 0, paths: [src, yarn.lock]}\n',
  });
  assert.match(project.run('returnslip', ['init', '--try']).stdout, /^verify: not all of its/m);
});

test('tests that Gradle takes for up to date are not lost, and those that it drops are', async () => {
  const project = new Project();
  project.write('.gitignore', 'build/\n');
  project.write(
    'gradlew',
    `folder=build/test-results/test; mkdir -p $folder
    grep -q idle src/app.js && exit 0
    grep -q drops src/app.js || second='<testcase classname="CartTest" name="taxes"/>'
    echo "<testsuite><testcase classname='CartTest' name='adds'/>$second</testsuite>" > $folder/TEST-CartTest.xml`,
  );
  project.commit();
  project.configure('checks:\n  test: sh gradlew test\n');
  project.run('returnslip', ['init', '--try']);
  await project.begin();
  project.write('src/app.js', 'idle\n');
  await project.expect(EDITED, 'accept');
  project.write('src/app.js', 'drops\n');
  await project.expect(EDITED, 'review', ['test-dropped']);
});

test('init reads the rules of a .gitignore, however odd', () => {
  const project = new Project({
    'package.json': '{}',
    'package-lock.json': '{}',
    '.gitignore': '\uFEFF# Ours\r\n/\r\n//\r\n!\r\n[\r\nexamples/*/package-lock.json\r\n',
  });
  assert.match(project.run('returnslip', ['init']).stdout, /npm-lockfile/);
});

const named = (title) => `test('${title}', () => {\n  run();\n});\n`;

/** The check prints a pass for each line of `ran`, whatever the test files hold. */
async function withTitles() {
  const project = new Project();
  project.write('.gitignore', 'ran\n');
  project.write('check.sh', 'sed "s/^/ok - /" ran; echo "1..$(grep -c . ran)"\n');
  project.write('ran', 'adds\n');
  project.write('test/add.test.js', named('adds'));
  project.commit();
  project.configure('checks: {test: {run: sh check.sh, reuse: false}}');
  return project.begin({ allow_discard: ['ran'] });
}
const hollowIn = async (project, claims) =>
  (await project.grade(claims)).findings.find(({ code }) => code === 'gate-hollow');

test("a new test does not pass for run on an old one's result of the same title", async () => {
  const project = await withTitles();
  project.write('test/sum.test.js', named('adds'));
  const claims = { created: ['test/sum.test.js'] };
  const { next, paths } = await hollowIn(project, claims);
  assert.deepEqual([next, paths], ['review', ['test/sum.test.js']]);
  project.write('ran', 'adds\nadds\n');
  assert.equal(await hollowIn(project, claims), undefined);
});

test('a new test that never ran is found in a file whose other tests did', async () => {
  const project = await withTitles();
  project.write('test/add.test.js', named('adds') + named('rounds'));
  const claims = { edited: ['test/add.test.js'] };
  assert.match((await hollowIn(project, claims)).found, /missing for "rounds"/);
  project.write('ran', 'adds\nrounds\n');
  assert.equal(await hollowIn(project, claims), undefined);
});
