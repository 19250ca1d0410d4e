import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { writeRecordOnce } from '../src/store/files.ts';
import { renameOver } from '../src/system/replace-file.ts';
import { folderWith } from './helpers/folder.ts';

/** Has the next renames fail with these codes, as while a virus scanner has the file open. */
function refusing(t, codes) {
  const folder = folderWith({ draft: 'new', file: 'old' });
  const [draft, file] = ['draft', 'file'].map((name) => path.join(folder, name));
  const { renameSync } = fs;
  const { mock } = t.mock.method(fs, 'renameSync', (from, to) => {
    const code = codes[mock.callCount()];
    if (code) throw Object.assign(new Error(code), { code });
    renameSync(from, to);
  });
  syncBuiltinESMExports();
  t.after(() => {
    mock.restore();
    syncBuiltinESMExports();
  });
  return {
    renameOn: (platform) => renameOver(draft, file, platform),
    outcome: () => ({ tries: mock.callCount(), content: fs.readFileSync(file, 'utf8') }),
  };
}

test('on Windows, a file is replaced once the other process has closed it', (t) => {
  const { renameOn, outcome } = refusing(t, ['EPERM', 'EBUSY']);
  renameOn('win32');
  assert.deepEqual(outcome(), { tries: 3, content: 'new' });
});

for (const [situation, platform, code, tries] of [
  ['a file that stays open on Windows is given up', 'win32', 'EPERM', 25],
  ['a full disk on Windows is not tried again', 'win32', 'ENOSPC', 1],
  ['a refusal on another system is not tried again', 'linux', 'EPERM', 1],
]) {
  test(situation, (t) => {
    const { renameOn, outcome } = refusing(t, Array(100).fill(code));
    assert.throws(() => renameOn(platform), { code });
    assert.deepEqual(outcome(), { tries, content: 'old' });
  });
}

test('on a disk with no hard links, a record is still written only once', (t) => {
  const { mock } = t.mock.method(fs, 'linkSync', () => {
    throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
  });
  syncBuiltinESMExports();
  t.after(() => {
    mock.restore();
    syncBuiltinESMExports();
  });
  const file = path.join(folderWith({}), 'ending.json');
  const wins = ['first', 'second'].map((by) => writeRecordOnce(file, { version: 1, by }));
  assert.deepEqual([wins, JSON.parse(fs.readFileSync(file, 'utf8')).by], [[true, false], 'first']);
});
