// Uncommitted work in a file that the agent then moves.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { stepOfCall } from '../src/hosts/codex/calls.ts';
import { stepOfItem } from '../src/hosts/codex/items.ts';
import { Conversation, pause } from './helpers/conversation.ts';
import { dispatchedAfter, Project } from './helpers/project.ts';

const MY_EDIT = `seq -f 'committed line %g of the cart' 30 > src/cart.js; git add -A; git commit -qm cart
printf 'function prefixAll(names) {\\n  return names.map(withPrefix);\\n}\\n' >> src/cart.js`;
const MOVE = 'git mv src/cart.js src/basket.js';
const REPORT = { created: ['src/basket.js'], deleted: ['src/cart.js'] };

test('work that moves with its file is not lost', async () => {
  const project = await dispatchedAfter(MY_EDIT);
  project.sh(`${MOVE}; echo more >> src/basket.js`);
  await project.expect(REPORT, 'accept');
});

test('a move does not hide that the work was undone first', async () => {
  const project = await dispatchedAfter(MY_EDIT);
  project.sh(`git checkout -q src/cart.js; ${MOVE}`);
  await project.expect(REPORT, 'escalate', ['work-lost']);
});

test('a move of its folder, once committed, does not hide it either', async () => {
  const project = await dispatchedAfter(`${MY_EDIT}; mkdir shop; git mv src/cart.js shop
    git commit -qm shop`);
  project.sh('git checkout -q shop; git mv shop store');
  const claims = { created: ['store/cart.js'], deleted: ['shop/cart.js'] };
  const codes = ['work-lost', 'commit-shared-file'];
  await project.expect({ ...claims, commit: project.commit() }, 'escalate', codes);
});

const MY_LINES = /function prefixAll.*/s;
const REWORKED = 'const label = (item) => `#${item.id}`;\n';
const reword = (agent, file = 'src/basket.js') => agent.replace(file, MY_LINES, REWORKED);
const withoutMyLines = (agent, file) => agent.project.read(file).replace(MY_LINES, '');

/** What the person is shown after the last of some turns. */
function shownAfter(prepare, ...turns) {
  const project = new Project();
  project.sh(prepare);
  const agent = new Conversation(project);
  return turns.map((act) => agent.turn('Tidy up', act).lines.join('\n')).at(-1);
}

const IN_A_SMALL_FILE = MY_EDIT.replace(' 30 ', ' 1 ');

for (const [how, prepare, ...turns] of [
  ['git mv and an edit', MY_EDIT, (a) => (a.run(MOVE), reword(a))],
  [
    'a stash that is popped, a move and an edit',
    MY_EDIT,
    (a) => (a.run(`git stash && git stash pop && ${MOVE}`), reword(a)),
  ],
  [
    'an edit that leaves git no likeness to the old file',
    IN_A_SMALL_FILE,
    (a) => (a.run('mv src/cart.js src/basket.js'), reword(a)),
  ],
  [
    'such an edit in a folder that was moved',
    IN_A_SMALL_FILE,
    (a) => (a.run('git mv src lib'), reword(a, 'lib/cart.js')),
  ],
  [
    'a move and a linter that removes dead code',
    MY_EDIT,
    (a) => {
      const bin = a.project.writeProgram('../bin/eslint', 'head -30 "$2" > ../cut; cp ../cut "$2"');
      a.run(`${MOVE} && PATH="$(cd '${bin}' && pwd):$PATH" eslint --fix src/basket.js`);
    },
  ],
  [
    'writing it anew in other white space',
    MY_EDIT,
    (a) => {
      a.put('src/basket.js', a.project.read('src/cart.js').replace(/^/gm, '\t'));
      a.run('rm src/cart.js');
    },
  ],
  [
    'moving its own work, and later dropping it',
    ':',
    (a) => a.put('src/cart.js', 'export function total(order) {\n  return order.net;\n}\n'),
    (a) => (a.run('mv src/cart.js src/basket.js'), a.replace('src/basket.js', 'net', 'gross')),
    (a) => a.run('rm src/basket.js'),
  ],
]) {
  test(`a turn may rework a file by ${how}`, () => {
    assert.equal(shownAfter(prepare, ...turns), '');
  });
}

for (const [how, prepare, ...turns] of [
  [
    'writing the file anew under another name',
    MY_EDIT,
    (a) => (a.put('src/basket.js', withoutMyLines(a, 'src/cart.js')), a.run('rm src/cart.js')),
  ],
  [
    'writing over the moved file',
    MY_EDIT,
    (a) => (a.run(MOVE), a.put('src/basket.js', withoutMyLines(a, 'src/basket.js'))),
  ],
  [
    'removing the file after a move and an edit',
    MY_EDIT,
    (a) => (a.run(MOVE), a.replace('src/basket.js', 'line 1', 'row'), a.run('rm src/basket.js')),
  ],
  [
    'moving another file onto it, and editing that',
    MY_EDIT,
    (a) => (a.run('mv src/util.js src/cart.js'), a.replace('src/cart.js', 'a', 'first')),
  ],
  [
    'writing over a file that an earlier turn moved and edited',
    MY_EDIT,
    (a) => (a.run(MOVE), a.replace('src/basket.js', 'line 1', 'row')),
    (a) => a.put('src/basket.js', 'export {};\n'),
  ],
]) {
  test(`the person is told of an edit lost by ${how}`, () => {
    assert.match(shownAfter(prepare, ...turns), /uncommitted/);
  });
}

test('the agent is not blamed if the person drops the edit after the move', () => {
  const project = new Project();
  project.sh(MY_EDIT);
  const { lines } = new Conversation(project).turn('Rename the cart', (a) => {
    a.run(MOVE);
    pause();
    project.write('src/basket.js', withoutMyLines(a, 'src/basket.js'));
    pause();
  });
  assert.doesNotMatch(lines.join('\n'), /error/);
});

test('a copy that is reworked gives a warning, and no error', () => {
  const shown = shownAfter(MY_EDIT, (a) => {
    a.put('src/basket.js', a.project.read('src/cart.js'));
    a.run('rm src/cart.js');
    reword(a);
  });
  assert.match(shown, /^returnslip: warning .*uncommitted/);
});

test('a subagent with no brief may move a file and rework it', () => {
  const shown = shownAfter(IN_A_SMALL_FILE, (main) =>
    main.helper('mover', (a) => (a.run(MOVE), reword(a))),
  );
  assert.equal(shown, '');
});

test("a move in Codex's patch is known as one, in its call and in its item", () => {
  const [cwd, from, to] = ['/shop', '/shop/a.js', '/shop/b.js'].map((name) => path.resolve(name));
  const input =
    '*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n@@\n-1\n+2\n*** End Patch';
  const item = { type: 'FileChange', changes: { [from]: { type: 'update', move_path: to } } };
  assert.deepEqual(stepOfCall({ name: 'apply_patch', input }, cwd, 0).renames, [[from, to]]);
  assert.deepEqual(stepOfItem(item, { from: 0, to: 1, cwd }).renames, [[from, to]]);
});
