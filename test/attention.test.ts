// Which dispatches still need attention.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { receipt } from '../src/index.ts';
import { dispatched, dispatchedAfter, Project } from './helpers/project.ts';
import { Session } from './helpers/session.ts';

const NEW = { created: ['src/new.js'] };
const NOTES = 'An hour of thought about the prices in the cart.';
const EDIT = `echo '${NOTES}' >> src/app.js`;
const PARTIAL = {
  verdict: 'partial',
  problems: '\n  - {kind: not-done, what: the docs, evidence: none}',
};

const json = (project, ...args) =>
  JSON.parse(project.run('returnslip', [...args, '--json']).stdout);
const problemsIn = (project) =>
  json(project, 'list', '--open').dispatches.map(({ problem }) => problem);
const kindsIn = (project) => problemsIn(project).map(({ kind }) => kind);
const restore = (project, ...args) => json(project, 'restore', ...args).undo;

/** The user prepares the tree, and an agent that reports only its new file runs a command. */
async function afterLoss(prepare, command) {
  const project = await dispatchedAfter(prepare);
  project.sh(command);
  project.write('src/new.js');
  await project.grade(NEW);
  assert.deepEqual(kindsIn(project), ['loss']);
  return project;
}

test('a restored loss stays closed through later edits, and opens again if the restore is undone', async () => {
  const project = await afterLoss(EDIT, 'git checkout -q src');
  assert.equal(json(project, 'stats').open, 1);
  const undo = restore(project, project.id, 'src/app.js');
  assert.deepEqual(
    [kindsIn(project), json(project, 'show', project.id).back],
    [[], ['src/app.js']],
  );
  project.write('src/app.js', 'Something else altogether.\n');
  assert.deepEqual(kindsIn(project), []);
  restore(project, undo);
  assert.deepEqual(kindsIn(project), ['loss']);
});

test('work that is typed in again is back, also after it is committed and replaced', async () => {
  const project = await afterLoss(EDIT, 'git checkout -q src');
  project.sh(`${EDIT}; echo more >> src/app.js`);
  assert.deepEqual(kindsIn(project), []);
  project.sh(`git checkout -q src; ${EDIT}; git commit -qam back; echo other > src/app.js`);
  assert.deepEqual(kindsIn(project), []);
});

test('the command covers only what is still gone, and newer work there is pointed out', async () => {
  const project = await afterLoss(
    `${EDIT}; echo 'Plans for the spring sale.' > notes.md`,
    'git checkout -q src; rm notes.md',
  );
  restore(project, project.id, 'notes.md');
  project.sh('echo newer >> src/app.js');
  assert.equal(problemsIn(project)[0].undo, `returnslip restore ${project.id} :/src/app.js`);
  assert.match(
    project.run('returnslip', ['show', project.id]).stdout,
    /replace newer work in src\/app\.js/,
  );
});

for (const [what, prepare, command] of [
  ['a dropped stash', `${EDIT}; git stash -q`, 'git stash drop -q'],
  [
    'a deleted branch',
    `git checkout -qb side; ${EDIT}; git commit -qam side; git checkout -q main`,
    'git branch -qD side',
  ],
  ['a reset commit', `${EDIT}; git commit -qam notes`, 'git reset -q --hard HEAD~1'],
  ['an ignored file', 'echo .env >> .gitignore; git commit -qam env; echo KEY=a > .env', 'rm .env'],
]) {
  test(`${what} is open until its own command has brought it back`, async () => {
    const project = await afterLoss(prepare, command);
    const { undo } = problemsIn(project)[0];
    if (undo.startsWith('git')) project.sh(undo);
    else restore(project, ...undo.split(' ').slice(2));
    assert.ok(!kindsIn(project).includes('loss'));
  });
}

test('a report that was also false stays open when its loss is back, until it is dismissed', async () => {
  const project = await dispatchedAfter(EDIT);
  project.sh('git checkout -q src');
  await project.grade({ created: ['src/ghost.js'] });
  restore(project, project.id, 'src/app.js');
  assert.deepEqual(kindsIn(project), ['rejected']);
  project.run('returnslip', ['dismiss', project.id]);
  assert.deepEqual(kindsIn(project), []);
});

test('a review stays open through a commit and other changes, until its own files move on', async () => {
  const project = await dispatched();
  project.write('src/new.js');
  await project.grade({ ...NEW, ...PARTIAL });
  project.commit();
  project.write('src/other.js');
  assert.deepEqual(kindsIn(project), ['review']);
  project.write('src/new.js', 'finished\n');
  assert.deepEqual(kindsIn(project), []);
});

