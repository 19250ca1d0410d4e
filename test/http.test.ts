import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { NEW, WRITES, ended, waitFor, withEngine } from './helpers/jobs.ts';
import { CONFIG, Project, assertRefused } from './helpers/project.ts';
import { HELD, mcp, release, serve } from './helpers/servers.ts';
import { needsSignals } from './helpers/tools.ts';

const objective = 'Add new.js';
const held = () => withEngine({ worker: [`${HELD}; ${WRITES}`, NEW] });

test('a job submitted through CLI, MCP or HTTP reads the same through all three', async (context) => {
  const project = withEngine();
  const [{ get, send }, { call }] = [await serve(context, project), await mcp(context, project)];
  const cli = (args, input) =>
    JSON.parse(project.run('returnslip', ['jobs', ...args], { input }).stdout);
  const request = { objective: 'Añade "new.js"\n$(true)', job_id: 'mine' };

  for (const submit of [
    () => cli(['submit', '--request', '-'], JSON.stringify(request)),
    () => call('submit_job', request),
    async () => (await send('POST', '/jobs', request)).body,
  ]) {
    const { job_id } = await submit();
    const contract = await get(`/jobs/${job_id}/contract?wait_seconds=50`);
    assert.deepEqual([contract.evidence.status, contract.client_job_id], ['PASS', 'mine']);
    assert.deepEqual(cli(['get', job_id]), contract);
    for (const detail of ['compact', 'full']) {
      const expected = cli(['get', job_id, '--detail', detail]);
      assert.deepEqual(expected.request, detail === 'full' ? request : undefined);
      assert.deepEqual(await get(`/jobs/${job_id}?detail=${detail}`), expected);
      assert.deepEqual(await call('job_result', { job_id, detail }), expected);
    }
    const later = cli(['watch', job_id, '--after', '2']);
    assert.equal(later.canonical_events[0].sequence, 3);
    assert.deepEqual(await get(`/jobs/${job_id}/events?after=2`), later);
    assert.deepEqual(await get(`/jobs/${job_id}/events?after_sequence=2`), later);
    assert.deepEqual(await call('job_result', { job_id, after_sequence: 2 }), later);
  }
  const listing = cli(['list']);
  assert.equal(listing.jobs.length, 3);
  assert.deepEqual([await get('/jobs'), await call('list_jobs')], [listing, listing]);
});

test('50 clients that watch one job each get every event once, in order', async (context) => {
  const project = held();
  const { get, send } = await serve(context, project);
  const created = await send('POST', '/jobs', { objective });
  assert.deepEqual([created.status, created.body.state], [201, 'running']);

  let watching = 0;
  async function watch() {
    const events = [];
    for (let cursor = 0; ;) {
      const batch = await get(`${created.headers.location}/events?after=${cursor}&wait_seconds=50`);
      // The job cannot end before every client has seen it running.
      if (cursor === 0 && ++watching === 50) release(project);
      events.push(...batch.canonical_events);
      if (batch.evidence) return events;
      cursor = batch.event_cursor;
    }
  }
  const seen = await Promise.all(Array.from({ length: 50 }, watch));
  const { canonical_events } = await ended(project, created.body.job_id);
  assert.equal(canonical_events.at(-1).type, 'job.completed');
  assert.deepEqual(seen, Array(50).fill(canonical_events));
});

test(
  'a stopped server answers its waiting callers and exits 0, and the job goes on',
  needsSignals,
  async (context) => {
    const project = held();
    const { get, send, stop } = await serve(context, project);
    const { job_id } = (await send('POST', '/jobs', { objective })).body;
    const waiting = get(`/jobs/${job_id}?wait_seconds=50`);
    await waitFor(project, 'started');
    await get('/profiles');
    assert.deepEqual(await stop('SIGTERM'), [0, null]);
    assert.equal((await waiting).state, 'running');
    release(project);
    assert.equal((await ended(project, job_id)).evidence.status, 'PASS');
  },
);

