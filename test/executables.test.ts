import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installedPathOf, mayExecute } from '../src/system/executables.ts';

test("a virtual environment's programs are in Scripts on Windows, and elsewhere in bin", () => {
  assert.equal(installedPathOf('pytest', 'win32'), 'Scripts/pytest.exe');
  assert.equal(installedPathOf('pytest', 'darwin'), 'bin/pytest');
});

test('only on Windows does a file run without the permission to execute', () => {
  assert.equal(mayExecute({ mode: 0o644 }, 'win32'), true);
  assert.equal(mayExecute({ mode: 0o644 }, 'linux'), false);
  assert.equal(mayExecute({ mode: 0o744 }, 'linux'), true);
});
