import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readIndexText } from '../src/artifact/index-text.ts';
import { INDEX, SIDECAR, writeArtifact } from './helpers/artifact.ts';
import { Project, ROOT, assertRefused } from './helpers/project.ts';
import { appendAfter } from './helpers/shell.ts';
import { needsFor, needsSymlinks } from './helpers/tools.ts';

function artifact(script = '') {
  const project = writeArtifact(new Project(null));
  project.sh(`rm -rf .git; ${script}`);
  return project;
}
const NAMED = ['.work/app//', '--index-name', 'EXPLORE.md'];
const gate = (project, ...args) => project.run('check-dispatch-artifact', args);
const ENDED = 'sidecars=0 missing=0 freshness=unchecked pointer=unchecked';

test('the shell script prints both lines, with every flag and no repository', needsSymlinks, () => {
  const project = artifact('touch -t 200101010000 old; ln -s .work alias');
  const flags = '--expect-sidecars 01 --newer-than old --expect-index alias/app/EXPLORE.md';
  assert.equal(
    project.sh(`"${ROOT}/scripts/check-dispatch-artifact.sh" ${flags} ${NAMED.join(' ')}`),
    `index=${INDEX} sidecars=1 missing=0 freshness=newer pointer=matches status=usable\nverification=pending`,
  );
});

for (const [script, flags, line, reason] of [
  [`rm ${INDEX}`, [], `<none> ${ENDED}`, /no index/],
  [`rm ${INDEX}; ln -s EXPLORE.md ${INDEX}`, [], `<none> ${ENDED}`, /there is no index/],
  [`: > ${INDEX}`, [], `${INDEX} ${ENDED}`, /is empty/],
  [
    appendAfter('^# ', 'Run status: in progress', INDEX),
    [],
    `${INDEX} ${ENDED}`,
    /still marked Run status: in progress/,
  ],
  [`echo explore-flow.md > ${INDEX}`, [], `${INDEX} ${ENDED}`, /names no sidecar/],
  [
    `: > ${SIDECAR}; echo EXPLORE-b.md EXPLORE-b.md >> ${INDEX}`,
    [],
    `${INDEX} sidecars=2 missing=2 freshness=unchecked pointer=unchecked`,
    /is empty\nunusable: .*is missing/,
  ],
  [
    '',
    ['--newer-than', INDEX, '--expect-index', SIDECAR],
    `${INDEX} sidecars=1 missing=0 freshness=stale pointer=mismatch`,
    /not newer/,
  ],
  [
    '',
    ['--expect-sidecars', '2'],
    `${INDEX} sidecars=1 missing=0 freshness=unchecked pointer=unchecked`,
    /names 1/,
  ],
]) {
  test(`a folder is unusable when it gives ${reason}`, needsFor(script), () => {
    const { status, stdout, stderr } = gate(artifact(script), ...NAMED, ...flags);
    assert.deepEqual([status, stdout], [1, `index=${line} status=unusable\n`]);
    assert.match(stderr, /^unusable: /);
    assert.match(stderr, reason);
  });
}

test('only a plain marker straight after the title means in progress', () => {
  const marked = [
    '\uFEFF# T\r\n\r\n RUN-STATUS :in_progress',
    '---\n# c\na: b\n---\n```\n# no\n```\n# T\nRun status: in progress',
  ];
  const unmarked = [
    'Run status: in progress',
    '# T\n**Run status: in progress**',
    '# T\nText\nRun status: in progress',
    '# T\n```\nRun status: in progress\n```',
  ];
  assert.deepEqual(
    [...marked, ...unmarked].filter((text) => readIndexText(text).inProgress),
    marked,
  );
});

const RUNNING = '# T\n\nRun status: in progress\n';

for (const [shape, text, inProgress, verification] of [
  ['never closed', `---\nverification: complete\n\n${RUNNING}`, true],
  ['a rule above a run in progress', `---\n\n${RUNNING}\n---\n`, true],
  [
    'a rule above a finished run',
    `---\n\n# T\n\nSee the notes: all done.\n\n---\n${RUNNING}`,
    false,
  ],
  ['a rule above a link', `---\n# T\nhttps://example.com\n---\n${RUNNING}`, false],
  ['closed by a longer rule', `---\nverification: complete\n----\n${RUNNING}`, true],
  [
    'followed by a key with a space',
    `---\nlast seen: x\n# c\nverification: pending\n---\n${RUNNING}`,
    true,
    'pending',
  ],
  ['closed by dots', `---\n# c\nverification: pending\n...\n${RUNNING}`, true, 'pending'],
  [
    'front matter of every shape',
    `\uFEFF--- \r\n# c\r\n\r\n"a b":\r\n-\r\n  c: d\r\n- e\r\nverification: pending\r\n---\r\n${RUNNING}`,
    true,
    'pending',
  ],
  ['invalid YAML', '---\na: 1\na: 2\nverification: pending\n---\n', false, 'pending'],
  ['invalid YAML above a look-alike', '---\na: 1\na: 2\n---\nverification: complete\n', false],
]) {
  test(`an index is read rightly when its first --- is ${shape}`, () => {
    assert.deepEqual(readIndexText(text), { inProgress, verification });
  });
}

test('bad usage of the folder form exits 2, and -h is a probe', () => {
  const project = artifact();
  assertRefused(gate(project, '.work/app'), /--index-name/);
  assertRefused(gate(project, '.work/app', '--index-name', 'a b.md'), /--index-name/);
  assertRefused(gate(project, INDEX, '--index-name', 'EXPLORE.md'), /not a directory/);
  assertRefused(gate(project, ...NAMED, '.work'), /unexpected argument/);
  assertRefused(gate(project, ...NAMED, '--expect-sidecars', '1.0'), /whole number/);
  assertRefused(gate(project, ...NAMED, '--expect-index', ''), /needs a value/);
  assertRefused(gate(project, ...NAMED, '--newer-than', 'gone'), /does not exist/);
  assert.match(JSON.parse(gate(project, ...NAMED, '--json').stdout).error, /not a folder/);
  assert.match(gate(project, '-h').stdout, /Deterministic acceptance gate/);
});

test('the pointer may be in another letter case, on a disk that ignores case', () => {
  const project = artifact();
  const NODE_OPTIONS = `--require ${JSON.stringify(`${ROOT}/test/helpers/ignore-case.cjs`)}`;
  const env = { ...process.env, NODE_OPTIONS, IGNORE_CASE_IN: project.root };
  const pointingAt = (name) =>
    project.run('check-dispatch-artifact', [...NAMED, '--expect-index', name], { env }).stdout;
  assert.match(pointingAt('.work/app/explore.md'), /pointer=matches/);
  assert.match(pointingAt('.work/app/explore-flow.md'), /pointer=mismatch/);
});
