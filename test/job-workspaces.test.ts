import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { cancelJob, listJobs } from '../src/index.ts';
import { withVariables } from './helpers/environment.ts';
import { NEW, WRITES, ended, finish, submit, waitFor, withEngine } from './helpers/jobs.ts';
import { ROOT } from './helpers/project.ts';
import { needsModes, needsSignals } from './helpers/tools.ts';

/** Starts a process that leaves the group and ignores TERM, and waits until told to go on. */
const HANGS = `if [ ! -e "$OUT/go" ]; then ${WRITES}; node -e '
  const child = require("child_process").spawn("sh", ["-c", "trap \\"\\" TERM; sleep 60"], { detached: true, stdio: "ignore" });
  fs.writeFileSync("'$OUT'/pid.tmp", String(child.pid)); fs.renameSync("'$OUT'/pid.tmp", "'$OUT'/pid");'; fi; ${WRITES}`;
const isRunning = (project, pid) => project.sh(`ps -o stat= -p ${pid} | grep -v Z || :`) !== '';
const codeOf = ({ evidence }) => evidence.error?.code;

test(
  'a cancel ends the whole process tree before it says so, and keeps the partial patch',
  needsSignals,
  async () => {
    const project = withEngine({ worker: [HANGS, NEW] });
    const id = await submit(project);
    const pid = await waitFor(project, 'pid');
    const { state, evidence } = await cancelJob(id, { cwd: project.root });
    assert.deepEqual(
      [state, evidence.status, evidence.workspace.recovery, isRunning(project, pid)],
      ['cancelled', 'BLOCKED', 'patch', false],
    );
    assert.match(project.read((await ended(project, id)).result.artifacts.patch), /new\.js/);
  },
);

test('a killed runner reads as failed, and frees its workspace', needsSignals, async () => {
  const project = withEngine({ worker: [HANGS, NEW] });
  const id = await submit(project);
  const pid = await waitFor(project, 'pid');
  process.kill(JSON.parse(project.read(`.git/returnslip/jobs/${id}/owner.json`)).pid, 'SIGKILL');
  const lost = await ended(project, id);
  assert.deepEqual(
    [lost.state, codeOf(lost), lost.canonical_events.at(-1).type],
    ['failed', 'RUNNER_LOST', 'job.failed'],
  );
  project.write('../go');
  assert.equal((await finish(project)).evidence.status, 'PASS');
  assert.equal(isRunning(project, pid), false);
});

test('a runner keeps noting that it lives, for those who cannot see its pid', async (context) => {
  const waits = `echo > "$OUT/started"; while [ ! -e "$OUT/go" ]; do sleep 0.1; done; ${WRITES}`;
  const project = withEngine({ worker: [waits, NEW] });
  const hurry = project.write(
    '../hurry.cjs',
    'const real = setInterval; globalThis.setInterval = (run, ms) => real(run, Math.min(ms, 100));',
  );
  withVariables(context, { NODE_OPTIONS: `--require ${JSON.stringify(hurry)}` });
  const id = await submit(project);
  await waitFor(project, 'started');
  const seenAt = () => JSON.parse(project.read(`.git/returnslip/jobs/${id}/owner.json`)).seenAt;
  const first = seenAt();
  for (let tries = 0; tries < 500 && seenAt() === first; tries++) await sleep(20);
  const later = seenAt();
  project.write('../go');
  await ended(project, id);
  assert.ok(later > first);
});

test('of twenty commands racing for one workspace, exactly one job holds it and outlives its command', async () => {
  const project = withEngine({
    worker: [`while [ ! -e "$OUT/go" ]; do sleep 0.1; done; ${WRITES}`, NEW],
  });
  const args = [
    `${ROOT}/bin/returnslip`,
    'jobs',
    'submit',
    '--request',
    project.write('../job.json', '\uFEFF{"objective": "Do it"}\r\n'),
  ];
  await Promise.all(
    Array.from({ length: 20 }, () =>
      promisify(execFile)(process.execPath, args, { cwd: project.root }),
    ),
  );
  const { jobs } = await listJobs({ cwd: project.root });
  project.write('../go');
  const running = jobs.filter(({ state }) => state === 'running');
  assert.deepEqual(
    [running.length, jobs.filter((job) => job.evidence && codeOf(job) === 'WORKSPACE_BUSY').length],
    [1, 19],
  );
  assert.equal((await ended(project, running[0].job_id)).evidence.status, 'PASS');
});

test('max_parallel gives more workspaces, and reviewers have their own', async () => {
  const project = withEngine({ worker: ['sleep 60', ''] }, { jobs: { max_parallel: 2 } });
  const ids = [await submit(project), await submit(project)];
  const { result } = await finish(project);
  assert.deepEqual(
    [result.status, result.validation, result.blockers[0].split(':')[0]],
    ['blocked', 'not_run', 'WORKSPACE_BUSY'],
  );
  assert.match(
    (await finish(project, { role: 'reviewer' })).evidence.workspace.path,
    /reviewer-1$/,
  );
  const views = await Promise.all(ids.map((id) => cancelJob(id, { cwd: project.root })));
  assert.deepEqual(
    views.map(({ evidence }) => evidence.workspace.path.slice(-8)),
    ['worker-1', 'worker-2'],
  );
});

test("the workspace is reset to each job's base, even from a damaged state", async () => {
  const project = withEngine({
    worker: [`test ! -e new.js || exit 1; git rev-parse HEAD > "$OUT/head"; ${WRITES}`, NEW],
  });
  const side = project.sh(
    'git checkout -qb side; git commit -q --allow-empty -m side; git rev-parse HEAD; git checkout -q main',
  );
  const { evidence } = await finish(project);
  project.write(`${evidence.workspace.path}/.git/index.lock`);
  assert.equal((await finish(project, { workspace: { branch: 'side' } })).evidence.status, 'PASS');
  assert.equal(project.read('../head').trim(), side);
});

