import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { runCheck } from '../src/checks/run.ts';
import { parseConfig } from '../src/settings/config.ts';
import { chooseShell } from '../src/system/shell-choice.ts';
import { findWindowsSh } from '../src/system/windows-sh.ts';

const onWindows = (given, sh?) => chooseShell(given, { platform: 'win32', findSh: () => sh });
const POSIX_ONLY = { skip: process.platform === 'win32' };

test('a command in POSIX syntax runs in sh on Windows, and never in cmd.exe', () => {
  for (const command of [
    'node build.js ; node --test',
    'node build.js;node --test',
    'CI=1 node --test',
    'npm run build && CI=1 npm test',
    'npm run build\nnpm test',
    'git diff --check "$RETURNSLIP_BASE"',
    "node -e 'process.exit(1)'",
    "node -e'process.exit(1)'",
    'node build.js;./test.sh',
    'node build.js;.venv/bin/pytest',
    './gradlew test',
    'node_modules/.bin/jest',
    '! git grep TODO',
    'npm test >/dev/null',
    "echo 'process.exit(1)' | node",
    "echo 'ok'; npm test",
    'for f in *.js; do node --check $f; done',
    "sh -c 'npm test'",
    'npm test # all of them',
    'java -cp out Build; npm test',
    "date +%Y%m%d; printf '%NAME%a\\n'",
    `scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT`,
  ]) {
    assert.equal(onWindows({ command }, 'sh.exe').shell, 'sh', command);
    assert.match(onWindows({ command }).refusal, /Install Git for Windows/, command);
  }
});

test('a command that works in cmd.exe stays there', () => {
  for (const command of [
    'npm run build && npm test\n',
    'gradlew test',
    'gradlew test --tests shop.*',
    'del *.tmp && npm test',
    'test.bat *.js',
    'dotnet test /p:Include=Shop.*',
    'npx eslint --ext .js;.ts',
    'set PATH=C:\\Program Files\\Go\\bin;%PATH%; && go test',
    'path tools;%PATH% && npm test',
    'set TAGS=a;b&& npm test',
    'java -cp target\\classes Outer$Inner',
    'mvn test -Dtest=Outer$Inner',
    'php -r "$status = 0; exit($status);"',
    'powershell -File test.ps1 -Confirm:$false',
    ".venv\\Scripts\\pytest && echo 'ok'",
    "gradlew test || echo 'it failed; see above' && exit 1",
    'set CI=1&& php -r "$status = 0; exit($status);"',
    'powershell -NoProfile -Command Invoke-Pester; exit $LASTEXITCODE',
    'cd packages/web && npx eslint src/**/*.ts',
    '.venv\\Scripts\\pytest.exe -q',
    'node --test test\\*.js',
    'set CI=1&& npm test',
    'set PATH=tools;%PATH% && npm test',
    'git diff --check %RETURNSLIP_BASE%',
    'cmd /c "eslint --ext js;ts"',
    'java -cp lib/a.jar;out Main',
    'dotnet test /p:A=1;B=2',
    `node -e "require('./a'); process.exit(0)"`,
    'powershell -Command "$r = Invoke-Pester; exit $r.FailedCount"',
    "for /f %f in ('git ls-files') do node --check %f",
  ]) {
    assert.deepEqual(onWindows({ command }, 'sh.exe'), {
      shell: 'cmd',
      command: command.trim(),
      env: {},
    });
  }
});

test('a pattern or a Unix program takes sh only if there is one', () => {
  for (const command of [
    'node --test test/*.js',
    'git ls-files | wc -l',
    "npm test && echo 'ok'",
  ]) {
    assert.equal(onWindows({ command }, 'sh.exe').shell, 'sh');
    assert.equal(onWindows({ command }).shell, 'cmd');
  }
});

