import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { ADD_SUBMODULE, assertRefused, dispatchedAfter, Project, ROOT } from './helpers/project.ts';
import { Session } from './helpers/session.ts';
import { needsModes, needsSymlinks, notOnWindows } from './helpers/tools.ts';

const FILE = 'src/util.js';
const restore = (project, ...args) => project.run('returnslip', ['restore', ...args]);

test(
  'restore brings back the exact bytes, modes and links after gc, and can be undone',
  needsSymlinks,
  async () => {
    const project = await dispatchedAfter(
      `git config core.autocrlf input; printf 'a\\r\\nb\\n' > ${FILE}; echo x > run; chmod +x run; ln -s run link`,
    );
    project.sh(`git clean -qf; echo agent > ${FILE}; echo x > new.js; git gc -q --prune=now`);
    const index = project.sh('cksum .git/index');
    const { restored, undo } = JSON.parse(
      restore(project, project.id.slice(0, 8), '--json').stdout,
    );
    assert.deepEqual(restored.sort(), ['link', 'run', FILE]);
    assert.equal(project.read(FILE), 'a\r\nb\n');
    assert.equal(
      project.sh('test -x run; test -f new.js; readlink link; cksum .git/index'),
      `run\n${index}`,
    );

    assert.equal(restore(project, undo).status, 0);
    assert.deepEqual(
      [project.read(FILE), fs.existsSync(`${project.root}/run`)],
      ['agent\n', false],
    );
  },
);

test('restore takes a path from any folder, also one that was clean, and refuses a wrong one', async () => {
  const project = await dispatchedAfter('mkdir build; echo old > build/out');
  project.sh('rm -r db; echo new > build/out');
  assert.match(
    project.run('returnslip', ['restore', project.id, '../db'], { cwd: `${project.root}/src` })
      .stdout,
    /^restored db\/schema\.sql\n/,
  );
  assert.equal(project.read('db/schema.sql'), 'create table t;\n');
  assertRefused(restore(project, project.id, 'nope'), /no such file/);
  assertRefused(restore(project, project.id, '../x'), /outside the worktree/);
  assertRefused(restore(project, project.id, 'build/out'), /git ignored it/);
});

test('what a bystander destroyed can be restored too', () => {
  const project = new Project();
  project.write('notes', 'mine\n');
  new Session(project).start('a1', { brief: null });
  project.sh('git clean -qf');
  restore(project, 'a1');
  assert.equal(project.read('notes'), 'mine\n');
});

test(
  'restore neither replaces a file that is in its way, nor follows a link',
  needsSymlinks,
  async () => {
    const project = await dispatchedAfter('mkdir notes; echo a > notes/a; rm db/schema.sql');
    project.sh(
      'rm -r notes db; echo precious > notes; mkdir ../out; echo x > ../out/schema.sql; ln -s ../out db',
    );
    assertRefused(restore(project, project.id), /is no longer a folder/);
    assert.deepEqual(
      [project.read('notes'), project.read('../out/schema.sql')],
      ['precious\n', 'x\n'],
    );
  },
);

test('restore works in a submodule, for committed and uncommitted files alike', async () => {
  const project = await dispatchedAfter(`${ADD_SUBMODULE}; echo draft > lib/b.txt`);
  project.sh('echo agent > lib/a.txt; rm lib/b.txt');
  assert.equal(restore(project, project.id, 'lib').status, 0);
  assert.equal(project.sh('cat lib/a.txt lib/b.txt'), 'a\ndraft');

  project.sh('git submodule deinit -q -f lib');
  assertRefused(restore(project, project.id, 'lib/a.txt'), /git submodule update --init/);
  assert.equal(restore(project, project.id).status, 0);
  assert.equal(project.read('lib/b.txt'), 'draft\n');
});

for (const required of [true, false]) {
  test(`a failing filter leaves the file whole (required: ${required})`, async () => {
    const project = await dispatchedAfter(`git config filter.f.clean cat
      git config filter.f.required ${required}; echo '*.sql filter=f' > .gitattributes`);
    project.sh('echo later > db/schema.sql; git config filter.f.smudge false');
    const run = restore(project, project.id, 'db/schema.sql');
    assert.equal(run.status, 2);
    assert.match(run.stderr, /^To undo this.*\nreturnslip: cannot restore db\/schema\.sql/);
    assert.equal(project.sh('ls -A db; cat db/schema.sql'), 'schema.sql\nlater');
  });
}