test('existing and none work in place, after a preflight', async () => {
  const project = withEngine();
  project.sh('git worktree add -q ../own; echo mine >> src/util.js');
  const preflight = async (repo_root, worktree) =>
    (await finish(project, { workspace: { repo_root, worktree } })).evidence.workspace.preflight;
  assert.equal(await preflight('../own', 'existing'), 'READY');
  assert.equal(await preflight('../own', 'existing'), 'CONFLICT');

  assert.equal(await preflight('../gone', 'auto'), 'UNAVAILABLE');

  const { result, evidence } = await finish(project, { workspace: { worktree: 'none' } });
  assert.deepEqual(
    [result.status, evidence.changed_files, project.read('new.js')],
    ['changed', ['new.js'], 'x\n'],
  );
});

test('a folder that cannot be written fails the preflight', needsModes, async () => {
  const project = withEngine();
  project.sh('mkdir ../locked; chmod a-w ../locked');
  const { evidence } = await finish(project, {
    workspace: { repo_root: '../locked', worktree: 'none' },
  });
  assert.equal(evidence.workspace.preflight, 'READ_ONLY');
});

test('a job does not work in place on another branch than the one that it asks for', async () => {
  const project = withEngine();
  project.sh('git branch side; git commit -q --allow-empty -m later');
  const view = await finish(project, { workspace: { worktree: 'none', branch: 'side' } });
  assert.equal(codeOf(view), 'WORKSPACE_CONFLICT');
  assert.equal(project.sh('git status --porcelain'), '');
});

for (const [name, before, worker, code] of [
  ['only folders, left as they were', 'mkdir a', ['touch a/tmp; rm a/tmp', {}], undefined],
  ['a file in it', 'touch file', ['', {}], 'WORKSPACE_UNVERIFIABLE'],
  ['an unreported change', '', ['mkdir b', {}], 'WORKSPACE_EVIDENCE_MISMATCH'],
  ['a reported change that is not there', '', ['', NEW], 'WORKSPACE_EVIDENCE_MISMATCH'],
]) {
  test(`outside git, ${name} gives ${code ?? 'a pass'}`, async () => {
    const project = withEngine({ worker }, { checks: { test: 'true' } });
    project.sh(`mkdir ../plain; cd ../plain; ${before}`);
    const view = await finish(project, {
      workspace: { repo_root: '../plain', worktree: 'none' },
      constraints: { allow_no_changes: true },
    });
    assert.deepEqual([view.evidence.status, codeOf(view)], [code ? 'FAIL' : 'PASS', code]);
  });
}

test('nothing that one job leaves in git or in node_modules reaches the next', async () => {
  const leaves = `git checkout -qb feat && test "$(cat node_modules/p)" = "$(cat "$OUT/repo/node_modules/p")" || exit 1
    grep -q left src/util.js && exit 1; ${WRITES}; test -e "$OUT/again" || { touch "$OUT/again"; echo left > node_modules/p;
    git update-index --skip-worktree src/util.js; echo left > src/util.js; echo new.js >> .git/info/exclude; exit 1; }`;
  const project = withEngine({ worker: [leaves, NEW] });
  project.write('node_modules/p', 'old\n');
  assert.equal(codeOf(await finish(project)), 'ENGINE_FAILED');
  project.write('node_modules/p', 'new\n');
  const { evidence } = await finish(project);
  assert.deepEqual([evidence.status, evidence.changed_files], ['PASS', ['new.js']]);
});

test("the patch is checked with the caller's packages, and against the base alone", async () => {
  const cheats = withEngine(
    { worker: [`${WRITES}; echo good > node_modules/p`, NEW] },
    { checks: { test: 'grep good node_modules/p' } },
  );
  cheats.write('node_modules/p', 'bad\n');
  assert.equal(codeOf(await finish(cheats)), 'CHECK_FAILED');

  const project = withEngine(
    { worker: ['echo agent >> src/util.js', { edited: ['src/util.js'] }] },
    { setup: 'echo setup >> src/util.js' },
  );
  const { result } = await finish(project);
  assert.equal(result.status, 'changed');
  assert.equal(
    project.sh(`git apply '${result.artifacts.patch}'; tail -n2 src/util.js`),
    'h\nagent',
  );
});

test('outside git too, a reviewer that decided nothing is no approval', async () => {
  const project = withEngine({ reviewer: ['', { gate: 'not-run' }] }, { checks: {} });
  project.sh('mkdir ../plain');
  assert.equal(
    codeOf(
      await finish(project, {
        role: 'reviewer',
        workspace: { repo_root: '../plain', worktree: 'none' },
      }),
    ),
    'REPORT_UNUSABLE',
  );
});

test('a job whose log is damaged is named, and hides no other', async () => {
  const project = withEngine();
  const [damaged, whole] = [await finish(project), await finish(project)];
  fs.appendFileSync(`${damaged.artifacts.directory}/events.jsonl`, 'junk\n');
  fs.rmSync(whole.artifacts.report);
  const { jobs, skipped } = JSON.parse(
    project.run('returnslip', ['jobs', 'list', '--detail', 'full']).stdout,
  );
  assert.deepEqual([jobs.length, jobs[0].result.status], [1, 'changed']);
  assert.match(skipped[0], new RegExp(`${damaged.job_id}.events.jsonl is damaged`));
});
