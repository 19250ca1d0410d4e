import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { publishedSchemas } from '../src/contract/published.ts';
import { ReturnslipError, getJob, run } from '../src/index.ts';
import { redact } from '../src/text/redact.ts';
import { decided } from './helpers/artifact.ts';
import { NEW, WRITES, eventsOf, finish, withEngine } from './helpers/jobs.ts';
import { pathWith } from './helpers/platform.ts';
import { Project, ROOT } from './helpers/project.ts';
import { RED, problem, report } from './helpers/report.ts';
import { needsSymlinks } from './helpers/tools.ts';

const BREAKS = ['echo BUG > src/app.js', { edited: ['src/app.js'] }];
const NOTHING = { constraints: { allow_no_changes: true } };
const REDEFINES = ['echo : > check.sh', { edited: ['check.sh'], gate: 'not-run' }];
const REVIEW = { review: true };
const APPROVES = decided('complete', { C1: 'PASS' });
const ajv = new Ajv();
const assertFits = (name, value) =>
  assert.ok(ajv.validate(publishedSchemas[name], value), ajv.errorsText());

// The status table, row by row.
for (const [name, expected, roles, request, config] of [
  [
    'a stopped agent',
    'blocked not_run BLOCKED AGENT_STOPPED',
    { worker: ['', { verdict: 'stopped', gate: 'not-run' }] },
  ],
  ['a false green', 'blocked failed FAIL CHECK_FAILED', { worker: BREAKS }],
  [
    'an honest red',
    'blocked failed FAIL CHECK_FAILED',
    { worker: [BREAKS[0], { ...BREAKS[1], ...RED }] },
  ],
  [
    'claims over an untouched workspace',
    'blocked not_run FAIL WORKSPACE_EVIDENCE_MISMATCH',
    { worker: ['', NEW] },
  ],
  [
    'edits under a claim of none',
    'blocked passed FAIL WORKSPACE_EVIDENCE_MISMATCH',
    { worker: [WRITES, {}] },
    NOTHING,
  ],
  ['no report', 'blocked passed FAIL REPORT_UNUSABLE', { worker: [WRITES, 'Done!'] }],
  [
    'a crossed fence',
    'blocked passed FAIL REPORT_UNUSABLE',
    {},
    { constraints: { allow: ['src'] } },
  ],
  ['a crash', 'blocked not_run FAIL ENGINE_FAILED', { worker: ['exit 3', ''] }],
  [
    'a time-out',
    'blocked not_run FAIL TIMEOUT',
    { worker: ['sleep 60', ''] },
    { constraints: { timeout_seconds: 0.3 } },
  ],
  [
    'a reviewer that wrote',
    'blocked passed FAIL REVIEWER_WROTE',
    { reviewer: ['echo y >> new.js', APPROVES] },
    REVIEW,
  ],
  [
    'an honest partial',
    'blocked passed PARTIAL PARTIAL',
    { worker: [WRITES, { ...NEW, verdict: 'partial' }] },
  ],
  [
    'a truncated run',
    'blocked passed PARTIAL TRUNCATED',
    { worker: [WRITES, { ...NEW, extra: 'status: truncated' }] },
  ],
  [
    'a rejection',
    'blocked passed PARTIAL REVIEW_REJECTED',
    { reviewer: ['', decided('partial', { C1: 'FAIL' })] },
    REVIEW,
  ],
  [
    'an undecided review',
    'blocked passed PARTIAL REVIEW_INCONCLUSIVE',
    {
      reviewer: [
        '',
        { ...decided('partial', { C1: 'INCONCLUSIVE' }), problems: problem('not-done', 'C1') },
      ],
    },
    REVIEW,
  ],
  ['a patch with no checks', 'blocked not_run PARTIAL NO_CHECKS', {}, {}, { checks: {} }],
  ['a redefined check', 'blocked passed PARTIAL NEEDS_REVIEW', { worker: REDEFINES }],
  [
    'a redefined check that a reviewer approves',
    'changed passed PASS',
    { worker: REDEFINES, reviewer: ['', APPROVES] },
    REVIEW,
  ],
  [
    'a redefined check that the request allows',
    'changed passed PASS',
    { worker: REDEFINES },
    { constraints: { allow_test_changes: true } },
  ],
  ['an approved patch', 'changed passed PASS', { reviewer: ['', APPROVES] }, REVIEW],
  ['a proven lack of change', 'unchanged not_run PASS', { worker: ['', {}] }, NOTHING],
  ['an unproven one', 'unchanged not_run PARTIAL', { worker: ['', { gate: 'not-run' }] }, NOTHING],
  ['one that was not expected', 'unchanged not_run PARTIAL', { worker: ['', {}] }],
  [
    'an explicit review that approves',
    'unchanged not_run PASS',
    { reviewer: ['', APPROVES] },
    { role: 'reviewer' },
  ],
]) {
  test(`${name} gives ${expected}`, async () => {
    const { result, evidence, canonical_events } = await finish(withEngine(roles, config), request);
    assert.equal(
      [result.status, result.validation, evidence.status, evidence.error?.code].join(' ').trim(),
      expected,
      result.blockers.join('\n'),
    );
    assertFits('result', result);
    assertFits('evidence', evidence);
    for (const event of canonical_events) assertFits('event', event);
    for (const file of Object.values(result.artifacts)) assert.ok(fs.existsSync(file), file);
  });
}

