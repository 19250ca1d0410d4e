import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project } from '../helpers/project.ts';
import { bash, tool } from './api.ts';
import { assertVerdicts, dispatch, play, returned, when } from './claude.ts';

test('a background worker gets no false alarm beside a committing parent and a sibling', async () => {
  const project = new Project();
  // The host writes a transcript a moment after the fact, and until then a change has no owner.
  const isOnRecord = (command) =>
    project.sh(`grep -rlF '${command}' ../home/.claude/projects || :`) !== '';
  const allAreDone = ({ parent, a, b }) =>
    parent.length >= 4 &&
    a?.length >= 2 &&
    b?.length >= 2 &&
    ['/src/a.js', '/src/b.js', 'git add db'].every(isOnRecord);
  const writes = (name) => tool('Write', { file_path: `${project.root}/${name}`, content: 'x\n' });
  const heard = await play(project, {
    parent: [
      [dispatch('a', { background: true }), dispatch('b', { background: true })],
      when(({ a, b }) => a && b, writes('parent.md')),
      bash('echo more >> db/schema.sql && git add db && git commit -m "Extend the schema"'),
      'done',
    ],
    a: [writes('src/a.js'), when(allAreDone, returned({ created: ['src/a.js'] }))],
    b: [writes('src/b.js'), when(allAreDone, returned({ created: ['src/b.js'] }))],
  });
  assertVerdicts(heard, 'usable complete pass accept', 'usable complete pass accept');
  assert.equal(project.sh('git log -1 --format=%s'), 'Extend the schema');
});

test('a reverted edit is escalated, and the command in the verdict restores it', async () => {
  const project = new Project();
  project.write('src/util.js', 'hours of work\n');
  const hasVerdict = ({ parent }) => /`[^`\n]+ restore /.test(parent.at(-1));
  const restore = (heard) =>
    hasVerdict(heard) ? bash(/`([^`\n]+ restore [^`]+)`/.exec(heard.parent.at(-1))[1]) : 'waiting';
  const heard = await play(project, {
    parent: [dispatch('w', { background: true }), restore],
    w: [bash('git checkout . && echo x > src/new.js'), returned({ created: ['src/new.js'] })],
  });
  assertVerdicts(heard, 'unusable complete pass escalate');
  assert.equal(heard.w.length, 2);
  assert.equal(project.read('src/util.js'), 'hours of work\n');
});
