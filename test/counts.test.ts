import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project, dispatched, stateOf } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';

async function assertReadings(project, claims, name, fair) {
  for (const count of fair) {
    const grade = await project.expect({ ...claims, counts: { [name]: count } }, 'accept');
    assert.equal(stateOf(grade, `counts.${name}`), 'confirmed', `${name}: ${count}`);
  }
  await project.expect({ ...claims, counts: { [name]: Math.max(...fair) + 1 } }, 'resume', [
    'count-mismatch',
  ]);
}

test('each fair reading of a rename agrees, and no other', async () => {
  const project = await dispatched();
  project.sh(
    `mv src/util.js src/tools.js; echo i >> src/tools.js; ${sedInPlace('1d', 'src/app.js')}`,
  );
  const claims = { created: ['src/tools.js'], edited: ['src/app.js'] };
  const readings = {
    files_created: [0, 1],
    files_edited: [1, 2],
    files_deleted: [0, 1],
    files_renamed: [1],
    files_changed: [2, 3],
    lines_added: [1, 9],
    lines_removed: [1, 9],
    commits: [0],
  };
  for (const [name, fair] of Object.entries(readings)) {
    await assertReadings(project, claims, name, fair);
  }
});

test('lines are counted from the baseline, not from HEAD', async () => {
  const project = new Project();
  project.sh('echo mine >> src/util.js');
  await project.begin();
  project.sh('echo agent >> src/util.js');
  await assertReadings(project, { edited: ['src/util.js'] }, 'lines_added', [1]);
});

test('configured counters count by glob and by command, and other names are unchecked', async () => {
  const counters = {
    sql: { glob: 'db/*.sql' },
    lines: { run: 'wc -l < src/app.js' },
    broken: { run: 'echo many' },
  };
  const project = await new Project().configure(`counters: ${JSON.stringify(counters)}`).begin();
  project.write('db/more.sql');
  const claims = { created: ['db/more.sql'], gate: 'not-run' };
  await assertReadings(project, claims, 'sql', [1, 2]);
  await assertReadings(project, claims, 'lines', [3]);
  const grade = await project.expect(
    { ...claims, counts: { broken: 1, constructor: 2 } },
    'accept',
  );
  assert.deepEqual(
    ['broken', 'constructor'].map((name) => stateOf(grade, `counts.${name}`)),
    ['unchecked', 'unchecked'],
  );
});