test('cancel ends a job, and can be repeated', async (context) => {
  const project = held();
  const { send } = await serve(context, project);
  const { location } = (await send('POST', '/jobs', { objective })).headers;
  await waitFor(project, 'started');
  const { status, body } = await send('POST', `${location}/cancel`);
  assert.deepEqual([status, body.state], [200, 'cancelled']);
  assert.deepEqual((await send('POST', `${location}/cancel`)).body, body);
});

test('a caller needs the token, our Host, and no foreign Origin', async (context) => {
  const { url, token, send, get } = await serve(context, withEngine());
  const { port } = new URL(url);
  assert.equal(url, `http://127.0.0.1:${port}`);
  for (const [headers, expected] of [
    [{ authorization: undefined }, 401],
    [{ authorization: 'Bearer ' }, 401],
    [{ authorization: `Bearer ${token}0` }, 401],
    [{ authorization: `Basic ${token}` }, 401],
    [{ host: `example.invalid:${port}` }, 403],
    [{ host: `localhost.example.invalid:${port}` }, 403],
    [{ host: '127.0.0.1:1' }, 403],
    [{ origin: 'https://example.invalid' }, 403],
    [{ origin: 'http://localhost:1' }, 403],
    [{ origin: 'null' }, 403],
  ]) {
    for (const route of ['/jobs', '/extension', '/nothing']) {
      const { status } = await send('POST', route, { objective }, headers);
      assert.equal(status, expected, JSON.stringify(headers));
    }
  }
  assert.deepEqual((await get('/jobs')).jobs, []);
  const own = { host: `LocalHost:${port}`, origin: url, authorization: `bearer ${token}` };
  assert.equal((await send('GET', '/jobs', undefined, own)).status, 200);
});

test('a bad request gets its status and its cause, and starts no job', async (context) => {
  const { send, get } = await serve(context, withEngine());
  const big = { objective: 'x'.repeat(300_000) };
  const elsewhere = (repo_root) => ({ objective, workspace: { repo_root, worktree: 'none' } });
  for (const [line, body, expected, cause, headers] of [
    ['POST /jobs', big, 413, /256 KiB/],
    ['POST /jobs', big, 413, /256 KiB/, { 'transfer-encoding': 'chunked' }],
    ['POST /jobs', 'x'.repeat(8_000_000), 413, /256 KiB/],
    ['POST /jobs', '', 400, /not valid JSON/],
    ['POST /jobs', Buffer.from('{"objective": "é"}', 'latin1'), 400, /not UTF-8/],
    ['POST /jobs', 'null', 400, /must be a map/],
    ['POST /jobs', {}, 400, /objective is missing/],
    ['POST /jobs', { objective, engine: { command: ['id'] } }, 400, /engine is not a known/],
    ['POST /jobs', { objective, constraints: { allow: 'src' } }, 400, /constraints\.allow is/],
    ['POST /jobs', { objective, profile: 'constructor' }, 400, /profile constructor/],
    ['POST /jobs', { objective, workspace_id: 'api' }, 400, /workspace_id api/],
    ['POST /jobs', elsewhere(new Project().root), 400, /workspace\.repo_root/],
    ['POST /jobs', elsewhere('..'), 400, /workspace\.repo_root/],
    ['POST /jobs', elsewhere('.git'), 400, /workspace\.repo_root/],
    ['POST /jobs', elsewhere('a\0b'), 400, /workspace\.repo_root/],
    ['POST /jobs', { objective, workspace: { branch: 'a\0b' } }, 400, /workspace\.branch/],
    ['GET /jobs/x/events?after=-1', undefined, 400, /after is -1/],
    ['GET /jobs/x/events?afer=1', undefined, 400, /afer is not a known key.*after/],
    ['GET /jobs/x?wait_seconds=600', undefined, 400, /wait_seconds is 600/],
    ['GET /jobs/nope', undefined, 404, /unknown job/],
    ['GET /jobs/..%2Fobjects/contract', undefined, 404, /unknown job/],
    ['GET /jobs/%00/events', undefined, 404, /unknown job/],
    ['POST /jobs/%2Ftmp/cancel', undefined, 404, /unknown job/],
    ['GET /', undefined, 404, /no such route/],
    ['DELETE /jobs', undefined, 405, /takes GET, POST/],
  ]) {
    const { status, body: said } = await send(...line.split(' '), body, headers);
    assert.equal(status, expected, `${line}: ${said.error}`);
    assert.match(said.error, cause);
  }
  assert.deepEqual((await get('/jobs')).jobs, []);
});

