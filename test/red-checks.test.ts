// Flaky suites, suites that were red already, and passes that show nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { finish, waitFor, withEngine } from './helpers/jobs.ts';
import { CONFIG, Project } from './helpers/project.ts';
import { RED } from './helpers/report.ts';
import { needs, needsAll, needsModes } from './helpers/tools.ts';

const NEW = { created: ['new.js'] };

async function worked(check, before = ':') {
  const project = new Project();
  const text = JSON.stringify({ checks: { test: check } });
  project.configure(text.replaceAll('$OUT', project.dir)).sh(before);
  (await project.begin()).write('new.js');
  return project;
}

const FLAKY =
  'echo 1..1; if [ -f $OUT/seen ]; then echo ok 1 races; else touch $OUT/seen; echo not ok 1 races; exit 1; fi';

test('a check that passes on its retry gives review, and either count is true', async () => {
  const project = await worked(FLAKY);
  for (const counts of [{ tests_passed: 1, tests_failed: 0 }, { tests_failed: 1 }]) {
    const grade = await project.expect({ ...NEW, counts }, 'review', ['check-flaky']);
    assert.match(grade.findings[0].found, /Flaky: "races"/);
  }
  await (await worked({ run: FLAKY, retries: 0 })).expect(NEW, 'resume', ['gate-contradicted']);
});

test('a flaky check lets a job pass, and its summary says so', async () => {
  const project = withEngine();
  const config = {
    ...JSON.parse(project.read(CONFIG)),
    checks: { test: FLAKY.replaceAll('$OUT', project.dir) },
  };
  const { evidence, result } = await finish(project.configure(JSON.stringify(config)));
  assert.equal(evidence.status, 'PASS');
  for (const text of [result.summary, evidence.risks[0]]) assert.match(text, /Flaky: "races"/);
});

const RED_BEFORE = 'echo BUG > src/app.js; git commit -qam red';

test('a commit over old failures alone gives review', async () => {
  const project = await worked('sh check.sh', RED_BEFORE);
  const claims = { ...NEW, ...RED, commit: project.commit() };
  const grade = await project.expect(claims, 'review', [
    'commit-over-red',
    'gate-red',
    'work-partial',
  ]);
  assert.deepEqual([grade.checks[0].failing, grade.checks[0].newly_failing], [['works'], []]);
  await project.expect({ ...claims, counts: { tests_failed: 0 } }, 'resume', [
    ...['count-mismatch', 'commit-over-red', 'gate-red', 'work-partial'],
  ]);
});

for (const [name, run, why] of [
  [
    'fails in another way',
    'echo 1..1; echo not ok 1 a; echo "  got $(ls *.js)"; false',
    /another way/,
  ],
  [
    'is followed by a new error',
    'sh check.sh; ls new.js >&- 2>&- ; test ! -f new.js || echo "error: types"; false',
    /besides/,
  ],
  ['keeps a later program from running', 'sh check.sh && sh lint.sh', /stops at the old failure/],
  ['is not named', 'false', /name no failing test/],
]) {
  test(`an old failure that ${name} is not allowed`, async () => {
    const project = await worked({ run, allow_failing_baseline: true }, RED_BEFORE);
    const { findings } = await project.expect(NEW, 'resume', ['gate-contradicted']);
    assert.match(findings[0].found, why);
  });
}

test('exit 0 gives review if a test failed, or none ran though there are some', async () => {
  await (await worked('sh check.sh || true', RED_BEFORE)).expect(NEW, 'review', ['gate-hollow']);
  const hasTests = `echo "test('a', () => {});" > a.test.js`;
  await (await worked('echo 1..0', hasTests)).expect(NEW, 'review', ['gate-hollow']);
  await (await worked('echo 1..0')).expect(NEW, 'accept');
});

test(
  'a runner that is missing behind a wrapper has not started, unless the agent removed it',
  needsAll(needsModes, needs('make -v')),
  async () => {
    const makefile = (recipe) => `printf 'test:\\n\\t${recipe}\\n' > Makefile`;
    await assert.rejects(
      (await worked('make test', makefile('no-such-runner'))).grade(NEW),
      /could not start/,
    );
    await assert.rejects(
      (await worked('make test', `${makefile('false')}; mkdir test; touch test/a`)).grade(NEW),
      /PHONY/,
    );
    const project = await worked('make test', `${makefile('./check.sh')}; chmod +x check.sh`);
    project.sh('rm check.sh');
    assert.equal((await project.grade({ ...NEW, deleted: ['check.sh'] })).gate, 'fail');
  },
);

test('{files} are the changed files that exist and match, each as one argument', async () => {
  const run =
    'files=own; test -z "$(printf "%s\\n" ${files} $RETURNSLIP_BASE {files} > $OUT/args)"';
  const project = await worked({ run, paths: ['**/*.js'] });
  const odd = "-it's $(touch pwned).js";
  project.write(odd);
  project.sh('rm src/util.js; touch notes.md');
  await project.expect(
    { created: ['new.js', odd, 'notes.md'], deleted: ['src/util.js'] },
    'accept',
  );
  assert.equal(project.read('../args'), `own\n${project.base}\n./${odd}\nnew.js\n`);
  project.sh('rm ./*.js');
  assert.deepEqual((await project.grade({})).checks, []);
  await assert.rejects(worked('sh -c "lint {files}"'), /inside quotes/);
});

test('an extra run that is cut short leaves the failure standing', async () => {
  const project = await worked(
    'test -f $OUT/seen && touch $OUT/again && sleep 60; touch $OUT/seen; false',
  );
  const controller = new AbortController();
  const grading = project.grade(NEW, { signal: controller.signal }).catch(() => {});
  await waitFor(project, 'again');
  controller.abort();
  await grading;
  const { dispatches } = JSON.parse(project.run('returnslip', ['list', '--json']).stdout);
  assert.equal(dispatches[0].state, 'unusable');
});
