import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { linkPackages, Project, ROOT } from '../helpers/project.ts';
import { bash } from './api.ts';
import { assertVerdicts, claude, dispatch, play, returned } from './claude.ts';

test('the manifest and the marketplace pass strict validation', async () => {
  for (const file of ['plugin.json', 'marketplace.json']) {
    const output = await claude(new Project(null), [
      'plugin',
      'validate',
      '--strict',
      path.join(ROOT, '.claude-plugin', file),
    ]);
    assert.match(output, /passed/);
  }
});

test('installed from its marketplace with no build, the plugin builds itself and grades', async () => {
  const project = new Project();
  const source = project.checkOutProduct();
  await claude(project, ['plugin', 'marketplace', 'add', source]);
  await claude(project, ['plugin', 'install', 'returnslip@returnslip']);
  // The copy has no lockfile, so that the host reaches for no registry. Its packages are linked.
  linkPackages(source);
  assert.equal(fs.existsSync(path.join(source, 'dist')), false);

  const actors = {
    parent: [dispatch('w'), bash('returnslip doctor'), 'done'],
    w: [bash('echo x > new.js'), returned({ created: ['new.js'] })],
  };
  const heard = await play(project, actors, []);
  assertVerdicts(heard, 'usable complete pass accept');
  assert.match(heard.parent[2], /ok +hooks: last ran/);
});
