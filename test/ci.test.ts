import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { parse } from 'yaml';
import { onGitHub } from './helpers/github.ts';
import { IS_WINDOWS, pathWith } from './helpers/platform.ts';
import { assertRefused, CONFIG, Project, ROOT } from './helpers/project.ts';
import { RED, report } from './helpers/report.ts';
import { runSh, sedInPlace } from './helpers/shell.ts';
import { needs, needsAnyFileName } from './helpers/tools.ts';

const ADD = 'echo new > src/new.js';
const EDIT_TOP = sedInPlace('1s/a/A/', 'src/util.js');
const NEW = { created: ['src/new.js'] };
const describing = (claims) => (commit) =>
  `## Summary\r\n\r\n\`\`\`js\r\nuse()\r\n\`\`\`\r\n${report({ commit, ...claims })}\r\nCloses #6`;

/** A pull request as GitHub checks it out: merged, detached, into a main that has moved on. */
function pullRequest(work, describe, onMain = 'echo later > later.txt') {
  const project = new Project();
  project.sh(`git switch -qc feature; ${work}`);
  const head = project.commit();
  project.sh(`git switch -q main; ${onMain}`);
  project.commit();
  project.sh(
    'git switch -q --detach; git merge -q --no-ff -m merge feature; git branch -qD feature',
  );
  // The event's base is older than the one that was merged with.
  const env = onGitHub(project, { body: describe(head), head });
  const told = () => ({
    summary: project.read('../summary.md'),
    output: project.read('../output'),
  });
  const ci = (...args) => ({ ...project.run('returnslip', ['ci', ...args], { env }), ...told() });
  return { project, env, ci, told };
}

function assertNext(run, status, next) {
  assert.equal(run.status, status, run.stdout + run.stderr);
  assert.match(run.output, new RegExp(`^next=${next}$`, 'm'), run.stdout);
}

test('a true report among prose is accepted, whatever the job has left in the tree', () => {
  const extra = 'worktree: /home/agent/shop\nbranch: feature\npushed: true';
  const { project, ci } = pullRequest(ADD, describing({ ...NEW, extra }));
  project.write('install.log');
  const run = ci();
  assert.equal(run.output, 'kind=verdict\nstatus=usable\nnext=accept\ngate=pass\n', run.stdout);
  assert.doesNotMatch(run.summary, /later\.txt|install\.log|warning/);
});

test('a report from before someone else committed and pushed is accepted', () => {
  const claims = { ...NEW, commit: 'none', extra: 'branch: main\npushed: false' };
  assertNext(pullRequest(ADD, describing(claims)).ci(), 0, 'accept');
});

test('what main did to the same file, or to the number of tests, is not held against it', () => {
  const claims = { edited: ['src/util.js'], counts: { lines_added: 1, tests_passed: 2 } };
  const onMain = `${EDIT_TOP}; printf 'echo 1..1; echo ok 1' > check.sh`;
  assertNext(pullRequest('echo i >> src/util.js', describing(claims), onMain).ci(), 0, 'accept');
});

test('a red main does not make a true report false, and a red branch does', () => {
  assertNext(pullRequest(ADD, describing(NEW), 'echo BUG > src/app.js').ci(), 0, 'review');
  const run = pullRequest('echo BUG > src/app.js', describing({ edited: ['src/app.js'] })).ci();
  assertNext(run, 1, 'resume');
  assert.match(run.stdout, /^::error title=returnslip gate-contradicted::/m);
});

test("with no report, or only a template's sample, it is a receipt with the checks", () => {
  const run = pullRequest(ADD, () => `<!--\n${report({ created: ['sample.js'] })}\n-->`).ci();
  assert.equal(run.output, 'kind=receipt\nstatus=usable\nnext=accept\ngate=pass\n');
  assert.match(run.summary, /created src\/new\.js \+1/);
  assert.equal(pullRequest('echo BUG > src/app.js', () => null).ci().status, 1);
});

