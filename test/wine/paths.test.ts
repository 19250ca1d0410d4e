import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { needsWine, runOnWindows } from './windows-node.ts';

test("under Windows' Node, a path is one file however it is spelt", needsWine, () => {
  assert.deepEqual(runOnWindows(path.join(import.meta.dirname, 'paths-on-windows.ts')), {
    ignoresCase: true,
    onDisk: 'config/prod.json',
    inside: Array(4).fill('config/prod.json'),
    byShortName: ['a.js', 'a.js'],
    outside: null,
    inProse: [true, true, true, true],
    sides: ['forbidden', 'forbidden', 'forbidden', 'inside'],
    respelt: [true, false, false],
    isFound: [true, false],
    renamedBack: [
      'Button.js',
      'a file has that name in another letter case. Move that away',
      '',
      'button.js',
    ],
  });
});
