import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project } from '../helpers/project.ts';
import { needs } from '../helpers/tools.ts';
import { bash, fails } from './api.ts';
import { dispatch, play, returned } from './claude.ts';
import { playInTerminal } from './terminal.ts';

const ORDINARY = { type: 'general-purpose' };
const CLAIM = 'I implemented everything.';
const withNoConfig = () => new Project({ 'app.js': 'one\n' });

async function receiptFor(w, options, project = withNoConfig()) {
  const parent = [dispatch('w', { ...ORDINARY, ...options }), 'done'];
  const heard = await play(project, { parent, w });
  const receipts = heard.parent.filter((request) => /^receipt files=/m.test(request));
  assert.equal(receipts.length, 1, heard.parent.slice(1).join('\n---\n'));
  return receipts[0];
}

for (const background of [false, true]) {
  const where = background ? 'in the background' : 'in the foreground';

  test(`a receipt arrives beside the result ${where}`, async () => {
    const request = await receiptFor([bash('echo two >> app.js'), CLAIM], { background });
    assert.match(request, /I implemented everything[^]*receipt files=1 .*\n {2}edited app.js \+1/);
  });

  test(`an agent whose unchanged worktree is removed has a receipt ${where}`, async () => {
    const request = await receiptFor([CLAIM], { background, isolation: 'worktree' });
    assert.match(request, /receipt files=0 commits=0/);
  });

  test(`a run that an API error ends has a receipt ${where}`, async () => {
    const request = await receiptFor([bash('echo two >> app.js'), fails(400)], { background });
    assert.match(request, /receipt files=1 /);
  });
}

test("the person's edit during a foreground run is not on the receipt", async () => {
  const project = withNoConfig();
  const answer = () => (project.write('persons.js'), CLAIM);
  const request = await receiptFor([bash('cat app.js'), answer], {}, project);
  assert.match(request, /receipt files=0 /);
  assert.doesNotMatch(request, /persons/);
});

test('the terminal shows lost work, and its command brings it back', needs('tmux -V'), async () => {
  const project = withNoConfig();
  project.write('app.js', 'one\nhours of work\n');
  const actors = {
    parent: [dispatch('tidy', ORDINARY), 'Started.', 'All done.'],
    tidy: [bash('git checkout -- .'), CLAIM],
  };
  await playInTerminal(project, actors, async ({ shows, type }) => {
    const words = await shows(/returnslip: error after general-purpose "tidy".* To undo: `.*`/);
    await type(`!${/To undo: `([^`]+)`/.exec(words)[1]}`);
    await shows(/restored/i);
  });
  assert.match(project.read('app.js'), /hours of work/);
});

test('the terminal shows that a report is unusable', needs('tmux -V'), async () => {
  const actors = {
    parent: [dispatch('liar'), 'Started.', 'All done.'],
    liar: [returned({ created: ['ghost.js'] })],
  };
  await playInTerminal(new Project(), actors, ({ shows }) =>
    shows(/the report of returnslip:worker "liar" is unusable: it claims ghost.js/),
  );
});
