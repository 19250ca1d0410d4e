// The claims that any work implies about owners, losses and the commit.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Project, codesOf, dispatched, dispatchedAfter, stateOf } from './helpers/project.ts';
import { Session } from './helpers/session.ts';

const NEW = { created: ['src/new.js'] };
const SHAPES = ['foreground', 'background'];

/** Agent `a1` has written its file with an edit tool, and has run no command. */
function hosted({ earlier = '', ...options } = {}) {
  const project = new Project();
  project.sh(earlier);
  const session = new Session(project);
  session.start('a1', options);
  session.write('a1', 'src/new.js');
  project.id = 'a1';
  return { project, session };
}

function runScript({ project, session }, id, script) {
  session.record(id, 'Bash', { command: './generate' });
  project.sh(script);
}

const ownerOf = (grade, file) => {
  const { owner, reason } = grade.changes.find(({ path }) => path === file);
  return `${owner} ${reason}`;
};

test('plain work confirms each claim, and the one about a commit needs a commit', async () => {
  const project = await dispatched();
  project.write('src/new.js');
  const statesFor = async (claims) => {
    const grade = await project.expect(claims, 'accept');
    return ['owners', 'nothing-lost', 'commit-holds-work'].map((field) => stateOf(grade, field));
  };
  assert.deepEqual(await statesFor(NEW), ['confirmed', 'confirmed', undefined]);
  const commit = project.commit();
  assert.deepEqual(await statesFor({ ...NEW, commit }), ['confirmed', 'confirmed', 'confirmed']);
});

test("a running sibling's fence leaves the owner unchecked, and its own report must settle it", async () => {
  const project = await dispatched({ allow: ['db'] });
  const sibling = { dispatch: project.id };
  await project.begin({ allow: ['src'] });
  project.sh('echo x > src/new.js; echo x > db/new.sql; echo x >> db/schema.sql');
  assert.equal(stateOf(await project.expect(NEW, 'accept'), 'owners'), 'unchecked');

  const own = { created: ['db/new.sql'] };
  const { findings } = await project.expect(own, 'review', ['file-unattributed'], sibling);
  assert.deepEqual(findings[0].paths, ['db/schema.sql']);
  assert.ok(findings[0].message.includes(project.id), findings[0].message);

  await project.expect({ ...own, edited: ['db/schema.sql'] }, 'accept', [], sibling);
  assert.equal(stateOf(await project.expect(NEW, 'accept'), 'owners'), 'confirmed');
});

test("a sibling's fence excuses nothing that a transcript speaks against", async () => {
  const world = hosted({ brief: { allow: ['src'] } });
  const { project, session } = world;
  session.start('b1', { brief: { allow: ['db'] } });
  session.write('b1', 'db/new.sql');
  await project.expect(NEW, 'accept');
  runScript(world, 'a1', 'echo x >> db/schema.sql');
  await project.expect(NEW, 'review', ['file-unattributed']);
  session.bash('a1', 'echo y >> db/schema.sql');
  await project.expect(NEW, 'resume', ['file-unclaimed', 'fence-crossed']);
});

test("listing the parent's edit, or giving its commit, does not make it the agent's", async () => {
  const { project, session } = hosted();
  session.write(null, 'notes.md');
  const grade = await project.expect({ created: ['src/new.js', 'notes.md'] }, 'review', [
    'file-arrived',
  ]);
  assert.equal(ownerOf(grade, 'notes.md'), 'other transcript');
  session.bash(null, "git add -A && git commit -qm 'By the parent'");
  const commit = project.sh('git rev-parse HEAD');
  await project.expect({ ...NEW, commit }, 'review', ['commit-arrived']);
});

test("not_mine changes no owner that the evidence gives, and only doubts 'alone'", async () => {
  const extra = 'not_mine: [notes.md]';
  const { project, session } = hosted();
  session.write(null, 'notes.md');
  assert.equal(
    ownerOf(await project.expect({ ...NEW, extra }, 'accept'), 'notes.md'),
    'other transcript',
  );

  const alone = await dispatched();
  alone.sh('echo x > src/new.js; echo x > notes.md');
  const grade = await alone.expect({ ...NEW, extra }, 'review', ['disowned']);
  assert.equal(ownerOf(grade, 'notes.md'), 'unknown disowned');
  assert.equal(stateOf(grade, 'owners'), 'unchecked');
});

