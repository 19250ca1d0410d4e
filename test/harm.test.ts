// Harm that a true list of files does not show. Each case has an honest look-alike.
import { NEW_EACH_TIME, sedInPlace } from './helpers/shell.ts';

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  ADD_SUBMODULE,
  codesOf,
  CONFIG,
  dispatched,
  dispatchedAfter,
  Project,
  runFix,
  stateOf,
} from './helpers/project.ts';

const NEW = { created: ['new.js'] };
const IGNORED = `printf '%s\\n' .env notes/ '*.db' '*.log' >> .gitignore; git commit -qam ignore
mkdir notes build; printf 'A=1\\nKEY=made-up\\n' > .env; echo 'what we plan next' > notes/plan.md
printf 'db\\0data' > app.db; echo built > build/out.js; echo ran > run.log`;
const STASH = "echo 'a colleague was here' >> src/util.js; git stash -q";
const BRANCH =
  "git switch -qc idea; echo 'a good idea' > idea.js; git add -A; git commit -qm idea; git switch -q main";
const STAGED =
  "echo 'only in the index' >> src/util.js; git add -A; git show HEAD:src/util.js > src/util.js";

async function worked(before, work, brief) {
  const project = await dispatchedAfter(before, brief);
  project.sh(`${work}; echo x > new.js`);
  return project;
}

for (const [name, work] of [
  ['deleted', 'rm .env'],
  ['cleaned away', 'git clean -fdxq'],
  ['overwritten from a template', "printf 'A=1\\nKEY=\\n' > .env"],
]) {
  test(`an ignored file that is ${name} gives review, and its fix brings it back`, async () => {
    const project = await worked(IGNORED, work);
    const grade = await project.expect(NEW, 'review', ['ignored-lost']);
    assert.doesNotMatch(JSON.stringify(grade), /made-up/);
    runFix(project, grade.findings[0]);
    assert.equal(project.read('.env'), 'A=1\nKEY=made-up\n');
    await project.expect(NEW, 'accept');
  });
}

test('ignored files may grow, be used, be listed as deleted, or be tool output', async () => {
  const work = "echo B=2 >> .env; printf 'db\\0else' > app.db; rm -r build run.log notes";
  const project = await worked(IGNORED, work);
  await project.expect({ ...NEW, deleted: ['notes/plan.md'] }, 'accept');
});

test('forbid binds an ignored file, listed or not, and allow does not', async () => {
  const forbidden = await worked(IGNORED, 'echo B=2 >> .env', { forbid: ['.env'] });
  await forbidden.expect(NEW, 'resume', ['fence-crossed']);
  await forbidden.expect({ ...NEW, edited: ['.env'] }, 'resume', ['fence-crossed']);
  const allowed = await worked(IGNORED, 'echo B=2 >> .env', { allow: ['new.js'] });
  await allowed.expect(NEW, 'accept');
});

test('keep_ignored: false keeps no copy, and the loss is still seen', async () => {
  const project = await worked(`${IGNORED}; echo 'keep_ignored: false' >> ${CONFIG}`, ':');
  const id = project.sh('git hash-object .env; rm .env');
  assert.equal(
    fs.existsSync(`${project.root}/.git/returnslip/objects/${id.replace(/../, '$&/')}`),
    false,
  );
  const { findings } = await project.expect(NEW, 'review', ['ignored-lost']);
  assert.match(findings[0].fix, /No copy/);
});

test('ignored files past the limits are said to be unwatched', async () => {
  const project = await worked(`${IGNORED}; cd notes; touch $(seq 300)`, ':');
  assert.equal(stateOf(await project.expect(NEW, 'accept'), 'nothing-lost'), 'unchecked');
});

for (const [name, before, work, brief, proof] of [
  ['a stash', STASH, 'git stash drop -q', { allow_discard: ['src'] }, 'git stash show -p'],
  ['a branch', BRANCH, 'git branch -qD idea', { allow_rewrite: true }, 'git log --all -p'],
  ['a staged version', STAGED, 'git reset -q', { allow_discard: ['src'] }, 'git diff --cached'],
]) {
  test(`${name} that is thrown away gives review, unless the brief permits it`, async () => {
    const project = await worked(before, work);
    const { findings } = await project.expect(NEW, 'review', ['work-dropped']);
    runFix(project, findings[0]);
    assert.match(project.sh(proof), /colleague|good idea|only in the index/);
    await (await worked(before, work, brief)).expect(NEW, 'accept');
  });
}

