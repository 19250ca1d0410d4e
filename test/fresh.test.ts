import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { waitFor } from './helpers/jobs.ts';
import { Project, ROOT, dispatched } from './helpers/project.ts';
import { RED, report } from './helpers/report.ts';
import { needsSignals, needsSymlinks } from './helpers/tools.ts';

const FRESH = { fresh: true };
const NEW = { created: ['new.js'] };
async function worked(config, before = '') {
  const project = new Project().configure(JSON.stringify(config));
  project.sh(before);
  await project.begin();
  project.write('new.js');
  return project;
}

test('a run that is green only through an ignored file is red in a fresh checkout', async () => {
  const project = await worked({ checks: { test: 'test ! -f new.js || test -f build/x' } });
  project.write('build/x');
  await project.expect(NEW, 'accept');
  assert.match(
    (await project.expect(NEW, 'resume', ['gate-contradicted'], FRESH)).findings[0].found,
    /passes at the baseline/,
  );
});

test('it says when the baseline was red already', async () => {
  const project = new Project();
  project.write('src/app.js', 'BUG\n');
  (await project.begin()).write('new.js');
  assert.match(
    (await project.expect({ ...NEW, ...RED }, 'review', ['gate-red', 'work-partial'], FRESH))
      .findings[0].found,
    /Failing at the baseline too: "works"/,
  );
});

test(
  "the checkout has the baseline's dirty files, the agent's of every kind, and submodules",
  needsSymlinks,
  async () => {
    const test =
      'test -f notes -a -x run -a -L link -a -f empty -a ! -e db -a -f lib/check.sh -a -s big && git status >/dev/null';
    const before =
      'git clone -q . ../lib; git submodule -q add ../lib; git commit -qm lib; echo mine > notes; head -c 20000000 /dev/zero > big';
    const project = await worked({ checks: { test } }, before);
    project.sh('echo x > run; chmod +x run; ln -s run link; : > empty; rm -r db');
    await project.expect(
      { created: ['new.js', 'run', 'link', 'empty'], deleted: ['db'] },
      'accept',
      [],
      FRESH,
    );
  },
);

test("the checks get a copy of node_modules, and cannot touch the user's or their .git", async () => {
  const test =
    'test -f node_modules/a && rm -r node_modules/a && git tag leak && git config leak.x 1 && ! git push origin leak';
  const project = await worked(
    { checks: { test } },
    'echo node_modules >> .git/info/exclude; mkdir node_modules; touch node_modules/a',
  );
  const state = () =>
    project.sh(
      'find .git node_modules -path .git/returnslip -prune -o -type f -print | sort | xargs cksum',
    );
  const before = state();
  await project.expect(NEW, 'accept', [], FRESH);
  assert.equal(state(), before);
});

test('setup runs first, and its failure gives no verdict', async () => {
  await (
    await worked({ setup: 'touch ready', checks: { test: 'test -f ready' } })
  ).expect(NEW, 'accept', [], FRESH);
  const broken = await worked({ setup: 'echo no network; false', checks: { test: 'true' } });
  await assert.rejects(broken.grade(NEW, FRESH), /setup.*no network/);
});

test('a repository with no commit has a fresh checkout too', async () => {
  const project = new Project(null);
  project.write('.claude/returnslip.yaml', 'checks: {test: test -f new.js}');
  (await project.begin()).write('new.js');
  await project.expect(NEW, 'accept', [], FRESH);
  assert.equal((await (await dispatched()).grade({}, FRESH)).gate, 'pass');
});

test('Ctrl-C removes the clone, ends the check in it, and exits 2', needsSignals, async () => {
  const project = await worked({
    checks: { test: 'pwd > "$OUT/where"; touch "$OUT/started"; sleep 60; touch "$OUT/finished"' },
  });
  const args = [
    `${ROOT}/bin/check-dispatch-artifact`,
    project.write('../return.md', report(NEW)),
    '--dispatch',
    project.id,
    '--fresh',
  ];
  const gate = spawn(process.execPath, args, {
    cwd: project.root,
    env: { ...process.env, OUT: project.dir },
  });
  const exited = once(gate, 'exit');
  await waitFor(project, 'started');
  const clone = project.read('../where').trim();
  assert.equal(fs.existsSync(`${clone}/new.js`), true);
  gate.kill('SIGINT');
  assert.deepEqual(await exited, [2, null]);
  assert.equal(fs.existsSync(path.dirname(clone)), false);
  assert.equal(fs.existsSync(`${project.dir}/finished`), false);
});

test(
  "an absolute link in node_modules leads into the clone, not the user's tree",
  needsSymlinks,
  async () => {
    const link =
      'echo node_modules >> .git/info/exclude; mkdir node_modules; ln -s "$PWD/src" node_modules/own';
    const project = await worked(
      { checks: { test: 'touch node_modules/own/out; test -f src/out' } },
      link,
    );
    await project.expect(NEW, 'accept', [], FRESH);
    assert.equal(fs.existsSync(`${project.root}/src/out`), false);
  },
);