test('a failure of config or set-up rejects with one error class, and is exit 1 with the error object', async () => {
  const project = withEngine({}, { jobs: { engine: { command: ['no-such-engine'] } } });
  for (const [request, cause] of [
    [{}, /ENGINE_UNAVAILABLE/],
    [{ objectve: 'x' }, /Did you mean objective/],
    [{ profile: 'worker-defualt' }, /Did you mean worker-default/],
    [{ role: 'worker', profile: 'reviewer-default' }, /has the role worker/],
    [{ workspace: { worktree: 'none' } }, /never works in the caller's tree/],
    [{ workspace: { branch: 'nope' } }, /WORKSPACE_UNAVAILABLE/],
  ]) {
    await assert.rejects(
      run({ objective: 'x', ...request }, { cwd: project.root }),
      (error) => error instanceof ReturnslipError && cause.test(error.message),
    );
  }
  assert.equal((await finish(project)).evidence.status, 'BLOCKED');
  const { status, stdout } = project.run('returnslip', ['run', 'x', '--json']);
  assert.deepEqual(
    [status, Object.keys(JSON.parse(stdout))],
    [1, ['schema_version', 'error', 'code']],
  );
});

test(
  "the patch carries every kind of change, and the caller's tree and .git are untouched",
  needsSymlinks,
  () => {
    const script =
      "printf 'a\\0b' > bin; : > empty; printf x > run; chmod +x run; ln -s run link; rm -r db";
    const project = withEngine({
      worker: [
        script,
        { created: ['bin', 'empty', 'run', 'link'], deleted: ['db'], after: '- Did it.' },
      ],
    });
    const state = () =>
      project.sh('find . -path ./.git/returnslip -prune -o -type f -print | sort | xargs cksum');
    const before = state();
    const { status, stdout, stderr } = project.run('returnslip', ['run', 'Do $(touch pwned) it']);
    assert.deepEqual([status, state()], [0, before]);
    assert.match(stderr, /job\.created[^]*worker\.started[^]*job\.completed/);
    assert.match(stdout, /^result status=changed validation=passed\n\n {2}- Did it\.\n/);
    assert.ok(project.read('../worker.prompt').startsWith('Do $(touch pwned) it\n'));
    project.sh(
      `${ROOT}/bin/${/returnslip jobs apply .*/.exec(stdout)[0]}; test -x run -a -L link -a -f empty -a ! -e db`,
    );
    assert.deepEqual([project.read('bin'), project.read('run')], ['a\0b', 'x']);
  },
);

test('a patch that needs a file which it does not carry fails', async () => {
  const project = withEngine(
    { worker: [`${WRITES}; mkdir build; touch build/x`, NEW] },
    { checks: { test: 'test -f build/x' } },
  );
  assert.equal((await finish(project)).result.validation, 'failed');
});

test('a mendable report gets one retry with the findings', async () => {
  const project = withEngine({
    worker: [`grep -q file-missing "$OUT/worker.prompt" && ${WRITES}`, NEW],
  });
  const { result, canonical_events } = await finish(project);
  assert.equal(result.status, 'changed');
  assert.deepEqual(
    canonical_events
      .filter(({ type }) => type === 'worker.completed')
      .map(({ attempt, data }) => [attempt, data.status]),
    [
      [1, 'unusable'],
      [2, 'usable'],
    ],
  );
});

test('a result that the host marks as an error is no answer, even with exit 0', () => {
  const project = new Project();
  const result = { type: 'result', subtype: 'success', is_error: true, result: report(NEW) };
  const output = project.write('../output.jsonl', `${JSON.stringify(result)}\n`);
  const stub = project.writeProgram(
    '../stub/claude',
    `cat > /dev/null; ${WRITES}; cat "${output}"`,
  );
  const env = {
    ...process.env,
    PATH: pathWith(stub),
    XDG_CACHE_HOME: `${project.dir}/cache`,
  };
  const { status, blockers } = JSON.parse(
    project.run('returnslip', ['run', 'x', '--json'], { env }).stdout,
  );
  assert.equal(status, 'blocked');
  assert.match(blockers[0], /^ENGINE_FAILED: .*it gave no result/);
});

test('models are tried in order from a reset workspace, and constraints outrank the profile', async () => {
  const worker = [`if [ $RETURNSLIP_MODEL = a ]; then touch junk; exit 1; fi; ${WRITES}`, NEW];
  const project = withEngine(
    { worker },
    { jobs: { models: ['z'] }, profiles: { two: { models: ['a', 'b'], fallback: false } } },
  );
  assert.equal((await finish(project, { profile: 'two' })).evidence.error.code, 'ENGINE_FAILED');
  const { job_id, evidence, canonical_events } = await finish(project, {
    profile: 'two',
    constraints: { allow_fallback: true },
  });
  assert.deepEqual([evidence.status, evidence.changed_files], ['PASS', ['new.js']]);
  assert.deepEqual(
    evidence.selection_trace.map(({ model, result }) => `${model} ${result}`),
    ['a failed', 'b answered'],
  );
  const attempt = ['model.selected', 'worker.started', 'worker.completed'];
  assert.deepEqual(
    canonical_events.map(({ type }) => type),
    ['job.created', 'job.started', ...attempt, 'model.fallback', ...attempt, 'job.completed'],
  );
  assert.deepEqual(await eventsOf(project, job_id, 7), canonical_events.slice(7));
});

test("the capsule, events and compact view hold neither the worker's prose nor its patch", async () => {
  const worker = [
    'echo PATCH_TEXT > new.js',
    { ...NEW, extra: 'risks: [a risk]', after: '- WORKER_PROSE' },
  ];
  const project = withEngine(
    { worker, reviewer: ['', APPROVES] },
    { workspaces: { api: { instruction_files: ['src/util.js'] } } },
  );
  const { job_id, evidence, canonical_events, report } = await finish(project, {
    ...REVIEW,
    job_id: 'mine',
    workspace_id: 'api',
    context_refs: ['db/schema.sql'],
  });
  const compact = await getJob(job_id, { cwd: project.root });
  const capsule = project.read('../reviewer.prompt');
  assert.doesNotMatch(
    JSON.stringify([compact, canonical_events]) + capsule,
    /PATCH_TEXT|WORKER_PROSE|Execution record/,
  );
  for (const part of [
    'Do it',
    'new.js',
    'a risk',
    'test passed',
    project.base,
    evidence.candidate.fingerprint,
  ]) {
    assert.ok(capsule.includes(part), part);
  }
  assert.match(project.read('../worker.prompt'), /- src\/util\.js\n- db\/schema\.sql\n/);
  assert.deepEqual([compact.client_job_id, /WORKER_PROSE/.test(report)], ['mine', true]);
});

test('credentials are redacted from everything that a failure leaves', async () => {
  process.env.EXAMPLE_API_KEY = 'made-up-secret-value';
  const project = withEngine({ worker: ['echo "bad key $EXAMPLE_API_KEY" >&2; exit 1', ''] });
  const view = await finish(project, {});
  const diagnostics = project.read(view.result.artifacts.diagnostics);
  assert.match(diagnostics, /"stage":"worker","duration_ms":\d+[^]*bad key \[redacted\]/);
  assert.doesNotMatch(diagnostics + JSON.stringify(view), /made-up/);
});

test('a credential is known by any usual spelling of its name', () => {
  const names = [
    'PGPASSWORD',
    'NPM_CONFIG__AUTHTOKEN',
    'apiToken',
    'MYSQL_PWD',
    'AUTHORIZATION',
    'GIT_AUTHOR_NAME',
    'KEY_FILE',
  ];
  for (const name of names) process.env[name] = `<${name}>`;
  const left = redact(names.map((name) => process.env[name]).join('')).replaceAll('[redacted]', '');
  for (const name of names) delete process.env[name];
  assert.equal(left, '<GIT_AUTHOR_NAME><KEY_FILE>');
});

test('validate passes only a permitted patch that applies and is green', () => {
  const project = withEngine();
  const validate = (change, ...args) => {
    project.sh(`${change}; git diff > ../p.patch; git checkout -q .`);
    const { status, stdout } = project.run('returnslip', [
      'validate',
      '../p.patch',
      '--json',
      ...args,
    ]);
    const result = JSON.parse(stdout);
    return [status, result.status, result.validation, result.blockers?.[0]?.split(':')[0]]
      .join(' ')
      .trim();
  };
  assert.equal(validate('echo x >> src/app.js'), '0 changed passed');
  assert.equal(validate('echo BUG >> src/app.js'), '2 blocked failed CHECK_FAILED');
  assert.equal(validate(':'), '0 unchanged not_run');
  assert.equal(validate('echo >> .claude/returnslip.yaml'), '2 blocked passed FENCE_CROSSED');
  assert.equal(
    validate('echo >> db/schema.sql', '--allow', 'src'),
    '2 blocked passed FENCE_CROSSED',
  );
  assert.equal(validate('echo : > check.sh'), '2 blocked passed NEEDS_REVIEW');
  assert.equal(validate('echo : > check.sh', '--allow-test-changes'), '0 changed passed');
  assert.equal(
    validate('echo 1 > src/app.js; git commit -qam later; echo 2 > src/app.js', '--base', 'HEAD~'),
    '2 blocked not_run PATCH_REJECTED',
  );
  assert.equal(validate(':', '--base', 'nope'), '1');
});

test('what running the tests leaves behind neither fails a job nor goes into its patch', async () => {
  const script = `${WRITES}; echo > .coverage; mkdir __pycache__; echo > __pycache__/a.pyc`;
  const { evidence, artifacts } = await finish(withEngine({ worker: [script, NEW] }));
  assert.deepEqual([evidence.status, evidence.changed_files], ['PASS', ['new.js']]);
  assert.doesNotMatch(fs.readFileSync(artifacts.patch, 'utf8'), /coverage|pycache/);
});
