// `list`, `show`, `stats`, and the page as a file. test/browser/ has the page in a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, dispatchedAfter, Project } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';

const output = (project, ...args) => project.run('returnslip', args).stdout;
function pageOf(project) {
  assert.equal(project.run('returnslip', ['page', '--out', '../page.html']).status, 0);
  return project.read('../page.html');
}

async function mendedOnce() {
  const project = await new Project().begin({}, { task: 'Add tax\nand more' });
  project.sh(`echo rate > src/tax.js; ${sedInPlace('s/two/2/', 'src/app.js')}`);
  const claims = { edited: ['src/app.js'], questions: ['Which rate?'] };
  await project.grade({ ...claims, created: ['src/tax.js', 'src/ghost.js'] });
  await project.grade({ ...claims, created: ['src/tax.js'] });
  return project;
}

test('list shows the task, the attempts, and what was found on the way', async () => {
  const project = await mendedOnce();
  assert.match(output(project, 'list'), /usable, accept +2 +2 .* file-missing +Add tax\n/);
  assert.match(output(project, 'list', '--since', '1h'), /Add tax/);
  assert.match(output(project, 'list', '--since', '2999-01-01'), /^No dispatches/);
  assertRefused(project.run('returnslip', ['list', '--since', 'soon']), /--since needs an age/);
});

test('list says of an undo point how many files it holds, and which restore saved them', async () => {
  const project = await dispatchedAfter('echo mine >> src/app.js; echo notes > notes.md');
  project.sh('echo theirs > src/app.js; echo theirs > notes.md');
  assert.equal(project.run('returnslip', ['restore', project.id]).status, 0);
  const { dispatches } = JSON.parse(output(project, 'list', '--json'));
  const { files, task } = dispatches.find(({ state }) => state === 'undo');
  assert.deepEqual([files, task], [2, `Saved before restore ${project.id}`]);
  assert.match(output(project, 'list'), /undo .* 2 .*Saved before restore/);
});

test('show has the open questions, and the diff as it was graded', async () => {
  const project = await mendedOnce();
  project.write('src/tax.js', 'later\n');
  const shown = output(project, 'show', project.id, '--diff');
  assert.match(shown, /stale.*src\/tax.js\nopen question: Which rate\?/);
  assert.match(shown, /b\/src\/app.js\n@@.*\n one\n-two\n\+2\n three\n[^]*\+rate\n$/);
});

test("a diff leaves out the user's own uncommitted lines", async () => {
  const project = await dispatchedAfter('echo mine >> src/app.js');
  project.sh('echo theirs >> src/app.js');
  await project.grade({ edited: ['src/app.js'] });
  assert.match(output(project, 'show', project.id, '--diff'), /\n mine\n\+theirs\n/);
});

test('stats count first attempts apart from final verdicts, and a code once a dispatch', async () => {
  const project = await mendedOnce();
  await project.begin();
  await project.grade({ created: ['a.js', 'b.js'] });
  await project.grade({ created: ['a.js'] });
  const stats = JSON.parse(output(project, 'stats', '--json'));
  assert.deepEqual(
    [stats.dispatches, stats.first_attempt, stats.final, stats.codes['file-missing']],
    [2, { usable: 0, unusable: 2 }, { usable: 1, unusable: 1 }, 2],
  );
  assert.deepEqual(stats.by_model.unknown.final, stats.final);
  assert.match(output(project, 'stats'), /all +2 +0% \(0 of 2\) +50% \(1 of 2\)/);
});

for (const [how, script] of [
  ['committed', 'git add -f .env; git commit -qm env'],
  ['no longer ignored', ': > .gitignore; echo MORE=1 >> .env'],
]) {
  test(`the content of an ignored file that is ${how} is never shown`, async () => {
    const project = await dispatchedAfter(
      'echo .env >> .gitignore; git commit -qam i; echo KEY=hunter2 > .env',
    );
    project.sh(script);
    await project.grade({ created: ['.env'] });
    const shown = pageOf(project) + output(project, 'show', project.id, '--diff');
    assert.match(shown, /Git ignores this file/);
    assert.doesNotMatch(shown, /hunter2/);
  });
}

test('the page cuts a long diff, and names a damaged record', async () => {
  const project = await mendedOnce();
  project.sh(`for f in .git/returnslip/dispatches/*/*attempt*; do echo '{' > $f; done`);
  const damaged = project.id;
  await project.begin();
  project.sh('seq 10000 19999 > long.txt');
  await project.grade({ created: ['long.txt'] });
  const page = pageOf(project);
  assert.match(page, new RegExp(`Skipped: .*${damaged}.* is damaged`));
  assert.match(page, /\+10400[^]*The diff is cut here/);
  assert.doesNotMatch(page, /\+19999/);
});

test('an empty history says how to start, and the page is written outside the worktree', () => {
  const project = new Project();
  assert.match(
    output(project, 'page'),
    /^Wrote 0 dispatches to file:.*\.git\/returnslip\/page\.html/,
  );
  assert.match(pageOf(project), /No dispatches yet[^]*returnslip\S* begin/);
  assertRefused(project.run('returnslip', ['page', '--out', 'src']), /cannot write/);
});
