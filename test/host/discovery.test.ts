import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AUDIT,
  DISCOVERY,
  INDEX,
  INDEX_TEXT,
  SIDECAR,
  decided,
  found,
} from '../helpers/artifact.ts';
import { Project } from '../helpers/project.ts';
import { bash, tool } from './api.ts';
import { assertVerdicts, dispatch, play, returned } from './claude.ts';

test('an exploration is graded, audited by a verifier that cannot edit, and stamped', async () => {
  const project = new Project();
  const write = (name, content) => tool('Write', { file_path: `${project.root}/${name}`, content });
  const heard = await play(project, {
    parent: [
      tool('Skill', { skill: 'returnslip:explore', args: 'How does it start?' }),
      dispatch('e', { type: 'returnslip:explorer', brief: DISCOVERY }),
      dispatch('v', { type: 'returnslip:verifier', brief: AUDIT }),
      ({ parent }) => bash(`returnslip stamp ${/dispatch=(\w+)/.exec(parent.at(-1))[1]}`),
      'done',
    ],
    e: [
      [write(INDEX, INDEX_TEXT), write(SIDECAR, 'See src/app.js:1.\n'), write('src/notes.md', 'x')],
      returned(found(), 'explore-method'),
    ],
    v: [
      write(SIDECAR, 'mended'),
      returned(decided('partial', { C1: 'PASS', C2: 'FAIL' }), 'verify-method'),
    ],
  });
  assert.match(heard.parent[1], /The question: How does it start\?/);
  assert.match(heard.e[1], /src\/notes\.md is outside your fence/);
  assertVerdicts(heard, 'usable complete unchecked accept', 'usable partial unchecked review');
  assert.equal(project.read(SIDECAR), 'See src/app.js:1.\n');
  assert.equal(project.read(INDEX), INDEX_TEXT.replace('pending', 'partial'));
});
