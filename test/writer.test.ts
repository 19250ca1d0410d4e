// What `restore` and `jobs apply` promise about the files that they write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { applyJob, formatGrade } from '../src/index.ts';
import { assertRefused, dispatchedAfter, paste } from './helpers/project.ts';
import { prependLine } from './helpers/shell.ts';
import { needsAnyFileName, needsModes, needsSignals, needsSymlinks } from './helpers/tools.ts';
import { filesOf, runWithFault, undoIn, withJob } from './helpers/writer.ts';

process.umask(0o022);

const BOTH = [
  prependLine('job', 'src/app.js', 'src/util.js'),
  { edited: ['src/app.js', 'src/util.js'] },
];
const AS_ROOT = { skip: process.getuid?.() !== 0 && 'only root can give a file away' };
const cli = (project, ...args) => project.run('returnslip', args);
const pasteInSrc = (project, command) => paste(project, command, 'src');

/** Git runs the script while it prepares src/app.js. */
function meanwhile(project, script) {
  project.write('.git/info/attributes', 'src/app.js filter=meanwhile\n');
  const file = project.write('../meanwhile.sh', `${script}\ncat\n`);
  project.sh(`git config filter.meanwhile.smudge 'exec sh ${file}'`);
}

test('restore leaves alone a file that is saved meanwhile, and so does its undo', async () => {
  const project = await dispatchedAfter(':');
  project.sh('echo agent | tee src/app.js src/util.js db/schema.sql');
  meanwhile(project, 'echo saved > src/util.js; touch db/schema.sql');
  const run = cli(project, 'restore', project.id, '.');
  assert.equal(run.status, 2);
  assert.match(run.stderr, /cannot restore src\/util\.js: it changed meanwhile/);
  assert.equal(project.sh('git status --short'), 'M src/util.js');
  cli(project, 'restore', undoIn(run.stderr));
  assert.equal(project.sh('cat src/app.js src/util.js db/schema.sql'), 'agent\nsaved\nagent');
});

test('restore leaves alone a file that is saved while it compares', async () => {
  const project = await dispatchedAfter(':');
  project.sh(
    'echo agent | tee src/app.js src/util.js; echo "app.js filter=f" > .git/info/attributes',
  );
  project.sh('git config filter.f.clean "echo saved >> src/util.js; cat"');
  assert.match(cli(project, 'restore', project.id, 'src').stderr, /util\.js: it changed meanwhile/);
  assert.match(project.sh('cat src/app.js src/util.js'), /^one\n[^]*agent\nsaved/);
});

test(
  'a save, a failing filter or Ctrl-C during an apply stops the whole patch',
  needsSignals,
  async () => {
    const { project, apply } = await withJob(...BOTH);
    const interrupt = 'kill -INT $(ps -o ppid= -p $PPID) $PPID';
    for (const [script, cause] of [
      ['exit 1', /src\/app\.js: git checkout-index failed/],
      [interrupt, /interrupted/],
      ['echo saved >> src/util.js', /src\/util\.js: it changed meanwhile/],
    ]) {
      meanwhile(project, script);
      const run = cli(project, ...apply);
      assert.equal(run.status, 1);
      assert.match(run.stdout, cause);
      assert.match(run.stdout, /Nothing was changed/);
      assert.equal(project.sh('grep -rl job src || find .git/returnslip -name "tmp_*"'), '');
    }
    meanwhile(project, ':');
    assert.equal(cli(project, ...apply).status, 0);
    assert.match(project.read('src/util.js'), /^job\n[^]*saved\n$/);
  },
);

test("an apply takes the patch's modes, and opens no file to others", needsModes, async () => {
  const { project, id } = await withJob(
    `${prependLine('job', 'private', 'owned', 'shared')}
    chmod +x private plain; chmod -x tool; mv key moved; echo > new`,
    {},
    'for name in private plain tool owned shared key; do echo $name > $name; done; chmod +x tool owned',
  );
  project.sh('chmod 600 private key; chmod 744 owned; chmod 664 shared; chmod 750 tool');
  const heard = [];
  const onSaved = (undo) => heard.push(undo, project.read('private'));
  const { undo } = await applyJob(id, { cwd: project.root, force: true, onSaved });
  assert.deepEqual(heard, [undo, 'private\n']);
  const files = filesOf(project);
  const expected = {
    private: 700,
    plain: 755,
    tool: 640,
    owned: 744,
    shared: 664,
    moved: 600,
    new: 644,
  };
  for (const [name, mode] of Object.entries(expected)) {
    assert.equal(parseInt(files[name]), mode, name);
  }
});

