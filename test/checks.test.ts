import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { waitFor } from './helpers/jobs.ts';
import { Project, dispatched, stateOf } from './helpers/project.ts';
import { RED } from './helpers/report.ts';
import { NEW_EACH_TIME, sedInPlace } from './helpers/shell.ts';
import { needsModes, needsSignals } from './helpers/tools.ts';

const NEW = { created: ['new.js'] };
async function worked(checks, brief = {}) {
  const project = await new Project().configure(`checks: ${JSON.stringify(checks)}\n`).begin(brief);
  project.write('new.js');
  return project;
}
const isRunning = (project) =>
  project.sh(`ps -o stat= -p ${project.read('../pid').trim()} | grep -v Z || :`) !== '';
const reformat = (...files) => sedInPlace('s/zz/z/', ...files);
const SPAWNS = "(trap '' TERM; exec sleep 60) & echo $! > ../pid;";

test('a red run contradicts pass, and confirms fail', async () => {
  const project = await dispatched();
  project.write('src/app.js', 'BUG\n');
  const edited = ['src/app.js'];
  assert.match(
    (await project.expect({ edited }, 'resume', ['gate-contradicted'])).findings[0].log,
    /not ok 2 works/,
  );
  await project.expect({ edited, gate: 'not-run' }, 'resume', ['verdict-mismatch', 'gate-red']);
  await project.expect({ edited, ...RED }, 'review', ['gate-red', 'work-partial']);
});

test('fail over a green run is a warning', async () => {
  await (
    await worked({ test: 'true' })
  ).expect({ ...NEW, ...RED }, 'review', ['gate-green', 'work-partial']);
});

test('with no checks, pass is unchecked and says so', async () => {
  assert.equal(
    (await (await worked({})).expect(NEW, 'review', ['gate-unchecked'])).gate,
    'unchecked',
  );
});

test('the exit status outranks the counts', async () => {
  await (
    await worked({ test: 'echo 1..1; echo ok 1; exit 3' })
  ).expect(NEW, 'resume', ['gate-contradicted']);
});

test('the brief and paths pick the checks, and cwd places them', async () => {
  const checks = {
    a: { run: 'test -f app.js', cwd: 'src' },
    b: 'false',
    c: { run: 'false', paths: ['db/**'] },
  };
  const project = await worked(checks, { checks: ['a', 'c'] });
  assert.deepEqual(
    (await project.expect(NEW, 'accept')).checks.map(({ name }) => name),
    ['a'],
  );
  project.write('db/schema.sql');
  await project.expect({ ...NEW, edited: ['db/schema.sql'] }, 'resume', ['gate-contradicted']);
});

test('nothing runs for a report that changed and ran nothing', async () => {
  const grade = await (
    await dispatched({ allow_no_changes: true })
  ).expect({ gate: 'not-run' }, 'accept');
  assert.deepEqual(grade.checks, []);
});

test('a check that cannot start gives no verdict, unless something else does', async () => {
  const project = await worked({ test: 'no-such-program' });
  await assert.rejects(project.grade(NEW), {
    code: 'check',
    message: /could not start.*no-such-program/,
  });
  await project.expect({ created: ['new.js', 'ghost.js'] }, 'resume', [
    'file-missing',
    'check-no-result',
  ]);
});

test(
  "removing a check's script is not the agent's error where the brief allows test changes",
  needsModes,
  async () => {
    const project = new Project();
    project.sh('chmod +x check.sh; git commit -qam mode');
    await project.configure('checks: {test: ./check.sh}').begin({ allow_test_changes: true });
    project.sh('rm check.sh');
    await assert.rejects(project.grade({ deleted: ['check.sh'] }), {
      code: 'check',
      message: /could not start/,
    });
  },
);

test('a check that times out gives no verdict, and leaves no process', needsSignals, async () => {
  const project = await worked({ test: { run: `${SPAWNS} wait`, timeout_seconds: 1 } });
  await assert.rejects(project.grade(NEW), /timed out/);
  assert.equal(isRunning(project), false);
});

test('a check that passes leaves no process either', needsSignals, async () => {
  const project = await worked({ test: `${SPAWNS} true` });
  await project.expect(NEW, 'accept');
  assert.equal(isRunning(project), false);
});

test('an abort ends the check, and gives no verdict', needsSignals, async () => {
  const project = await worked({ test: `${SPAWNS} touch ../started; wait; touch ../finished` });
  const controller = new AbortController();
  const grading = project.grade(NEW, { signal: controller.signal });
  await waitFor(project, 'started');
  assert.equal(isRunning(project), true);
  controller.abort();
  await assert.rejects(grading, { name: 'AbortError' });
  assert.equal(isRunning(project), false);
  assert.equal(fs.existsSync(`${project.dir}/finished`), false);
});

test('a long log is cut to the failure and the end, and says so', async () => {
  const project = await worked({ test: 'seq 50000; echo "not ok 1 the cause"; seq 50000; exit 1' });
  const [{ log }] = (await project.grade(NEW)).findings;
  assert.match(log, /^… 50000 lines cut\nnot ok 1 the cause\n[^]*lines cut[^]*\n50000$/);
  assert.ok(log.length < 500);
});

test("what the checks write is nobody's change, on this grading and the next", async () => {
  const project = await worked(
    { test: 'echo r > result.txt; echo x >> db/schema.sql' },
    { allow: ['new.js'] },
  );
  project.write('result.txt', 'r\n');
  for (let round = 0; round < 2; round++) {
    const { findings } = await project.expect(NEW, 'accept', ['check-wrote']);
    assert.deepEqual(findings[0].paths.sort(), ['db/schema.sql', 'result.txt']);
  }
});

