// A check leaves no folder and no process behind.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify, isAlive, pidNamespace } from '../src/system/process-identity.ts';
import { NEW, withEngine } from './helpers/jobs.ts';
import { Project, ROOT } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { needsModes, needsSignals } from './helpers/tools.ts';

/** As Go leaves its module cache, with a link to a read-only folder that is not ours. */
const locks = (outside) =>
  `mkdir -p build/mod/a; touch build/mod/a/f; ln -s ${outside} build/mod/link; chmod 0 build/mod/a; chmod 555 build/mod`;

/** Root may remove anything, so under root the command runs as another user. */
function asUser(project, ...args) {
  const env = { ...process.env, HOME: project.dir, TMPDIR: project.dir };
  const user = process.getuid() === 0 && { uid: 65534, gid: 65534 };
  if (user) project.sh('chmod a+x ../..; chown -hR 65534 ..');
  const run = project.run('returnslip', args, { env, ...user });
  assert.equal(run.status, 0, run.stdout + run.stderr);
  return run.stdout.trim();
}
const scratchIn = ({ dir }) => fs.readdirSync(dir).filter((name) => name.includes('-scratch-'));

test('a checkout with a read-only folder is removed, by its run or by prune', needsModes, () => {
  const project = new Project();
  const outside = `${project.dir}/outside`;
  project.configure(JSON.stringify({ checks: { test: locks(outside) } }));
  fs.mkdirSync(outside, 0o555);
  const id = asUser(project, 'begin');
  project.write('new.js');
  asUser(project, 'check', project.write('../return.md', report(NEW)), '--dispatch', id, '--fresh');
  assert.deepEqual(scratchIn(project), []);

  const left = `../returnslip-scratch-${pidNamespace()}-${project.sh('echo $$')}-a`;
  project.sh(`mkdir ${left}; cd ${left}; ${locks(outside)}`);
  asUser(project, 'prune');
  assert.deepEqual([scratchIn(project), fs.statSync(outside).mode & 0o777], [[], 0o555]);
});

test('a workspace with a read-only folder is used again, and pruned', needsModes, () => {
  const project = withEngine({ worker: [`echo x > new.js; ${locks('/nowhere')}`, NEW] });
  asUser(project, 'run', 'Do it');
  asUser(project, 'run', 'Do it again');
  asUser(project, 'jobs', 'prune', '--older-than', '0');
  assert.equal(project.sh('find ../cache -name "worker-*"'), '');
});

test(
  'a check does not outlive a gate that is killed as soon as it has a process',
  needsSignals,
  async () => {
    const project = new Project();
    const script = `
    import children from 'node:child_process';
    import fs from 'node:fs';
    const { spawn } = children.ChildProcess.prototype;
    children.ChildProcess.prototype.spawn = function (options) {
      spawn.call(this, options);
      if (!options.args.includes('exec sleep 60')) return;
      fs.writeFileSync('${project.dir}/pid', String(this.pid));
      process.kill(process.pid, 'SIGKILL');
    };
    const { runProcess } = await import('./src/system/process.ts');
    await runProcess({ command: 'exec sleep 60', cwd: '/', seconds: 60, onOutput() {} });`;
    const args = ['--import', 'tsx', '--input-type=module', '-e', script];
    assert.equal(spawnSync(process.execPath, args, { cwd: ROOT }).signal, 'SIGKILL');
    const check = identify(Number(project.read('../pid')));
    for (let tries = 0; tries < 1000 && isAlive(check); tries++) await sleep(20);
    assert.equal(isAlive(check), false);
  },
);
