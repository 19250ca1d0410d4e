import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { shellRules } from '../src/hosts/claude/engine.ts';
import { rescueCommand, restoreCommand } from '../src/render/findings/recovery.ts';
import { howToRun, withRunnableCommands } from '../src/render/windows-commands.ts';
import { shellWrites } from '../src/system/shell-writes.ts';

const WINDOWS = { platform: 'win32', root: 'C:\\Users\\Dana Li\\plugin' } as const;
const LAUNCHER = "node 'C:/Users/Dana Li/plugin/bin/returnslip'";
const ORDINARY_NAMES = [
  'src/a.js',
  'my file.js',
  "it's.md",
  'Dana’s; x.md',
  '$id.tsx',
  'a&b,(c).js',
];
const ODD_NAMES = ["it's $5", 'a`b', 'status=ok', 'é\u202e😀', '“a” ’b’'];

const read = (command: string) => shellWrites(command, '/r', 'PowerShell');

test('on Windows a printed command names the launcher, and elsewhere it stays', () => {
  const text = "Lost. To undo: returnslip restore a81f :/a.js :/'b c'\n`returnslip show ID` tells.";
  const shown = withRunnableCommands(text, WINDOWS);
  assert.equal(
    shown,
    `Lost. To undo: ${LAUNCHER} restore a81f :/a.js ':/b c'\n\`${LAUNCHER} show ID\` tells.`,
  );
  assert.ok(howToRun(WINDOWS)?.includes(LAUNCHER));
  for (const platform of ['linux', 'darwin'] as const) {
    assert.equal(withRunnableCommands(text, { platform, root: '/p' }), text);
    assert.equal(howToRun({ platform, root: '/p' }), undefined);
  }
  const prose = 'returnslip: `a.js` is lost, and returnslip kept it';
  assert.equal(withRunnableCommands(prose, WINDOWS), prose);
});

test("git's rescue commands are quoted for PowerShell, and only once", () => {
  const rescue = (name: string): string => {
    const work = { kind: 'submodule', name, id: 'abc' } as Parameters<typeof rescueCommand>[0];
    return withRunnableCommands(`\`${rescueCommand(work)}\``, WINDOWS);
  };
  assert.equal(rescue("it's"), '`git -C "it\'s" branch rescued-abc abc`');
  for (const name of [...ORDINARY_NAMES, ...ODD_NAMES]) {
    assert.equal(withRunnableCommands(rescue(name), WINDOWS), rescue(name));
  }
});

for (const [shell, flags, names] of [
  ['pwsh', ['-NoProfile', '-Command'], [...ORDINARY_NAMES, ...ODD_NAMES]],
  ['bash', ['-c'], ORDINARY_NAMES],
] as const) {
  const skip = spawnSync(shell, ['--version']).status !== 0 && `${shell} is not installed`;
  test(`${shell} passes on the names in a command printed for Windows`, { skip }, (context) => {
    const root = mkdtempSync(path.join(tmpdir(), "Dana O'Neil "));
    context.after(() => rmSync(root, { recursive: true }));
    mkdirSync(path.join(root, 'bin'));
    const echo = 'console.log(encodeURIComponent(JSON.stringify(process.argv.slice(2))))';
    writeFileSync(path.join(root, 'bin', 'returnslip'), echo);
    const stored = `\`${restoreCommand('12e4', [...names], true)}\``;
    const command = withRunnableCommands(stored, { platform: 'win32', root }).slice(1, -1);
    const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    const printed = execFileSync(shell, [...flags, command], { encoding: 'utf8', env });
    assert.deepEqual(JSON.parse(decodeURIComponent(printed)), [
      ...['restore', '12e4', '--graded'],
      ...names.map((name) => `:/${name}`),
    ]);
  });
}

test('on Windows a job allows PowerShell what it allows Bash', () => {
  const checks = ['npm test', '(cd a; make)'];
  const bash = shellRules(checks, 'linux');
  assert.deepEqual(bash.slice(-2), ['Bash(returnslip run-checks *)', 'Bash(npm test)']);
  assert.deepEqual(shellRules(checks, 'win32'), [
    ...bash,
    ...bash.map((rule) => rule.replace('Bash', 'PowerShell')),
  ]);
});

test("PowerShell's cmdlets, aliases and redirections write the files that they name", () => {
  for (const [command = '', ...names] of [
    ['Remove-Item -Recurse -Force src\\old -ErrorAction SilentlyContinue', 'src/old', 'src/old/'],
    ['del a.js, "b c.js"', 'a.js', 'a.js/', 'b c.js', 'b c.js/'],
    ["rm -r -fo -LiteralPath 'app\\[id].tsx'", 'app/[id].tsx', 'app/[id].tsx/'],
    ["Set-Content -Value 'x; rm y' -Encoding utf8 .\\a.js", 'a.js'],
    ["add-content 'it''s.md' text", "it's.md"],
    ["@'\nRemove-Item b.js\n'@ | Out-File -FilePath:a.js -Append", 'a.js'],
    ["(Get-Content a.js) -replace 'a', 'b' |\r\n  Set-Content `\r\n a.js", 'a.js'],
    ['New-Item -ItemType File -Path src -Name a.js', 'src/a.js'],
    ['Copy-Item -Destination b.js a.js', 'b.js', 'b.js/a.js'],
    ['Move-Item a.js lib\\', 'lib/a.js', 'a.js', 'a.js/'],
    ['Rename-Item src\\a.js -NewName b.js', 'src/b.js', 'src/a.js', 'src/a.js/'],
    ['Set-Location src; "x" >> lib\\a.js 2>$null # > b.js', 'src/lib/a.js'],
    ['if (Test-Path a.js) { Clear-Content a.js }', 'a.js'],
    ['& git.exe checkout -- src\\a.js 2>&1', 'src/a.js', 'src/a.js/'],
  ]) {
    const files = names.map((name) => path.resolve('/r', name) + (name.endsWith('/') ? '/' : ''));
    assert.deepEqual([read(command).files, read(command).mayWrite], [files, true], command);
  }
  assert.ok(read('git add -A; if ($?) { git commit -m @"\nwork\n"@ }').commits);
  assert.ok(read('git reset --hard').wipes);
});

test('PowerShell that is in doubt may have written, and names no file', () => {
  for (const command of [
    'Remove-Item $file, "$dir\\a.js", *.log, Env:CI, ~\\a.js',
    'Remove-Item $dir\\a.js; Remove-Item (Join-Path src a.js)',
    'Remove-Item a.js -WhatIf',
    'Remove-Item src -Recurse -Include *.tmp',
    'Get-ChildItem src | Remove-Item',
    'New-Item -ItemType Directory src',
    'function Clear-All { Remove-Item a.js }',
    'if ($x) { cd src }; Remove-Item a.js',
    'Write-Output "$(Remove-Item a.js)"',
    '[IO.File]::WriteAllText("a.js", "x")',
    'Remove-Item a.js; echo "open',
    '('.repeat(50_000),
    `Remove-Item ${'a'.repeat(200_000)}`,
  ]) {
    assert.deepEqual(
      [read(command).files, read(command).mayWrite],
      [[], true],
      command.slice(0, 80),
    );
  }
});

test('PowerShell that only looks around writes nothing', () => {
  const { mayWrite, reads } = read(
    'gci src | Select-Object -First 3; gc src\\a.js -Raw; git status',
  );
  assert.deepEqual([mayWrite, reads], [false, [path.resolve('/r/src/a.js')]]);
});