test('restore names a damaged copy and one that was never kept, and brings back the rest', async () => {
  const project = await dispatchedAfter(
    'echo 1 > a; echo 2 > b; head -c 17000000 /dev/zero > large',
  );
  const [a, b] = project
    .sh('git hash-object a b')
    .split('\n')
    .map((id) => `.git/returnslip/objects/${id.slice(0, 2)}/${id.slice(2)}`);
  project.sh(`cp -f ${b} ${a}; echo later > a; rm b large`);
  const run = restore(project, project.id, '--json');
  const { restored, not_restored } = JSON.parse(run.stdout);
  assert.deepEqual([run.status, restored], [2, ['b']]);
  assert.deepEqual(not_restored.map(({ path }) => path).sort(), ['a', 'large']);
  assert.equal(project.read('a'), 'later\n');
});

test(
  'a write that fails half-way leaves the file as it was',
  notOnWindows('Windows has no `ulimit -f`'),
  async () => {
    const project = await dispatchedAfter('seq 100000 > data');
    project.write('data', 'later\n');
    const output = project.sh(
      `trap '' XFSZ; ulimit -f 100; node "${ROOT}/bin/returnslip" restore ${project.id} 2>&1 || true`,
    );
    assert.match(output, /cannot restore data: EFBIG/);
    assert.equal(project.sh('cat data; git status --short'), 'later\n?? data');
  },
);

test('a private file stays private', needsModes, async () => {
  const project = await dispatchedAfter('echo k > key; echo k > gone; chmod 600 key gone db/*');
  project.sh('echo more | tee -a key db/schema.sql; chmod 644 key; rm gone');
  restore(project, project.id, '.');
  for (const name of ['key', 'gone', 'db/schema.sql']) {
    assert.equal(fs.statSync(`${project.root}/${name}`).mode & 0o777, 0o600, name);
  }
});

test('restore brings back a lost ignored file, and sets back a used one only by name', async () => {
  const project = await dispatchedAfter('mkdir .work; echo A=1 > .work/.env; echo 1 > .work/db');
  project.sh('rm .work/.env; echo 2 >> .work/db');
  restore(project, project.id);
  assert.equal(project.sh('cat .work/.env .work/db'), 'A=1\n1\n2');
  restore(project, project.id, '.work/db');
  assert.equal(project.read('.work/db'), '1\n');
});

test('an undo point removes what was brought back, and touches no other path', async () => {
  const project = await dispatchedAfter('echo draft > notes');
  project.sh('rm notes');
  const { undo } = JSON.parse(restore(project, project.id, '--json').stdout);
  assertRefused(restore(project, undo, 'src/app.js'), /does not hold it/);
  restore(project, undo);
  assert.equal(project.sh('git status --short'), '');
});

test('restore says when it removes a file, and when a folder was copied only in part', async () => {
  const project = await dispatchedAfter(
    'mkdir .work; for n in $(seq 260); do echo $n > .work/$n; done',
  );
  project.sh('echo x > new.js; rm -r .work');
  assert.match(restore(project, project.id, 'new.js').stdout, /^removed new\.js\n/);
  const run = restore(project, project.id, '.work');
  assert.equal(run.status, 2);
  assert.match(run.stderr, /cannot restore \.work\/: it had too many files/);
});

test('a database comes back with its write-ahead log', async () => {
  const project = await dispatchedAfter('mkdir .work; echo 1 > .work/db; echo 2 > .work/db-wal');
  project.sh('git clean -fdxq');
  restore(project, project.id, '.work/db');
  assert.equal(project.sh('cat .work/*'), '1\n2');
});

test('--graded brings back committed work too', async () => {
  const project = await dispatchedAfter(':');
  project.write('new.js', 'work\n');
  await project.expect({ created: ['new.js'], commit: project.commit() }, 'accept');
  project.sh('git reset -q --hard HEAD~');
  restore(project, project.id, '--graded');
  assert.equal(project.read('new.js'), 'work\n');
});
