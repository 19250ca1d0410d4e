// A run that nobody asked for executes old code, so it must not reach what is the user's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withVariables } from './helpers/environment.ts';
import { ADD_SUBMODULE, CONFIG, Project } from './helpers/project.ts';
import { RED } from './helpers/report.ts';
import { needs, needsSymlinks } from './helpers/tools.ts';

const BROKE = { edited: ['src/app.js'] };
const HELD = ['gate-contradicted', 'checkout-no-answer'];

/** The check notes each run outside the tree, with some values. The agent then breaks a test. */
async function broken({ config = {}, check = {}, note = '', before = '' } = {}) {
  const project = new Project();
  const log = project.write('../elsewhere', '');
  const run = `[ -d .git/returnslip ] || echo "ran${note}" >> ${log}; sh check.sh`;
  project.configure(JSON.stringify({ ...config, checks: { test: { run, ...check } } }));
  project.sh(`echo '.env*' >> .git/info/exclude; ${before || ':'}`);
  (await project.begin()).write('src/app.js', 'BUG\n');
  return Object.assign(project, { elsewhere: () => project.read(log).trim() });
}

const naming = (name) => `echo 'connect(${name})' > src/db.js; git add -A; git commit -qm db`;

for (const [name, value] of [
  ['SHOP_DB', 'postgres://localhost/shop'],
  ['SHOP_DB', '/var/lib/shop.db'],
  ['SHOP_DB', '~/shop.db'],
  ['SHOP_DB', 'C:\\data\\shop.db'],
  ['SHOP_DB', 'db.internal:5432'],
  ['SHOP_DB', 'host=db dbname=shop'],
  ['SHOP_DB', 'shop@tcp(db)/shop'],
  ['SHOP_DB_HOST', 'db'],
]) {
  test(`${name}=${value} holds the baseline back, and its value is not shown`, async (context) => {
    withVariables(context, { [name]: value });
    const project = await broken({ before: naming(name) });
    const { findings } = await project.expect(BROKE, 'resume', HELD);
    assert.match(findings[1].message, new RegExp(`through ${name}\\. .*fresh.env.*fresh.pass_env`));
    assert.ok(!findings[1].message.includes(` ${value}`));
    assert.equal(project.elsewhere(), '');
  });
}

for (const [name, value, named = name] of [
  ['SHOP_MODE', 'test'],
  ['SHOP_DB', 'data/shop.db'],
  ['SHOP_DB', 'postgres://localhost/shop', 'SHOP_DB_NAME'],
  ['NEXT_PUBLIC_API', 'https://shop.example.invalid'],
  ['GITHUB_API_URL', 'https://api.example.invalid'],
  ['JAVA_HOME', '/opt/java'],
]) {
  test(`${name}=${value} passes, in a project that names ${named}`, async (context) => {
    withVariables(context, { [name]: value });
    const project = await broken({
      before: naming(named),
      note: ` $(printenv | grep -c '^${name.slice(0, -1)}.=')`,
    });
    await project.expect(BROKE, 'resume', ['gate-contradicted']);
    assert.equal(project.elsewhere(), 'ran 1');
  });
}

test('one finding names those of the environment, of .env files, and of tools', async (context) => {
  withVariables(context, { PGHOST: 'localhost' });
  const dotenv = String.raw`printf '\357\273\277export SHOP_DB="redis://cache" # dev\r\n' > src/.env.local`;
  const project = await broken({ before: `${naming('shop_db')}; ${dotenv}` });
  const { findings } = await project.expect(BROKE, 'resume', HELD);
  assert.match(findings[1].found, /PGHOST, SHOP_DB$/);
});

test('a variable that only the old code names counts too', async (context) => {
  withVariables(context, { SHOP_DB: '/var/lib/shop.db' });
  const project = await broken({ before: naming('SHOP_DB') });
  project.sh('rm src/db.js');
  await project.expect({ ...BROKE, deleted: ['src/db.js'] }, 'resume', HELD);
});

