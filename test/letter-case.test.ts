// Whole commands on a disk that ignores letter case, which a preloaded script stands in for.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { DISCOVERY, found, INDEX, writeArtifact } from './helpers/artifact.ts';
import { withVariables } from './helpers/environment.ts';
import { codesOf, dispatched, dispatchedAfter, Project, ROOT } from './helpers/project.ts';
import { report } from './helpers/report.ts';

// Git on such a disk sees nothing of a plain rename. Here the old name stays as a link, for git alone.
const PLAIN_RENAME =
  'git config core.ignoreCase true; ln src/util.js src/Util.js || mv src/util.js src/Util.js';
const LINUX = { skip: process.platform !== 'linux' && 'only Linux caches such lookups' };
const GIT_RENAME = 'git mv src/util.js src/Util.js';

function run(project, args, input = '') {
  const NODE_OPTIONS = `--require ${JSON.stringify(`${ROOT}/test/helpers/ignore-case.cjs`)}`;
  const env = { ...process.env, NODE_OPTIONS, IGNORE_CASE_IN: path.resolve(project.root) };
  return project.run('returnslip', args, { env, input });
}

function grade(project, claims) {
  const args = ['check', '-', '--dispatch', project.id, '--json'];
  const { status, stdout, stderr } = run(project, args, report(claims));
  assert.notEqual(status, 2, stderr);
  return JSON.parse(stdout);
}

for (const [how, rename, named] of [
  ['git mv', GIT_RENAME, ['src/util.js', 'src/Util.js']],
  ['mv', PLAIN_RENAME, ['src/util.js', 'src/Util.js']],
  ['mv', PLAIN_RENAME, ['src/Util.js']],
] as const) {
  test(`after ${how} by case, restoring ${named.join(' and ')} leaves the file`, async () => {
    const project = await dispatched();
    const content = project.read('src/util.js');
    project.sh(rename);
    const { status, stderr } = run(project, ['restore', project.id, ...named]);
    assert.equal(status, 0, stderr);
    assert.deepEqual(fs.readdirSync(`${project.root}/src`).sort(), ['app.js', 'util.js']);
    assert.equal(project.read('src/util.js'), content);
  });
}

test('a disk that still finds the removed name does not cost the file', LINUX, async (context) => {
  withVariables(context, { STALE_LOOKUPS: '1' });
  const project = await dispatched();
  project.sh(GIT_RENAME);
  const { status, stderr } = run(project, ['restore', project.id, 'src/Util.js']);
  assert.equal(status, 0, stderr);
  assert.deepEqual(fs.readdirSync(`${project.root}/src`).sort(), ['app.js', 'util.js']);
});

test('a report may spell a changed file in another case, but not an unchanged one', async () => {
  const project = await dispatched();
  project.write('src/app.js');
  assert.deepEqual(codesOf(grade(project, { edited: ['SRC/App.js'] })), []);
  const untrue = grade(project, { edited: ['src/app.js', 'src/Util.js'] });
  assert.deepEqual(codesOf(untrue), ['file-unchanged']);
});

test('a plain rename by case, which git has not seen, is usable and gives review', async () => {
  const project = await dispatched();
  project.sh(PLAIN_RENAME);
  const graded = grade(project, { created: ['src/Util.js'], deleted: ['src/util.js'] });
  assert.deepEqual([graded.status, graded.next], ['usable', 'review']);
  assert.ok(codesOf(graded).includes('file-respelt'), codesOf(graded).join());
  assert.equal(grade(project, { deleted: ['src/Util.js'] }).status, 'unusable');
});

for (const [situation, work, exists, state] of [
  ['a file that was not renamed', ':', 'src/Util.js', 'unchecked'],
  ['a folder that was not renamed', ':', 'Db', 'unchecked'],
  ['an ignored file in another case', 'echo > out.log', 'OUT.log', 'unchecked'],
  ['an ignored file', 'echo > out.log', './out.log', 'confirmed'],
  ['a file that git renamed', GIT_RENAME, 'src/Util.js', 'confirmed'],
  ['a file that was plainly renamed', PLAIN_RENAME, 'src/Util.js', 'confirmed'],
]) {
  test(`\`exists: ${exists}\` is ${state} for ${situation}`, async () => {
    const project = await dispatchedAfter('echo "*.log" >> .gitignore', { done: [{ exists }] });
    project.sh(work);
    project.write('src/app.js');
    const { claims, next } = grade(project, { edited: ['src/app.js'] });
    assert.equal(claims.find(({ field }) => field === 'done.exists').state, state);
    if (state === 'unchecked') assert.equal(next, 'review');
  });
}

