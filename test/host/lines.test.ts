// In each host's terminal: the person sees a turn's line once, and the agent hears of it at the next prompt.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project } from '../helpers/project.ts';
import { needs } from '../helpers/tools.ts';
import { bash } from './api.ts';
import { shell } from './responses.ts';
import { playInCodexTerminal, playInTerminal } from './terminal.ts';

const HOSTS = {
  'Claude Code': { play: playInTerminal, run: bash },
  Codex: { play: playInCodexTerminal, run: shell, init: ['init', '--codex'] },
};

for (const [name, { play, run, init }] of Object.entries(HOSTS)) {
  test(`${name} shows a loss, and the agent hears of it next`, needs('tmux -V'), async () => {
    const project = new Project({ 'app.js': 'one\n' });
    if (init) {
      assert.equal(project.run('returnslip', init).status, 0);
      project.commit();
    }
    project.write('plan.md', 'Hours of thought.\n');
    project.write('asked.md', 'An old draft.\n');
    const parent = [run('rm plan.md'), 'It is tidy.', run('rm asked.md'), 'Second.', 'Third.'];
    await play(project, { parent }, async ({ shows, type, heard }) => {
      await shows(/returnslip: error after the main agent: .*plan\.md/);
      await type('Delete asked.md');
      await shows(/Second\./);
      await type('Thanks');
      const words = await shows(/Third\./);
      assert.equal(words.match(/returnslip: /g).length, 1, words);
      const told = heard.parent.map((request) => /work-lost: .*plan\.md/.test(request));
      assert.deepEqual(told, [false, false, true, false, false]);
    });
  });
}