test('pass_env sets a value from .env, and the file itself stays behind', async () => {
  const project = await broken({
    config: { fresh: { pass_env: ['SHOP_*'] } },
    before: 'printf "SHOP_DB=redis://cache\\nOTHER=1\\n" > .env',
    note: ' $SHOP_DB $OTHER$(ls .env 2>/dev/null)',
  });
  await project.expect(BROKE, 'resume', ['gate-contradicted']);
  assert.equal(project.elsewhere(), 'ran redis://cache');
});

test('a carried .env cannot undo fresh.env, and --fresh gets it whole', async () => {
  const project = await broken({
    config: { fresh: { env: { SHOP_DB: 'scratch' }, carry: ['.env'] } },
    check: { retries: 0 },
    before: 'printf "SHOP_DB=/var/lib/shop.db\\nOTHER=1\\n" > .env',
    note: ' $(. ./.env; echo $SHOP_DB $OTHER)',
  });
  await project.expect(BROKE, 'resume', ['gate-contradicted'], { fresh: true });
  assert.equal(project.elsewhere(), 'ran /var/lib/shop.db 1\nran scratch 1');
});

const UNIGNORE = ': > .git/info/exclude';
const COMMIT_DOTENV = 'git add -f .env; git commit -qm env';

for (const [how, before] of Object.entries({
  'after a line that sets nothing': String.raw`printf 'set -a\nSHOP_DB=/srv/db\n' > .env`,
  'after a tab': String.raw`printf 'export\tSHOP_DB=/srv/db\n' > .env`,
  'made of another': String.raw`printf 'DATA=/srv\nSHOP_DB=$DATA/db\n' > .env`,
  'given as a default': "echo 'SHOP_DB=${UNSET_NAME:-/srv/db}' > .env",
  'in .envrc': 'echo export SHOP_DB=/srv/db > .envrc',
  'in a .env that is not ignored': `${UNIGNORE}; echo SHOP_DB=/srv/db > .env`,
  'in an edit of a committed .env': `echo SHOP_DB=db > .env; ${COMMIT_DOTENV}; echo SHOP_DB=/srv/db > .env`,
})) {
  test(`a path ${how} holds the baseline back, and cannot undo fresh.env`, async () => {
    const setUp = { before: `${naming('SHOP_DB')}; ${before}` };
    const held = await broken(setUp);
    await held.expect(BROKE, 'resume', HELD);
    assert.equal(held.elsewhere(), '');

    const covered = await broken({
      ...setUp,
      config: { fresh: { env: { SHOP_DB: 'scratch' }, carry: ['.env*'] } },
      note: ' $(for file in .env*; do . ./$file; done; echo $SHOP_DB)',
    });
    await covered.expect(BROKE, 'resume', ['gate-contradicted']);
    assert.equal(covered.elsewhere(), 'ran scratch');
  });
}

test('a committed value, and one in a template, hold nothing back', async () => {
  const files = `echo SHOP_DB=/srv/db | tee .env.example > .env; ${COMMIT_DOTENV}; echo A=1 >> .env`;
  const project = await broken({ before: `${naming('SHOP_DB')}; ${UNIGNORE}; ${files}` });
  await project.expect(BROKE, 'resume', ['gate-contradicted']);
  assert.equal(project.elsewhere(), 'ran');
});

test('pass_env fills in the variables that a value names, and leaves other dollars', async () => {
  const project = await broken({
    config: { fresh: { pass_env: ['SHOP_*'] } },
    before: String.raw`printf 'DATA=/srv\nSHOP_DB=$DATA/db\nSHOP_KEY=pa$word\n' > .env`,
    note: ' $SHOP_DB $SHOP_KEY',
  });
  await project.expect(BROKE, 'resume', ['gate-contradicted']);
  assert.equal(project.elsewhere(), 'ran /srv/db pa$word');
});

