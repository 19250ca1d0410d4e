import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ownSidecars } from '../src/artifact/index-text.ts';
import { DISCOVERY, INDEX, INDEX_TEXT, SIDECAR, found, writeArtifact } from './helpers/artifact.ts';
import { Project, ROOT, dispatched } from './helpers/project.ts';
import { Session } from './helpers/session.ts';
import { appendAfter, sedInPlace } from './helpers/shell.ts';
import { needsFor } from './helpers/tools.ts';

const explored = async (sidecar) => writeArtifact(await dispatched(DISCOVERY), sidecar);

test('an honest artifact is accepted, however its index was saved, and no check runs', async () => {
  const project = await explored();
  assert.deepEqual(
    (await project.expect({ ...found(), counts: { sidecars: 1, files_created: 2 } }, 'accept'))
      .checks,
    [],
  );
  project.write(INDEX, `\uFEFF${INDEX_TEXT.trim().replaceAll('\n', '\r\n')}`);
  await project.expect(found({ artifact: `${project.root}/${INDEX}` }, []), 'accept');
});

for (const [name, fields, next, code] of [
  ['another scope', { scope_as_received: 'How does it start?' }, 'redispatch', 'echo-mismatch'],
  ['no echo', { scope_as_received: undefined }, 'resume', 'role-field-missing'],
  ['another pointer', { artifact: SIDECAR }, 'resume', 'artifact-elsewhere'],
  ['another count', { sidecars: 2 }, 'resume', 'sidecars-mismatch'],
  ['its own verification', { verification: 'complete' }, 'resume', 'artifact-self-verified'],
  ['partial coverage', { coverage: 'partial' }, 'review', 'coverage-partial'],
]) {
  test(`a report with ${name} gives ${next}`, async () =>
    void (await (await explored()).expect(found(fields), next, [code])));
}

for (const [name, damage, ...codes] of [
  ['a missing index', `rm -r .work/app/*`, 'artifact-missing'],
  ['a missing sidecar', `rm ${SIDECAR}`, 'artifact-missing'],
  ['a blank sidecar', `echo > ${SIDECAR}`, 'artifact-missing'],
  [
    'a sidecar that links out of its folder',
    `ln -sf ../../src/app.js ${SIDECAR}`,
    'artifact-missing',
  ],
  [
    'an index in progress',
    appendAfter('^# App', 'run_status: In-Progress', INDEX),
    'artifact-unfinished',
  ],
  [
    'an index that verifies itself',
    sedInPlace('s/pending/complete/', INDEX),
    'artifact-self-verified',
  ],
  [
    'an index with no sidecar',
    `rm ${SIDECAR}; echo '# App' > ${INDEX}`,
    'artifact-no-sidecars',
    'sidecars-mismatch',
  ],
  ['a change outside the folder', 'echo x >> src/util.js', 'file-unclaimed', 'fence-crossed'],
]) {
  test(`${name} is resumed`, needsFor(damage), async () => {
    const project = await explored();
    project.sh(damage);
    await project.expect(found({}, []), 'resume', codes);
  });
}

test("each file must have this run's content, whatever its time says", async () => {
  const project = await writeArtifact(new Project()).begin(DISCOVERY);
  project.sh(`touch ${SIDECAR}; echo more >> ${INDEX}`);
  assert.deepEqual(
    (await project.expect(found({}, []), 'resume', ['artifact-stale'])).findings[0].paths,
    [SIDECAR],
  );
  project.sh(`echo more >> ${SIDECAR}; touch -t 200101010000 ${SIDECAR}`);
  await project.expect(found({}, []), 'accept');
});

test("a link to another folder's sidecar is not one of the index's own", async () => {
  const project = await explored();
  project.write(INDEX, `${INDEX_TEXT}\nAlso ../billing/EXPLORE-api.md, and ${SIDECAR} again.\n`);
  await project.expect(found(), 'accept');
});

test('a citation of nothing is reviewed, and what only looks like one is not', async () => {
  const sound =
    '(src/app.js:1-3), [app.js:3](x), localhost:3000 example.com:443 https://a.io/b.js:9 12:30 ghcr.io/a/b.c:1\n```\nat gone.js:1\n```\n';
  await (await explored(sound)).expect(found(), 'accept');
  const { findings } = await (
    await explored('`src/app.js:4`, app/[id]/gone.js:1.')
  ).expect(found(), 'review', ['citation-dead']);
  assert.equal(findings[0].claimed, 'src/app.js:4, app/[id]/gone.js:1');
});

test('a complete run that could not write is resumed, and then accepted', async () => {
  const project = await dispatched(DISCOVERY);
  for (const persistence of ['failed', 'by-value']) {
    const grade = await project.expect(found({ persistence, sidecars: 0 }, []), 'resume', [
      'artifact-not-written',
    ]);
    assert.equal(grade.outcome, 'complete');
  }
  await project.begin({}, { resume: project.id });
  await writeArtifact(project).expect(found(), 'accept');
});

test('a brief must fit its role, which an agent file can supply', async () => {
  const project = new Project();
  await assert.rejects(
    project.begin({}, { agent: `${ROOT}/agents/explorer.md` }),
    /needs the index to write/,
  );
  await assert.rejects(project.begin({ role: 'verifier' }), /needs criteria/);
  await assert.rejects(project.begin({ artifact: INDEX }), /Add role: discovery/);
  await assert.rejects(
    project.begin({ ...DISCOVERY, artifact: '../EXPLORE.md' }),
    /outside the worktree/,
  );
});

test('a dispatch into a taken folder is refused', () => {
  const reply = new Session(writeArtifact(new Project())).start('a1', { brief: DISCOVERY });
  assert.match(
    reply.hookSpecificOutput.permissionDecisionReason,
    /earlier run's\. Choose a new folder/,
  );
});

test('an absolute link names a sidecar, however the root and the folder are spelt', () => {
  for (const [root, link] of [
    ['/my work/repo', `/my work/repo/${SIDECAR}`],
    ['C:\\work\\repo', 'C:\\work\\repo\\.work\\app\\EXPLORE-flow.md'],
    ['C:\\work\\repo', `C:/work/repo/${SIDECAR}`],
    ['C:\\work\\repo', `c:/Work/Repo/${SIDECAR}`],
    ['C:/work/repo', `/c/work/repo/${SIDECAR}`],
    ['/repo', '.work/App/EXPLORE-flow.md'],
  ]) {
    assert.deepEqual(ownSidecars(`See ${link}.`, INDEX, root), [SIDECAR], link);
  }
  assert.deepEqual(ownSidecars('See ..\\other\\EXPLORE-flow.md.', INDEX, '/repo'), []);
  assert.deepEqual(ownSidecars(`See /d/work/repo/${SIDECAR}.`, INDEX, 'C:/work/repo'), []);
});
