import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { NEW, WRITES, ended, waitFor, withEngine } from './helpers/jobs.ts';
import { Project, codesOf, dispatched } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { HELD, mcp, release } from './helpers/servers.ts';
import { notOnWindows } from './helpers/tools.ts';

const objective = 'Add new.js';
const held = () => withEngine({ worker: [`${HELD}; ${WRITES}`, NEW] });

for (const [era, options] of Object.entries({
  'the 2025 handshake': {},
  'protocol 2026-07-28': { versionNegotiation: { mode: { pin: '2026-07-28' } } },
})) {
  test(`with ${era}, run_job reports progress and gives a patch that applies`, async (context) => {
    const project = withEngine();
    const { tools, call } = await mcp(context, project, options);
    assert.ok(JSON.stringify(tools).length < 10_000, `${JSON.stringify(tools).length} bytes`);
    assert.deepEqual(
      tools.map(({ name, outputSchema }) => `${name} ${outputSchema.type}`),
      [
        'get_receipt',
        'check_return',
        'run_job',
        'submit_job',
        'job_result',
        'list_jobs',
        'cancel_job',
      ].map((name) => `${name} object`),
    );

    const heard = [];
    const onprogress = (progress) => heard.push(progress);
    const job = await call('run_job', { objective, job_id: 'mine' }, { onprogress });
    assert.deepEqual([job.state, job.evidence.status], ['completed', 'PASS']);
    assert.deepEqual([job.client_job_id, job.report], ['mine', undefined]);
    assert.ok(heard[0].message.includes(job.job_id));
    assert.ok(heard.some(({ message }) => message.startsWith('worker.started')));
    assert.ok(heard.every(({ progress }, index) => progress === index + 1));
    project.sh(`git apply '${job.artifacts.patch}'; test -f new.js`);
  });
}

test('check_return gives the grade that the library gives', async (context) => {
  const project = await dispatched();
  const { call, refusal } = await mcp(context, project);
  project.write('new.js');
  const asked = (claims) => ({ text: report(claims), dispatch: project.id });
  assert.equal((await call('check_return', asked(NEW))).next, 'accept');

  const lie = { created: ['new.js', 'ghost.js'] };
  const grade = await call('check_return', asked(lie));
  assert.deepEqual([grade.status, codesOf(grade)], ['unusable', ['file-missing']]);
  assert.deepEqual({ ...grade, checks: [] }, { ...(await project.grade(lie)), checks: [] });

  assert.match(await refusal('check_return', { ...asked(NEW), dispatch: 'nope' }), /unknown/);
  assert.match(await refusal('check_return', { text: 'x'.repeat(300_000) }), /256 KiB/);
  assert.match(await refusal('check_return', { text: 'x', cwd: '/' }), /cwd is not a known key/);
});

test('run_job gives the id when its wait is over, and job_result goes on', async (context) => {
  const project = held();
  const { call } = await mcp(context, project);
  const { job_id, state, evidence } = await call('run_job', { objective, wait_seconds: 0.2 });
  assert.deepEqual([state, evidence], ['running', undefined]);

  await waitFor(project, 'started');
  const { event_cursor } = await call('job_result', { job_id });
  const newer = { job_id, after_sequence: event_cursor };
  assert.deepEqual(
    (await call('job_result', { ...newer, wait_seconds: 0.1 })).canonical_events,
    [],
  );

  const waiting = call('job_result', { ...newer, wait_seconds: 50 });
  release(project);
  assert.equal((await waiting).canonical_events[0].sequence, event_cursor + 1);
  const full = await call('job_result', { job_id, wait_seconds: 50, detail: 'full' });
  assert.deepEqual([full.result.status, full.request], ['changed', { objective }]);
});

test(
  'cancel_job ends the agent, and list_jobs gives the newest',
  notOnWindows("sh's process ids are not those of Windows"),
  async (context) => {
    const project = held();
    const { call } = await mcp(context, project);
    const { job_id } = await call('submit_job', { objective });
    const agent = Number(await waitFor(project, 'started'));
    const busy = await call('run_job', { objective });
    assert.equal(busy.evidence.error.code, 'WORKSPACE_BUSY');
    assert.ok(busy.evidence.error.message.includes(job_id));

    assert.equal((await call('cancel_job', { job_id })).state, 'cancelled');
    assert.throws(() => process.kill(agent, 0), /ESRCH/);
    const { jobs, older } = await call('list_jobs', { limit: 1 });
    assert.deepEqual([jobs, older], [[busy], 1]);
  },
);

test('a cancelled run_job cancels its job, but a client that goes away does not', async (context) => {
  for (const expected of ['cancelled', 'completed']) {
    const project = held();
    const { client, call } = await mcp(context, project);
    const controller = new AbortController();
    const rejected = assert.rejects(call('run_job', { objective }, { signal: controller.signal }));
    await waitFor(project, 'started');
    const [{ job_id }] = (await call('list_jobs')).jobs;
    if (expected === 'cancelled') controller.abort();
    else await client.close().then(() => release(project));
    await rejected;
    assert.equal((await ended(project, job_id)).state, expected);
  }
});

test('a bad call is a tool error that names the cause, and starts no job', async (context) => {
  const project = withEngine();
  const { call, refusal } = await mcp(context, project);
  const elsewhere = { repo_root: new Project().root };
  for (const [name, args, cause] of [
    ['submit_job', {}, /objective is missing/],
    ['submit_job', { objective, command: 'id' }, /command is not a known key/],
    ['submit_job', { objective, workspace: elsewhere }, /workspace\.repo_root is neither/],
    ['run_job', { objective, workspace: elsewhere }, /workspace\.repo_root is neither/],
    ['run_job', { objective, workspace: { worktree: 'none' } }, /never works in the caller's/],
    ['run_job', { objective, detail: 'all' }, /detail is "all", but must be compact or full/],
    ['job_result', { job_id: 'x', wait_seconds: 51 }, /wait_seconds is 51, but must be <= 50/],
    ['job_result', { job_id: '../dispatches' }, /unknown job/],
    ['cancel_job', { job_id: '' }, /unknown job/],
  ]) {
    assert.match(await refusal(name, args), cause);
  }
  assert.deepEqual((await call('list_jobs')).jobs, []);
});

test('outside a repository the server starts, and a tool says what is wrong', async (context) => {
  const project = new Project(null);
  fs.rmSync(`${project.root}/.git`, { recursive: true });
  const { refusal } = await mcp(context, project);
  assert.match(await refusal('list_jobs', {}), /is not in a git repository/);
});

test('the server exits 0, having printed nothing, when its input ends', () => {
  for (const stdio of ['pipe', ['ignore', 'pipe', 'pipe']]) {
    const { status, stdout, stderr } = new Project().run('returnslip', ['mcp'], { stdio });
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
  }
});
