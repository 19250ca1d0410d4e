// What is observed depends neither on the report nor on its wording.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { IS_WINDOWS } from './helpers/platform.ts';
import { assertRefused, dispatched, paste, Project, stateOf } from './helpers/project.ts';
import { finish, withEngine } from './helpers/jobs.ts';
import { report } from './helpers/report.ts';
import { needsAnyFileName, needsModes } from './helpers/tools.ts';

const NEW = { created: ['src/new.js'] };
const WORK = 'echo x > src/new.js; echo y >> db/schema.sql; git add -A; git commit -qm work';
const head = (project) => project.sh('git rev-parse HEAD');

test("with a base, a pull request's merge commit excuses nothing that it brings", async () => {
  const project = new Project().configure('checks: {test: sh check.sh}\nforbid: [db]');
  project.sh(`git checkout -qb pr; ${WORK}; git checkout -q --detach main
    git merge -q --no-ff -m merge pr`);
  const claims = { ...NEW, commit: head(project) };
  await project.expect(claims, 'resume', ['file-unclaimed', 'fence-crossed'], { base: 'main' });
});

test('what the base gained after the branch left it is no change', async () => {
  const project = new Project();
  project.sh('echo later >> src/app.js; git commit -qam later; git checkout -qb pr HEAD~');
  project.write('src/new.js');
  const grade = await project.expect({ ...NEW, commit: project.commit() }, 'accept', [], {
    base: 'main',
  });
  assert.equal(grade.baseline.commit, project.base);
});

test('a history too shallow to place the base is refused by name', () => {
  const project = new Project();
  project.sh(`git checkout -qb pr; ${WORK}
    git clone -q --no-local --depth 1 --no-single-branch . ../shallow`);
  const input = report({ ...NEW, edited: ['db/schema.sql'], commit: head(project) });
  const gate = (...args) =>
    project.run('check-dispatch-artifact', args, { input, cwd: `${project.dir}/shallow` });
  assertRefused(gate('--base', 'origin/main'), /shallow.*git fetch --unshallow/);
  assertRefused(gate(), /shallow/);
  project.sh('git -C ../shallow fetch -q --unshallow');
  assert.equal(gate('--base', 'origin/main').status, 0);
});

for (const [detour, script] of Object.entries({
  branch: `git checkout -qb side; ${WORK}; git checkout -q main`,
  worktree: `git worktree add -qb side ../side; (cd ../side; ${WORK}); git worktree remove ../side`,
})) {
  test(`work that the agent merges from a ${detour} of its own is still its own`, async () => {
    const project = await dispatched({ forbid: ['db'] });
    project.sh(`${script}; git merge -q --no-ff -m merge side`);
    await project.expect({ ...NEW, commit: head(project) }, 'resume', [
      'file-unclaimed',
      'fence-crossed',
    ]);
  });
}

test('what a person commits to main in another worktree comes with a merge', async () => {
  const project = new Project();
  project.sh('git checkout -qb task; git worktree add -q ../person main');
  await project.begin({ forbid: ['db'] });
  project.sh('cd ../person; echo y >> db/schema.sql; git commit -qam schema');
  project.write('src/new.js');
  project.commit();
  project.sh('git merge -q -m merge main');
  const { changes } = await project.expect({ ...NEW, commit: head(project) }, 'accept');
  assert.deepEqual(
    changes.map(({ owner }) => owner),
    ['merge', 'agent'],
  );
});

test('prose declares a deletion only where it plainly says so', async () => {
  const project = await dispatched();
  project.sh('rm src/util.js; echo x > src/new.js');
  for (const bullet of [
    'Deleted `src/util.js`.',
    'Removed the unused src/util.js, as nothing calls it',
    'src/util.js was removed',
    'src/util.js (deleted)',
  ]) {
    await project.expect({ ...NEW, after: `- ${bullet}` }, 'accept');
  }
  for (const bullet of [
    'I left src/util.js untouched.',
    'Should src/util.js be deleted?',
    'I have not removed src/util.js',
    'Removed a helper from src/util.js',
    'The import of src/util.js was removed',
  ]) {
    await project.expect({ ...NEW, after: `- ${bullet}` }, 'review', ['file-unclaimed']);
  }
  await project.expect(NEW, 'resume', ['file-unclaimed']);
});

