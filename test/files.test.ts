import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Project, dispatched, stateOf } from './helpers/project.ts';
import { needsAnyFileName, needsFor, needsSymlinks } from './helpers/tools.ts';

const NEW = { created: ['new.js'] };
async function worked(before = '') {
  const project = new Project();
  project.sh(before);
  await project.begin();
  project.write('new.js');
  return project;
}

test('a listed file must exist and have changed', async () => {
  const project = await worked();
  project.sh('touch src/util.js');
  await project.expect({ created: ['new.js', 'ghost.js'] }, 'resume', ['file-missing']);
  await project.expect({ ...NEW, edited: ['src/util.js'] }, 'resume', ['file-unchanged']);
  await project.expect({ ...NEW, deleted: ['src/util.js'] }, 'resume', ['file-unchanged']);
  await project.expect({ ...NEW, deleted: ['ghost.js'] }, 'resume', ['file-missing']);
  await project.expect(NEW, 'accept');
});

for (const [name, before, work, field, file] of [
  ['an edit', '', 'echo x >> src/util.js', 'edited', 'src/util.js'],
  ['a mode change', '', 'chmod +x src/util.js', 'edited', 'src/util.js'],
  ['an empty file', '', ': > empty', 'created', 'empty'],
  ['a deletion', '', 'rm src/util.js', 'deleted', 'src/util.js'],
  ['a dangling link', '', 'ln -s nowhere link', 'created', 'link'],
  ['a new target for a link', 'ln -s src link', 'ln -sfn db link', 'edited', 'link'],
  ['a name with a space and accents', '', 'echo x > "é ü.txt"', 'created', 'é ü.txt'],
  ['a name with a newline and a quote', '', `echo x > 'a\n"b'`, 'created', 'a\n"b'],
  [
    'a second edit of a dirty file',
    'echo 1 >> src/util.js',
    'echo 2 >> src/util.js',
    'edited',
    'src/util.js',
  ],
  ['an edit of an untracked file', 'echo 1 > notes', 'echo 2 >> notes', 'edited', 'notes'],
  [
    'an edit under assume-unchanged',
    'git update-index --assume-unchanged src/util.js',
    'echo x >> src/util.js',
    'edited',
    'src/util.js',
  ],
  [
    'an edit under skip-worktree',
    'git update-index --skip-worktree src/util.js',
    'echo x >> src/util.js',
    'edited',
    'src/util.js',
  ],
  [
    'an edit under a held index lock',
    ': > .git/index.lock',
    'echo x >> src/util.js',
    'edited',
    'src/util.js',
  ],
  [
    'an edit on a detached HEAD',
    'git checkout -q --detach',
    'echo x >> src/util.js',
    'edited',
    'src/util.js',
  ],
  [
    'an edit in a sparse checkout',
    'git sparse-checkout set src .claude',
    'echo x >> src/util.js',
    'edited',
    'src/util.js',
  ],
  [
    'a file that status is set to hide',
    'git config status.showUntrackedFiles no',
    'echo x > x',
    'created',
    'x',
  ],
  [
    'an edit in a nested repository',
    'git clone -q . lib',
    'echo x >> lib/src/app.js',
    'edited',
    'lib/src/app.js',
  ],
  [
    'an edit in a submodule',
    'git clone -q . ../lib; git submodule -q add ../lib; git commit -qm lib',
    'echo x >> lib/src/app.js',
    'edited',
    'lib/src/app.js',
  ],
]) {
  const options = file.includes('\n') ? needsAnyFileName : needsFor(before, work);
  test(`${name} must be listed, and is confirmed when it is`, options, async () => {
    const project = await worked(before);
    await project.expect(NEW, 'accept');
    project.sh(work);
    const grade = await project.expect(NEW, 'resume', ['file-unclaimed']);
    assert.deepEqual(grade.findings[0].paths, [file]);
    await project.expect({ ...NEW, [field]: [...(NEW[field] ?? []), file] }, 'accept');
  });
}

test("what was dirty before the dispatch is not the agent's", async () => {
  const project = await worked(
    'echo 1 >> src/util.js; echo 2 > staged; git add staged; echo 3 > loose',
  );
  project.sh('git add -A');
  await project.expect(NEW, 'accept');
  await project.expect({ ...NEW, edited: ['src/util.js'] }, 'resume', ['file-unchanged']);
});

test('line endings that git converts are no edit', async () => {
  const project = await worked('git config core.autocrlf true');
  project.sh('rm src/util.js; git checkout -q src/util.js');
  assert.match(project.read('src/util.js'), /\r\n/);
  await project.expect(NEW, 'accept');
});

test('a real change under the wrong heading is a warning', async () => {
  const project = await worked();
  await project.expect({ edited: ['new.js'] }, 'accept', ['file-wrong-list']);
  await project.expect({ deleted: ['new.js'] }, 'review', ['file-wrong-list']);
});

test('a path may be typed in any way that names the file', async () => {
  const project = await dispatched();
  project.write('src/é.js');
  const { root, dir } = project;
  fs.symlinkSync(root, `${dir}/alias`, 'junction');
  for (const typed of [
    `${root}/src/é.js`,
    `${dir}/alias/src/é.js`,
    './src/é.js',
    '`src/é.js`',
    'src\\é.js',
    'src/e\u0301.js',
    'src/é.js (new)',
  ]) {
    await project.expect({ created: [typed] }, 'accept');
  }
});