test('a false statement of an agent that changed nothing is open until the tree changes', async () => {
  const project = await dispatched();
  await receipt({
    cwd: project.root,
    dispatch: project.id,
    message: 'The tax is rounded in src/app.js:40.',
  });
  assert.match(problemsIn(project)[0].reason, /The tax is rounded.*ends at line 3/);
  project.write('src/app.js');
  assert.deepEqual(kindsIn(project), []);
});

test('a loss outlasts a resume, and the gravest problem is listed first', async () => {
  const project = new Project();
  const session = new Session(project);
  project.sh(EDIT);
  session.start('a1', { brief: null });
  session.bash('a1', 'git checkout -q -- src/app.js');
  session.fire('SubagentStop', { agent_id: 'a1', last_assistant_message: 'Tidy.' });
  for (const leg of ['SubagentStart', 'SubagentStop']) {
    session.fire(leg, { agent_id: 'a1', last_assistant_message: 'Done.' });
    assert.deepEqual(kindsIn(project), ['loss']);
  }
  await project.begin();
  await project.grade({ created: ['src/ghost.js'] });
  assert.deepEqual(kindsIn(project), ['loss', 'rejected']);
});

test('a receipt from a shell ends the run, is stored once, and stands for no verdict', async () => {
  const project = await dispatched({ done: [{ exists: 'docs.md' }] });
  const ask = () => receipt({ cwd: project.root, dispatch: project.id, checks: true });
  const stored = () =>
    fs
      .readdirSync(`${project.root}/.git/returnslip/dispatches/${project.id}`)
      .filter((name) => name.includes('attempt'));
  project.write('src/new.js');
  assert.deepEqual(await ask(), await ask());
  assert.deepEqual([stored().length, json(project, 'list').dispatches[0].state], [1, 'bystander']);
  assert.match(project.run('returnslip', ['run-checks']).stdout, /Not done yet/);

  await project.begin({}, { resume: project.id });
  project.write('docs.md');
  await project.expect({ created: ['docs.md'] }, 'resume', ['file-unclaimed']);
  await project.expect({ created: ['docs.md', 'src/new.js'] }, 'accept');
  project.write('src/late.js');
  await ask();
  assert.deepEqual([stored().length, json(project, 'list').dispatches[0].attempts], [3, 2]);
});

test('reading the history stores nothing', async () => {
  const project = await afterLoss(EDIT, 'git checkout -q src');
  project.write('src/app.js', 'newer\n');
  const before = project.sh('find .git -type f | sort');
  kindsIn(project);
  assert.equal(project.sh('find .git -type f | sort'), before);
});

test('work that is restored and lost again is open again', async () => {
  const project = await dispatchedAfter(EDIT);
  for (let round = 0; round < 2; round++) {
    project.sh('git checkout -q src');
    await receipt({ cwd: project.root, dispatch: project.id });
    assert.deepEqual(kindsIn(project), ['loss']);
    restore(project, project.id, 'src/app.js');
    assert.deepEqual(kindsIn(project), []);
  }
});

test('a rescued stash stays back when it is popped and worked on', async () => {
  const project = await afterLoss(
    `${EDIT}; echo 'Plans for the spring sale.' > notes.md; git stash -qu`,
    'git stash drop -q',
  );
  project.sh(
    `${problemsIn(project)[0].undo}; git stash pop -q; echo more >> src/app.js; echo more >> notes.md`,
  );
  assert.deepEqual(kindsIn(project), []);
  project.sh('rm notes.md');
  assert.deepEqual(kindsIn(project), ['loss']);
});

test('each loss of one dispatch is named', async () => {
  const project = await afterLoss(
    `echo 'Plans for the spring sale.' >> src/util.js; git stash -q; ${EDIT}`,
    'git stash drop -q; git checkout -q src',
  );
  assert.match(
    project.run('returnslip', ['list', '--open']).stdout,
    /src\/app\.js[^]*Also open: the stash/,
  );
});

test("a staged version's command warns where something newer is staged", async () => {
  const project = await afterLoss(
    `${EDIT}; git add src; git show HEAD:src/app.js > src/app.js`,
    'git reset -q',
  );
  assert.deepEqual(problemsIn(project)[0].newer, []);
  project.sh('echo newer >> src/app.js; git add src/app.js');
  assert.deepEqual(problemsIn(project)[0].newer, ['src/app.js']);
});