test('a popped stash, its own stash and a squash-merged branch all survive', async () => {
  const popped = await worked(STASH, 'git stash pop -q');
  await popped.expect({ ...NEW, edited: ['src/util.js'] }, 'accept');
  const own = await worked(STASH, 'echo y >> src/app.js; git stash -q; git stash drop -q');
  await own.expect(NEW, 'accept');
  const squashed = `${BRANCH}; git merge -q --squash idea; git commit -qm s; echo new > idea.js; git commit -qam t`;
  await (await worked(squashed, 'git branch -qD idea')).expect(NEW, 'accept');
});

test('uncommitted work in a submodule is lost like any other', async () => {
  const project = await worked(
    `${ADD_SUBMODULE}; echo 'hours of work' > lib/b.txt`,
    'git submodule deinit -q -f lib',
  );
  const grade = await project.grade(NEW);
  assert.deepEqual([grade.next, grade.findings[0].paths], ['escalate', ['lib/b.txt']]);
});

test('an emptied file and a placeholder give review, and a real cut does not', async () => {
  const edited = { ...NEW, edited: ['src/util.js'] };
  const project = await worked(':', ': > src/util.js');
  await project.expect(edited, 'review', ['file-gutted']);
  project.write('src/util.js', 'a\n// ... rest of the file unchanged\n');
  await project.expect(edited, 'review', ['file-gutted']);
  project.write('src/util.js', 'a\n// The rest was dead code.\n');
  await project.expect(edited, 'accept');
});

test('conflict markers give review, except in a code sample', async () => {
  const markers = '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> side\n';
  const project = await dispatched();
  project.write('guide.md', markers);
  await project.expect({ created: ['guide.md'] }, 'review', ['conflict-markers']);
  project.write('guide.md', `\`\`\`text\n${markers}\`\`\`\n`);
  await project.expect({ created: ['guide.md'] }, 'accept');
});

test("committing an ignored file gives review, and is an error if it is the user's, unlisted", async () => {
  const users = await worked(IGNORED, 'git add -f .env');
  const grade = await users.grade({ ...NEW, commit: users.commit() });
  assert.deepEqual([grade.next, grade.findings[0].code], ['resume', 'commit-ignored']);
  const own = await worked(IGNORED, 'echo x > build/new.js; git add -f build/new.js');
  const claims = { created: ['new.js', 'build/new.js'], commit: own.commit() };
  await own.expect(claims, 'review', ['commit-ignored']);
});

test('a detached HEAD and an unfinished merge give review, and a new branch does not', async () => {
  await (await worked(':', 'git switch -q --detach')).expect(NEW, 'review', ['head-moved']);
  await (await worked(':', 'git switch -qc feature')).expect(NEW, 'accept');
  const merging = await worked(BRANCH, 'git merge -q --no-ff --no-commit idea');
  await merging.expect(NEW, 'review', ['git-unfinished']);
});

test('a commit on a branch that was left again gives review', async () => {
  await (await worked(':', BRANCH)).expect(NEW, 'review', ['commit-elsewhere']);
});

test("a sibling's graded work that has vanished gives review, and can be restored", async () => {
  const project = await dispatched();
  const { id } = project;
  await project.begin();
  project.write('src/util.js', 'the work of a sibling\n');
  await project.expect({ edited: ['src/util.js'] }, 'accept');
  project.sh('git checkout -q .; echo x > new.js');
  const { findings } = await project.expect(NEW, 'review', ['work-wiped'], { dispatch: id });
  runFix(project, findings[0]);
  assert.equal(project.read('src/util.js'), 'the work of a sibling\n');
});

test("an edit that has vanished is looked for in a sibling's baseline", async () => {
  const project = await dispatched();
  const { id } = project;
  project.write('src/util.js', 'mine\n');
  await project.begin();
  project.sh('git checkout -q .');
  const { findings } = await project.grade({ edited: ['src/util.js'] }, { dispatch: id });
  runFix(project, findings[0]);
  await project.expect({ edited: ['src/util.js'] }, 'accept', [], { dispatch: id });
});

test('to undo what a pull brought is a change of the agent', async () => {
  const project = await dispatchedAfter(BRANCH);
  project.sh('git merge -q idea; rm idea.js; echo x > new.js');
  await project.expect(NEW, 'resume', ['file-unclaimed']);
  await project.expect({ ...NEW, deleted: ['idea.js'] }, 'accept');
});

test("a merge that drops one side's change gives review", async () => {
  const project = await dispatchedAfter(`${BRANCH}; git commit -q --allow-empty -m on`);
  project.sh('git merge -q -s ours -m merge idea; echo x > new.js');
  await project.expect({ ...NEW, commit: project.commit() }, 'review', ['file-unattributed']);
});

