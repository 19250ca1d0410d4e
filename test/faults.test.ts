// Kills, unreadable trees and odd input.
import { needsModes, needsSignals, notOnWindows } from './helpers/tools.ts';

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify, isAlive } from '../src/system/process-identity.ts';
import { waitFor } from './helpers/jobs.ts';
import { codesOf, CONFIG, dispatched, dispatchedAfter, Project, ROOT } from './helpers/project.ts';
import { report } from './helpers/report.ts';

const NEW = { created: ['new.js'] };

/** Root may read and write anything, so under root the command runs as another user. */
function asUser(project, ...args) {
  if (process.getuid() !== 0) return project.run('returnslip', args);
  project.sh('chmod a+x ../..; chown -R 65534 ..');
  const env = { ...process.env, HOME: project.dir };
  return project.run('returnslip', args, { uid: 65534, gid: 65534, env });
}

test(
  'a killed gate leaves no check running, and the next run removes its checkout',
  needsSignals,
  async () => {
    const script = 'pwd > "$OUT/where"; echo $$ > "$OUT/p"; mv "$OUT/p" "$OUT/pid"; exec sleep 600';
    const project = await new Project()
      .configure(JSON.stringify({ checks: { test: script } }))
      .begin();
    project.write('new.js');
    const args = ['check', project.write('../return.md', report(NEW)), '--dispatch', project.id];
    const env = { ...process.env, OUT: project.dir, TMPDIR: project.dir };
    const gate = spawn(process.execPath, [`${ROOT}/bin/returnslip`, ...args, '--fresh'], {
      cwd: project.root,
      env,
    });
    const check = identify(Number(await waitFor(project, 'pid')));
    const checkout = project.read('../where').trim();
    project.run('returnslip', ['prune'], { env });
    assert.deepEqual([isAlive(check), fs.existsSync(checkout)], [true, true]);

    gate.kill('SIGKILL');
    for (let tries = 0; tries < 1500 && isAlive(check); tries++) await sleep(20);
    project.run('returnslip', ['prune'], { env });
    assert.deepEqual([isAlive(check), fs.existsSync(checkout)], [false, false]);
  },
);

test('a folder that cannot be read is never accepted', needsModes, () => {
  const project = new Project();
  const id = asUser(project, 'begin').stdout.trim();
  project.sh('echo x > new.js; echo x >> db/schema.sql; chmod 0 db');
  const file = project.write('../return.md', report(NEW));
  const run = asUser(project, 'check', file, '--dispatch', id, '--json');
  project.sh('chmod 755 db');
  assert.deepEqual(codesOf(JSON.parse(run.stdout)), ['folder-unreadable']);
});

test('doctor notices that it cannot write its state', needsModes, () => {
  const project = new Project();
  project.sh('chmod a-w .git');
  const run = asUser(project, 'doctor');
  project.sh('chmod u+w .git');
  assert.equal(run.status, 1);
  assert.match(run.stdout, /^error +state: cannot write/m);
});

test('a config that is saved as .yml is read, and may not be changed', async () => {
  const project = await dispatchedAfter(
    `git mv ${CONFIG} .claude/returnslip.yml; git commit -qm yml`,
  );
  project.write('new.js');
  assert.equal((await project.expect(NEW, 'accept')).gate, 'pass');
  assert.equal((await project.grade(NEW, { dispatch: undefined, base: 'HEAD' })).gate, 'pass');
  project.write('.claude/returnslip.yml', '{}');
  await project.expect({ ...NEW, edited: ['.claude/returnslip.yml'] }, 'resume', ['fence-crossed']);
});

test('a deeply nested job request is refused by name', () => {
  const input = `{"objective": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
  const run = new Project().run('returnslip', ['jobs', 'submit', '--request', '-'], { input });
  assert.match(JSON.parse(run.stdout).error, /objective is .* but must be text/);
});

test('a named pipe is no transcript', notOnWindows('Windows has no FIFOs'), async () => {
  const project = await dispatched();
  project.sh('echo x > new.js; mkfifo ../pipe');
  await assert.rejects(
    project.grade(NEW, { transcript: `${project.dir}/pipe` }),
    /no regular file/,
  );
});

test("a transcript's endless row is passed over", async () => {
  const project = await dispatched();
  project.write('new.js');
  const row = (tokens, text) =>
    JSON.stringify({
      type: 'assistant',
      message: { id: `${tokens}`, content: text, usage: { output_tokens: tokens } },
    });
  const transcript = project.write('../t.jsonl', `${row(1, 'x'.repeat(9 << 20))}\n${row(2, 'x')}`);
  assert.equal((await project.grade(NEW, { transcript })).usage.total_tokens, 2);
});

test("show says when the agent's files have moved since the verdict", async () => {
  const project = await dispatched();
  const show = () => project.run('returnslip', ['show', project.id]).stdout;
  project.write('new.js');
  await project.expect(NEW, 'accept');
  project.commit();
  project.write('other.js');
  assert.doesNotMatch(show(), /stale/);
  project.write('new.js', 'changed\n');
  assert.match(show(), /stale\. Changed since it was given: new\.js$/m);
});

for (const readOnly of ['.git/hooks/pre-commit', '.git/hooks']) {
  test(`init names a read-only ${readOnly}, and leaves the hook as it is`, needsModes, () => {
    const project = new Project();
    project.write('.git/hooks/pre-commit', '#!/bin/sh\n');
    project.sh(`chmod 755 .git/hooks/pre-commit; chmod 555 ${readOnly}`);
    const { status, stderr } = asUser(project, 'init', '--pre-commit');
    project.sh('chmod 755 .git/hooks');
    assert.deepEqual([status, project.read('.git/hooks/pre-commit')], [2, '#!/bin/sh\n']);
    assert.match(stderr, new RegExp(`^returnslip: cannot write \\S+${readOnly} \\(EACCES`));
  });
}
