// A problem is not closed before its time, and no command replaces newer work without a warning.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { restore } from '../src/dispatch/restore/restore.ts';
import { receipt } from '../src/index.ts';
import { finish, withEngine } from './helpers/jobs.ts';
import { dispatched, dispatchedAfter } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';

const EDIT = "echo 'An hour of thought about the prices in the cart.' >> src/app.js";
const ENV = 'echo .env >> .gitignore; git commit -qam env; echo KEY=first-secret > .env';

const output = (project, ...args) => project.run('returnslip', args).stdout;
const problemIn = (project) =>
  JSON.parse(output(project, 'list', '--open', '--json')).dispatches[0]?.problem;
const ask = (project, options = {}) =>
  receipt({ cwd: project.root, dispatch: project.id, ...options });

async function afterLoss(prepare, command) {
  const project = await dispatchedAfter(prepare);
  project.sh(command);
  await ask(project);
  return project;
}

for (const [how, command] of [
  ['deleted', 'rm .env'],
  ['overwritten', 'echo A=1 > .env'],
]) {
  test(`an ignored file that was ${how}, and written again since, is newer work`, async () => {
    const project = await afterLoss(ENV, command);
    assert.deepEqual(problemIn(project).newer, []);
    project.write('.env', 'OTHER=new\n');
    assert.match(output(project, 'list', '--open'), /replace newer work in \.env\.\n +To undo/);
  });
}

test('a lost .env is not back when its keys are there with other values', async () => {
  const project = await afterLoss(ENV, 'rm .env');
  project.write('.env', 'KEY=changeme\n');
  assert.deepEqual(problemIn(project)?.newer, ['.env']);
  project.write('.env', 'KEY=first-secret\n');
  assert.equal(problemIn(project), undefined);
});

test("an edit where a sibling's work was wiped is newer work", async () => {
  const project = await dispatched();
  const { id } = project;
  await project.begin();
  project.write('src/util.js', 'the work of a sibling\n');
  await project.grade({ edited: ['src/util.js'] });
  project.sh('git checkout -q .');
  await ask(project, { dispatch: id });
  assert.deepEqual(problemIn(project).newer, []);
  project.write('src/util.js', 'newer\n');
  assert.deepEqual(problemIn(project).newer, ['src/util.js']);
});

test('newer work stays newer when the loss is found again', async () => {
  const project = await afterLoss(EDIT, 'git checkout -q src');
  project.sh('echo newer >> src/app.js');
  await ask(project);
  assert.deepEqual(problemIn(project).newer, ['src/app.js']);
});

test('writing over a lost line does not bring it back', async () => {
  const thought = sedInPlace('1s/.*/Round each price to whole cents./', 'src/app.js');
  const project = await afterLoss(
    `${thought}; ${EDIT}; echo 'And the spring sale too.' >> src/app.js`,
    '{ git show HEAD:src/app.js | head -n 1; tail -n +2 src/app.js; } > ../t; cp ../t src/app.js',
  );
  assert.equal(problemIn(project)?.kind, 'loss');
  project.sh(sedInPlace('1s/.*/unrelated/', 'src/app.js'));
  assert.equal(problemIn(project)?.kind, 'loss');
});

test('a restore that ended before it wrote settles nothing', async () => {
  const project = await afterLoss(EDIT, 'git checkout -q src');
  const onSaved = () => {
    throw new Error('cut off');
  };
  await assert.rejects(restore(project.id, { cwd: project.root, paths: [], onSaved }), /cut off/);
  assert.equal(problemIn(project)?.kind, 'loss');
});

test('a false statement stays open when the receipt is asked for without the message', async () => {
  const project = await dispatched();
  await ask(project, { message: 'The tax is rounded in src/app.js:40.' });
  await ask(project);
  assert.equal(problemIn(project)?.kind, 'statement');
});

test('a job that named no model is counted under default', async () => {
  const project = withEngine();
  await finish(project);
  const { by_model } = JSON.parse(output(project, 'stats', '--json'));
  assert.deepEqual(Object.keys(by_model), ['default']);
});
