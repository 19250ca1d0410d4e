import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DISCOVERY, INDEX, SIDECAR, writeArtifact } from './helpers/artifact.ts';
import { withPlainCommands } from './helpers/platform.ts';
import { Project, ROOT } from './helpers/project.ts';
import { RED, report } from './helpers/report.ts';
import { appendAfter, sedInPlace } from './helpers/shell.ts';
import { needsSymlinks } from './helpers/tools.ts';

const install = (project) => project.run('returnslip', ['init', '--pre-commit']).stdout;
function guarded(project = new Project()) {
  install(project);
  return project;
}

function assertStopped(project, script, reason) {
  const { status, stderr } = project.trySh(script);
  assert.notEqual(status, 0);
  assert.match(withPlainCommands(stderr), reason);
}
function assertSilent(project, script) {
  const { status, stderr } = project.trySh(script);
  assert.deepEqual([status, stderr], [0, '']);
}
async function withUnusableEdit() {
  const project = await guarded().begin();
  project.write('src/util.js', 'agent\n');
  await project.expect({ edited: ['src/util.js', 'ghost.js'] }, 'resume', ['file-missing']);
  return project;
}

for (const script of [
  'git add src; git commit -qm x',
  'git commit -qam x',
  'cd src; git commit -qm x util.js',
  'git commit -qa --amend --no-edit',
  'git add src; echo later >> src/util.js; git commit -qm x',
]) {
  test(`\`${script}\` is stopped while the return is unusable`, async () => {
    const project = await withUnusableEdit();
    assertStopped(project, script, new RegExp(`src/util\\.js.*returnslip dismiss ${project.id}`));
  });
}

test("a person's commit passes: of other files, or of the agent's once changed", async () => {
  const project = await withUnusableEdit();
  assertSilent(project, 'git add src; echo x >> db/schema.sql; git commit -qm mine db');
  assertSilent(project, 'echo mended >> src/util.js; git commit -qam mine');
});

test('a usable grade, a dismissal or a resume each lets the commit through', async () => {
  for (const clear of [
    (project) => project.grade({ edited: ['src/util.js'] }),
    (project) => project.run('returnslip', ['dismiss', project.id]),
    (project) => project.begin({}, { resume: project.id }),
  ]) {
    const project = await withUnusableEdit();
    await clear(project);
    assertSilent(project, 'git commit -qam x');
  }
});

test('a first commit is checked too', async () => {
  const project = await guarded(new Project(null)).begin();
  project.write('new.js');
  await project.grade('No report');
  assertStopped(project, 'git add new.js; git commit -qm x', /new\.js/);
  assertSilent(project, 'git rm -q --cached new.js; git add .claude; git commit -qm x');
});

test("the fence binds commits in an open dispatch's own worktree, and nowhere else", async () => {
  const project = guarded();
  project.sh('git worktree add -q ../own');
  await project.begin({ allow: ['src'] }, { cwd: `${project.dir}/own` });
  await project.begin({ allow: ['src'] });
  assertStopped(
    project,
    'cd ../own; echo x >> db/schema.sql; git commit -qam x',
    /db\/schema\.sql: outside the fence/,
  );
  assertSilent(project, 'cd ../own; echo x >> src/app.js; git commit -qm x src');
  assertSilent(project, 'echo x >> db/schema.sql; git commit -qam x');
});

test('a lockfile outside allow is let through as in a grade, unless it is forbidden', async () => {
  const project = guarded();
  project.sh('git worktree add -q ../own');
  await project.begin({ allow: ['src'], forbid: ['go.sum'] }, { cwd: `${project.dir}/own` });
  const committing = (file) => `cd ../own; echo x > ${file}; git add ${file}; git commit -qm x`;
  assertSilent(project, committing('yarn.lock'));
  assertStopped(project, committing('go.sum'), /go\.sum: outside the fence/);
});

test('the fence does not stop the commit that concludes a merge', async () => {
  const project = guarded();
  project.sh('git worktree add -q ../own; echo x >> db/schema.sql; git commit -qam main');
  await project.begin({ allow: ['src'] }, { cwd: `${project.dir}/own` });
  project.sh('cd ../own; git merge -q --no-ff --no-commit main');
  assertSilent(project, 'cd ../own; git commit -qm merge');
});

test('a staged index must be finished, and have its sidecars staged', async () => {
  const project = writeArtifact(await guarded().begin(DISCOVERY));
  assertStopped(project, `git add -f ${INDEX}; git commit -qm x`, /lacks its sidecar/);
  assertStopped(
    project,
    `${appendAfter('^# ', 'Run status: in progress', INDEX)}; git add -f ${INDEX} ${SIDECAR}; git commit -qm x`,
    /in progress/,
  );
  assertSilent(
    project,
    `${sedInPlace('/Run/d', INDEX)}; echo '# Mine' > RESEARCH.md; git add -f ${INDEX} RESEARCH.md; git commit -qm x`,
  );
});