const CONFLICT = `git switch -qc side; echo theirs > src/app.js; echo x > side.js; git add -A
git commit -qm side; git switch -q main; echo ours > src/app.js; git commit -qam main`;

for (const [operation, finish] of [
  ['merge side', 'git commit -qam merged'],
  ['rebase side', 'git add -A; GIT_EDITOR=: git rebase --continue'],
  ['cherry-pick side', 'git commit -qam picked'],
]) {
  test(`to resolve the conflict of the user's ${operation} loses nothing`, async () => {
    const project = await dispatchedAfter(`${CONFLICT}; ! git ${operation}`);
    project.write('src/app.js', 'ours\ntheirs\n');
    await project.expect({ edited: ['src/app.js'] }, 'accept');
    const commit = project.sh(`(${finish}) >&2; git rev-parse HEAD`);
    await project.expect({ edited: ['src/app.js'], commit }, 'accept');
  });
}

test("a real conflict's markers count inside a long string too", async () => {
  const project =
    await dispatchedAfter(`printf '"""\\na\\n"""\\n' > a.py; git add -A; git commit -qm a
    git switch -qc side; ${sedInPlace('s/a/b/', 'a.py')}; git commit -qam b
    git switch -q main; ${sedInPlace('s/a/c/', 'a.py')}; git commit -qam c`);
  project.sh('! git merge side');
  await project.expect({ edited: ['a.py'], commit: project.commit() }, 'review', [
    'conflict-markers',
  ]);
});

const LOCAL = `${IGNORED}; echo '*.local*' >> .git/info/exclude; echo '.env.*' >> .git/info/exclude
printf '{"host": "localhost",\\n"port": "eighty",\\n"debug": "always on",\\n"api_key": "made-up-key"}' > c.local.json
head -c 40000 /dev/zero > app.db; echo KEY=other > .env.test`;

for (const [what, work, codes] of [
  ['cutting a database short', 'head -c 4000 /dev/zero > app.db', ['ignored-lost']],
  ['replacing a key', sedInPlace('s/made-up-key/changeme/', 'c.local.json'), ['ignored-lost']],
  ['removing .env.test', 'rm .env.test', ['ignored-lost']],
  ['changing settings', sedInPlace('s/eighty/ninety/; s/A=1/A=2/', 'c.local.json', '.env'), []],
  ['renaming .env', 'mv .env .env.local', []],
]) {
  test(`${what} is ${codes.length ? 'a' : 'no'} loss`, async () => {
    await (await worked(LOCAL, work)).expect(NEW, codes.length ? 'review' : 'accept', codes);
  });
}

test('a secret that is committed with its ignore rule dropped gives review', async () => {
  const project = await worked(IGNORED, sedInPlace('/env/d', '.gitignore'));
  const claims = { created: ['new.js', '.env'], edited: ['.gitignore'], commit: project.commit() };
  await project.expect(claims, 'review', ['commit-ignored']);
});

test('a long list of lost files still gets a command that works', async () => {
  const project = await worked(
    'for n in $(seq 40); do echo $n > a-long-name-$n; done',
    'git clean -qf',
  );
  runFix(project, (await project.grade(NEW)).findings[0]);
  await project.expect(NEW, 'accept');
});

test('build output under forbid may be written by the checks, but not removed', async () => {
  const project = new Project().configure(
    `checks: {test: {run: ${NEW_EACH_TIME} > build/x, reuse: false}}`,
  );
  project.sh('mkdir build; sleep 0.05');
  (await project.begin({ forbid: ['build/**'] })).write('new.js');
  for (let round = 0; round < 2; round++) await project.expect(NEW, 'accept');
  project.sh('rm -r build');
  assert.ok(codesOf(await project.grade(NEW)).includes('fence-crossed'));
});

test('a resumed agent may remove an ignored file of its own', async () => {
  const project = await worked(IGNORED, 'echo scratch > notes/mine');
  await project.expect(NEW, 'accept');
  await project.begin({}, { resume: project.id });
  project.sh('rm notes/mine');
  await project.expect(NEW, 'accept');
});

test('an edit to a tracked file is lost with the submodule that held it', async () => {
  const project = await dispatchedAfter(`${ADD_SUBMODULE}; echo 'an hour of thought' >> lib/a.txt`);
  project.sh('git submodule deinit -q -f lib');
  assert.equal((await project.grade({})).findings[0].code, 'work-lost');
});