test('a replaced file keeps its owner and group', AS_ROOT, async () => {
  const project = await dispatchedAfter(':');
  project.sh('echo agent > src/app.js; chown 12:34 src/app.js; chmod 640 src/app.js');
  cli(project, 'restore', project.id, 'src');
  const { uid, gid, mode } = fs.statSync(`${project.root}/src/app.js`);
  assert.deepEqual([project.sh('git status --short'), uid, gid, mode & 0o777], ['', 12, 34, 0o640]);
});

for (const fault of ['', 'device']) {
  test(
    `files, folders and links change places, and change back${fault && ', across devices'}`,
    needsSymlinks,
    async () => {
      const { project, apply } = await withJob(
        `rm -r db was-file was-link gone; ln -s src db; mkdir was-file was-link
      echo 1 > was-file/a; echo 2 > was-link/app.js; rm src/util.js; ln -s app.js src/util.js`,
        {},
        'echo 0 > was-file; ln -s src was-link; mkdir gone; echo 3 > gone/a; cp db/schema.sql src',
      );
      const before = filesOf(project);
      const run = runWithFault(project, apply, fault);
      assert.equal(run.status, 0, run.stdout);
      assert.equal(JSON.parse(run.stdout).undo, undoIn(run.stderr));
      assert.equal(
        project.sh(
          'test ! -e gone; readlink db src/util.js; cat was-*/* src/app.js; ls -A src | grep -c .',
        ),
        'src\napp.js\n1\n2\none\ntwo\nthree\n3',
      );
      assert.equal(cli(project, 'restore', undoIn(run.stderr)).status, 0);
      assert.deepEqual(filesOf(project), before);
    },
  );
}

test('an apply does not overwrite an ignored file', async () => {
  const { project, apply } = await withJob('echo job > local.env', { created: ['local.env'] });
  project.sh('echo local.env > .git/info/exclude; echo mine > local.env');
  assert.match(cli(project, ...apply).stdout, /conflicts with changes in local\.env/);
  assert.equal(project.read('local.env'), 'mine\n');
});

test('an apply can delete a large file, and restore replaces none', async () => {
  const { project, apply } = await withJob(
    'rm large',
    { deleted: ['large'] },
    'head -c 17000000 /dev/zero > large',
  );
  const { undo } = JSON.parse(cli(project, ...apply).stdout);
  assert.equal(project.sh('git status --short'), 'D large');
  cli(project, 'restore', undo);
  assert.equal(project.sh('git status --short'), '');
  project.sh('echo more >> large');
  assertRefused(cli(project, 'restore', undo), /too large/);
});

test(
  'a printed command works in a subfolder, also one that the first release stored',
  needsAnyFileName,
  async () => {
    const names = ['-x', ':/y', "it's $& a\nname", 'app.js'];
    const project = await dispatchedAfter(':');
    for (const name of names) project.write(name, `an hour of work on ${name}\n`);
    await project.begin();
    const before = filesOf(project);
    project.sh('git clean -qfd');
    const grade = await project.grade({});
    const lost = grade.findings.find(({ undo }) => undo);
    pasteInSrc(project, lost.undo);
    assert.deepEqual(filesOf(project), before);

    project.sh('git clean -qfd');
    const undo = `returnslip restore ${project.id} ./-x ':/y' 'it'\\''s $& a'$'\\12''name' app.js`;
    const fix = `Tell the user. \`${undo}\`, from the worktree's root, brings it back.`;
    const shown = formatGrade({ ...grade, findings: [{ ...lost, undo, fix, message: fix }] });
    pasteInSrc(project, /`(returnslip restore .*)`/.exec(shown)[1]);
    assert.deepEqual(filesOf(project), before);
  },
);

test(':/ stays in the worktree, and follows no link to another file', needsSymlinks, async () => {
  const project = await dispatchedAfter('echo mine > db/app.js');
  project.sh('rm -r db; ln -s src db; echo agent > src/app.js');
  assertRefused(cli(project, 'restore', project.id, ':/../x'), /outside the worktree/);
  assertRefused(cli(project, 'restore', project.id, ':/db/app.js'), /no longer a folder/);
  assert.equal(project.read('src/app.js'), 'agent\n');
  pasteInSrc(project, `rm ../db; returnslip restore ${project.id} :/`);
  assert.equal(project.sh('git status --short'), '?? db/app.js');
});
