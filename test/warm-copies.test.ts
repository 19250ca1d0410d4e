// A copy that is brought up to date is the same as a new one, whatever happened on either side.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { withWarmCache } from '../src/checks/checkout/warm.ts';
import { copyFolder } from '../src/system/copy-folder.ts';
import { trimShelf } from '../src/store/shelf.ts';
import { withVariables } from './helpers/environment.ts';
import { slashed } from './helpers/platform.ts';
import { Project } from './helpers/project.ts';
import { needsFor, needsModes, needsSymlinks } from './helpers/tools.ts';

/** Where there are no links, a file stands in. */
const LINKS = needsSymlinks.skip
  ? ': > .bin/a'
  : 'ln -s ../a/lib/index.js .bin/a; ln -s "$PWD/../src" own';

/** `a` and `b` differ only in their content. */
const INSTALL = `mkdir -p node_modules/a/lib node_modules/b/lib node_modules/.bin; cd node_modules
  echo 1 > a/lib/index.js; echo 2 > b/lib/index.js; echo still > still.js
  touch -t 202001010000 */lib/index.js; ${LINKS}`;

const CHANGES = {
  'an edit that keeps the size and the time':
    'echo 3 > a/lib/index.js; touch -t 202001010000 a/lib/index.js',
  'a new package': 'mkdir -p c/lib; echo 4 > c/lib/index.js; echo 5 > a/lib/more.js',
  'a removed package': 'rm -r a b/lib/index.js',
  'two packages that change places': 'mv a c; mv b a; mv c b',
  'a file in place of a folder, and the reverse': 'rm -r a/lib .bin/a; : > a/lib; mkdir .bin/a',
  'a link in place of a folder': 'rm -r a; ln -s b a',
  'a link that leads elsewhere': 'rm .bin/a; ln -s ../b/lib/index.js .bin/a',
  'another mode': 'chmod 755 a/lib/index.js; chmod 700 b',
  'another time': 'touch a/lib/index.js',
};

function installed() {
  const project = new Project(null);
  project.sh(INSTALL);
  return project;
}
const cases = Object.entries(CHANGES).flatMap(([name, script]) =>
  ['user', 'check'].map((who) => ({ name, script, who, project: installed() })),
);
const idle = installed();
// A file that is younger is copied again in any case.
await sleep(2100);

function listing(project, root) {
  const files = 'find . -type f -exec cksum {} +; find . -type f -mtime +99; find . -perm -u+x';
  const links = 'for link in $(find . -type l); do echo $link $(readlink $link); done';
  const all = `cd ${root}/node_modules; (${files}; find . -perm -g+r; ${links}) | sort`;
  return project.sh(all).replaceAll(root, 'ROOT');
}

/** Calls `use` with a checkout that has the project's packages. */
function inCheckout(project, use?) {
  const trees = [project.root];
  return withWarmCache({ trees }, async (scratch, cache) => {
    const root = `${slashed(scratch)}/repo`;
    await cache.mirror(`${project.root}/node_modules`, `${root}/node_modules`, { root, trees });
    return use?.(root);
  });
}

function withShelf(context, project) {
  withVariables(context, { RETURNSLIP_CACHE_DIR: `${project.dir}/cache` });
  return `${project.dir}/cache/warm`;
}

for (const { name, script, who, project } of cases) {
  test(`${name}, by the ${who}`, needsFor(script), async () => {
    await inCheckout(project, (root) =>
      project.sh(`cd ${who === 'user' ? project.root : root}/node_modules; ${script}`),
    );
    const root = `${project.dir}/new`;
    const target = { root, trees: [project.root] };
    await copyFolder(`${project.root}/node_modules`, `${root}/node_modules`, target);
    assert.equal(
      await inCheckout(project, (warm) => listing(project, warm)),
      listing(project, root),
    );
  });
}

test("an unchanged file is not copied again, and is no hard link to the user's", async () => {
  const stamp = (root) => {
    const { ino, ctimeMs, nlink } = fs.statSync(`${root}/node_modules/still.js`);
    return { ino, ctimeMs, nlink };
  };
  await inCheckout(idle);
  // What was copied in the clock's last step is copied once more.
  await inCheckout(idle);
  await inCheckout(idle);
  const first = await inCheckout(idle, stamp);
  await sleep(20);
  assert.deepEqual(await inCheckout(idle, stamp), { ...first, nlink: 1 });
});

test(
  'a link that a check leaves in place of a copy costs the user nothing',
  needsSymlinks,
  async () => {
    const project = installed();
    const before = listing(project, project.root);
    for (const place of ['/node_modules/a', '/node_modules', '']) {
      await inCheckout(project, (root) =>
        project.sh(
          `touch node_modules/a/lib/new; rm -r ${root}${place}; ln -s $PWD${place} ${root}${place}`,
        ),
      );
      await inCheckout(project);
      project.sh('rm node_modules/a/lib/new');
      assert.equal(listing(project, project.root), before);
    }
  },
);

test('files that were lost on the shelf come back', async (context) => {
  const project = installed();
  const shelf = withShelf(context, project);
  const whole = await inCheckout(project, (root) => listing(project, root));
  for (const damage of [
    'rm -r content/a/lib',
    'rm -r content',
    'echo { > notes.json',
    'rm label.json',
  ]) {
    project.sh(`cd ${shelf}/item-*; ${damage}`);
    assert.equal(await inCheckout(project, (root) => listing(project, root)), whole);
  }
});

test('two runs at once have a copy each, and one is kept', async (context) => {
  const project = installed();
  const shelf = withShelf(context, project);
  const whole = await inCheckout(project, (root) => listing(project, root));
  await inCheckout(project, async (root) => {
    project.sh(`rm -r ${root}/node_modules/a`);
    assert.equal(await inCheckout(project, (other) => listing(project, other)), whole);
    assert.equal(fs.existsSync(`${root}/node_modules/a`), false);
  });
  assert.equal(fs.readdirSync(shelf).length, 1);
});

test(
  'the shelf is private, and drops what is old, too much, or for a folder that is gone',
  needsModes,
  async (context) => {
    const projects = [installed(), installed(), installed(), installed()];
    const shelf = withShelf(context, projects[0]);
    for (const project of projects) await inCheckout(project);
    assert.equal(fs.statSync(shelf).mode & 0o777, 0o700);
    const labels = () => fs.readdirSync(shelf).map((item) => `${shelf}/${item}/label.json`);
    const ownerOf = (label) =>
      projects.findIndex(({ root }) => fs.readFileSync(label, 'utf8').includes(root));
    for (const label of labels()) {
      const usedAt = Date.now() / 1000 - [15, 3, 2, 1][ownerOf(label)] * 86_400;
      fs.utimesSync(label, usedAt, usedAt);
    }
    projects[2].sh('rm -r node_modules');
    trimShelf();
    assert.deepEqual(labels().map(ownerOf).sort(), [1, 3]);
    assert.equal(trimShelf({ bytes: 15, days: 14 }), 10);
    assert.deepEqual(labels().map(ownerOf), [3]);
  },
);

test('work that a full disk stopped is done again without the shelf', async (context) => {
  const project = installed();
  withShelf(context, project);
  await inCheckout(project);
  const root = (scratch) => ({ root: scratch, trees: [] });
  const isWarm = await withWarmCache({ trees: [] }, async (scratch, cache) => {
    if (!cache) return false;
    await cache.mirror(`${project.root}/node_modules`, `${scratch}/node_modules`, root(scratch));
    throw new Error('ENOSPC: no space left on device');
  });
  assert.equal(isWarm, false);
});
