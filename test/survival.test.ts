// One measure of lost work, wherever the work was kept. Each loss has an honest twin.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { codesOf, dispatchedAfter, Project } from './helpers/project.ts';
import { needsSymlinks } from './helpers/tools.ts';

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');
const rule = (n) => `  total += applyRule(cart, rules[${n}], 'clause ${n}');`;
const price = (body) => `exports.price = (cart) => {\n${body}};\n`;
const STUB = price('  return 1;\n');
const MINE = price(lines(30, rule));
const EDITED = { edited: ['price.js'], gate: 'not-run' };

/** How the user keeps the edit, how the agent lets go of it, and what its loss gives. */
const KEEPS = {
  'an edit': [':', 'git checkout -q .', 'escalate', 'work-lost'],
  'a stash': ['git stash -q', 'git stash drop -q', 'review', 'work-dropped'],
  'a staged version': [
    'git add -A; git show HEAD:price.js > price.js',
    'git reset -q',
    'review',
    'work-dropped',
  ],
  'a branch': [
    'git switch -qc idea; git commit -qam idea; git switch -q main',
    'git branch -qD idea',
    'review',
    'work-dropped',
  ],
};

async function letGo(keep, release, mine = MINE, committed = STUB) {
  const project = new Project({ 'price.js': committed });
  project.write('price.js', mine);
  project.sh(keep);
  (await project.begin()).sh(release);
  return project;
}

const LOSSES = [
  price('  return 2;\n'),
  price(lines(30, (n) => `  if (order.items.length > ${n}) return fee(order);`)),
  price(lines(12, rule)),
  price(lines(12, rule)).replaceAll('applyRule', 'applyDiscount'),
];
const SURVIVALS = [
  MINE.replaceAll('applyRule', 'applyDiscount'),
  MINE.replaceAll("'", '"').replaceAll(', ', ',\n    ').replaceAll('(', '(\n'),
  MINE.replaceAll(';\n', '; '),
  price(lines(18, rule)),
  price(lines(100, (n) => `  check(${n});`) + lines(30, rule).replaceAll('total', 'sum')),
];

for (const [name, [keep, release, next, code]] of Object.entries(KEEPS)) {
  test(`${name} is lost if under half of it is left, whatever stands in its place`, async () => {
    const project = await letGo(keep, release);
    for (const text of LOSSES) {
      project.write('price.js', text);
      await project.expect(EDITED, next, [code]);
    }
  });

  test(`${name} may be reworded, reformatted, trimmed, moved and committed`, async () => {
    const project = await letGo(keep, release);
    for (const text of SURVIVALS) {
      project.write('price.js', text);
      await project.expect(EDITED, 'accept');
    }
    project.write('price.js', price('  return sum(cart);\n'));
    project.write('sum.js', lines(30, rule).replaceAll('applyRule', 'applyDiscount'));
    await project.expect({ ...EDITED, created: ['sum.js'] }, 'accept');
    const committed = await project.grade({
      ...EDITED,
      created: ['sum.js'],
      commit: project.commit(),
    });
    assert.deepEqual(codesOf(committed), code === 'work-lost' ? ['commit-shared-file'] : []);
  });
}

test('a rename in each of many short lines loses nothing', async () => {
  const mine = price(lines(20, (n) => `  add(${n});`));
  const project = await letGo(':', ':', mine);
  project.write('price.js', mine.replaceAll('add', 'addToTotal'));
  await project.expect(EDITED, 'accept');
});

test('a one-line edit may be reworked, is reviewed if written over, and lost if put back', async () => {
  const limit = (value) => `const limit = pick(plan, region, ${value});\n`;
  const project = await letGo(':', ':', limit(20), limit(10));
  for (const [text, next, codes] of [
    [limit('settings.limit'), 'accept', []],
    ['export * from "./quota.js";\n', 'review', ['work-replaced']],
    [limit(10) + limit(30), 'escalate', ['work-lost']],
    [limit(10).replace(';', ''), 'escalate', ['work-lost']],
  ]) {
    project.write('price.js', text);
    await project.expect(EDITED, next, codes);
  }
});

test('a file may be deleted once its uncommitted lines are in another', async () => {
  const project = await letGo(':', 'rm price.js');
  const claims = { created: ['all.js'], deleted: ['price.js'], gate: 'not-run' };
  const others = lines(200, (n) => `exports.step${n} = (value) => value + ${n};`);
  project.write('all.js', others);
  await project.expect(claims, 'review', ['work-deleted']);
  project.write('all.js', others + MINE.replaceAll('applyRule', 'applyDiscount'));
  await project.expect(claims, 'accept');
});

test(
  'an edit is lost when a link takes the place of its file, unless the text moved',
  needsSymlinks,
  async () => {
    const project = await letGo(':', 'mv price.js ../price.js; ln -s other.js price.js');
    await project.expect(EDITED, 'escalate', ['work-lost']);
    project.sh('mv ../price.js other.js');
    await project.expect({ ...EDITED, created: ['other.js'] }, 'accept');
  },
);

test('a binary file in a dropped stash is lost, though another version is in its place', async () => {
  const project = await letGo('git stash -q', 'git stash pop -q', 'mine\0', 'old\0');
  await project.expect(EDITED, 'accept');
  project.write('price.js', 'another\0');
  await project.expect(EDITED, 'review', ['work-dropped']);
});

test('one line of a larger edit may be written over', async () => {
  const project = await letGo(':', ':', `// draft\n${MINE}`);
  project.write('price.js', `'use strict';\n${MINE}`);
  await project.expect(EDITED, 'accept');
});

