// A built installation that was damaged, copied or made read-only.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fixture, linkPackages, Project, ROOT } from './helpers/project.ts';
import { needsModes } from './helpers/tools.ts';

/** Root may write anywhere, so it hands the run to `nobody`. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

function builtCopy() {
  const project = new Project();
  const product = project.checkOutProduct();
  project.run('returnslip', ['--version']);
  const filter = (file) => path.basename(file) !== 'cache';
  fs.cpSync(`${ROOT}/dist`, `${product}/dist`, { recursive: true, filter });
  linkPackages(product);
  const run = (args, options = {}) =>
    spawnSync(process.execPath, [`${product}/bin/returnslip`, ...args], {
      cwd: project.root,
      encoding: 'utf8',
      ...options,
    });
  return { project, product, dist: `${product}/dist`, run };
}

function zeroPartOf(file) {
  const bytes = fs.readFileSync(file);
  const from = bytes.length >> 2;
  fs.writeFileSync(file, bytes.fill(0, from, Math.min(from + 4096, bytes.length)));
}

function assertQuiet({ status, stderr }) {
  assert.deepEqual([status, stderr], [0, '']);
}

test('a damaged code cache is replaced, by a command and by a hook, and a sound one is kept', () => {
  const { project, dist, run } = builtCopy();
  const event = JSON.parse(fixture('host/hook-stdin/SubagentStart.json'));
  const input = JSON.stringify({ ...event, cwd: project.root });
  const runBoth = () => [run(['list']), run(['hook'], { input })].forEach(assertQuiet);
  runBoth();
  const caches = fs
    .readdirSync(`${dist}/cache`)
    .filter((name) => /^(?:hook|returnslip)\./.test(name))
    .map((name) => `${dist}/cache/${name}`);
  const inodes = () => caches.map((file) => fs.statSync(file).ino);
  const sound = inodes();
  assert.equal(sound.length, 2);
  runBoth();
  assert.deepEqual(inodes(), sound);

  caches.forEach(zeroPartOf);
  const damaged = caches.map((file) => fs.readFileSync(file));
  runBoth();
  caches.forEach((file, at) => assert.ok(!fs.readFileSync(file).equals(damaged[at]), file));
});

for (const [fault, bundle, damage, command] of [
  ['missing', 'reaper.cjs', fs.rmSync, 'list'],
  ['cut short', 'returnslip.cjs', (file) => fs.truncateSync(file, 100), 'list'],
  ['damaged', 'command-records.cjs', zeroPartOf, 'list'],
  ['damaged, and unused by doctor', 'index.cjs', zeroPartOf, 'doctor'],
]) {
  test(`a bundle that is ${fault} is built again`, () => {
    const { dist, run } = builtCopy();
    damage(`${dist}/${bundle}`);
    assertQuiet(run([command]));
    assert.match(fs.readFileSync(`${dist}/${bundle}`, 'utf8'), /^[^\0]+\/\/ crc32 \w+\n$/);
  });
}

test('without sources, doctor names a damaged bundle, and other commands still run', () => {
  const { product, dist, run } = builtCopy();
  fs.rmSync(`${product}/src`, { recursive: true });
  assert.match(run(['doctor']).stdout, /ok +build/);
  zeroPartOf(`${dist}/command-mcp.cjs`);
  assert.match(run(['doctor']).stdout, /error +build.*command-mcp\.cjs is missing or damaged/);
  assertQuiet(run(['list']));
});

test(
  'a read-only copy starts, unless its sources really differ from its build',
  needsModes,
  (context) => {
    const { project, product, run } = builtCopy();
    project.sh(`chmod a+rx .. ../..; chmod -R a+rX,a-w ${product}`);
    context.after(() => project.sh(`chmod -R u+w ${product}`));
    assertQuiet(run(['--version'], UNPRIVILEGED));

    project.sh(`chmod u+w ${product}/src/index.ts; echo >> ${product}/src/index.ts`);
    const refused = run(['--version'], UNPRIVILEGED);
    assert.equal(refused.status, 2);
    assert.match(
      refused.stderr,
      /out of date, and \S+ is read-only|dependencies are not installed/,
    );
  },
);