test('every error body carries a code beside its message', async (context) => {
  const project = withEngine();
  const { send } = await serve(context, project);
  async function assertError(expected, line, sent, headers) {
    const { status, body } = await send(...line.split(' '), sent, headers);
    assert.equal(`${status} ${body.code}`, expected, line);
    assert.deepEqual(Object.keys(body), ['schema_version', 'error', 'code']);
  }
  await assertError('400 request', 'POST /jobs', {});
  await assertError('401 unauthorized', 'GET /jobs', undefined, { authorization: undefined });
  await assertError('403 forbidden', 'GET /jobs', undefined, { host: 'example.invalid' });
  await assertError('403 forbidden', 'GET /jobs', undefined, { origin: 'null' });
  await assertError('404 job', 'GET /jobs/nope');
  await assertError('404 route', 'GET /nothing');
  await assertError('405 method', 'DELETE /jobs');
  await assertError('413 limit', 'POST /jobs', { objective: 'x'.repeat(300_000) });
  project.write(CONFIG, 'profils: {}');
  await assertError('500 config', 'POST /jobs', { objective });
});

test('what the config names is listed, and can be asked for', async (context) => {
  const other = new Project();
  const project = withEngine(undefined, {
    profiles: { quick: { timeout_seconds: 60 } },
    workspaces: { other: { repo_root: other.root }, own: { default_branch: 'main' } },
  });
  const { get, send } = await serve(context, project);
  const { profiles } = await get('/profiles');
  assert.deepEqual(Object.keys(profiles), ['worker-default', 'reviewer-default', 'quick']);
  assert.deepEqual((await get('/workspaces')).workspaces, {
    other: { repo_root: path.resolve(other.root) },
    own: { repo_root: path.resolve(project.root), default_branch: 'main' },
  });
  const { name, version } = await get('/extension');
  assert.deepEqual(
    [name, `${version}\n`],
    ['returnslip', project.run('returnslip', ['--version']).stdout],
  );

  for (const [where, base] of [
    [{ workspace_id: 'other' }, other.base],
    [{ workspace: { repo_root: `${other.root}/` } }, other.base],
    [{ workspace: { repo_root: '.' } }, project.base],
  ]) {
    const { body } = await send(
      'POST',
      '/jobs',
      `\uFEFF${JSON.stringify({ objective, ...where })}`,
    );
    assert.equal((await ended(project, body.job_id)).evidence.candidate.base_revision, base);
  }

  project.write(CONFIG, 'profils: {}');
  const { status, body } = await send('POST', '/jobs', { objective });
  assert.equal(status, 500);
  assert.match(body.error, /profils is not a known key/);
  assertRefused(project.run('returnslip', ['serve']), /profils is not a known key/);
});

test('a port that is taken, or is no port, is refused', async (context) => {
  const project = new Project();
  const { port } = new URL((await serve(context, project)).url);
  assertRefused(project.run('returnslip', ['serve', '--port', port]), /is in use/);
  assertRefused(project.run('returnslip', ['serve', '--port', '70000']), /whole number/);
});

test('the server outlives the subfolder that it was started in', async (context) => {
  const project = new Project();
  const { get } = await serve(context, { root: `${project.root}/db` });
  project.sh('rm -r db');
  assert.deepEqual((await get('/jobs')).jobs, []);
});
