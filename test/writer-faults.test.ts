// A fault at each of the writer's steps in turn loses no content. The seed picks the kind of fault
// for each step, and three seeds in a row try every kind at every step.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { restore } from '../src/dispatch/restore/restore.ts';
import { dispatchedAfter } from './helpers/project.ts';
import { prependLine } from './helpers/shell.ts';
import { filesOf, runWithFault, undoIn, withJob } from './helpers/writer.ts';

const SEED = Number(process.env.FAULT_SEED ?? 1);
const KINDS = ['kill', 'fail', 'full'];

async function survivesEachFault(t, project, args) {
  const before = filesOf(project);
  project.sh('cp -a . ../pristine');
  const { steps, status } = runWithFault(project, args, '');
  const after = filesOf(project);
  assert.equal(status, 0);
  let halfDone = 0;

  for (const [index, step] of steps.entries()) {
    project.sh('cd ..; rm -rf repo; cp -a pristine repo');
    const fault = `${KINDS[(index + SEED) % KINDS.length]}:${index + 1}`;
    const run = runWithFault(project, args, fault);
    const said = `${fault} at ${step}\n${run.stdout}${run.stderr}`;
    const now = filesOf(project);
    const names = Object.keys({ ...before, ...after, ...now });
    for (const name of names) {
      assert.ok([before[name], after[name]].includes(now[name]), `${name} is not whole: ${said}`);
    }
    if (run.status === 0) assert.deepEqual(now, after, said);
    if (names.every((name) => now[name] === before[name])) continue;

    if (names.some((name) => now[name] !== after[name])) halfDone++;
    assert.doesNotMatch(said, /nothing was (changed|restored)/i);
    await restore(undoIn(run.stderr), { cwd: project.root, paths: [] });
    assert.deepEqual(filesOf(project), before, said);
  }
  t.diagnostic(`${steps.length} steps, of which ${halfDone} left the work half done`);
  assert.ok(halfDone > 0, 'no fault came between two files');
}

test(`jobs apply loses nothing at any step (FAULT_SEED=${SEED})`, async (t) => {
  const { project, apply } = await withJob(
    `${prependLine('job', 'src/util.js')}; rm -r db; echo x > db`,
    {},
  );
  project.sh('echo mine >> src/util.js; chmod 600 src/util.js');
  await survivesEachFault(t, project, apply);
});

test(`restore loses nothing at any step (FAULT_SEED=${SEED})`, async (t) => {
  const project = await dispatchedAfter('mkdir notes; echo mine > notes/a');
  project.sh('rm -r notes; echo agent | tee src/app.js new.js');
  await survivesEachFault(t, project, ['restore', project.id, 'notes', 'src', 'new.js']);
});