test('a command in both syntaxes does not start, unless the check chooses', () => {
  const command = 'node tools\\build.js ; node --test';
  assert.match(onWindows({ command }, 'sh.exe').refusal, /mixes/);
  for (const shell of ['sh', 'cmd']) {
    assert.equal(onWindows({ command, shell }, 'sh.exe').shell, shell);
  }
  assert.throws(() => parseConfig('checks: {a: {run: b, shell: fish}}'), /shell/);
});

test('cmd.exe is not given a step that it would skip', () => {
  for (const command of [
    'set CI=1; npm test',
    'set CI=1;npm test',
    'set PATH=tools; npm test',
    'powershell -File tools\\build.ps1 ; npm test',
    'node tools\\check.js $RETURNSLIP_BASE',
  ]) {
    assert.match(onWindows({ command }, 'sh.exe').refusal, /mixes/, command);
  }
});

test('cmd.exe is given nothing that it would cut short', () => {
  const files = Array.from({ length: 200 }, (_, at) => `src/${'a'.repeat(50)}${at}.js`);
  const lint = { command: 'eslint {files}', files };
  assert.match(onWindows({ command: 'a\nb', shell: 'cmd' }).refusal, /first line/);
  assert.match(onWindows(lint).refusal, /too long for cmd.exe/);
  assert.equal(onWindows(lint, 'sh.exe').shell, 'sh');
  const more = { ...lint, files: [...files, ...files, ...files] };
  assert.match(onWindows(more, 'sh.exe').refusal, /too long for Windows/);
  assert.match(onWindows({ ...lint, words: ['a" & exit 0'] }).refusal, /quote/);
  assert.equal(onWindows({ ...lint, files: ['%OS%.js'] }, 'sh.exe').shell, 'sh');
  assert.equal(onWindows({ ...lint, files: ['100%.js', 'a%20b%20c.js'] }).shell, 'cmd');
  assert.deepEqual(onWindows({ ...lint, files: ['src/a&b.js'] }), {
    shell: 'cmd',
    command: 'eslint "%RETURNSLIP_FILE_0%"',
    env: { RETURNSLIP_FILE_0: 'src\\a&b.js' },
  });
});

test("Windows' sh gets each file as one argument, and keeps the status", POSIX_ONLY, () => {
  const files = ['a b.js', "it's.js", 'app/[id].js', '$(exit).js'];
  const start = onWindows({ command: "printf '%s\\n' {files}\nexit 3", files }, '/bin/sh');
  const [program, ...args] = start.command;
  const { stdout, status } = spawnSync(program, args, { env: start.env, encoding: 'utf8' });
  assert.deepEqual([stdout, status], [`${files.join('\n')}\n`, 3]);
});

test('a check for cmd.exe does not start on another system', POSIX_ONLY, async () => {
  const { checks } = parseConfig('checks: {a: {run: exit 0, shell: cmd}}');
  const run = await runCheck({ root: process.cwd(), env: {} }, { name: 'a', ...checks.a }, {});
  assert.equal(run.result, 'not-started');
  assert.match(run.ending, /only Windows/);
});

test('sh is found beside git, or where Git for Windows installs itself', () => {
  const disk = [
    ...['D:\\Git\\cmd\\git.exe', 'D:\\Git\\mingw64\\bin\\git.exe', 'D:\\Git\\bin\\sh.exe'],
    ...['D:\\Git\\usr\\bin\\sh.exe', 'C:\\Apps\\Git\\bin\\sh.exe', 'sh.exe'],
  ];
  const find = (env) => findWindowsSh(env, (file) => disk.includes(file));
  assert.equal(find({ PATH: 'C:\\Windows;"D:\\Git\\cmd\\"' }), 'D:\\Git\\bin\\sh.exe');
  assert.equal(find({ PATH: 'D:\\Git\\usr\\bin;D:\\Git\\mingw64\\bin' }), 'D:\\Git\\bin\\sh.exe');
  assert.equal(find({ ProgramFiles: 'C:\\Apps' }), 'C:\\Apps\\Git\\bin\\sh.exe');
  assert.equal(find({ PATH: '.;;C:\\Windows' }), undefined);
});
