// A grade in a warm checkout gives the answer of one in a new checkout.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { labelOf } from '../src/store/shelf.ts';
import { withVariables } from './helpers/environment.ts';
import { waitFor } from './helpers/jobs.ts';
import { Project, ROOT } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { needs, needsPosixVenv, needsRemovableCwd, needsSignals } from './helpers/tools.ts';

const NEW = { created: ['notes.md'] };
const IS_CLEAN =
  'test "$(ls -A node_modules node_modules/a | xargs)" = "node_modules: a node_modules/a: index.js" && grep -qx 1 node_modules/a/index.js';

async function worked(context, config, project = new Project()) {
  withVariables(context, { RETURNSLIP_CACHE_DIR: `${project.dir}/cache`, OUT: project.dir });
  project.sh('printf "node_modules/\\n.env\\n" >> .git/info/exclude');
  project.write('node_modules/a/index.js', '1\n');
  await project
    .configure(JSON.stringify({ ...config, fresh: { pass_env: ['OUT'], ...config.fresh } }))
    .begin();
  project.write('notes.md');
  return project;
}
const passes = (project) => project.expect(NEW, 'accept', [], { fresh: true });
const kept = (project) => fs.readdirSync(`${project.dir}/cache/warm`);

test('nothing that a check left reaches the next, and no secret is kept', async (context) => {
  const isNew = `${IS_CLEAN} && test ! -e build -a ! -e stray -a -z "$(git tag)$(git stash list)"`;
  const litters = `echo 2 > node_modules/a/index.js && mkdir build node_modules/.cache && : > stray
    cp .env node_modules/.cache/; cp .env node_modules/a/; git tag old; git stash -q`;
  const config = { checks: { test: `${isNew} || exit 1; ${litters}` }, fresh: { carry: ['.env'] } };
  const project = new Project();
  project.write('.env', 'TOKEN=hunter2hunter2\n');
  await worked(context, config, project);
  await passes(project);
  await passes(project);
  assert.equal(kept(project).length, 1);
  assert.equal(project.sh('grep -rl hunter2 ../cache || :'), '');

  assert.match(project.run('returnslip', ['prune']).stdout, /warm packages and builds: 1 MB/);
  assert.deepEqual(kept(project), []);
});

test(
  'a check that outlives a killed grade cannot reach the next one',
  needsSignals,
  async (context) => {
    // `setsid` is not everywhere, and a detached child of Node's leaves the group as well.
    const stays = `const { writeFileSync: write, existsSync: has } = require('fs');
    write(process.env.OUT + '/started', '');
    setInterval(() => {
      try { write(process.argv[2] + '/node_modules/a/late', ''); } catch {}
      try { write('late', ''); } catch {}
      if (!has(process.env.OUT + '/hang')) process.exit();
    }, 5);`;
    const starts = `require('child_process').spawn(process.execPath, [process.env.OUT + '/stays.cjs', process.cwd()],
    { cwd: 'node_modules/a', detached: true, stdio: 'ignore' }).unref();`;
    const test = `if test -e $OUT/hang -a ! -e $OUT/started; then node $OUT/starts.cjs; sleep 60; fi; sleep 0.1; ${IS_CLEAN}`;
    const project = await worked(context, { checks: { test } });
    project.write('../stays.cjs', stays);
    project.write('../starts.cjs', starts);
    await passes(project);

    const hang = project.write('../hang');
    context.after(() => fs.rmSync(hang));
    const args = [project.write('../return.md', report(NEW)), '--dispatch', project.id, '--fresh'];
    const gate = spawn(process.execPath, [`${ROOT}/bin/check-dispatch-artifact`, ...args], {
      cwd: project.root,
    });
    await waitFor(project, 'started');
    gate.kill('SIGKILL');
    await once(gate, 'exit');
    await passes(project);
    await passes(project);
  },
);

test('a cache folder that cannot be made, or lies in the tree, is not used', async (context) => {
  const project = await worked(context, { checks: { test: IS_CLEAN } });
  project.write('../cache', 'a file');
  await passes(project);
  process.env.RETURNSLIP_CACHE_DIR = `${project.root}/build`;
  await passes(project);
  assert.equal(fs.existsSync(`${project.root}/build`), false);
});

test('the cache folder is deleted under a check', needsRemovableCwd, async (context) => {
  const check = `rm -rf $OUT/cache; ${IS_CLEAN}`;
  const project = await worked(context, { checks: { test: check } });
  await passes(project);
  // With no temporary folder on its disk, the checkout itself is in the cache folder.
  withVariables(context, { TMPDIR: `${project.dir}/late` });
  await passes(await worked(context, { checks: { test: `mkdir -p $TMPDIR; ${check}` } }));
});

test(
  "a virtual environment's scripts lead to each new checkout",
  needsPosixVenv,
  async (context) => {
    const project = new Project({ 'calc.py': '', '.gitignore': '.venv\n' });
    project.write('.venv/pyvenv.cfg', '');
    project.write('.venv/bin/activate', `VIRTUAL_ENV="${project.root}/.venv"\n`);
    const test = '. .venv/bin/activate && test "$VIRTUAL_ENV" = "$PWD/.venv"';
    await worked(context, { checks: { test } }, project);
    await passes(project);
    await passes(project);
    // An environment on the developer's own PATH is kept too.
    const sources = kept(project).map(
      (item) => labelOf(`${project.dir}/cache/warm/${item}`).source,
    );
    assert.equal(sources.filter((source) => source === `${project.root}/.venv`).length, 1);
  },
);

test(
  "cargo builds a dependency once, and the project's code each time",
  needs('cargo -V'),
  async (context) => {
    const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
    const project = new Project({ '.gitignore': 'Cargo.lock\ntarget/\n' });
    project.write('../heavy/Cargo.toml', manifest('heavy'));
    // Like many crates, it remembers where its build script wrote.
    project.write(
      '../heavy/src/lib.rs',
      'pub const DATA: &str = concat!(env!("OUT_DIR"), "/data");',
    );
    project.write(
      '../heavy/build.rs',
      `use std::{env::var, fs::*};
    fn main() {
      write(var("OUT_DIR").unwrap() + "/data", "").unwrap();
      let log = "${project.write('../builds', '')}";
      write(log, read_to_string(log).unwrap() + "built ").unwrap();
    }`,
    );
    const program = (word) =>
      `fn main() { std::fs::read(heavy::DATA).unwrap(); print!("${word}"); }`;
    project.write(
      'Cargo.toml',
      `${manifest('calc')}[dependencies]\nheavy.path = "${project.dir}/heavy"\n`,
    );
    project.write('src/main.rs', program('old-code'));
    project.commit();
    // Old file times must not make the last run's program look current.
    const build = `test -z "$(find target -name '*calc*')" && touch -t 202001010000 src/main.rs &&
    cargo build --offline && target/debug/calc >> $OUT/said`;
    await worked(context, { checks: { build } }, project);

    project.write('src/main.rs', program('new-code'));
    await project.expect({ ...NEW, edited: ['src/main.rs'] }, 'accept', [], { fresh: true });
    project.sh('git checkout -q src');
    await passes(project);
    assert.equal(project.read('../said'), 'new-codeold-code');
    assert.equal(project.read('../builds'), 'built ');

    project.sh('rm ../cache/warm/item-*/content/debug/build/*/out/data');
    await passes(project);
    assert.equal(project.read('../builds'), 'built built ');
  },
);
