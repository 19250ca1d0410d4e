// Settings and layouts of the user's git that must not move a verdict.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withVariables } from './helpers/environment.ts';
import { CONFIG, Project, dispatched } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';
import { needsSymlinks } from './helpers/tools.ts';

const APP = { edited: ['src/app.js'] };

function withSubmodule() {
  const project = new Project();
  project.sh(`git submodule -q add ${new Project().root} lib`);
  project.commit();
  return project;
}

for (const setting of ['git config core.autocrlf input', 'echo "* text=auto" > .gitattributes']) {
  test(`a file that was committed with CRLF keeps them after ${setting}`, async () => {
    const project = new Project().configure('checks: {test: test $(wc -c < dos.txt) = 9}');
    project.write('dos.txt', 'a\r\nb\r\n');
    project.commit();
    project.sh(setting);
    await project.begin();
    project.write('dos.txt', 'a\r\nb\r\nc\r\n');
    const claims = (lines_added) => ({ edited: ['dos.txt'], counts: { lines_added } });
    await project.expect(claims(1), 'accept', [], { fresh: true });
    await project.expect(claims(3), 'resume', ['count-mismatch']);
  });
}

for (const file of ['.gitattributes', 'db/.gitattributes', '.git/info/attributes']) {
  test(`lines may be counted as git diff counts them, without a file that is -diff in ${file}`, async () => {
    const project = new Project();
    project.write(file, '*.sql -diff\n');
    await project.begin();
    project.sh('echo x >> src/app.js; seq 10 >> db/schema.sql');
    const claims = (lines_added) => ({
      edited: ['src/app.js', 'db/schema.sql'],
      counts: { lines_added },
    });
    for (const lines of [1, 11]) await project.expect(claims(lines), 'accept');
    await project.expect(claims(10), 'resume', ['count-mismatch']);
  });
}

test('status.showUntrackedFiles does not hide a new file in a submodule', async () => {
  const project = await withSubmodule().begin();
  project.sh('git -C lib config status.showUntrackedFiles no; echo x >> src/app.js');
  project.write('lib/new.js');
  await project.expect(APP, 'resume', ['file-unclaimed']);
  await project.expect({ ...APP, created: ['lib/new.js'] }, 'accept');
});

test('i18n.logOutputEncoding does not hide a commit', async () => {
  const project = await dispatched();
  project.sh('git config i18n.logOutputEncoding UTF-16; echo x >> src/app.js');
  await project.expect({ ...APP, commit: project.commit() }, 'accept');
  await project.expect(APP, 'resume', ['commit-unreported']);
});

test("grading runs none of the user's git hooks, even in a fresh checkout", async (context) => {
  const project = await dispatched();
  for (const name of ['post-index-change', 'reference-transaction']) {
    project.writeProgram(`../hooks/${name}`, `touch "${project.dir}/ran"`);
  }
  project.sh(`git config --global core.hooksPath "${project.dir}/hooks"`);
  context.after(() => project.sh('git config --global --unset core.hooksPath'));
  project.write('src/app.js');
  await project.expect(APP, 'accept', [], { fresh: true });
  assert.equal(fs.existsSync(`${project.dir}/ran`), false);
});

test('GIT_ICASE_PATHSPECS does not let an old folder pass as a new one', async (context) => {
  const project = await dispatched();
  project.write('db/new.sql');
  const codes = async () => (await project.grade({ created: ['db'] })).findings.map((f) => f.code);
  const expected = await codes();
  withVariables(context, { GIT_ICASE_PATHSPECS: '1' });
  assert.deepEqual([await codes(), expected.length > 0], [expected, true]);
});

test("GIT_DIFF_OPTS does not hide the loss of the user's line", async (context) => {
  withVariables(context, { GIT_DIFF_OPTS: '-u3' });
  const project = new Project();
  project.sh(
    `${sedInPlace('s/^f$/the user rewrote this/', 'src/util.js')}; echo precious >> src/util.js`,
  );
  await project.begin();
  project.sh(sedInPlace('$d', 'src/util.js'));
  assert.equal((await project.grade({ edited: ['src/util.js'] })).next, 'escalate');
});