test("a check that the change put out of action is the agent's error", needsModes, async () => {
  const project = new Project();
  project.sh('chmod +x check.sh; git commit -qam mode');
  await project.configure('checks: {test: ./check.sh}').begin();
  project.sh('rm check.sh');
  const grade = await project.expect({ deleted: ['check.sh'] }, 'resume', [
    'check-broken',
    'check-redefined',
  ]);
  assert.equal(grade.gate, 'fail');
});

test('the findings are stored even where there is no verdict', async () => {
  const project = await new Project().configure('checks: {test: no-such-program}').begin();
  project.sh('echo x > src/new.js; echo > yarn.lock');
  await assert.rejects(project.grade(NEW), { code: 'check' });
  assert.match(
    project.run('returnslip', ['show', project.id]).stdout,
    /: ungraded\n[^]*check-no-result[^]*file-generated/,
  );
});

test('a script behind a package script is part of the check, and an unrelated one is not', async () => {
  const project = new Project();
  project.write('package.json', '{"scripts": {"test": "sh check.sh", "docs": "sh docs.sh"}}');
  project.write('docs.sh');
  project.commit();
  await project.configure('checks: {test: npm test}').begin();
  project.write('docs.sh', 'exit 0\n');
  await project.expect({ edited: ['docs.sh'], gate: 'not-run' }, 'accept');
  project.write('check.sh', 'exit 0\n');
  const claims = { edited: ['docs.sh', 'check.sh'], gate: 'not-run' };
  await project.expect(claims, 'review', ['check-redefined', 'test-dropped']);
});

for (const [file, options = {}] of [
  ['data/status=active/part.csv'],
  ["it's `a`\tname", needsAnyFileName],
  ['-dash'],
]) {
  test(
    `${JSON.stringify(file)} is exact in the JSON, and the printed command restores it`,
    options,
    async () => {
      const project = new Project();
      project.write(file, 'hours of work\n');
      (await project.begin()).sh('git clean -qfd');
      const gate = (...args) =>
        project.run('check-dispatch-artifact', ['--dispatch', project.id, ...args], {
          input: report(),
        }).stdout;
      const { changes, findings } = JSON.parse(gate('--json'));
      assert.deepEqual([changes[0].path, findings[0].paths], [file, [file]]);

      const [, command] = /`([^`]+ restore [^`]+)`/.exec(gate());
      // On Windows, a name with `=` is spelt in a way that only PowerShell reads.
      if (IS_WINDOWS) {
        execFileSync('pwsh', ['-NoProfile', '-Command', command], { cwd: project.root });
      } else paste(project, command);
      assert.equal(project.read(file), 'hours of work\n');
    },
  );
}

test('the grade has the report as read, and an extension that nothing grades is unchecked', async () => {
  const project = await dispatched({ extensions: ['migration_id'] });
  project.write('src/new.js');
  const extra = 'migration_id: m7\nnext:\n  - {skill: verify, why: nobody has audited it}';
  const grade = await project.expect({ ...NEW, extra }, 'accept');
  assert.deepEqual(
    [grade.report.migration_id, grade.report.next, stateOf(grade, 'migration_id')],
    ['m7', [{ skill: 'verify', why: 'nobody has audited it' }], 'unchecked'],
  );
  assert.equal(stateOf(grade, 'next'), undefined);
});

test("a job's dispatch is kept in the caller's repository, with its paths unredacted", async (t) => {
  process.env.POSTGRES_PASSWORD = 'postgres';
  t.after(() => delete process.env.POSTGRES_PASSWORD);
  const claims = { created: ['postgres.js'], extra: 'risks: [logs in as postgres]' };
  const project = withEngine({ worker: ['echo x > postgres.js', claims] });
  const { evidence, grade } = await finish(project);
  assert.deepEqual(
    [evidence.changed_files, grade.changes[0].path, evidence.risks],
    [['postgres.js'], 'postgres.js', ['logs in as [redacted]']],
  );
  assert.match(project.run('returnslip', ['show', grade.dispatch]).stdout, /: usable\n/);
});

test('a job outside git does not pass an invented commit', async () => {
  const project = withEngine({ worker: ['', { commit: 'abc1234' }] }, { checks: { test: 'true' } });
  project.sh('mkdir ../plain');
  const { grade, evidence } = await finish(project, {
    workspace: { repo_root: '../plain', worktree: 'none' },
    constraints: { allow_no_changes: true },
  });
  assert.deepEqual([evidence.status, grade.findings[0].code], ['FAIL', 'commit-unknown']);
});
