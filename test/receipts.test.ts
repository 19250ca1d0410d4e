import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatReceipt, receipt } from '../src/index.ts';
import { IS_WINDOWS, withPlainCommands } from './helpers/platform.ts';
import {
  assertRefused,
  codesOf,
  dispatched,
  dispatchedAfter,
  Project,
  runFix,
} from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';

const receiptOf = (project, options) =>
  receipt({ cwd: project.root, dispatch: project.id, ...options });
const weights = ({ findings }) => findings.map(({ severity, code }) => `${severity} ${code}`);

test('a receipt lists the files with their lines, and the commits', async () => {
  const project = await dispatchedAfter('echo mine > notes.md');
  project.sh('printf "1\\n2\\n" > src/new.js; git add src; git commit -qm "Add new"');
  project.sh(`${sedInPlace('s/two/2/', 'src/app.js')}; rm db/schema.sql`);
  const head = project.sh('git rev-parse HEAD');
  const made = await receiptOf(project);
  assert.deepEqual(made.commits, [head]);
  assert.deepEqual(formatReceipt(made).split('\n'), [
    `receipt files=3 commits=1 gate=unchecked errors=0 warnings=0 dispatch=${project.id}`,
    '  deleted db/schema.sql -1',
    '  edited src/app.js +1 -1',
    '  created src/new.js +2',
    `  commit ${head.slice(0, 7)} Add new`,
    '',
  ]);
});

test('with no change, it is one line', async () => {
  const project = await dispatched();
  const run = project.run('returnslip', ['receipt', '--dispatch', project.id]);
  assert.equal(run.status, 0);
  assert.match(run.stdout, /^receipt files=0 commits=0 [^\n]*\n$/);
});

test('lost work is an error, with the command that brings it back', async () => {
  const project = await dispatchedAfter('echo mine >> src/util.js');
  project.sh('git checkout -q .');
  const run = project.run('returnslip', ['receipt', '--dispatch', project.id, '--json']);
  assert.equal(run.status, 1);
  const [finding] = JSON.parse(run.stdout).findings;
  assert.equal(finding.undo, `returnslip restore ${project.id} :/src/util.js`);
  runFix(project, finding);
  assert.match(project.read('src/util.js'), /mine/);
});

test('an uncommitted file that was moved is not lost', async () => {
  const project = await dispatchedAfter('seq 30 > draft.txt');
  project.sh('mv draft.txt src/final.txt; echo 31 >> src/final.txt');
  assert.deepEqual(codesOf(await receiptOf(project)), []);
});

test("committing the user's edits is a warning, as it may have been the task", async () => {
  const project = await dispatchedAfter('echo mine >> src/util.js');
  project.commit();
  assert.deepEqual(weights(await receiptOf(project)), ['warning commit-swept']);
});

test('the checks run only when asked, and only a new failure is an error', async () => {
  const project = await dispatched();
  project.write('src/app.js', 'BUG\n');
  assert.equal((await receiptOf(project)).gate, 'unchecked');
  assert.deepEqual(weights(await receiptOf(project, { checks: true })), ['error gate-red']);

  const red = await dispatchedAfter('echo BUG > src/app.js; git commit -qam red');
  red.write('src/other.js');
  assert.deepEqual(weights(await receiptOf(red, { checks: true })), ['warning gate-red']);
});

test('a skipped test is a warning, and an edited assertion only a note', async () => {
  const source = "test('adds', () => {\n  assert.equal(add(1, 2), 3);\n});\n";
  const project = await new Project({ 'add.test.js': source }).begin();
  project.write('add.test.js', source.replace('3', '4'));
  assert.deepEqual(weights(await receiptOf(project)), ['note test-unverified']);
  project.write('add.test.js', source.replace('test(', 'test.skip('));
  assert.deepEqual(weights(await receiptOf(project)), ['warning test-unverified']);
});

test('a receipt is recorded, and the report can still be graded', async () => {
  const project = await dispatched({ allow: ['src'] });
  project.write('db/new.sql');
  assert.deepEqual(codesOf(await receiptOf(project)), ['fence-crossed']);
  assert.match(project.run('returnslip', ['list']).stdout, /receipt \(open\)/);
  await project.expect({ created: ['db/new.sql'] }, 'resume', ['fence-crossed']);
});

test('with no dispatch, it covers what is uncommitted, or all since --base', async () => {
  const project = new Project();
  project.write('src/one.js');
  project.commit();
  project.write('src/two.js');
  const paths = async (base) => (await receiptOf(project, { base })).files.map(({ path }) => path);
  assert.deepEqual(await paths(), ['src/two.js']);
  assert.deepEqual(await paths(project.base), ['src/one.js', 'src/two.js']);
  assertRefused(project.run('returnslip', ['receipt'], { cwd: project.dir }), /git/);
});

test('a large one fits in 1,500 characters, keeps its findings, and holds names as text', async () => {
  const project = await dispatchedAfter('echo mine >> src/util.js');
  project.sh('git checkout -q .');
  // Windows forbids a line break in a name.
  project.write(IS_WINDOWS ? 'a receipt files=0' : 'a\nreceipt files=0');
  for (let n = 0; n < 200; n++) project.write(`src/${'long'.repeat(25)}${n}.js`);
  const text = formatReceipt(await receiptOf(project));
  assert.ok(text.length <= 1500, text);
  assert.match(
    withPlainCommands(text),
    /… and \d+ more files\nerror work-lost: .*returnslip restore/,
  );
  assert.equal(text.match(/^receipt /gm).length, 1);
});