test('a folder that git has renamed by case may be listed by both names', async () => {
  const project = await dispatched();
  project.sh('git mv db t; git mv t Db');
  assert.deepEqual(codesOf(grade(project, { created: ['Db/'], deleted: ['db/'] })), []);
});

test('restoring a file by a name in another case does not remove it', async () => {
  const project = await dispatchedAfter('echo mine >> src/app.js');
  const content = project.read('src/app.js');
  run(project, ['restore', project.id, 'src/App.js']);
  assert.equal(project.read('src/app.js'), content);
});

test('an ignored file comes back over one in another case, which the undo keeps', async () => {
  const project = await dispatchedAfter('echo ".[eE][nN][vV]" >> .gitignore; echo KEY=mine > .env');
  project.sh('rm .env; echo OTHER=1 > .ENV');
  const dotenvs = () => fs.readdirSync(project.root).filter((name) => /^\.env$/i.test(name));
  const { undo } = JSON.parse(run(project, ['restore', project.id, '.env', '--json']).stdout);
  assert.deepEqual([dotenvs(), project.read('.env')], [['.env'], 'KEY=mine\n']);
  run(project, ['restore', undo.split(' ').at(-1)]);
  assert.deepEqual([dotenvs(), project.read('.ENV')], [['.ENV'], 'OTHER=1\n']);
});

test('undoing a turn spares a later file that has a removed name in another case', async () => {
  const project = await dispatchedAfter('echo old notes > notes.md');
  project.sh('rm notes.md');
  run(project, ['receipt', '--dispatch', project.id]);
  project.write('NOTES.md', 'later work\n');
  assert.match(run(project, ['restore', project.id, '--turn']).stderr, /has changed since/);
  assert.equal(project.read('NOTES.md'), 'later work\n');
});

test('a rename by case does not get a rejected file past the pre-commit check', async () => {
  const project = await dispatched();
  project.write('src/util.js');
  assert.equal(grade(project, { edited: ['src/util.js', 'none.js'] }).status, 'unusable');
  project.sh(`git add -A; ${GIT_RENAME}`);
  assert.equal(run(project, ['pre-commit']).status, 1);
});

test('a folder that was spelt otherwise before the run excuses no unchanged file', async () => {
  const project = await dispatchedAfter(
    'git config core.ignoreCase true; cp -r db Db || mv db Db; echo /Db >> .git/info/exclude',
  );
  project.write('src/app.js');
  project.sh('sleep 1; touch Db');
  const untrue = grade(project, { edited: ['src/app.js', 'db/schema.sql'] });
  assert.ok(codesOf(untrue).includes('file-unchanged'), codesOf(untrue).join());
});

test('coverage counts for a file that its report spells in another case', async () => {
  const lcov = 'SF:SRC/App.js\\nDA:1,1\\nDA:2,0\\nend_of_record\\n';
  const check = { run: `printf '${lcov}' > build/lcov; sh check.sh`, coverage: 'build/lcov' };
  const project = new Project().configure(JSON.stringify({ checks: { test: check } }));
  project.sh('mkdir build');
  (await project.begin()).write('src/app.js', 'first()\nsecond()\n');
  const { findings } = grade(project, { edited: ['src/app.js'] });
  assert.deepEqual(
    findings.map(({ found }) => found),
    ['no test ran 1 of 2 changed lines of code: src/app.js:2'],
  );
});

test('a commit ends the pass of a check that names the repository in another case', async () => {
  const project = new Project();
  const check = `git --git-dir='${project.root.toUpperCase()}/.git' log; sh check.sh`;
  project.configure(JSON.stringify({ checks: { test: check } }));
  (await project.begin()).write('new.js');
  const isReused = () => JSON.parse(run(project, ['run-checks', '--json']).stdout).checks[0].reused;
  assert.deepEqual([isReused(), isReused()], [false, true]);
  project.commit();
  assert.equal(isReused(), false);
});

test('a discovery agent may spell its index in another case', async () => {
  const project = writeArtifact(await dispatched(DISCOVERY));
  assert.deepEqual(codesOf(grade(project, found({ artifact: INDEX.toLowerCase() }))), []);
  const elsewhere = grade(project, found({ artifact: '.work/app/explore-flow.md' }));
  assert.deepEqual(codesOf(elsewhere), ['artifact-elsewhere']);
});
