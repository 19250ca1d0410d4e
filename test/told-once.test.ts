// Hooks run side by side, and only one of them may tell a notice or a result.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { awaitedBy, markAwaited, takeAwaited } from '../src/store/awaited.ts';
import { Unheard } from '../src/store/unheard.ts';

function emptyRepository(t) {
  const commonDir = fs.mkdtempSync(path.join(tmpdir(), 'told-once-'));
  t.after(() => fs.rmSync(commonDir, { recursive: true }));
  return { commonDir };
}

/** Another hook deletes the file just before this one's own unlink. */
function outrun(t, take) {
  const { unlinkSync } = fs;
  const mocked = t.mock.method(fs, 'unlinkSync', (file) => {
    unlinkSync(file);
    unlinkSync(file);
  });
  syncBuiltinESMExports();
  try {
    return take();
  } finally {
    mocked.mock.restore();
    syncBuiltinESMExports();
  }
}

test('a notice goes to the hook that deletes it, and not to one that was outrun', (t) => {
  const unheard = new Unheard(emptyRepository(t), 'session');
  for (const id of ['a', 'b']) unheard.leave(id, { forPerson: 'lost work' });
  assert.equal(
    outrun(t, () => unheard.take('a')),
    undefined,
  );
  assert.equal(unheard.take('b').forPerson, 'lost work');
  assert.deepEqual(unheard.ids, []);
});

test('a result goes to the hook that deletes its mark, and not to one that was outrun', (t) => {
  const repository = emptyRepository(t);
  for (const id of ['a', 'b']) markAwaited(repository, 'parent', id);
  assert.equal(
    outrun(t, () => takeAwaited(repository, 'parent', 'a')),
    false,
  );
  assert.equal(takeAwaited(repository, 'parent', 'b'), true);
  assert.deepEqual(awaitedBy(repository, 'parent'), []);
});
