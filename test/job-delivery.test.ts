// The end of a job: waiting for a workspace, applying its patch, and clearing up.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { applyJob, cancelJob, getJob, listJobs, pruneJobs } from '../src/index.ts';
import { formatJobs } from '../src/render/result.ts';
import { ended, finish, NEW, submit, waitFor, withEngine, WRITES } from './helpers/jobs.ts';
import { paste, ROOT } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';

const TWO_FILES = [
  `${WRITES}; ${sedInPlace('s/two/2/', 'src/app.js')}`,
  { ...NEW, edited: ['src/app.js'] },
];
const HELD = [
  `echo > "$OUT/started"; while [ ! -e "$OUT/go" ]; do sleep 0.1; done; ${WRITES}`,
  NEW,
];
const QUEUE = { jobs: { queue: true } };

test("run's summary has the files, risks and questions, and its command works from a subfolder", () => {
  const claims = { ...NEW, extra: 'risks: [Slow]', questions: ['Why?'] };
  const project = withEngine({ worker: [WRITES, claims] });
  const { stdout } = project.run('returnslip', ['run', 'Do it']);
  assert.match(stdout, /changed: new.js\ncheck test: passed\nrisk: Slow\nopen question: Why\?\n/);
  paste(project, /To take the change: (.*)/.exec(stdout)[1], 'db');
  assert.equal(project.sh('git status --porcelain'), '?? new.js');
});

test('run takes a base and a fence', () => {
  const project = withEngine({ worker: [`test ! -e later.js && ${WRITES}`, NEW] });
  project.write('later.js');
  project.commit();
  const run = (...flags) => project.run('returnslip', ['run', 'x', '--base', 'HEAD~', ...flags]);
  assert.equal(run('--allow', '*.js').status, 0);
  assert.match(run('--forbid', '*.js').stdout, /blocker: .*new\.js/);
});

test('in a subfolder, run and validate say that a glob starts at the root', () => {
  const project = withEngine();
  const patch = project.write('../empty.patch', '');
  const stderrOf = (folder, ...args) =>
    project.run('returnslip', [...args, '--json'], { cwd: `${project.root}/${folder}` }).stderr;
  const warning = /^returnslip: \*\.sql starts at the repository's root.* write db\/\*\.sql\.\n$/;
  assert.match(stderrOf('db', 'run', 'x', '--forbid', '*.sql'), warning);
  assert.match(stderrOf('db', 'validate', patch, '--allow', '*.sql'), warning);
  assert.equal(stderrOf('db', 'validate', patch, '--forbid', 'db', '--allow', '**/*.js'), '');
  assert.equal(stderrOf('.', 'validate', patch, '--forbid', '*.sql'), '');
});

test('on a disk that ignores case, a rename by case is applied, and can be undone', async () => {
  const project = withEngine({
    worker: ['mv src/util.js src/Util.js', { created: ['src/Util.js'], deleted: ['src/util.js'] }],
  });
  const content = project.read('src/util.js');
  const { job_id: id } = await finish(project);
  project.sh('git config core.ignoreCase true');
  const NODE_OPTIONS = `--require ${JSON.stringify(`${ROOT}/test/helpers/ignore-case.cjs`)}`;
  const env = { ...process.env, NODE_OPTIONS, IGNORE_CASE_IN: project.root };
  const run = (...args) => {
    const { status, stdout, stderr } = project.run('returnslip', [...args, '--json'], { env });
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(stdout);
  };
  const assertNamed = (name) => {
    assert.deepEqual(fs.readdirSync(`${project.root}/src`).sort(), ['app.js', name].sort());
    assert.equal(project.read(`src/${name}`), content);
  };

  const { undo } = run('jobs', 'apply', id);
  assertNamed('Util.js');
  run('restore', undo);
  assertNamed('util.js');
});

test('a conflict changes nothing and is named, and so is a patch that is there already', async () => {
  const project = withEngine({ worker: TWO_FILES });
  const { job_id: id } = await finish(project);
  const apply = () => applyJob(id, { cwd: project.root });
  project.write('src/app.js', 'mine\n');
  await assert.rejects(apply, /conflicts with changes in src\/app.js\. Nothing/);
  assert.equal(project.sh('git status --porcelain'), 'M src/app.js');
  project.sh('git checkout -q .');
  assert.deepEqual((await apply()).files, ['new.js', 'src/app.js']);
  await assert.rejects(apply, /in this tree already/);
});

test('a job that did not pass, or whose patch was edited, is applied only by force', async () => {
  const red = withEngine({ worker: ['echo BUG > src/app.js', { edited: ['src/app.js'] }] });
  const { job_id: id } = await finish(red);
  await assert.rejects(applyJob(id, { cwd: red.root }), /CHECK_FAILED.*--force/);
  await applyJob(id, { cwd: red.root, force: true });
  assert.equal(red.read('src/app.js'), 'BUG\n');

  const project = withEngine();
  const { job_id, artifacts } = await finish(project);
  project.write(artifacts.patch, project.read(artifacts.patch).replace('+x', '+y'));
  await assert.rejects(applyJob(job_id, { cwd: project.root }), /edited after it was checked/);
});

