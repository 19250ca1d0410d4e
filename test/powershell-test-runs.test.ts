// An agent's own test runs, where its shell is PowerShell.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandOf } from '../src/hosts/codex/calls.ts';
import { newStep } from '../src/hosts/transcripts.ts';
import { testRunIn } from '../src/observe/test-runs.ts';

const RED = 'Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 passed, 3 total';
const GREEN = 'Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total';

const resultOf = (input, output) =>
  testRunIn(newStep('shell', 'PowerShell', { shell: 'PowerShell', input, output, to: 1 }))?.result;

test('a run is read however PowerShell starts it', () => {
  for (const command of [
    '& npm test',
    '& .\\.venv\\Scripts\\python.exe -m pytest',
    '& .\\.venv\\Scripts\\Activate.ps1; pytest',
    'cd "C:\\shop\\"; npm test',
    '$env:CI = 1; npm.cmd test 2>&1 | Select-Object -Last 20',
  ]) {
    assert.deepEqual([resultOf(command, GREEN), resultOf(command, RED)], ['pass', 'fail'], command);
  }
});

test('a log that is printed, or a green excerpt, is no result', () => {
  assert.equal(resultOf('Get-Content old.log', RED), undefined);
  const onePackage = 'ok  \tshop/cart\t0.02s';
  assert.equal(resultOf('go test ./...', onePackage), 'pass');
  assert.equal(resultOf('go test ./... | Select-String ok', onePackage), 'unknown');
  assert.equal(resultOf('go test ./... | Select-Object -First 1', onePackage), 'unknown');
});

test("Codex's command is PowerShell where its first word says so", () => {
  assert.deepEqual(commandOf(['C:\\Windows\\powershell.exe', '-Command', '& npm test']), {
    input: '& npm test',
    shell: 'PowerShell',
  });
  assert.deepEqual(commandOf(['bash', '-lc', 'npm test']), { input: 'npm test' });
});
