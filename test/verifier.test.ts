import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { readIndexText } from '../src/artifact/index-text.ts';
import { withVerification } from '../src/artifact/stamp-text.ts';
import { AUDIT, INDEX, INDEX_TEXT, SIDECAR, decided, writeArtifact } from './helpers/artifact.ts';
import { Project, assertRefused } from './helpers/project.ts';
import { problem } from './helpers/report.ts';
import { runWithFault } from './helpers/writer.ts';

const auditing = (brief = AUDIT) => writeArtifact(new Project()).begin(brief);
const PASSED = decided('complete', { C1: 'PASS', C2: 'PASS' });
const FAILED = decided('partial', { C1: 'PASS', C2: 'FAIL' });
const stamp = (project) => project.run('returnslip', ['stamp', project.id]);

test("a verifier decides exactly the brief's criteria, and its verdict follows from them", async () => {
  const project = await auditing();
  await project.expect(PASSED, 'accept');
  await project.expect(FAILED, 'review', ['work-partial']);
  await project.expect(decided('complete', { C1: 'PASS' }), 'resume', ['criteria-mismatch']);
  await project.expect(decided('complete', { C1: 'PASS', C2: 'PASS', C3: 'PASS' }), 'resume', [
    'criteria-mismatch',
  ]);
  await project.expect({ ...FAILED, verdict: 'complete' }, 'resume', ['criteria-verdict']);
  await project.expect({ ...PASSED, verdict: 'partial' }, 'resume', [
    'criteria-verdict',
    'work-partial',
  ]);
  await project.expect(decided('partial', { C1: 'PASS', C2: 'FAIL' }, ' '), 'resume', [
    'criteria-no-evidence',
    'work-partial',
  ]);
});

test('a criterion may not be decided twice', async () => {
  const project = await auditing();
  const criteria = ['C1', 'C2', 'C2'].map((id) => ({
    id,
    result: 'PASS',
    evidence: 'EXPLORE-flow.md:1',
  }));
  await project.expect({ ...PASSED, extra: `criteria: ${JSON.stringify(criteria)}` }, 'resume', [
    'criteria-mismatch',
  ]);
});

test('an undecided criterion belongs in problems, and is never stopped', async () => {
  const project = await auditing();
  const undecided = decided('partial', { C1: 'PASS', C2: 'INCONCLUSIVE' });
  const problems = problem('not-done', 'C2: no access');
  await project.expect({ ...undecided, problems }, 'review', ['work-partial']);
  await project.expect({ ...decided('partial', { C1: 'PASS' }), problems }, 'review', [
    'work-partial',
  ]);
  await project.expect({ ...undecided, problems: problem('not-done', 'C22') }, 'resume', [
    'criteria-unexplained',
    'work-partial',
  ]);
  await project.expect({ ...undecided, problems, verdict: 'stopped' }, 'redispatch', [
    'run-stopped',
    'criteria-verdict',
  ]);
});

for (const write of [
  `echo x >> ${SIDECAR}`,
  'touch .work/app/notes.md',
  'touch .work/notes.md',
  'echo x >> src/util.js',
]) {
  test(`a verifier that ran \`${write}\` is escalated`, async () => {
    const project = await auditing();
    project.sh(write);
    await project.expect(PASSED, 'escalate', ['verifier-wrote']);
  });
}

test("a tool's cache is no write of the verifier's", async () => {
  const project = await auditing();
  project.write('src/__pycache__/a.pyc');
  await project.expect(PASSED, 'accept', ['file-generated']);
});

test('stamp copies the verdict, and may be repeated', async () => {
  const project = await auditing();
  await project.grade(FAILED);
  for (let round = 0; round < 2; round++) assert.equal(stamp(project).status, 0);
  assert.equal(project.read(INDEX), INDEX_TEXT.replace('pending', 'partial'));
  await project.expect(FAILED, 'review', ['work-partial']);
});

