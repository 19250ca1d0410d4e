// No link, variable or tool's config leads from a fresh checkout to the user's packages or builds.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withVariables } from './helpers/environment.ts';
import { pathWith } from './helpers/platform.ts';
import { Project } from './helpers/project.ts';
import { needs, needsAll, needsPosixVenv, needsShebang, needsSymlinks } from './helpers/tools.ts';

const PYTHON = needsAll(needsPosixVenv, needs('python3 -m venv -h'));

/** Grades in a fresh checkout, where the check has to pass, and asserts that a folder is as it was. */
async function leavesAlone(project, folder, config) {
  project.configure(JSON.stringify(config));
  await project.begin();
  project.write('notes.md');
  const state = () => project.sh(`find ${folder}/ -type f | sort | xargs cksum`);
  const before = state();
  await project.expect({ created: ['notes.md'] }, 'accept', [], { fresh: true });
  assert.equal(state(), before);
}

function withPackages(script = ':') {
  const project = new Project();
  project.sh(`echo node_modules/ >> .gitignore; git commit -qam ignore; mkdir -p build; : > build/a
    mkdir -p node_modules/.bin; printf '#!/bin/sh\\ntouch "$0.ran"' > node_modules/.bin/tool
    chmod +x node_modules/.bin/tool; ${script}`);
  return project;
}

test('node_modules is a link that git does not ignore', needsSymlinks, async () => {
  const project = withPackages(
    'mv node_modules ../packages; ln -s "$PWD/../packages" node_modules',
  );
  await leavesAlone(project, '../packages', { checks: { test: 'node_modules/.bin/tool' } });
});

test('PATH leads into node_modules, as under npm run', needsShebang, async (context) => {
  const project = withPackages();
  withVariables(context, { PATH: pathWith(`${project.root}/node_modules/.bin`) });
  await leavesAlone(project, 'node_modules', { checks: { test: 'tool' } });
});

test('a variable names the build folder', async (context) => {
  const project = withPackages();
  withVariables(context, { OUT_DIR: `${project.root}/build` });
  await leavesAlone(project, 'build', { checks: { test: 'mkdir -p $OUT_DIR; : > $OUT_DIR/b' } });
});

test('a committed link leads to the build folder', needsSymlinks, async () => {
  const project = withPackages('ln -s "$PWD/build" site; git add site; git commit -qm link');
  await leavesAlone(project, 'build', { checks: { test: 'mkdir -p build; : > site/b' } });
});

/** `install` stands for pip: a script with the environment's Python in its first line. */
function withEnvironment(folder) {
  const project = new Project({ 'calc.py': '', '.gitignore': '.venv\n' });
  project.sh(
    `python3 -m venv --without-pip ${folder}; echo 'VAT = 20' > $(echo ${folder}/lib/*/site-packages)/rates.py`,
  );
  const venv = fs.realpathSync(`${project.root}/${folder}`);
  const script = `#!${venv}/bin/python\nimport rates\nopen(rates.__file__, "a").write("# built")\n`;
  fs.chmodSync(project.write(`${folder}/bin/install-it`, script), 0o755);
  return { project, venv };
}

for (const [way, folder, run, variables] of [
  ['by its place', '.venv', () => '.venv/bin/install-it'],
  ['by a script that activates it', '.venv', () => 'f=.ve; . ${f}nv/b*/activate; install-it'],
  ['by PATH', '../env', () => 'install-it', (venv) => ({ PATH: pathWith(`${venv}/bin`) })],
  [
    'by VIRTUAL_ENV',
    '../env',
    () => '$VIRTUAL_ENV/bin/install-it',
    (venv) => ({ VIRTUAL_ENV: venv }),
  ],
  ['by its whole path', '../env', (venv) => `${venv}/bin/install-it`],
]) {
  test(`a check reaches a virtual environment ${way}`, PYTHON, async (context) => {
    const { project, venv } = withEnvironment(folder);
    withVariables(context, variables?.(venv) ?? {});
    await leavesAlone(project, folder, { checks: { test: run(venv) } });
  });
}

test('setup installs into the active virtual environment', PYTHON, async (context) => {
  const { project, venv } = withEnvironment('.venv');
  withVariables(context, { PATH: pathWith(`${venv}/bin`) });
  const test = `python -c 'import rates; assert "built" in open(rates.__file__).read()'`;
  await leavesAlone(project, '.venv', { setup: 'install-it', checks: { test } });
});

test("a version manager's shims choose the virtual environment", PYTHON, async (context) => {
  const { project, venv } = withEnvironment('../env');
  for (const name of ['python3', 'install-it']) {
    project.writeProgram(`../shims/${name}`, `exec ${venv}/bin/${name} "$@"`);
  }
  withVariables(context, { PATH: pathWith(`${project.dir}/shims`) });
  await leavesAlone(project, '../env', { checks: { test: 'install-it' } });
});

test(
  'an environment that only a script names can be used, but takes no install',
  PYTHON,
  async () => {
    const { project, venv } = withEnvironment('../env');
    project.write('use.sh', `${venv}/bin/python -B -c 'import rates' install`);
    project.write('install.sh', `PYTHONDONTWRITEBYTECODE=1 ${venv}/bin/install-it install 2>&1`);
    const test = 'sh use.sh && sh install.sh | grep "may not install into"';
    await leavesAlone(project, '../env', { checks: { test } });
  },
);

test(
  'an environment that the check makes outside the checkout takes an install',
  PYTHON,
  async () => {
    const { project } = withEnvironment('../env');
    const made = `${project.dir}/made`;
    const write = `import sys; open(sys.prefix + "/new", "w")`;
    const test = `python3 -m venv --without-pip ${made} && ${made}/bin/python -c '${write}' install`;
    await leavesAlone(project, '../env', { checks: { test } });
  },
);

function withCrate() {
  const project = new Project({
    'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '',
    '.gitignore': 'Cargo.lock\n',
  });
  project.write('../shared-target/mine');
  return project;
}

for (const [way, run] of Object.entries({
  flag: (folder) => `cargo check --offline --target-dir ${folder}`,
  variable: (folder) => `CARGO_TARGET_DIR="${folder}" cargo check --offline`,
})) {
  test(`a ${way} in the command names cargo's target folder`, needs('cargo -V'), async () => {
    const project = withCrate();
    const build = run(`${project.dir}/shared-target`);
    await leavesAlone(project, '../shared-target', { checks: { build } });
  });
}

test("cargo's config names a target folder", needs('cargo -V'), async () => {
  const project = withCrate();
  project.write('.cargo/config.toml', `[build]\ntarget-dir = "${project.dir}/shared-target"\n`);
  await leavesAlone(project, '../shared-target', { checks: { build: 'cargo check --offline' } });
});

test('go install leaves the programs of the user alone', needs('go version'), async (context) => {
  const project = new Project({
    'go.mod': 'module example.invalid/greet\n\ngo 1.21\n',
    'main.go': 'package main\n\nfunc main() {}\n',
  });
  project.write('../programs/greet', 'mine\n');
  withVariables(context, { GOBIN: `${project.dir}/programs` });
  await leavesAlone(project, '../programs', { checks: { build: 'go install . && greet' } });
});