test('a test count above the run is false, and one below it is a subset', async () => {
  const project = await worked({ test: 'sh check.sh', lint: 'true test/a.test.js' });
  await project.expect(
    { ...NEW, counts: { tests: 2, tests_passed: 2, tests_failed: 0 } },
    'accept',
  );
  await project.expect({ ...NEW, counts: { tests_passed: 3 } }, 'resume', ['count-mismatch']);
  await project.expect({ ...NEW, counts: { tests_passed: 1 } }, 'accept', ['count-subset']);
});

test('a count that another test runner could explain is unchecked', async () => {
  const project = await worked({ test: 'sh check.sh', more: 'true || pytest' });
  const grade = await project.expect({ ...NEW, counts: { tests_passed: 9 } }, 'accept');
  assert.equal(stateOf(grade, 'counts.tests_passed'), 'unchecked');
});

const COUNTS = { tests: 4, tests_passed: 2, tests_failed: 1, tests_skipped: 1 };
const JUNIT = `<?xml version="1.0"?><testsuites tests="99"><testsuite><testcase name="a"/>
<testcase name="b"><system-out><![CDATA[<testcase/>]]></system-out></testcase>
<testcase name="c"><failure/><error/></testcase><testcase name="d" status="notrun"/></testsuite></testsuites>`;
const statesOf = (grade) => Object.keys(COUNTS).map((name) => stateOf(grade, `counts.${name}`));

for (const [name, output, junit] of [
  [
    'TAP with subtests',
    '    ok 1\n    not ok 2\n    1..2\nnot ok 1 suite\nok 2 # SKIP\nok 3\n1..3\n',
  ],
  ["node's spec reporter", 'ℹ tests 4\nℹ suites 1\nℹ pass 2\nℹ fail 1\nℹ skipped 1\n'],
  ['a JUnit file', JUNIT, 'build/x/junit.xml'],
  ['JUnit files by glob', JUNIT, 'build/**/*.xml'],
]) {
  test(`tests are counted from ${name}`, async () => {
    const project = await worked({
      test: { run: 'mkdir -p build/x; tee build/x/junit.xml < ../output', junit },
    });
    project.write('../output', output);
    assert.deepEqual(
      statesOf(await project.expect({ ...NEW, counts: COUNTS }, 'review', ['gate-hollow'])),
      Array(4).fill('confirmed'),
    );
  });
}

test('a JUnit file that the run did not write is not believed', async () => {
  const project = await worked({ test: { run: 'true', junit: 'build/junit.xml' } });
  project.write('build/junit.xml', JUNIT);
  assert.deepEqual(
    statesOf(await project.grade({ ...NEW, counts: COUNTS })),
    Array(4).fill('unchecked'),
  );
});

test('a formatter does not excuse the source file that it rewrites', async () => {
  const project = await worked({ format: 'touch *.js' });
  project.write('secret.js');
  await project.expect(NEW, 'resume', ['file-unclaimed']);
});

test('a check that rewrites a file does not excuse an unlisted edit of it', async () => {
  const project = await worked({ test: reformat('*.json', '*.js') }, { forbid: ['made.json'] });
  project.write('made.json', 'forbidden\n');
  await project.expect(NEW, 'review', ['file-unattributed']);
  project.sh('rm made.json');

  // Reformatting changes the content, which must not pass for the check's own on a second try.
  project.write('made.json', 'forbidden\n');
  project.write('hidden.js', 'zz\n');
  for (let round = 0; round < 2; round++) {
    const grade = await project.grade(NEW);
    assert.deepEqual(grade.findings[0].paths, ['hidden.js']);
    assert.equal(grade.findings[0].code, 'file-unclaimed');
  }
});

test('an older file that the checks also write needs a review, unless it is listed', async () => {
  const project = new Project().configure(
    JSON.stringify({ checks: { test: reformat('prod.json') } }),
  );
  project.write('prod.json', '1\n');
  project.commit();
  await project.begin();
  project.sh('echo 2 > prod.json; echo > new.js');
  for (let round = 0; round < 2; round++) {
    assert.equal((await project.grade(NEW)).next, 'review');
  }
  assert.equal((await project.grade({ ...NEW, edited: ['prod.json'] })).next, 'accept');
});

test('output from an earlier run of the checks stays theirs, also in a fresh grading', async () => {
  const project = new Project().configure(`checks: {test: ${NEW_EACH_TIME} > out.xml}`);
  project.sh('echo 1 > out.xml');
  await project.begin();
  project.sh('echo 2 > out.xml; echo > new.js');
  await project.expect(NEW, 'accept', ['check-wrote']);
  await project.expect(NEW, 'accept', ['check-wrote'], { fresh: true });
});

test('a new setting outside the fence does not pass for output by being reformatted', async () => {
  const project = await worked({ test: reformat('*.json') }, { allow: ['new.js'] });
  project.write('prod.json');
  await project.expect(NEW, 'review', ['file-unattributed']);
  await project.expect(NEW, 'review', ['file-unattributed'], { fresh: true });
});

test("a stale generated file that the checks bring up to date is no loss of the agent's", async () => {
  const project = new Project().configure('checks: {test: {run: echo 1 > stats.json, shell: sh}}');
  project.sh('echo 1 > stats.json; git add .; git commit -qm stats; echo stale > stats.json');
  await project.begin();
  project.sh('echo 1 > stats.json; echo > new.js');
  assert.equal((await project.grade(NEW)).next, 'review');
});

test('a JUnit glob may have alternatives', async () => {
  const run = 'mkdir -p build; echo "<testcase/>" > build/a.xml';
  const project = await worked({ test: { run, junit: 'build/@(a|b).xml' } });
  await project.expect({ ...NEW, counts: { tests: 9 } }, 'resume', ['count-mismatch']);
});
