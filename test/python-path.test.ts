// A command that sets Python's path may import another tree's code.
import assert from 'node:assert/strict';
import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { python } from '../src/ecosystems/python/index.ts';
import { folderWith } from './helpers/folder.ts';

const root = folderWith({ 'pyproject.toml': '' });
const other = folderWith({ 'src/shop.py': '', '.venv/pyvenv.cfg': '' });

/** The only Python on PATH is called `python`, and has one folder on its path. */
async function whyForeignWith(folder: string): Promise<string | undefined> {
  const bin = folderWith({
    python: `#!/bin/sh\necho '${folder}'\n`,
    'python.cmd': `@echo ${folder}\r\n`,
  });
  chmodSync(path.join(bin, 'python'), 0o755);
  const { PATH } = process.env;
  process.env.PATH = bin;
  try {
    const tree = { root, others: [other], changed: [] };
    const command = { run: 'PYTHONPATH=lib pytest', root, cwd: root };
    return await python.ownCode.whyForeign(tree, command, undefined);
  } finally {
    process.env.PATH = PATH;
  }
}

test("another tree's code is noticed where there is no python3", async () => {
  assert.match(await whyForeignWith(path.join(other, 'src')), /would import from/);
});

test("another tree's virtual environment is not that tree's code", async () => {
  assert.equal(await whyForeignWith(path.join(other, '.venv')), undefined);
});

test('a tree that is itself a virtual environment still holds code', async () => {
  writeFileSync(path.join(other, 'pyvenv.cfg'), '');
  assert.match(await whyForeignWith(other), /would import from/);
});