test('a push to another name that ends alike is no push of this branch', async () => {
  const project = new Project();
  project.addRemote();
  project.sh('git checkout -qb fix --track origin/main');
  await project.begin();
  project.write('src/app.js');
  const claims = { ...APP, commit: project.commit(), extra: 'pushed: true' };
  project.sh('git push -q origin HEAD:refs/heads/wip/fix');
  await project.expect(claims, 'review', ['pushed-mismatch']);
  project.sh('git push -q origin fix');
  await project.expect(claims, 'accept');
});

for (const [layout, make] of Object.entries({
  'a submodule': () => Object.assign(withSubmodule(), { inner: '/lib' }),
  'a repository with a separate git folder': () => {
    const project = new Project();
    project.sh('git init -q --separate-git-dir ../elsewhere.git');
    return project;
  },
})) {
  test(`a worktree of ${layout} has the config of its main checkout`, async () => {
    const project = make();
    project.root += project.inner ?? '';
    project.write(CONFIG, 'checks: {test: exit 1}');
    project.sh('git worktree add -q .claude/worktrees/agent');
    project.root += '/.claude/worktrees/agent';
    await project.begin();
    project.write('src/app.js');
    await project.expect(APP, 'resume', ['gate-contradicted']);
  });
}

test(
  'a file that its old name still reaches, as by another letter case, is deleted',
  needsSymlinks,
  async () => {
    const project = await dispatched();
    project.sh('git mv db data');
    fs.symlinkSync('data', `${project.root}/db`);
    const moved = { created: ['db', 'data/schema.sql'], counts: { files_deleted: 1 } };
    await project.expect(moved, 'accept');
  },
);

test('a CRLF file keeps its line endings through a rename', async () => {
  const project = new Project();
  project.write('dos.txt', 'line\r\n'.repeat(20));
  project.commit();
  await project.begin();
  project.sh('git config core.autocrlf input; git mv dos.txt new.txt; printf "x\\r\\n" >> new.txt');
  await project.expect({ created: ['new.txt'], counts: { lines_added: 1 } }, 'accept');
});

test("someone's uncommitted work in a submodule may be added to, but not undone", async () => {
  const project = withSubmodule();
  project.sh(
    'echo only-here > lib/w.txt; cd lib; git add .; git commit -qm w; echo precious >> w.txt',
  );
  await project.begin();
  project.sh('echo more >> lib/w.txt');
  await project.expect({ edited: ['lib/w.txt'] }, 'accept');
  project.sh('git -C lib checkout -q w.txt');
  await project.expect({ edited: ['lib/w.txt'] }, 'escalate', ['work-lost']);
});

test('a file that is only untracked and ignored is not a hidden new one', async () => {
  const project = await dispatched();
  project.sh('git rm -q --cached db/schema.sql; echo "*.sql" >> .gitignore');
  await project.expect({ edited: ['.gitignore'] }, 'accept');
});

test("lines may be counted as the user's diff.algorithm counts them", async () => {
  const project = new Project();
  project.write('f', 'x\na\na\na\na\n');
  project.commit();
  await project.begin();
  project.write('f', 'a\na\na\na\nx\n');
  project.sh('git config diff.algorithm histogram');
  const [lines_added] = project.sh('git diff --numstat').split('\t').map(Number);
  assert.notEqual(lines_added, 1);
  await project.expect({ edited: ['f'], counts: { lines_added } }, 'accept');
});

test('protocol.file.allow=never does not stop a fresh checkout', async (context) => {
  const project = await dispatched();
  project.sh('git config --global protocol.file.allow never');
  context.after(() => project.sh('git config --global protocol.file.allow always'));
  project.write('src/app.js');
  await project.expect(APP, 'accept', [], { fresh: true });
});