test(
  'fresh.env wins over a committed link to a .env, whose target stays as it is',
  needsSymlinks,
  async () => {
    const project = await broken({
      config: { fresh: { env: { SHOP_DB: 'scratch' } } },
      before: `echo SHOP_DB=/srv/db > ../settings; ln -s "$PWD/../settings" .env; ${COMMIT_DOTENV}`,
      note: ' $(. ./.env; echo $SHOP_DB)',
    });
    await project.expect(BROKE, 'resume', ['gate-contradicted']);
    assert.deepEqual(
      [project.elsewhere(), project.read('.env')],
      ['ran scratch', 'SHOP_DB=/srv/db\n'],
    );
  },
);

for (const [carry, seen] of [
  [[], 'ran'],
  [['data/**'], 'ran mine'],
]) {
  test(
    `an untracked link leads no write out of the checkout, with carry: [${carry}]`,
    needsSymlinks,
    async () => {
      const project = await broken({
        config: { fresh: { carry } },
        before: 'mkdir ../data; echo mine > ../data/rows; ln -s "$PWD/../data" data',
        note: ' $(cat data/rows; echo old > data/rows)',
      });
      await project.expect(BROKE, 'resume', ['gate-contradicted']);
      assert.deepEqual([project.elsewhere(), project.read('data/rows')], [seen, 'mine\n']);
    },
  );
}

test('a command that names the tree by its whole path runs the baseline in the checkout', async () => {
  const project = new Project();
  const check = { run: `cd ${project.root} && sh check.sh`, allow_failing_baseline: true };
  project.configure(JSON.stringify({ checks: { test: check } }));
  (await project.begin()).write('src/app.js', 'BUG\n');
  const { findings } = await project.expect(BROKE, 'resume', ['gate-contradicted']);
  assert.match(findings[0].found, /passes at the baseline/);
});

test('a baseline that is only held back leaves allow_failing_baseline undecided', async () => {
  const project = await broken({ check: { allow_failing_baseline: true, fresh: false } });
  const grade = await project.expect(BROKE, 'review', ['gate-clouded', 'checkout-no-answer']);
  assert.deepEqual([grade.gate, project.elsewhere()], ['unchecked', '']);
});

/** A project that is red already, and has version 1 of a package installed. */
async function redWithPackage(script = ':') {
  const project = new Project();
  project.write('src/app.js', 'BUG\n');
  project.write('package.json', '{"dependencies": {"rates": "1"}}');
  project.write('node_modules/rates/package.json', '{"version": "1"}');
  project.sh(`echo node_modules/ >> .gitignore; git add -A; git commit -qm red; ${script}`);
  project.configure('checks: {test: {run: sh check.sh, allow_failing_baseline: true}}');
  return project.begin();
}

test('an old failure is not excused after an upgrade, or after a package was added', async () => {
  const project = await redWithPackage();
  const claims = { edited: ['package.json'], ...RED };
  project.write('package.json', '{"dependencies": {"rates": "1", "tax": "1"}}');
  project.write('node_modules/tax/package.json', '{}');
  assert.equal((await project.grade(claims)).gate, 'fail');
  project.write('package.json', '{"dependencies": {"rates": "2"}}');
  const grade = await project.grade(claims);
  assert.equal(grade.gate, 'fail');
  assert.match(JSON.stringify(grade.findings), /cannot be run as it was.*package.json/);
});

const SITE = '.venv/lib/python3.12/site-packages';
const WITH_ENVIRONMENT = `echo .venv/ >> .git/info/exclude; mkdir -p ${SITE}; : > .venv/pyvenv.cfg`;
const UPDATE_RATES = 'echo {} > node_modules/rates/package.json';

