// A run that nobody asked for executes old code, so it must not reach what is the user's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withVariables } from './helpers/environment.ts';
import { ADD_SUBMODULE, CONFIG, Project } from './helpers/project.ts';
import { RED } from './helpers/report.ts';

const BROKE = { edited: ['src/app.js'] };
const HELD = ['gate-contradicted', 'checkout-no-answer'];

/** The check notes each run outside the tree, with some values. The agent then breaks a test. */
async function broken({ config = {}, check = {}, note = '', before = '' } = {}) {
  const project = new Project();
  const log = project.write('../elsewhere', '');
  const run = `[ "$(pwd -P)" = ${project.root} ] || echo "ran${note}" >> ${log}; sh check.sh`;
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

test('init --try shows what fails only in a fresh checkout', () => {
  const project = new Project({ Makefile: 'test:\n\t@cat build/key\n', '.gitignore': 'build/' });
  project.write('build/key');
  assert.match(project.run('returnslip', ['init', '--try']).stdout, /build\/key[^]*fresh\.carry/);
  fs.appendFileSync(`${project.root}/${CONFIG}`, 'fresh: {carry: [build]}\n');
  assert.doesNotMatch(project.run('returnslip', ['init', '--try']).stdout, /fresh\.carry/);
});