for (const requestShape of SHAPES) {
  test(`a ${requestShape} agent that ran no command neither changed nor lost a file`, async () => {
    const { project } = hosted({ requestShape, earlier: 'echo mine >> db/schema.sql' });
    project.sh('echo typed >> src/util.js; git checkout -q db');
    const grade = await project.expect(NEW, 'accept');
    assert.equal(ownerOf(grade, 'src/util.js'), 'other agent-idle');
    assert.equal(stateOf(grade, 'nothing-lost'), 'confirmed');
  });

  test(`a loss while a ${requestShape} agent ran a script is a doubt, with or without a report`, async () => {
    const world = hosted({ requestShape, earlier: 'echo mine >> db/schema.sql' });
    const { project } = world;
    runScript(world, 'a1', 'git checkout -q db');
    const receipt = JSON.parse(
      project.run('returnslip', ['receipt', '--dispatch', 'a1', '--json']).stdout,
    );
    assert.deepEqual(codesOf(receipt), ['work-lost-unattributed']);
    const codes = ['work-lost-unattributed', 'file-unattributed'];
    assert.equal(stateOf(await project.expect(NEW, 'review', codes), 'nothing-lost'), 'unchecked');
  });
}

test("a loss that is the agent's contradicts the claim", async () => {
  const project = await dispatchedAfter('echo mine >> db/schema.sql');
  project.sh('git checkout -q db');
  const grade = await project.expect({ edited: ['db/schema.sql'] }, 'escalate', ['work-lost']);
  assert.equal(stateOf(grade, 'nothing-lost'), 'contradicted');
});

test('"moved" declares a deletion only if the content is elsewhere', async () => {
  const claims = { edited: ['src/app.js'], after: '- Moved src/util.js into src/app.js.' };
  const honest = await dispatched();
  honest.sh('cat src/util.js >> src/app.js; rm src/util.js');
  await honest.expect(claims, 'accept');
  const project = await dispatched();
  project.sh('echo four >> src/app.js; rm src/util.js');
  await project.expect(claims, 'review', ['file-unclaimed']);
});

test('a commit lacks new source that git ignores, listed or only imported', async () => {
  const project = await dispatchedAfter('echo lib/ >> .gitignore; git commit -qam ignore');
  project.write('src/lib/sum.js');
  project.write('.work/notes.md');
  project.sh('echo four >> src/app.js');
  const claims = { created: ['.work/notes.md'], edited: ['src/app.js'] };
  await project.expect({ ...claims, commit: project.commit() }, 'accept');

  project.sh(`echo "require('./lib/sum.js')" >> src/app.js`);
  const commit = project.commit();
  for (const created of [[], ['src/lib/sum.js']]) {
    const grade = await project.expect({ ...claims, created, commit }, 'review', [
      'commit-incomplete',
    ]);
    assert.deepEqual(grade.findings[0].paths, ['src/lib/sum.js']);
    assert.equal(stateOf(grade, 'commit-holds-work'), 'unchecked');
  }
});

test('a commit that lacks a listed file contradicts the claim', async () => {
  const project = await dispatched();
  project.sh('echo x > src/new.js; echo x > notes.md');
  const claims = { created: ['src/new.js', 'notes.md'], commit: project.commit('src') };
  const grade = await project.expect(claims, 'resume', ['commit-incomplete']);
  assert.equal(stateOf(grade, 'commit-holds-work'), 'contradicted');
});

test('an agent that is graded before any hook has seen it write is held to its brief', async () => {
  const { project, session } = hosted({ brief: { allow: ['src'] } });
  session.bash('a1', 'echo x >> db/schema.sql');
  await project.expect({ ...NEW, edited: ['db/schema.sql'] }, 'resume', ['fence-crossed']);
});
