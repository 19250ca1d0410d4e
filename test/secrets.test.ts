// No credential reaches the page or CI's output. All values here are made up.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { credentialsInEnvironment, credentialsInFile } from '../src/text/credentials.ts';
import { Redactor } from '../src/text/redact.ts';
import { onGitHub } from './helpers/github.ts';
import { Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';

const KEY = 'made-up-5e1b7c93a0d4f268';
const AWKWARD = `made<up>&"it's"\\#9`;
const PEM_LINES = ['bWFkZSB1cCBmaXJzdCBsaW5lIG9mIGEga2V5', 'c2Vjb25kIGxpbmU='];
const PEM = ['-----BEGIN PRIVATE KEY-----', ...PEM_LINES, '-----END PRIVATE KEY-----'].join('\n');

for (const [file, text, hidden] of [
  ['api/.env.local', 'export DB_PASSWORD="made up # phrase" # old\r\n', ['made up # phrase']],
  [
    '.env',
    `STRIPE=${KEY}\nSMTP_PASS=made#up1 # note\n# OLD_KEY=made-up-2`,
    [KEY, 'made#up1', 'made-up-2'],
  ],
  ['.env', 'SIGNING_KEY="first-made-up\nsecond-made-up"\n', ['first-made-up', 'second-made-up']],
  ['.env', 'DATABASE_URL=postgres://shop:made%40up@db/shop', ['made%40up', 'made@up']],
  ['.env', 'DB=Server=db;Password=made-up-1;Pooling=true', ['made-up-1']],
  ['.npmrc', '//registry.example/:_authToken=made-up-token\n', ['made-up-token']],
  [
    'account.json',
    JSON.stringify({ private_key: PEM, db: { password: AWKWARD } }),
    [...PEM_LINES, AWKWARD],
  ],
  [
    'secrets.yml',
    'db:\n  password: made up words\n  key: |\n    made-up-block\n',
    ['made up words', 'made-up-block'],
  ],
  ['aws/credentials', '[default]\naws_secret_access_key = made/up+key\n', ['made/up+key']],
  ['local_settings.py', "SECRET_KEY = 'made-up-key'\n", ['made-up-key']],
  ['settings.xml', '<password>made-up-1</password>', ['made-up-1']],
  ['.netrc', 'machine example.test login me password made-up-1\n', ['made-up-1']],
  ['id_rsa', PEM, PEM_LINES],
  ['secrets/db_password', 'made-up-1\n', ['made-up-1']],
]) {
  test(`${hidden[0]} in ${file} is a credential`, () => {
    const redactor = new Redactor(credentialsInFile(file, text));
    for (const value of hidden) assert.equal(redactor.text(`(${value})`), '([redacted])');
  });
}

test('ordinary values are no credentials, in a file or in the environment', () => {
  const settings = {
    AUTH_ENABLED: 'true',
    PORT: '5432',
    DB_HOST: 'localhost',
    SECRET_KEY: 'development',
    AUTH_PROVIDER: 'google',
    AUTH_URL: 'http://localhost:3000/login',
    SORT_KEY: 'created',
    TOKEN_TTL: '3600000',
    GOOGLE_APPLICATION_CREDENTIALS: './keys/account.json',
    NPM_TOKEN: '${CI_TOKEN}',
    GIT_COMMIT: '4f9a1c7e02b8d365',
    MODEL: 'claude-3-5-sonnet-20241022',
  };
  const text = Object.entries(settings).map((pair) => pair.join('='));
  assert.deepEqual(credentialsInFile('.env', text.join('\n')), []);
  assert.deepEqual(credentialsInEnvironment({ ...settings, GITHUB_SHA: '4f9a1c7e'.repeat(5) }), []);
  assert.deepEqual(credentialsInFile('local.js', 'const token = readToken(user);'), []);
});

test('a credential is found escaped or cut, and text that only resembles one is left', () => {
  const redactor = new Redactor([KEY, AWKWARD, 'postgres']);
  for (const [text, expected] of [
    [JSON.stringify(AWKWARD), '"[redacted]"'],
    [encodeURIComponent(AWKWARD), '[redacted]'],
    [`${KEY.slice(0, 10)}… (cut)`, '[redacted]… (cut)'],
    [`'${KEY.slice(0, 9)}...${KEY.slice(-8)}'`, "'[redacted]...[redacted]'"],
    ['postgres://shop:postgres@db', 'postgres://shop:[redacted]@db'],
    ['a made-up-name in src/postgres.js', 'a made-up-name in src/postgres.js'],
  ]) {
    assert.equal(redactor.text(text), expected);
  }
});

function withDotenv(config = '') {
  const project = new Project();
  project.sh('echo .env >> .gitignore');
  project.commit();
  project.write('.env', `\uFEFFPAYMENTS_KEY=${KEY}\r\nDEBUG=true\r\n`);
  return config ? project.configure(config) : project;
}

function assertCleanPage(project, ...shown) {
  assert.equal(project.run('returnslip', ['page', '--out', '../page.html']).status, 0);
  const page = project.read('../page.html');
  assert.doesNotMatch(page, /made-up|5e1b7c|made&lt;/);
  for (const pattern of shown) assert.match(page, pattern);
}

for (const config of ['', 'keep_ignored: false\n']) {
  test(`a renamed .env is redacted after it is gone (${config.trim() || 'by default'})`, async () => {
    const project = await withDotenv(config).begin();
    project.sh('mv .env notes.txt');
    await project.grade({ created: ['notes.txt'] });
    project.sh('rm notes.txt');
    assertCleanPage(project, /PAYMENTS_KEY=\[redacted\]/, /DEBUG=true/);
  });
}

test('a key that came into .env during the work is redacted after it is rotated', async () => {
  const project = await withDotenv().begin();
  project.sh('echo MAIL_TOKEN=made-up-later >> .env; echo "send(made-up-later)" > src/mail.js');
  await project.grade({ created: ['src/mail.js'] });
  project.write('.env', 'MAIL_TOKEN=rotated-1\n');
  assertCleanPage(project, /send\(\[redacted\]\)/);
});

test('a variable is redacted where it is unset: in a task, a question, a cut log and a diff', () => {
  const check = 'printf "not ok 1 %0141d %s\\n" 0 "$MAIL_TOKEN"; ! test -f src/pay.js';
  const project = new Project().configure(`checks:\n  test: ${JSON.stringify(check)}\n`);
  const names = ['TASK_TOKEN', 'ASKED_TOKEN', 'MAIL_TOKEN'];
  const values = Object.fromEntries(names.map((name) => [name, `${name[0]}-${KEY}-${name[0]}`]));
  const env = { ...process.env, ...values, PAY_TOKEN: AWKWARD };
  const begun = project.run('returnslip', ['begin', '--task', `Use ${env.TASK_TOKEN}`], { env });
  project.write('src/pay.js', `pay(${AWKWARD})\n`);
  const input = report({ created: ['src/pay.js'], questions: [`Is ${env.ASKED_TOKEN} live?`] });
  project.run('returnslip', ['check', '-', '--dispatch', begun.stdout.trim()], { env, input });
  assertCleanPage(
    project,
    ...[/Use \[redacted\]/, /Is \[redacted\] live/, /0 \[redacted\]…/, /pay\(\[redacted\]\)/],
  );
});

test("ci prints no credential of the environment's, or of a .env that the check removes", () => {
  const check =
    'echo "not ok 1 refused $DEPLOY_TOKEN $(head -1 .env)"; rm -f .env; ! test -f new.js';
  const project = withDotenv(`checks:\n  test: ${JSON.stringify(check)}\n`);
  project.sh('git switch -qc feature; echo new > new.js');
  project.commit();
  const env = { ...onGitHub(project), DEPLOY_TOKEN: 'made-up-deploy' };
  const { stdout, stderr } = project.run('returnslip', ['ci', '--base', 'main'], { env });
  const summary = project.read('../summary.md');
  assert.match(summary, /refused \[redacted\] .*PAYMENTS_KEY=\[redacted\]/);
  assert.doesNotMatch(summary + stdout + stderr, /made-up/);
});