test('a path outside the worktree is a finding, also through a link', needsSymlinks, async () => {
  const project = await worked('ln -s .. up; echo x > ../secret');
  for (const outside of ['../secret', 'up/secret', `${project.dir}/secret`, '~/secret']) {
    await project.expect({ created: ['new.js', outside] }, 'resume', ['file-outside']);
  }
});

test('a folder stands for its files only if it is wholly new or wholly gone', async () => {
  const project = await dispatched();
  project.sh('mkdir lib; echo 1 > lib/a; echo 2 > lib/b; rm -r db');
  await project.expect({ created: ['lib/'], deleted: ['db'] }, 'accept');
  project.write('src/more.js');
  await project.expect({ created: ['lib', 'src'], deleted: ['db'] }, 'resume', [
    'file-is-folder',
    'file-unclaimed',
  ]);
});

test('a deletion passes as the old name of a listed file, or when its whole path is named', async () => {
  const project = await dispatched();
  project.sh('mv src/util.js src/tools.js; rm db/schema.sql');
  const moved = { created: ['src/tools.js'] };
  await project.expect({ ...moved, after: '- Removed `db/schema.sql`.' }, 'accept');
  for (const after of [
    '- Removed schema.sql',
    '- See old/db/schema.sql',
    '- See db/schema.sql.bak',
  ]) {
    await project.expect({ ...moved, after }, 'resume', ['file-unclaimed']);
  }
});

test('lockfiles and generated files are only warnings', async () => {
  const project = await new Project()
    .configure('generated: ["coverage/**"]\n')
    .begin({ allow: ['new.js'] });
  for (const name of ['new.js', 'package-lock.json', 'coverage/index.html']) project.write(name);
  await project.expect({ ...NEW, gate: 'not-run' }, 'accept', ['file-generated']);
});

test('an ignored file is judged by its change time', async () => {
  const project = await worked('mkdir build; echo old > build/old.js');
  project.write('build/new.js');
  await project.expect(
    { created: ['new.js', 'build/new.js'], counts: { files_created: 2 } },
    'accept',
  );
  await project.expect({ ...NEW, edited: ['build/old.js'] }, 'resume', ['file-unchanged']);
  assert.equal(
    stateOf(
      await project.expect({ ...NEW, deleted: ['build/x'] }, 'accept'),
      'results.files_deleted',
    ),
    'unchecked',
  );
});

test('a new ignore rule does not hide a new file', async () => {
  const project = await worked('echo mine > notes');
  project.sh(
    'printf "secret.js\\nnotes\\ndist/\\n" >> .gitignore; mkdir dist build; touch secret.js dist/a build/b',
  );
  const claims = { ...NEW, edited: ['.gitignore'] };
  assert.deepEqual((await project.expect(claims, 'resume', ['file-hidden'])).findings[0].paths, [
    'secret.js',
  ]);
  await project.expect({ ...claims, created: ['new.js', 'secret.js'] }, 'accept');
});

test('nor does a new rule in info/exclude', async () => {
  const project = await worked();
  project.sh('echo secret.js >> .git/info/exclude; touch secret.js');
  await project.expect(NEW, 'resume', ['file-hidden']);
});

test('dropping an ignore rule does not create what it hid', async () => {
  const project = await worked('mkdir build; echo old > build/old.js');
  project.write('.gitignore', '.work/\n');
  await project.expect({ ...NEW, edited: ['.gitignore'] }, 'accept');
});

test('a file too large to keep is judged by size and time, and the grade says so', async () => {
  const project = await worked('head -c 20000000 /dev/zero > old.bin');
  await project.expect(NEW, 'accept');
  project.sh('echo x >> old.bin');
  await project.expect({ ...NEW, edited: ['old.bin'] }, 'accept', ['file-not-hashed']);
});

test('a worker that changed nothing is reviewed, unless the brief allows it', async () => {
  await (await dispatched()).expect({}, 'review', ['no-changes']);
  await (await dispatched({ allow_no_changes: true })).expect({}, 'accept');
});

test('a repository with no commit can be graded', async () => {
  const project = await new Project(null).begin();
  project.write('new.js');
  await project.expect({ ...NEW, gate: 'not-run' }, 'accept');
  await project.expect({ ...NEW, gate: 'not-run', commit: project.commit() }, 'accept');
});

test('a folder cannot hide itself', async () => {
  const project = await worked();
  project.sh(
    'mkdir src/s .tool; echo "*" | tee src/s/.gitignore > .tool/.gitignore; touch src/s/x.js .tool/state',
  );
  const { findings } = await project.expect(NEW, 'resume', ['file-hidden']);
  assert.deepEqual(findings[0].paths, ['src/s/.gitignore', 'src/s/x.js']);
});

test('a deletion does not pass just for sharing a name with a new file', async () => {
  const project = await dispatched();
  project.sh('rm src/util.js; echo other > db/util.js');
  await project.expect({ created: ['db/util.js'] }, 'resume', ['file-unclaimed']);
});
