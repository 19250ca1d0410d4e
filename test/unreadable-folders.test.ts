// A project may hold a folder that its user cannot list, such as the data of a database's container.
import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { javascript } from '../src/ecosystems/javascript/index.ts';

// Root may list anything, so under root this file runs as another user.
if (process.getuid?.() === 0) process.setuid(65534);

test("a workspace's check is narrowed beside a folder that cannot be listed", (t) => {
  const root = mkdtempSync(path.join(tmpdir(), 'unreadable-'));
  const [member, locked] = [path.join(root, 'packages/cart'), path.join(root, 'data')];
  mkdirSync(member, { recursive: true });
  mkdirSync(locked, { mode: 0 });
  t.after(() => {
    chmodSync(locked, 0o700);
    rmSync(root, { recursive: true });
  });
  writeFileSync(path.join(root, 'package.json'), '{ "workspaces": ["packages/*"] }');
  writeFileSync(path.join(member, 'package.json'), '{ "scripts": { "test": "node --test" } }');

  const command = { run: 'npm test --workspaces', root, cwd: root };
  const files = [{ path: 'packages/cart/cart.test.js', names: ['adds'] }];
  assert.deepEqual(javascript.subset(command, files).words, ['--workspace=packages/cart']);
});
