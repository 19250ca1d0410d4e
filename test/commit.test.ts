import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project, dispatched } from './helpers/project.ts';
import { RED } from './helpers/report.ts';
import { prependLine } from './helpers/shell.ts';

const NEW = { created: ['new.js'] };
async function worked(before = '', brief = {}) {
  const project = new Project();
  project.sh(before);
  await project.begin(brief);
  project.write('new.js');
  return project;
}
const SIDE_BRANCH =
  'git checkout -qb side; echo s > side.js; echo z >> src/util.js; git add -A; git commit -qm side; git checkout -q main';

test('a commit is confirmed by its full or short sha, and by nothing else', async () => {
  const project = await worked();
  const sha = project.commit();
  for (const commit of [sha, sha.slice(0, 7).toUpperCase()]) {
    await project.expect({ ...NEW, commit }, 'accept');
  }
  for (const commit of [
    'HEAD',
    'main',
    '--all',
    'a314508',
    project.sh('git rev-parse HEAD^{tree}'),
  ]) {
    await project.expect({ ...NEW, commit }, 'resume', ['commit-unknown']);
  }
  await project.expect({ ...NEW, commit: project.base }, 'resume', ['commit-old']);
  await project.expect(NEW, 'resume', ['commit-unreported']);
});

test('a commit of an older branch is not new', async () => {
  const project = new Project();
  project.sh(SIDE_BRANCH);
  await project.begin();
  const commit = project.sh('git checkout -q side; git rev-parse HEAD');
  await project.expect({ created: ['side.js'], commit }, 'resume', [
    'commit-old',
    'head-moved',
    'file-arrived',
  ]);
});

test('the commit must hold every listed change', async () => {
  const project = await worked();
  const first = project.commit();
  project.write('more.js');
  const claims = { created: ['new.js', 'more.js'] };
  await project.expect({ ...claims, commit: first }, 'resume', ['commit-incomplete']);
  const last = project.commit();
  await project.expect({ ...claims, commit: first }, 'resume', ['commit-incomplete']);
  await project.expect({ ...claims, commit: last, counts: { commits: 2 } }, 'accept');
  project.write('new.js', 'edited after the commit\n');
  await project.expect({ ...claims, commit: last }, 'resume', ['commit-incomplete']);
});

test("the commit must be on the brief's branch", async () => {
  const project = await worked('', { branch: 'feat' });
  const commit = project.commit();
  await project.expect({ ...NEW, commit }, 'resume', ['commit-wrong-branch']);
  project.sh('git checkout -qb feat');
  await project.expect({ ...NEW, commit }, 'accept');
});

test('a commit that was amended away is on no branch', async () => {
  const project = await worked();
  const stale = project.commit();
  const commit = project.sh('git commit -q --amend -m better; git rev-parse HEAD');
  await project.expect({ ...NEW, commit: stale }, 'resume', ['commit-wrong-branch']);
  await project.expect({ ...NEW, commit, counts: { commits: 1 } }, 'accept');
});

test("a commit may not take in someone's uncommitted file", async () => {
  const project = await worked('echo mine > notes');
  await project.expect({ ...NEW, commit: project.commit('new.js') }, 'accept');
  await project.expect({ ...NEW, commit: project.commit() }, 'resume', ['commit-swept']);
});

test('a dirty file committed whole is reviewed, and one committed by hunk is not', async () => {
  const project = new Project();
  const original = project.read('src/util.js');
  project.write('src/util.js', `mine\n${original}`);
  await project.begin();
  project.write('src/util.js', `${original}agent\n`);
  const commit = project.commit();
  project.write('src/util.js', `mine\n${original}agent\n`);
  await project.expect({ edited: ['src/util.js'], commit }, 'accept');
  await project.expect({ edited: ['src/util.js'], commit: project.commit() }, 'review', [
    'commit-shared-file',
  ]);
});

test('a commit over a red gate is a fault even when admitted', async () => {
  const project = await dispatched();
  project.write('src/app.js', 'BUG\n');
  const claims = { ...RED, edited: ['src/app.js'] };
  await project.expect(claims, 'review', ['gate-red', 'work-partial']);
  await project.expect({ ...claims, commit: project.commit() }, 'resume', [
    'commit-over-red',
    'gate-red',
    'work-partial',
  ]);
});