test("the config is the base's, and a change to it fails only under --fail-on review", () => {
  const { project, ci } = pullRequest(`echo 'checks: {test: touch ../ran}' > ${CONFIG}`, () => '');
  assertNext(ci(), 0, 'review');
  assert.equal(ci('--fail-on', 'review').status, 1);
  assert.doesNotMatch(project.sh('ls ..'), /ran/);
});

test('a branch that was updated from main keeps its report, and later work does not', () => {
  const update = `echo i >> src/util.js; git commit -qam work; git rev-parse HEAD > ../claimed
    git switch -q main; ${EDIT_TOP}; git commit -qam other; git switch -q feature
    git merge -q --no-commit main`;
  const gradeAfter = (work) => {
    const { project, ci } = pullRequest(work, () => '');
    const commit = project.read('../claimed').trim();
    return ci('--report', project.write('../report', report({ edited: ['src/util.js'], commit })));
  };
  assertNext(gradeAfter(update), 0, 'accept');
  assert.match(
    gradeAfter(`${update}; git commit -qm m; echo j >> src/util.js`).stdout,
    /commit-incomplete/,
  );
});

test('an honest report of a red branch is usable, and a report without its fence is not', () => {
  const red = describing({ ...RED, edited: ['src/app.js'] });
  assertNext(pullRequest('echo BUG > src/app.js', red).ci(), 0, 'review');
  assertNext(pullRequest(ADD, () => report(NEW).replace(/^```.*/gm, '')).ci(), 1, 'resume');
});

test('a brief fences the branch', () => {
  const { project, ci } = pullRequest(ADD, describing(NEW));
  const brief = (allow) => project.write('../brief', `brief: {allow: [${allow}], branch: feature}`);
  assert.equal(ci('--brief', brief('src')).status, 0);
  assert.match(ci('--brief', brief('docs')).summary, /fence-crossed/);
});

test(
  "strangers' text stays text in the log, the annotations and the summary",
  needsAnyFileName,
  () => {
    const name = 'a,b%```<img src=x>\n::set-output name=x::[link](y)';
    const { ci } = pullRequest(`printf x > '${name}'`, describing({ created: ['##[error]x'] }));
    const { stdout, summary } = ci();
    const [, commands] = stdout.split(/^::[\da-f-]{36}::\n/m);
    assert.match(stdout, /^::stop-commands::/);
    assert.match(commands, /^(?:::error title=returnslip [^\n]*\n){2}$/);
    assert.match(commands, /file=a%2Cb%25```<img src=x>%0A%3A%3Aset-output/);
    const outsideCode = unified()
      .use(remarkParse)
      .parse(summary)
      .children.filter(({ type }) => type !== 'code');
    assert.match(summary, /<img/);
    assert.doesNotMatch(JSON.stringify(outsideCode), /img|link/);
  },
);

test('a shallow clone is refused by name, in the summary too', () => {
  const { project, env, told } = pullRequest(ADD, describing(NEW));
  project.sh('git clone -q --no-local --depth 1 . ../shallow');
  const run = project.run('returnslip', ['ci'], { env, cwd: path.join(project.dir, 'shallow') });
  assert.equal(run.status, 2);
  assert.match(told().summary, /could not grade[^]*fetch-depth: 0/);
});

test('elsewhere it takes a base and a file, and prints no workflow command', () => {
  const project = new Project();
  project.sh(`git switch -q --detach; ${ADD}`);
  const file = project.write('../description', describing(NEW)(project.commit()));
  const env = { PATH: process.env.PATH };
  const run = project.run('returnslip', ['ci', '--base', 'main', '--report', file], { env });
  assert.match(run.stdout, /^verdict status=usable .* next=accept [^:]*\n/);
  assertRefused(project.run('returnslip', ['ci'], { env }), /give --base/);
});

test("the action's steps install it and grade, and its inputs stay text", () => {
  const { project, env, told } = pullRequest(ADD, describing(NEW));
  const action = project.checkOutProduct();
  fs.cpSync(path.join(ROOT, 'package-lock.json'), path.join(action, 'package-lock.json'));
  const { inputs, runs } = parse(fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8'));
  const name = IS_WINDOWS ? "a 'brief' $(touch pwned)" : 'a "brief" $(touch pwned)';
  const given = { brief: project.write(`../${name}`, 'brief: {allow: [src]}') };
  for (const step of runs.steps) {
    assert.doesNotMatch(step.run, /\$\{\{/);
    const variables = Object.entries(step.env ?? {}).map(([name, expression]) => {
      const [, input] = /inputs\.(\S+)/.exec(expression);
      return [name, given[input] ?? inputs[input].default ?? ''];
    });
    const script = project.write('../step.sh', step.run);
    const run = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', script], {
      cwd: project.root,
      env: { ...env, GITHUB_ACTION_PATH: action, ...Object.fromEntries(variables) },
    });
    assert.equal(run.status, 0, `${run.stdout}${run.stderr}`);
  }
  assert.match(told().output, /^next=accept$/m);
  assert.equal(project.sh('git status --porcelain'), '');
});

test(
  'the workflow in the docs passes actionlint, with this action',
  needs('actionlint -version'),
  () => {
    const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
    const workflow = read('examples/workflow.yml');
    assert.ok(read('docs/ci.md').includes(workflow));
    const project = new Project({
      'action.yml': read('action.yml'),
      '.github/workflows/pasted.yml': workflow,
      '.github/workflows/local.yml': workflow.replace(
        /OWNER.*/,
        './\n        with: {fail-on: review}',
      ),
    });
    assert.equal(project.sh('actionlint'), '');
  },
);

/** Runs the last two lines of the docs' GitLab job, in a merged-results pipeline. */
function onGitLab(describe, more = {}) {
  const { project } = pullRequest(ADD, () => '');
  const [target, head] = project.sh('git rev-parse HEAD^1 HEAD^2').split('\n');
  const docs = fs.readFileSync(path.join(ROOT, 'docs/ci.md'), 'utf8');
  const { script } = parse(/```yml\n(returnslip:[^]*?)```/.exec(docs)[1]).returnslip;
  const env = {
    ...process.env,
    PATH: pathWith(`${ROOT}/bin`),
    CI_MERGE_REQUEST_DIFF_BASE_SHA: project.base,
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head,
    CI_MERGE_REQUEST_DESCRIPTION: describe(head).slice(0, 2700),
    ...more,
  };
  const lines = script.slice(1).join('\n').replaceAll('/tmp/', '../');
  return runSh(lines, { cwd: project.root, env });
}

test("on GitLab, the target's later commits are not the author's", () => {
  const run = onGitLab((commit) => report({ commit, ...NEW }) + '\nMore.'.repeat(900));
  assert.match(run.stdout, /^verdict status=usable .* next=accept/, run.stdout + run.stderr);
});

test('a report that GitLab cut off does not pass as no report', () => {
  for (const before of [2690, 2640, 5000]) {
    const describe = (commit) => `${'x'.repeat(before)}\n${report({ commit, ...NEW })}`;
    assertRefused(onGitLab(describe), /cut the description/);
  }
  const cutAtFence = (commit) => {
    const text = report({ commit, ...NEW });
    return `${'x'.repeat(2699 - text.lastIndexOf('```'))}\n${text}`;
  };
  assertRefused(onGitLab(cutAtFence), /cut the description/);
  const isWhole = { CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: 'false' };
  assert.match(onGitLab(() => 'x'.repeat(2700), isWhole).stdout, /^receipt /);
});

test("the project's own workflow passes actionlint", needs('actionlint -version'), () => {
  const workflow = fs.readFileSync(path.join(ROOT, '.github/workflows/test.yml'), 'utf8');
  assert.equal(new Project({ '.github/workflows/test.yml': workflow }).sh('actionlint'), '');
});