test('stamp keeps the permissions, and leaves the artifact whole on a full disk', async () => {
  const project = await auditing();
  const file = path.join(project.root, INDEX);
  fs.chmodSync(file, 0o640);
  await project.grade(FAILED);
  const names = fs.readdirSync(path.dirname(file));
  project.sh('cp -a . ../pristine');
  const { steps } = runWithFault(project, ['stamp', project.id], '');
  assert.equal(project.read(INDEX), INDEX_TEXT.replace('pending', 'partial'));
  assert.equal(fs.statSync(file).mode & 0o777, 0o640);

  project.sh('cd ..; rm -rf repo; cp -a pristine repo');
  const write = steps.findIndex((step) => step.startsWith(`writeFile ${path.dirname(file)}/`));
  assertRefused(runWithFault(project, ['stamp', project.id], `fail:${write + 1}`), /ENOSPC/);
  assert.equal(project.read(INDEX), INDEX_TEXT);
  assert.deepEqual(fs.readdirSync(path.dirname(file)), names);
});

test('stamp refuses what is ungraded, unusable, changed or not Markdown', async () => {
  const project = await auditing();
  assertRefused(stamp(project), /not graded/);
  await project.grade({ ...FAILED, verdict: 'complete' });
  assertRefused(stamp(project), /unusable/);
  await project.grade(PASSED);
  project.write(SIDECAR, 'rewritten\n');
  assertRefused(stamp(project), /EXPLORE-flow\.md has changed/);
  assert.equal(project.read(INDEX), INDEX_TEXT);

  const code = await auditing({ ...AUDIT, artifact: 'src/app.js' });
  await code.expect(PASSED, 'accept');
  assertRefused(stamp(code), /not a Markdown file/);
});

for (const [before, after] of [
  ['# T\n\xff', '---\nverification: partial\n---\n# T\n\xff'],
  ['\xEF\xBB\xBF# T\r\nx', '\xEF\xBB\xBF---\r\nverification: partial\r\n---\r\n# T\r\nx'],
  [
    '---\r\na:  1 # c\r\n---\r\nverification: x',
    '---\r\na:  1 # c\r\nverification: partial\r\n---\r\nverification: x',
  ],
  ['---\nverification: >\n  old\nb: 2\n---', '---\nverification: partial\nb: 2\n---'],
  ['---\n---\n', '---\nverification: partial\n---\n'],
  ['---\na: 1\n...\n---\n', '---\na: 1\nverification: partial\n...\n---\n'],
  ['---\rvoil\xC3\xA0: 1\r---\r', '---\rvoil\xC3\xA0: 1\rverification: partial\r---\r'],
  ['---\nverification:\n- a\n\n- b\n\nc: 1\n---', '---\nverification: partial\n\nc: 1\n---'],
  ['---\n# T\nSome text.\n---\n', '---\nverification: partial\n---\n---\n# T\nSome text.\n---\n'],
  ['---\na: 1\n# T\n', '---\nverification: partial\n---\n---\na: 1\n# T\n'],
  ['---js\n{}\n---\n', undefined],
]) {
  test(`stamping ${JSON.stringify(before)} keeps every other byte`, () => {
    assert.equal(
      withVerification(Buffer.from(before, 'latin1'), 'partial')?.toString('latin1'),
      after,
    );
    if (after) {
      const stamped = Buffer.from(after, 'latin1').toString('utf8');
      assert.equal(readIndexText(stamped).verification, 'partial');
    }
  });
}

test('auditing a file among the sources does not watch the ignored files around it', async () => {
  const project = new Project();
  project.write('src/web/README.md');
  await project.begin({ ...AUDIT, artifact: 'src/web/README.md' });
  project.write('src/web/build/out.js');
  project.write('src/api/build/out.js');
  await project.expect(PASSED, 'accept');
});

test('an ignored artifact is watched wherever it lies, named by its index or its folder', async () => {
  for (const artifact of ['build/app/EXPLORE.md', 'build/app']) {
    const project = new Project();
    for (const name of ['EXPLORE.md', 'EXPLORE-a.md']) project.write(`build/app/${name}`);
    await project.begin({ ...AUDIT, artifact });
    await project.expect(PASSED, 'accept');
    project.write('build/app/EXPLORE-a.md', 'improved\n');
    assert.equal((await project.grade(PASSED)).next, 'escalate');
  }
});
