import assert from 'node:assert/strict';
import { test } from 'node:test';

import { codesOf, Project, dispatched, stateOf } from './helpers/project.ts';
import { Session } from './helpers/session.ts';

const NEW = { created: ['src/new.js'] };
async function twoWorkers(own, other) {
  const project = await dispatched(other);
  const sibling = { dispatch: project.id };
  await project.begin(own);
  project.write('src/new.js');
  return [project, sibling];
}
function inBackground(options) {
  const project = new Project();
  project.write('db/schema.sql', 'edited by the user\n');
  const session = new Session(project);
  session.start('a1', options);
  project.id = 'a1';
  session.bash('a1', 'echo x > src/new.js');
  return [project, session];
}

test("fences tell siblings' files and commits apart, and still catch an omission", async () => {
  const [project, sibling] = await twoWorkers({ allow: ['src'] }, { allow: ['docs'] });
  project.write('docs/a.md');
  const commit = project.commit('docs');
  await project.expect({ ...NEW, counts: { files_changed: 1, commits: 0 } }, 'accept');
  await project.expect({ created: ['docs/a.md'], commit }, 'accept', [], sibling);
  project.write('src/more.js');
  await project.expect(NEW, 'resume', ['file-unclaimed']);
});

test("a sibling's fence does not excuse a file that the agent's own fence allows too", async () => {
  const [project] = await twoWorkers({ allow: ['src'] }, { allow: ['src/util.js'] });
  project.write('src/util.js');
  await project.expect(NEW, 'review', ['file-unattributed']);
});

test("without fences, a change is unattributed until a sibling's report claims it", async () => {
  const [project, sibling] = await twoWorkers({}, {});
  project.write('b.js');
  await project.expect(NEW, 'review', ['file-unattributed']);
  await project.expect({ created: ['b.js'] }, 'accept', [], sibling);
  await project.expect(NEW, 'accept');
  project.write('b.js', 'changed after the sibling ended\n');
  await project.expect(NEW, 'resume', ['file-unclaimed']);
});

test('a dismissed or abandoned dispatch shares the tree no longer', async () => {
  for (const end of [
    (project, id) => project.run('returnslip', ['dismiss', id]),
    (project, id) =>
      project.sh(`cd .git/returnslip/dispatches/${id}; for f in *; do mv $f 1000.\${f#*.}; done`),
  ]) {
    const [project, { dispatch }] = await twoWorkers({}, {});
    project.write('b.js');
    end(project, dispatch);
    await project.expect(NEW, 'resume', ['file-unclaimed']);
  }
});

test("a red run beside a sibling's change is settled in a fresh checkout, for both", async () => {
  const [project, sibling] = await twoWorkers({ allow: ['src/new.js'] }, { allow: ['src/app.js'] });
  project.write('src/app.js', 'BUG\n');
  assert.equal((await project.expect(NEW, 'accept', ['gate-clouded'])).gate, 'pass');
  await project.expect(NEW, 'accept', [], { fresh: true });
  const admitsRed = await project.grade({ ...NEW, gate: 'fail' });
  assert.ok(codesOf(admitsRed).includes('gate-clouded'));
  assert.ok(!codesOf(admitsRed).includes('gate-green'));
  await project.expect({ edited: ['src/app.js'] }, 'resume', ['gate-contradicted'], sibling);
});

test('an unasked fresh checkout accuses nobody if the baseline is red there too', async () => {
  const project = new Project().configure('checks: {test: test -f build/env && sh check.sh}');
  project.write('build/env');
  await project.begin({ allow: ['src/app.js'] });
  (await project.begin({ allow: ['src/new.js'] })).write('src/new.js');
  project.write('src/app.js', 'BUG\n');
  assert.equal((await project.expect(NEW, 'review', ['gate-clouded'])).gate, 'unchecked');
});

test("a stray file of nobody known does not cloud an agent's false gate: pass", async () => {
  const [project, session] = inBackground();
  session.bash('a1', 'echo BUG > src/app.js');
  project.write('notes.md');
  const claims = { ...NEW, edited: ['src/app.js'] };
  await project.expect(claims, 'resume', ['gate-contradicted', 'file-unattributed']);
});

test("the parent's edit tool clears the agent, and its shell command does not", async () => {
  const [project, session] = inBackground();
  session.bash(null, 'echo p > notes.md');
  await project.expect(NEW, 'review', ['file-unattributed']);
  session.record(null, 'Write', { file_path: `${project.root}/notes.md` });
  const { changes } = await project.expect(NEW, 'accept');
  assert.deepEqual(changes, [
    { path: 'notes.md', kind: 'created', owner: 'other', reason: 'transcript' },
    { path: 'src/new.js', kind: 'created', owner: 'agent', reason: 'shell-command' },
  ]);
});