function withReport(claims) {
  const project = new Project();
  project.write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\nexec node "${ROOT}/bin/returnslip" pre-commit --report ../return.md\n`,
  );
  project.sh('chmod +x .git/hooks/pre-commit');
  project.write('../return.md', report(claims));
  return project;
}

test('a report is compared with what is staged, in both directions', () => {
  const project = withReport({ created: ['a.js'], edited: ['src/util.js'], commit: 'abc1234' });
  assertStopped(
    project,
    'echo x | tee a.js b.js src/util.js; git add a.js; git commit -qm x',
    /file-unstaged[^]*src\/util\.js/,
  );
  assertStopped(project, 'git add b.js; git commit -qam x', /file-unclaimed[^]*b\.js/);
  assertSilent(project, 'git rm -q --cached b.js; git commit -qam x');
  assert.equal(project.sh('git show --name-only --format='), 'a.js\nsrc/util.js');
  assertSilent(project, 'echo y >> a.js; git commit -qa --amend --no-edit');
});

test('the checks run on the staged content, and a red one stops even an honest report', () => {
  const claims = { edited: ['src/app.js'] };
  const partlyStaged = (staged, onDisk) =>
    `echo ${staged} > src/app.js; git add src; echo ${onDisk} > src/app.js; git commit -qm x`;
  assertSilent(withReport(claims), partlyStaged('fine', 'BUG'));
  assertStopped(withReport(claims), partlyStaged('BUG', 'fine'), /gate-contradicted/);
  assertStopped(withReport({ ...claims, ...RED }), partlyStaged('BUG', 'BUG'), /gate-red/);
});

test('installing keeps an existing hook, once, in the folder that git uses', () => {
  const project = new Project();
  project.write('my hooks/pre-commit', '#!/usr/bin/env bash\necho mine >&2\nexit 0\n');
  project.sh('chmod +x my*/*; git config core.hooksPath "my hooks"');
  assert.match(install(project), /then what it ran before/);
  assert.match(install(project), /already/);
  assert.equal(project.trySh('git commit -q --allow-empty -m x').stderr, 'mine\n');

  project.write('my hooks/pre-commit', '#!/usr/bin/env python3\n');
  assert.match(install(project), /NOT installed/);
  assert.equal(project.read('my hooks/pre-commit'), '#!/usr/bin/env python3\n');
});

test('under husky it goes into the committed script, and spares a teammate who lacks it', () => {
  const project = new Project();
  project.write('.husky/pre-commit', 'echo mine >&2\n');
  project.write('.husky/_/pre-commit', '#!/bin/sh\nsh -e .husky/pre-commit\n');
  project.sh('chmod +x .husky/_/*; git config core.hooksPath .husky/_');
  assert.match(install(project), /\.husky\/pre-commit now runs/);
  assert.doesNotMatch(project.read('.husky/pre-commit'), new RegExp(ROOT));

  project.write('../bin/returnslip', '#!/bin/sh\necho "ran $1" >&2; exit 1\n');
  project.sh('chmod +x ../bin/*');
  const commit = 'commit -q --allow-empty -m x';
  assertStopped(project, `PATH="$PWD/../bin:$PATH" git ${commit}`, /^ran pre-commit\n$/);
  const { status, stderr } = project.trySh(`PATH=/usr/bin:/bin "$(command -v git)" ${commit}`);
  assert.deepEqual([status, stderr], [0, 'mine\n']);
});

for (const [what, script, setUp] of [
  ['a link', '#!/bin/sh\necho mine\n', 'ln -s ../hook'],
  ['a hard link', '#!/bin/sh\necho mine\n', 'ln hook'],
  ['a Node script', '#!/usr/bin/env node\nmine();\n', 'cp hook'],
  ['UTF-16', 'l\0s\0\n\0', 'cp hook'],
]) {
  test(`a hook of husky's that is ${what} is refused, and stays whole`, needsSymlinks, () => {
    const project = new Project({ hook: script });
    project.sh(`mkdir .husky; ${setUp} .husky/pre-commit`);
    const { status } = project.run('returnslip', ['init', '--pre-commit']);
    assert.deepEqual([status, project.read('.husky/pre-commit')], [1, script]);
  });
}

test('a linked hook that runs the check counts as installed', needsSymlinks, () => {
  const project = new Project({ hook: '#!/bin/sh\nreturnslip pre-commit\n' });
  project.sh('mkdir -p .git/hooks; ln -s ../../hook .git/hooks/pre-commit');
  assert.equal(project.run('returnslip', ['init', '--pre-commit']).status, 0);
});

for (const [hooksPath, reason] of [
  ['../hooks', /shared by all your repositories/],
  ['/dev/null', /git runs no hooks/],
]) {
  test(`a global core.hooksPath of ${hooksPath} is refused, with exit 1`, () => {
    const project = new Project();
    const settings = project.write('../gitconfig', `[core]\nhooksPath = ${hooksPath}\n`);
    const env = { ...process.env, GIT_CONFIG_GLOBAL: settings };
    const { status, stdout } = project.run('returnslip', ['init', '--pre-commit'], { env });
    assert.equal(status, 1);
    assert.match(stdout, reason);
    assert.doesNotMatch(project.sh('ls ..'), /hooks/);
  });
}