test('50 jobs on 2 workspaces all pass, and start in the order that they were submitted', async () => {
  const project = withEngine({}, { jobs: { queue: true, max_parallel: 2 } });
  const ids = await Promise.all(Array.from({ length: 50 }, () => submit(project)));
  const jobs = [];
  for (const id of ids.sort()) jobs.push(await ended(project, id));
  assert.deepEqual(new Set(jobs.map(({ evidence }) => evidence.status)), new Set(['PASS']));
  assert.equal(new Set(jobs.map(({ evidence }) => evidence.workspace.path)).size, 2);
  const starts = jobs.map(
    (job) => job.canonical_events.find(({ type }) => type === 'job.started').at,
  );
  assert.deepEqual(starts, starts.toSorted());
});

test('a queued job can be cancelled, outlives those ahead of it, and keeps its base', async () => {
  const project = withEngine({ worker: HELD }, QUEUE);
  const options = { cwd: project.root };
  const ids = [];
  for (let n = 0; n < 4; n++) ids.push(await submit(project));
  await waitFor(project, 'started');
  assert.equal((await getJob(ids[3], options)).queued, true);
  assert.match(formatJobs((await listJobs(options)).jobs), /running .* Do it\n.* queued /);
  assert.equal((await cancelJob(ids[2], options)).state, 'cancelled');

  project.write('later.js');
  project.commit();
  for (const id of [ids[1], ids[0]]) {
    process.kill(JSON.parse(project.read(`.git/returnslip/jobs/${id}/owner.json`)).pid, 'SIGKILL');
  }
  project.write('../go');
  const { status, candidate } = (await ended(project, ids[3])).evidence;
  assert.deepEqual([status, candidate.base_revision], ['PASS', project.base]);
});

test('prune removes ended jobs and idle workspaces that are old enough, and nothing at work', async () => {
  const project = withEngine({ worker: HELD });
  const prune = (olderThanDays) => pruneJobs({ cwd: project.root, olderThanDays });
  const nothing = { jobs: [], workspaces: [], skipped: [] };
  const id = await submit(project);
  await waitFor(project, 'started');
  assert.deepEqual(await prune(0), nothing);

  project.write('../go');
  const { path: workspace } = (await ended(project, id)).evidence.workspace;
  assert.deepEqual(await prune(), nothing);
  assert.deepEqual(await prune(0), { ...nothing, jobs: [id], workspaces: [workspace] });
  assert.equal(fs.existsSync(workspace), false);
  assert.equal((await finish(project)).evidence.status, 'PASS');
});

test("a job's agent runs the job's own checks with run-checks, whatever the workspace's config", async () => {
  const project = withEngine({ worker: [`${WRITES}; returnslip run-checks > "$OUT/ran"`, NEW] });
  const config = JSON.parse(project.read('.claude/returnslip.yaml'));
  const checks = { db: { run: '(test -f schema.sql)', cwd: 'db' } };
  project.write('.claude/returnslip.yaml', JSON.stringify({ ...config, checks }));
  await finish(project);
  assert.match(project.read('../ran'), /^db: passes[^]*gate: pass/);
  assert.match(project.read('../worker.prompt'), /- db: `\(test -f schema.sql\)`, in db/);
});

test('a patch merges with an edit nearby, and never lands in a block that looks the same', async () => {
  const project = withEngine({
    worker: [sedInPlace('5s/4/four/', 'twins.txt'), { edited: ['twins.txt'] }],
  });
  project.sh('for twin in a b; do echo $twin; seq 7; done > twins.txt');
  project.commit();
  const { job_id: id } = await finish(project);
  const apply = () => applyJob(id, { cwd: project.root });
  project.sh(sedInPlace('5s/4/mine/', 'twins.txt'));
  await assert.rejects(apply, /conflicts/);
  project.sh(`git checkout -q .; ${sedInPlace('3s/2/two/', 'twins.txt')}`);
  await apply();
  await assert.rejects(apply, /in this tree already/);
  assert.equal(
    project.read('twins.txt').replaceAll('\n', ' '),
    'a 1 two 3 four 5 6 7 b 1 2 3 4 5 6 7 ',
  );
});

test('a folder that is to become a file, and holds an ignored one, stops the whole patch', async () => {
  const claims = { created: ['db'], deleted: ['db/schema.sql'] };
  const project = withEngine({ worker: ['rm -r db; echo x > db', claims] });
  const { job_id: id } = await finish(project);
  project.write('db/build/out');
  await assert.rejects(applyJob(id, { cwd: project.root }), /db.*Nothing was changed/);
  assert.equal(project.sh('git status --porcelain'), '');
});