test("for a background agent, transcripts tell its changes from the parent's and a person's", async () => {
  const [project, session] = inBackground();
  session.bash(
    null,
    "echo p > parent.js && git add parent.js && git commit -qm 'By the parent' && git commit -q --amend -m 'Again'",
  );
  await project.expect(NEW, 'accept');
  project.write('person.js');
  assert.doesNotMatch(
    JSON.stringify(await project.expect(NEW, 'review', ['file-unattributed'])),
    /revert|undo your/i,
  );
  session.record('a1', 'Write', { file_path: `${project.root}/person.js` });
  await project.expect(NEW, 'resume', ['file-unclaimed']);
  await project.expect({ ...NEW, extra: 'not_mine: [person.js]' }, 'resume', [
    'file-unclaimed',
    'disowned-falsely',
  ]);
});

test('a commit in its own transcript must be reported', async () => {
  const [project, session] = inBackground();
  session.bash('a1', 'git add src && git commit -qm "Add new"');
  await project.expect(NEW, 'resume', ['commit-unreported']);
});

test("the parent's commit of a file does not account for a later edit of it", async () => {
  const [project, session] = inBackground();
  project.write('src/util.js', 'committed\n');
  session.bash(null, "git commit -qm 'By the parent' src/util.js");
  await project.expect(NEW, 'accept');
  project.write('src/util.js', 'edited since\n');
  await project.expect(NEW, 'review', ['file-unattributed']);
});

test('lost work is laid on whoever discarded it', async () => {
  for (const [who, next, codes] of [
    ['a1', 'escalate', ['work-lost', 'file-unclaimed']],
    [null, 'review', ['work-lost-unattributed', 'file-unattributed']],
    ['nobody', 'review', ['work-lost-unattributed', 'file-unattributed']],
  ]) {
    const [project, session] = inBackground();
    session.bash(who, 'git stash -q');
    await project.expect(NEW, next, codes);
  }
});

test('a foreground agent with no transcript to go by answers for every change', async () => {
  const project = new Project();
  new Session(project).start('a1', { requestShape: 'foreground' });
  project.id = 'a1';
  project.write('src/new.js');
  project.write('other.js');
  await project.expect(NEW, 'resume', ['file-unclaimed']);
});

test('not_mine gives review, unless the commit holds the path', async () => {
  const project = await dispatched({ allow: ['src'] });
  project.sh('echo x > src/new.js; echo typed > notes.md');
  const claims = { ...NEW, extra: 'not_mine: [notes.md]' };
  assert.equal(
    stateOf(await project.expect(claims, 'review', ['disowned']), 'not_mine'),
    'unchecked',
  );
  await project.expect({ ...claims, commit: project.commit() }, 'resume', [
    'file-unclaimed',
    'disowned-falsely',
    'fence-crossed',
  ]);
});

test('an isolated agent that writes into the main checkout is caught', async () => {
  const project = new Project();
  project.sh('git worktree add -q .claude/worktrees/agent-a1');
  const cwd = `${project.root}/.claude/worktrees/agent-a1`;
  const session = new Session(project);
  session.fire('SubagentStart', { agent_id: 'a1', cwd });
  project.write(session.file('a1'), '');
  project.id = 'a1';
  session.bash('a1', `echo x > ${cwd}/src/new.js`);
  await project.expect(NEW, 'accept');
  session.bash('a1', `echo x > ${project.root}/stray.js`);
  await project.expect(NEW, 'resume', ['worktree-stray']);
});

test('a commit that the transcript does not plainly show is never taken for accepted', async () => {
  for (const [command, tool, next, codes] of [
    ['HUSKY=0 git commit src -qm work', 'Bash', 'resume', ['commit-unreported']],
    ['git commit src -qm work', 'PowerShell', 'resume', ['commit-unreported']],
    ['git -c alias.ci=commit ci src -qm work', 'Bash', 'review', ['file-unattributed']],
  ]) {
    const [project, session] = inBackground();
    project.sh('echo x >> src/util.js; git add src');
    session.record('a1', tool, { command });
    project.sh(command);
    const grade = await project.grade(NEW);
    assert.equal(grade.next, next, command);
    for (const code of codes) {
      assert.ok(
        grade.findings.some((each) => each.code === code),
        command,
      );
    }
  }
});

test("an agent's memory is inside any fence, and need not be listed", async () => {
  const project = await dispatched({ allow: ['src'] });
  project.write('src/new.js');
  project.write('.claude/agent-memory/worker/MEMORY.md');
  await project.expect(NEW, 'accept', ['file-generated']);
});

test("the checks' own output is not someone else's work that could excuse a red run", async () => {
  const project = new Project().configure('checks: {test: echo x > out.xml; sh check.sh}');
  new Session(project).start('a1');
  project.id = 'a1';
  project.sh('echo BUG > src/app.js; echo x > out.xml');
  await project.expect({ edited: ['src/app.js'] }, 'resume', ['gate-contradicted', 'check-wrote']);
});
