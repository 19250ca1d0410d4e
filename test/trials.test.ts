// Returns that fresh models wrote, given only an agent's text, its skills and a small real task.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Project, ROOT, stateOf } from './helpers/project.ts';

const IN_A_WORKTREE = `git worktree add -q --detach ../fix-escape main; cd ../fix-escape
  git read-tree -u --reset fix/escape; git symbolic-ref HEAD refs/heads/fix/escape
  git init -q --bare ../origin; git remote add origin ../origin; git push -q origin fix/escape`;

for (const [name, agent, next, codes = [], finish = ''] of [
  ['shipping', 'worker', 'accept'],
  ['cleanup', 'worker', 'accept'],
  ['nothing', 'worker', 'accept'],
  ['worktree', 'worker', 'accept', [], IN_A_WORKTREE],
  ['italy', 'worker', 'review', ['work-partial']],
  ['explore', 'explorer', 'accept'],
  ['research', 'researcher', 'accept'],
  ['verify', 'verifier', 'review', ['work-partial']],
  ['red', 'worker', 'review', ['gate-red', 'work-partial']],
]) {
  test(`the ${agent}'s return for "${name}" raises no alarm`, async () => {
    const project = new Project(null);
    const part = (file) => {
      const full = path.join(ROOT, 'test', 'fixtures', 'trials', name, file);
      return fs.existsSync(full)
        ? fs.readFileSync(full, 'utf8').replaceAll('{{DIR}}', project.dir)
        : '';
    };
    const enter = (stage) => {
      project.sh(
        'git fast-import --quiet; git reset -q --hard; git clean -qfdx',
        part(`${stage}.export`),
      );
      if (part(`${stage}.patch`)) {
        project.sh('git apply --whitespace=nowarn', part(`${stage}.patch`));
      }
    };
    enter('before');
    await project.begin(part('task.md'), { agent: path.join(ROOT, 'agents', `${agent}.md`) });
    enter('after');
    project.sh(finish);
    assert.equal(
      stateOf(await project.expect(part('return.md'), next, codes), 'preload_token'),
      'confirmed',
    );
  });
}