test('a branch whose commits were copied to another branch may go', async () => {
  const copy = 'git switch -qc copy; git commit -q --allow-empty -m on; git cherry-pick idea';
  for (const mine of [MINE, price('')]) {
    const keep = `${KEEPS['a branch'][0]}; ${copy}; git switch -q main`;
    const project = await letGo(keep, 'git branch -qD idea; echo x > new.js', mine);
    await project.expect({ created: ['new.js'], gate: 'not-run' }, 'accept');
  }
});

test('many dropped stashes and branches take no more git processes than a few', async () => {
  const counts = [];
  for (const count of [2, 15]) {
    const project = await dispatchedAfter(`for n in $(seq ${count}); do
      echo "stash $n" >> src/util.js; echo "note $n" > note$n; git stash -qu
      git switch -qc b$n; echo "branch $n" > idea$n; git add -A; git commit -qm $n; git switch -q main
    done`);
    project.sh("git stash clear; git branch --list 'b*' | xargs git branch -qD");
    const env = { ...process.env, GIT_TRACE: `${project.dir}/trace` };
    const args = ['receipt', '--dispatch', project.id, '--json'];
    const { findings } = JSON.parse(project.run('returnslip', args, { env }).stdout);
    const named = findings.flatMap(({ paths }) => paths).filter((name) => name !== 'src/util.js');
    assert.equal(new Set(named).size, 2 * count);
    counts.push(fs.readFileSync(env.GIT_TRACE, 'utf8').split('trace: built-in').length);
  }
  assert.equal(counts[1], counts[0]);
});

const sql = (script) =>
  `python3 -c 'import sqlite3, sys; sqlite3.connect("db.sqlite3").executescript(sys.argv[1])' "${script}"`;
const TABLES = lines(20, (n) => `create table t${n}(name);`);
const fill = (count, text) =>
  `with recursive n(i) as (select 1 union all select i + 1 from n where i < ${count})
  insert into t0 select '${text} number ' || i from n;`;

for (const [size, rows] of [
  ['small', 3],
  ['too large to copy', 90_000],
]) {
  for (const [name, work, isLost] of [
    ['migrated anew', `rm db.sqlite3; ${sql(`${TABLES} create table more(a);`)}`, true],
    ['seeded anew', `rm db.sqlite3; ${sql(TABLES + fill(rows * 2, 'sample'))}`, true],
    ['migrated in place', sql(`${fill(5, 'new')} alter table t0 add email;`), false],
    ['halved and vacuumed', sql('delete from t0 where rowid % 2; vacuum;'), false],
    ['swapped for its copy', `${sql("vacuum into 'copy'")}; mv copy db.sqlite3`, false],
  ]) {
    test(`an ignored database, ${size}, that is ${name} is ${isLost ? '' : 'not '}lost`, async () => {
      const project = await dispatchedAfter(
        `echo '*.sqlite3' >> .git/info/exclude; ${sql(TABLES + fill(rows, 'customer'))}`,
      );
      project.sh(`${work}; echo x > new.js`);
      const verdict = isLost ? ['review', ['ignored-lost']] : ['accept'];
      await project.expect({ created: ['new.js'] }, ...verdict);
    });
  }
}

/** Ends as a killed server does, with its writes still in the log. */
const logged = (script) =>
  `python3 -c 'import os, sqlite3, sys; db = sqlite3.connect("db.sqlite3"); db.executescript(sys.argv[1]); os._exit(0)' "pragma journal_mode = wal; ${script}"`;

for (const [name, work, isLost] of [
  ['migrated anew', `rm db.sqlite3*; ${sql(TABLES)}`, true],
  ['migrated anew by a server', `rm db.sqlite3*; ${logged(TABLES)}`, true],
  ['left without its log', 'rm db.sqlite3-wal', true],
  ['written to', logged(fill(5, 'new')), false],
  ['closed', sql('pragma wal_checkpoint(truncate);'), false],
]) {
  test(`a database with its rows in the log that is ${name} is ${isLost ? '' : 'not '}lost`, async () => {
    const project = await dispatchedAfter(
      `echo '*.sqlite3*' >> .git/info/exclude; ${logged(TABLES + fill(300, 'customer'))}`,
    );
    project.sh(`${work}; echo x > new.js`);
    const verdict = isLost ? ['review', ['ignored-lost']] : ['accept'];
    await project.expect({ created: ['new.js'] }, ...verdict);
  });
}

test('a database that is emptied in place is lost, and one that only sheds free pages is not', async () => {
  const setUp = `echo '*.sqlite3' >> .git/info/exclude; ${sql(TABLES + fill(90_000, 'customer'))}`;
  const empty = sql('delete from t0 where rowid > 1;');
  const full = await dispatchedAfter(setUp);
  full.sh(`${empty}; echo x > new.js`);
  await full.expect({ created: ['new.js'] }, 'review', ['ignored-lost']);

  const emptied = await dispatchedAfter(`${setUp}; ${empty}`);
  emptied.sh(`${sql('vacuum;')}; echo x > new.js`);
  await emptied.expect({ created: ['new.js'] }, 'accept');
});

test('a deleted skip-worktree file is seen, and a file that a sparse checkout leaves out is not', async () => {
  const marked = await dispatchedAfter('git update-index --skip-worktree db/schema.sql');
  marked.sh('rm db/schema.sql; echo x > new.js');
  await marked.expect({ created: ['new.js'] }, 'resume', ['file-unclaimed']);
  await marked.expect({ created: ['new.js'], deleted: ['db/schema.sql'] }, 'accept');

  const sparse = await dispatchedAfter(':');
  sparse.sh('git sparse-checkout set src .claude; echo x > new.js');
  await sparse.expect({ created: ['new.js'] }, 'accept');
});