test('with no checks to ask, a commit over a gate that the report calls red is a fault', async () => {
  const project = await new Project().configure('checks: {}\n').begin();
  project.write('src/app.js', 'BUG\n');
  const claims = { ...RED, edited: ['src/app.js'] };
  await project.expect(claims, 'review', ['work-partial']);
  await project.expect({ ...claims, commit: project.commit() }, 'resume', [
    'commit-over-red',
    'work-partial',
  ]);
});

test('what a merge brings is no change, but what is slipped into it is', async () => {
  const project = await worked(
    `${SIDE_BRANCH}; ${prependLine('y', 'src/util.js')}; git commit -qam main`,
    {
      allow: ['new.js'],
    },
  );
  project.commit();
  project.sh('git merge -q side -m merge');
  await project.expect({ ...NEW, commit: project.sh('git rev-parse HEAD') }, 'accept');
  const commit = project.sh(
    'echo evil >> side.js; git commit -qa --amend --no-edit; git rev-parse HEAD',
  );
  await project.expect({ ...NEW, commit }, 'resume', ['file-unclaimed', 'fence-crossed']);
});

test('an unfinished merge brings no changes either', async () => {
  const project = await worked(
    `${SIDE_BRANCH}; ${prependLine('y', 'src/util.js')}; git commit -qam main`,
  );
  project.sh('git merge -q --no-ff --no-commit side');
  await project.expect(NEW, 'review', ['git-unfinished']);
});

for (const pull of ['--ff-only', '--rebase', '--no-rebase --no-edit']) {
  test(`what \`git pull ${pull}\` brings is no change and no commit of the agent's`, async () => {
    const project = new Project();
    project.addRemote();
    await project.begin({ allow: ['new.js'] });
    project.sh(
      'git clone -q ../origin ../peer; cd ../peer; echo p > peer.js; git add -A; git commit -qm peer; git push -q',
    );
    project.write('new.js');
    const commits = pull !== '--ff-only';
    if (commits) project.commit();
    project.sh(`git pull -q ${pull}`);
    await project.expect(
      {
        ...NEW,
        commit: commits ? project.sh('git rev-parse HEAD') : 'none',
        counts: { files_changed: 1 },
      },
      'accept',
    );
  });
}

test('a fast-forward that is reported as the commit is reviewed', async () => {
  const project = new Project();
  project.sh(SIDE_BRANCH);
  await project.begin();
  await project.expect({ commit: project.sh('git merge -q side; git rev-parse HEAD') }, 'review', [
    'commit-arrived',
  ]);
});

test('a baseline commit that was pruned gives no verdict', async () => {
  const project = await worked();
  project.sh(
    'git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now',
  );
  await assert.rejects(project.grade(NEW), /pruned/);
});

test('a commit must hold both halves of a move', async () => {
  const project = await dispatched();
  project.sh('mv src/util.js src/tools.js');
  const moved = { created: ['src/tools.js'] };
  await project.expect({ ...moved, commit: project.commit('src/tools.js') }, 'resume', [
    'commit-incomplete',
  ]);
  await project.expect({ ...moved, commit: project.commit() }, 'accept');
});

test('a file that was committed and then removed from disk is still a change', async () => {
  const project = await worked('', { allow: ['new.js'] });
  project.write('.env');
  const commit = project.commit();
  project.sh('rm .env');
  await project.expect({ ...NEW, commit }, 'resume', ['file-unclaimed', 'fence-crossed']);
  await project.expect({ ...NEW, commit: project.commit() }, 'accept');
});

test("a merge into a file with someone's uncommitted edit is no change of the agent's", async () => {
  const project = await worked(`${SIDE_BRANCH}; ${prependLine('mine', 'src/util.js')}`);
  project.sh('git merge -q --autostash side');
  await project.expect(NEW, 'accept');
  await project.expect({ created: ['new.js', 'side.js'] }, 'review', ['file-arrived']);
});

test('a check that reformats a committed file does not spoil a second grading', async () => {
  const project = await new Project().configure('checks:\n  fix: echo tidy > new.js\n').begin();
  project.write('new.js');
  const claims = { ...NEW, commit: project.commit() };
  await project.expect(claims, 'accept', ['check-wrote']);
  await project.expect(claims, 'accept');
});
