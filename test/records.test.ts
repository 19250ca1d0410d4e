import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { IS_WINDOWS } from './helpers/platform.ts';
import { Project, ROOT, assertRefused, dispatched } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { Session } from './helpers/session.ts';

const cli = (project, ...args) => project.run('returnslip', args);
const listed = (project) => JSON.parse(cli(project, 'list', '--json').stdout).dispatches;
const age = (project, id) =>
  project.sh(
    `cd .git/returnslip/dispatches/${id}; n=1000; for f in *; do n=$((n+1)); mv $f $n.\${f#*.}; done`,
  );

test('list has a row for each dispatch, and show every attempt and leg', () => {
  const project = new Project();
  const session = new Session(project);
  session.start('a1');
  session.bash('a1', 'echo x > new.js');
  session.stop('a1', report({ created: ['new.js', 'ghost.js'] }));
  session.stop('a1', report({ created: ['new.js'] }));
  session.notify('a1');
  assert.match(
    cli(project, 'list').stdout,
    /^ID +STARTED +AGENT +VERDICT +ATTEMPTS +FILES .*\na1 .* general-purpose +usable, accept +2 +1 +\d+ +1 s .*\n$/,
  );

  session.fire('SubagentStart', { agent_id: 'a1' });
  assert.match(
    cli(project, 'show', 'a').stdout,
    /: running\n[^]*attempt 1[^]*contradicted +results\.files_created +ghost\.js +no such file[^]*sent back[^]*attempt 2[^]*leg 2, resumed/,
  );
  const { events } = JSON.parse(cli(project, 'show', 'a1', '--json').stdout);
  assert.deepEqual(
    events.map(({ kind }) => kind),
    ['terms', 'attempt', 'sent-back', 'attempt', 'leg'],
  );

  session.start('a2');
  assertRefused(cli(project, 'show', 'a'), /could be dispatch a1, a2/);
  assertRefused(cli(project, 'show'), /name a dispatch/);
});

test('a damaged or newer record is named and skipped, and costs no other its verdict', async () => {
  const project = new Project();
  for (const content of ['{"version":1', '{"version":9}']) {
    project.sh(
      `echo '${content}' > "$(ls .git/returnslip/dispatches/${(await project.begin()).id}/*.start.*)"`,
    );
  }
  (await project.begin()).write('new.js');
  await project.expect({ created: ['new.js'] }, 'accept');
  const { status, stdout, stderr } = cli(project, 'list');
  assert.deepEqual([status, stdout.trim().split('\n').length], [0, 2]);
  for (const cause of [/skipped: .*is damaged/, /skipped: .*newer format \(9\)/]) {
    assert.match(stderr, cause);
  }
  assert.equal(cli(project, 'pre-commit').status, 0);
});

test('expired hook records go with their content, and what others need stays', async () => {
  const project = new Project();
  const session = new Session(project);
  const [gone, kept] = ['gone', 'kept'].map((name) =>
    project.sh(`echo ${name} > ${name}; git hash-object ${name}`),
  );
  session.start('a1', { brief: null });
  project.sh('rm gone');
  await project.begin();
  for (const id of ['a1', project.id]) age(project, id);
  project.sh(
    'cd .git/returnslip; rm last-prune.json; find objects -type f -exec touch -t 200101010000 {} +',
  );

  session.start('a2', { brief: null });
  assert.deepEqual(
    listed(project).map(({ id }) => id),
    [project.id, 'a2'],
  );
  const has = (blob) => project.sh(`ls .git/returnslip/objects/*/ | grep -c ${blob.slice(2)} || :`);
  assert.deepEqual([has(gone), has(kept)], ['0', '1']);
  assert.deepEqual(JSON.parse(cli(project, 'prune', '--all', '--json').stdout).dispatches, [
    project.id,
  ]);
});

test("sixteen dispatches at once lose no record, and never fail the user's git add", async () => {
  const project = new Project();
  const run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd: project.root })).stdout.trim();
  const returnslip = (...args) => run(process.execPath, `${ROOT}/bin/returnslip`, ...args);
  project.write('notes', 'mine\n');
  let isDone = false;
  const adding = (async () => {
    while (!isDone) await run('sh', '-c', 'touch notes; git add notes');
  })();

  const work = Array.from({ length: 16 }, async (_, n) => {
    const id = await returnslip(
      'begin',
      '--brief',
      project.write(`../brief${n}`, `allow: [w${n}.js]`),
    );
    project.write(`w${n}.js`);
    await returnslip(
      'check',
      project.write(`../return${n}`, report({ created: [`w${n}.js`] })),
      '--dispatch',
      id,
    );
  });
  await Promise.all([Promise.all(work).finally(() => (isDone = true)), adding]);
  assert.deepEqual(
    listed(project).map(({ state, next, files }) => [state, next, files]),
    Array(16).fill(['usable', 'accept', 1]),
  );
});

/** The signal and the exit status. */
const KILLED = IS_WINDOWS ? [null, 1] : ['SIGKILL', null];

/** Preloaded, this kills its process half-way through the write that KILL_AT counts to. */
const DIES_WRITING = `const fs = require('node:fs');
const write = fs.writeFileSync;
let left = Number(process.env.KILL_AT);
fs.writeFileSync = (file, data, options) => {
  if (--left) return write(file, data, options);
  write(file, data.slice(0, data.length >> 1), options);
  process.kill(process.pid, 'SIGKILL');
};`;

test('a process that is killed at any point leaves the store readable', async () => {
  const project = await dispatched();
  project.write('new.js');
  const file = project.write('../return.md', report({ created: ['new.js'] }));
  const launch = [
    '--require',
    project.write('../dies.cjs', DIES_WRITING),
    `${ROOT}/bin/returnslip`,
  ];
  for (const args of [['check', file, '--dispatch', project.id], ['begin']]) {
    for (let write = 1; ; write++) {
      const run = spawnSync(process.execPath, [...launch, ...args], {
        cwd: project.root,
        env: { ...process.env, KILL_AT: String(write) },
      });
      if (run.status === 0 && write > 1) break;
      assert.deepEqual(
        [run.signal, run.status],
        KILLED,
        `${args[0]}, at write ${write}: ${run.stderr}`,
      );
      const { status, stderr } = cli(project, 'list');
      assert.deepEqual([status, stderr], [0, '']);
    }
  }
  await project.expect({ created: ['new.js'] }, 'accept');
});

test('the number of git processes does not grow with claimed files or stored dispatches', async () => {
  const counts = [];
  for (const size of [3, 30]) {
    const project = new Project();
    for (let n = 0; n < size; n++) await (await project.begin()).grade({ gate: 'not-run' });
    await project.begin();
    const created = Array.from({ length: size }, (_, n) => `new-${n}.js`);
    for (const name of created) project.write(name);
    const input = report({ created, commit: project.commit(), counts: { lines_added: size } });
    const env = { ...process.env, GIT_TRACE: `${project.dir}/trace` };
    const run = project.run('check-dispatch-artifact', ['--dispatch', project.id], { input, env });
    assert.equal(run.status, 0, run.stdout);
    counts.push(project.read('../trace').match(/trace: built-in/g).length);
  }
  assert.equal(counts[1], counts[0]);
});
