// A real temporary repository with a passing check, and the ways that tests act on it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { begin, check } from '../../src/index.ts';
import { IS_WINDOWS, slashed } from './platform.ts';
import { report } from './report.ts';
import { runSh } from './shell.ts';

export const ROOT = slashed(path.join(import.meta.dirname, '..', '..'));
export const CONFIG = '.claude/returnslip.yaml';

const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'returnslip-test-')));
// Windows keeps a folder busy for a moment after the last process has left it.
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

// XDG_CACHE_HOME would move Go's cache too, and each test file would compile its library again.
process.env.RETURNSLIP_CACHE_DIR = path.join(scratch, 'cache');

// The developer's own git settings must not reach the tests, and nor must those of a CI job.
// GitHub's Windows image sets PGDATA, which would hold back every run of a baseline.
for (const name of Object.keys(process.env)) {
  if (/^(?:GIT_|GITHUB_|PG|CI$)/.test(name)) delete process.env[name];
}
process.env.GIT_CONFIG_NOSYSTEM = '1';
process.env.GIT_CONFIG_GLOBAL = path.join(scratch, 'gitconfig');
fs.writeFileSync(
  process.env.GIT_CONFIG_GLOBAL,
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n' +
    '[protocol "file"]\nallow = always\n[core]\nexcludesFile = /dev/null\nlongpaths = true\n',
);

/** Two tests in TAP. The first fails while `src/app.js` holds the word BUG. */
const CHECK = `echo 1..2; echo ok 1 starts
if grep -q BUG src/app.js; then echo not ok 2 works; exit 1; else echo ok 2 works; fi
`;
const FILES = {
  'src/app.js': 'one\ntwo\nthree\n',
  'src/util.js': 'a\nb\nc\nd\ne\nf\ng\nh\n',
  'db/schema.sql': 'create table t;\n',
  'check.sh': CHECK,
  '.gitignore': '.work/\nbuild/\n',
  [CONFIG]: 'checks:\n  test: sh check.sh\n',
};

export const fixture = (name) => fs.readFileSync(path.join(ROOT, 'test', 'fixtures', name), 'utf8');
export const codesOf = (grade) => grade.findings.map((finding) => finding.code);
export const stateOf = (grade, field) => grade.claims.find((claim) => claim.field === field)?.state;

export class Project {
  dir = slashed(fs.mkdtempSync(path.join(scratch, 'p-')));
  root = `${this.dir}/repo`;
  id;
  base;

  /** With `null`, the repository has no commit. */
  constructor(files = FILES) {
    fs.mkdirSync(this.root);
    this.sh('git init -q');
    if (!files) return;
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.base = this.commit();
  }

  write(name, text = 'new\n') {
    const file = path.resolve(this.root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    return slashed(file);
  }

  /** Writes a program in sh, with the `.cmd` that Windows starts it by. Gives its folder. */
  writeProgram(name, script) {
    const file = this.write(name, `#!/bin/sh\n${script}\n`);
    fs.chmodSync(file, 0o755);
    if (IS_WINDOWS) this.write(`${name}.cmd`, `@sh "${file}" %*\r\n`);
    return path.dirname(file);
  }

  read(name) {
    return fs.readFileSync(path.resolve(this.root, name), 'utf8');
  }

  sh(script, input = '') {
    const run = this.trySh(script, input);
    assert.equal(run.status, 0, `${script}\n${run.stdout}${run.stderr}`);
    return run.stdout.trim();
  }

  /** For a script that may fail. */
  trySh(script, input = '') {
    return runSh(`set -e; ${script}`, { cwd: this.root, input });
  }

  commit(what = '-A') {
    return this.sh(`git add ${what}; git commit -qm "work $$"; git rev-parse HEAD`);
  }

  configure(yaml) {
    this.write(CONFIG, yaml);
    this.base = this.commit(CONFIG);
    return this;
  }

  addRemote() {
    this.sh(
      'git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main',
    );
  }

  async begin(brief = {}, options = {}) {
    this.id = (await begin({ cwd: this.root, brief, ...options })).id;
    return this;
  }

  /** Grades a return, given as text or as the fields of a report. */
  grade(claims, options = {}) {
    const text = typeof claims === 'string' ? claims : report(claims);
    return check(text, { cwd: this.root, dispatch: this.id, ...options });
  }

  /** Asserts the next step and the exact list of finding codes. */
  async expect(claims, next, codes = [], options = {}) {
    const grade = await this.grade(claims, options);
    const said = grade.findings.map((finding) => finding.message).join('\n');
    assert.deepEqual(codesOf(grade), codes, `${codesOf(grade)}\n${said}`);
    assert.equal(grade.next, next, said);
    assert.equal(grade.status, ['accept', 'review'].includes(next) ? 'usable' : 'unusable');
    return grade;
  }

  /** A copy of the product as a clone has it: no packages, and no build. */
  checkOutProduct() {
    const copy = `${this.dir}/product`;
    const parts = [
      ...[
        '.claude-plugin',
        'agents',
        'assets',
        'bin',
        'hooks',
        'schemas',
        'scripts',
        'shims',
        'skills',
        'src',
      ],
      ...['LICENSE', 'README.md', 'package.json', 'tsconfig.json', 'tsconfig.types.json'],
    ];
    for (const part of parts) {
      fs.cpSync(path.join(ROOT, part), path.join(copy, part), { recursive: true });
    }
    return copy;
  }

  /** Runs a launcher from bin/, as a user does. */
  run(command, args = [], options = {}) {
    const launcher = path.join(ROOT, 'bin', command);
    return spawnSync(process.execPath, [launcher, ...args], {
      cwd: this.root,
      encoding: 'utf8',
      ...options,
    });
  }
}

/** A project with a dispatch under way. */
export const dispatched = (brief = {}) => new Project().begin(brief);

/** The same, in a tree that a script has prepared. */
export function dispatchedAfter(script, brief = {}) {
  const project = new Project();
  project.sh(script);
  return project.begin(brief);
}

/** Commits a submodule at `lib`, which holds `a.txt`. */
export const ADD_SUBMODULE = `git init -q ../lib; (cd ../lib; echo a > a.txt; git add -A; git commit -qm a)
git submodule add -q ../lib lib; git commit -qm submodule`;

/** Runs a command as a user would paste it into bash, with the plugin's bin/ on PATH. */
export function paste(project, command, folder = '.') {
  return project.sh(`cd ${folder}; PATH="$(cd '${ROOT}/bin' && pwd):$PATH" bash`, command);
}

/** Runs the command that a finding's fix gives in backticks. */
export const runFix = (project, { fix }) => paste(project, /`([^`]+)`/.exec(fix)[1]);

/** Lends our packages to a folder. A junction is the link that Windows lets any user make. */
export function linkPackages(folder) {
  fs.symlinkSync(path.resolve(ROOT, 'node_modules'), `${folder}/node_modules`, 'junction');
}

/** Asserts exit 2, nothing on standard output, and one line that names the cause. */
export function assertRefused(run, cause) {
  assert.deepEqual([run.status, run.stdout], [2, ''], run.stderr);
  assert.match(run.stderr, cause);
  assert.match(run.stderr, /^returnslip[^\n]+\n$/);
}
