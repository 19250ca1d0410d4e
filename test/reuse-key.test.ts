// Which differences of PATH keep a stored pass from being reused.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { reuseKeyOf } from '../src/checks/reuse-key.ts';
import { PLUGIN_MARKS } from '../src/contract/host-traces.ts';
import { folderWith } from './helpers/folder.ts';

const tools = folderWith({});
const pluginBin = path.join(folderWith({ [PLUGIN_MARKS[0]]: '' }), 'bin');

function keyWith(name: string, folders: string[]): string {
  const { PATH } = process.env;
  delete process.env.PATH;
  process.env[name] = folders.join(path.delimiter);
  try {
    return reuseKeyOf({ name: 'test', run: 'npm test' }, { root: tools, env: {} });
  } finally {
    delete process.env[name];
    process.env.PATH = PATH;
  }
}

for (const name of ['PATH', 'Path']) {
  test(`a plugin's folder in ${name} leaves the key as it is, and another folder changes it`, () => {
    assert.equal(keyWith(name, [tools, pluginBin]), keyWith('PATH', [tools]));
    assert.notEqual(keyWith(name, [tools, folderWith({})]), keyWith(name, [tools]));
  });
}
