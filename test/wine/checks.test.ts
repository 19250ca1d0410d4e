import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { needsWine, runOnWindows } from './windows-node.ts';

test("under Windows' Node, cmd.exe runs only what is written for it", needsWine, () => {
  assert.deepEqual(runOnWindows(path.join(import.meta.dirname, 'checks-on-windows.ts')), {
    posix: 'not-started',
    twoLines: 'not-started',
    red: ['fail', ['test/add.js']],
    files: JSON.stringify(['a & b.js', 'test\\add.js']),
    alive: [true, false],
  });
});