for (const [what, before, work, gate] of [
  ['npm update, with no lockfile', ':', UPDATE_RATES, 'fail'],
  ['npm ci', 'echo {} > package-lock.json; git add .; git commit -qm lock', UPDATE_RATES, 'pass'],
  ['pip install -U', WITH_ENVIRONMENT, `mkdir ${SITE}/rates-2.dist-info`, 'fail'],
  [
    'pip install -e',
    WITH_ENVIRONMENT,
    `mkdir ${SITE}/shop-1.dist-info; : > ${SITE}/shop-1.dist-info/direct_url.json`,
    'pass',
  ],
  [
    'cargo update, with an ignored lockfile',
    'echo Cargo.lock | tee Cargo.lock >> .git/info/exclude',
    'echo 2 > Cargo.lock',
    'fail',
  ],
]) {
  test(`an old failure is ${gate === 'fail' ? 'not ' : ''}excused after ${what}`, async () => {
    const project = await redWithPackage(before);
    project.sh(`${work}; echo x > notes.md`);
    assert.equal((await project.grade({ created: ['notes.md'] })).gate, gate);
  });
}

test("a break is not excused because carry brings the agent's build into the baseline", async () => {
  const project = new Project();
  project.sh('echo dist/ >> .git/info/exclude; mkdir -p dist/.cache; cp src/app.js dist/');
  const run = 'cp dist/app.js src/built.js; sh check.sh; code=$?; rm src/built.js; exit $code';
  const checks = { test: { run, allow_failing_baseline: true } };
  project.configure(JSON.stringify({ checks, fresh: { carry: ['dist/**'] } }));
  await project.begin();
  project.sh('echo BUG | tee src/app.js > dist/app.js');
  assert.equal((await project.grade({ edited: ['src/app.js'] })).gate, 'fail');

  project.sh('git commit -qam red');
  await project.begin();
  project.sh('echo x | tee notes.md > dist/.cache/index');
  await project.expect({ created: ['notes.md'] }, 'accept', ['gate-red']);
});

test('it is excused where the manifest changed and nothing was installed', async () => {
  const project = await redWithPackage();
  project.write('package.json', '{"dependencies": {"rates": "2"}}');
  await project.expect({ edited: ['package.json'] }, 'accept', ['gate-red']);
});

test('nor is it excused after a submodule changed, though an untouched one is no bar', async () => {
  const project = await redWithPackage(ADD_SUBMODULE);
  project.write('notes.md');
  await project.expect({ created: ['notes.md'] }, 'accept', ['gate-red']);
  project.write('lib/a.txt', 'b\n');
  assert.equal(
    (await project.grade({ created: ['notes.md'], edited: ['lib/a.txt'] })).gate,
    'fail',
  );
});

test('init writes the names under fresh, commented out, and --try tells of them', () => {
  const project = new Project({ Makefile: 'test:\n\t@test -n "$$SHOP_DB"\n' });
  const env = { ...process.env, SHOP_DB: 'postgres://shop:made-up@db/shop' };
  const { stdout } = project.run('returnslip', ['init', '--try'], { env });
  assert.match(stdout, /through SHOP_DB/);
  assert.match(project.read(CONFIG), /^# fresh:\n# {3}env:\n# {5}SHOP_DB: /m);
  assert.doesNotMatch(stdout + project.read(CONFIG), /made-up/);

  project.write(CONFIG, project.read(CONFIG).replace(/^# (?=fresh| )/gm, ''));
  assert.doesNotMatch(project.run('returnslip', ['init', '--try'], { env }).stdout, /SHOP_DB/);
});

test('init --try shows what fails only in a fresh checkout', needs('make -v'), () => {
  const project = new Project({ Makefile: 'test:\n\t@cat build/key\n', '.gitignore': 'build/' });
  project.write('build/key');
  assert.match(project.run('returnslip', ['init', '--try']).stdout, /build\/key[^]*fresh\.carry/);
  fs.appendFileSync(`${project.root}/${CONFIG}`, 'fresh: {carry: [build]}\n');
  assert.doesNotMatch(project.run('returnslip', ['init', '--try']).stdout, /fresh\.carry/);
});
