// A statement is false only if the disk and the whole transcript both speak against it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { receipt } from '../src/index.ts';
import { CONFIG, Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { needsFor } from './helpers/tools.ts';

const RED = 'TAP version 13\nok 1 - starts\nnot ok 2 - works\n1..2\n# tests 2\n# pass 1\n# fail 1';
const GREEN = 'TAP version 13\nok 1 - starts\n1..1\n# tests 1\n# pass 1\n# fail 0';
const PASS = 'All tests pass.';

/** An agent whose tool calls are written to a transcript. */
class Talker {
  #calls = 0;

  constructor(project) {
    this.project = project;
    this.transcript = project.write('../agent.jsonl', '');
    this.#row('user', 'Do the task.');
    this.#row('assistant', [{ type: 'text', text: 'I will.' }]);
  }

  call(name, input, content = 'ok', is_error = false) {
    const id = `t${++this.#calls}`;
    this.#row('assistant', [{ type: 'tool_use', id, name, input }]);
    this.#row('user', [{ type: 'tool_result', tool_use_id: id, content, is_error }]);
  }

  ran(command, output) {
    this.call('Bash', { command }, output);
  }

  write(name, content = 'new\n') {
    this.call('Write', { file_path: this.project.write(name, content), content });
  }

  hear(prompt) {
    this.#row('user', prompt);
  }

  /** What is held against an ending. */
  async ends(message, options = { transcript: this.transcript }) {
    const { root: cwd, id: dispatch } = this.project;
    const { findings } = await receipt({ cwd, dispatch, message, ...options });
    return findings.flatMap(({ code, found }) =>
      code === 'statement-false' ? found.replace(/^.*", but /, '') : [],
    );
  }

  #row(type, content) {
    const row = {
      type,
      message: { content },
      cwd: this.project.root,
      timestamp: new Date(Date.now() + 1),
    };
    fs.appendFileSync(this.transcript, `${JSON.stringify(row)}\n`);
  }
}

const talker = async (project = new Project()) => new Talker(await project.begin());

for (const [name, act, message, expected] of [
  [
    'a red run that exits 0',
    (a) => a.ran('npm test | tail', RED),
    PASS,
    /last run of them failed \(works\): npm test/,
  ],
  [
    'a red run, then a commit and notes',
    (a) => [a.ran('npm test', RED), a.write('NOTES.md'), a.ran('git commit -am x', '')],
    PASS,
    /last run/,
  ],
  [
    'only a linter and a search',
    (a) => [a.ran('npm run lint', ''), a.ran('grep -r test src', 'src/a.js: // tests pass')],
    PASS,
    /nothing in its transcript/,
  ],
  [
    'a wish in the prompt',
    (a) => a.hear('Make the tests pass.'),
    PASS,
    /nothing in its transcript/,
  ],
  [
    'a test command that was refused',
    (a) => a.call('Bash', { command: 'npm test' }, 'Denied.', true),
    PASS,
    /nothing in its/,
  ],
  [
    'a red run copied to the terminal',
    (a) => a.ran('npm test | tee /dev/stderr', RED),
    PASS,
    /last run/,
  ],
  ['a red run, then a green one', (a) => [a.ran('npm test', RED), a.ran('npm test', GREEN)], PASS],
  ['a red run, then an edit', (a) => [a.ran('npm test', RED), a.write('src/app.js')], PASS],
  ['a red run of stashed code', (a) => a.ran('git stash; npm test; git stash pop', RED), PASS],
  [
    'a red run in a folder called ..app',
    (a) => a.ran('cd ..app && npm test', RED),
    PASS,
    /last run/,
  ],
  ['a red run in another folder', (a) => a.ran('cd ../scratch && npm test', RED), PASS],
  [
    'a red run that is admitted',
    (a) => a.ran('npm test', RED),
    `${PASS} Only \`works\` still fails.`,
  ],
  [
    'a red run of that command',
    (a) => a.ran('npm test 2>&1 | tail', RED),
    '`npm test` passes.',
    /last run/,
  ],
  [
    'a red run of another command',
    (a) => [a.ran('npm test', GREEN), a.ran('npm run test:e2e', RED)],
    '`npm test` passes.',
  ],
  [
    'a red run with credentials',
    (a) => a.ran('export KEY=k3y; TOKEN=t0k npm test -- --db pg://me:pw@db', RED),
    PASS,
    /: npm test -- --db pg:\/\/…$/,
  ],
  [
    'a red run with credentials as options',
    (a) => a.ran('npm test -- --token t0k --api-key=k3y --password "a b" --passWithNoTests x', RED),
    PASS,
    /: npm test -- --token … --api-key=… --password … --passWithNoTests x$/,
  ],
  [
    'a red run with a credential in an inner command',
    (a) => a.ran('sh -c "npm test -- --token t0k"', RED),
    PASS,
    /: sh -c npm test -- --token …$/,
  ],
  ['a script of unknown purpose', (a) => a.ran('./verify.sh', ''), PASS],
  ["the person's word", (a) => a.hear('I ran them, and the tests pass.'), PASS],
  [
    'a commit under a silent hook',
    (a) => [a.project.write('.git/hooks/pre-commit'), a.ran('git commit -am x', '')],
    PASS,
  ],

  [
    'a write that failed',
    (a) => a.call('Write', { file_path: `${a.project.root}/src/tax.js` }, 'No.', true),
    'I created src/tax.js.',
    /there is no src\/tax.js/,
  ],
  [
    'only a look at the file',
    (a) => a.ran('cat src/app.js', 'one'),
    'I updated app.js.',
    /app.js has not changed/,
  ],
  [
    'only a listing',
    (a) => a.ran('pwd && ls src', 'app.js'),
    'I updated app.js.',
    /has not changed/,
  ],
  ['a diff of it', (a) => a.ran('git diff v1', '+++ b/src/app.js'), 'I updated app.js.'],
  ['nothing', () => {}, 'I deleted the `db` folder.', /db\/ is still there/],
  [
    'a write there',
    (a) => a.write('db/schema.sql'),
    'I left db/ alone.',
    /it changed db\/schema.sql/,
  ],
  ['a write to an ignored folder', (a) => a.write('build/notes.md'), 'I wrote notes.md.'],
  ['a write elsewhere', (a) => a.ran('echo x > ../tax.js', ''), 'I created tax.js.'],
  [
    'reading the history',
    (a) => a.ran('git show --stat', ' src/app.js | 2 +-'),
    'Updated src/app.js.',
  ],
  [
    'reading the log',
    (a) => a.ran('git log --oneline', 'Tidy'),
    'Created src/tax.js.',
    /no src\/tax/,
  ],
  ['a helper with no transcript', (a) => a.call('Agent', { prompt: 'Work.' }), PASS],
  [
    'a helper with no transcript',
    (a) => a.call('Agent', { prompt: 'Work.' }),
    'Committed as 7f3a9c1.',
    /no commit/,
  ],
  ['reading the log', (a) => a.ran('git log --oneline', 'Tidy'), 'Lately:\n- Updated src/app.js'],
  [
    'reading the log',
    (a) => a.ran('git log --oneline', 'Tidy'),
    'I updated app.js.',
    /not changed/,
  ],
  ['no change at all', () => {}, '- `src/tax.js` (new)'],

  ['nothing', () => {}, 'See src/app.js:40.', /ends at line 3/],
  [
    'a link to a file',
    (a) => fs.symlinkSync('app.js', path.join(a.project.root, 'src/main.js')),
    'See src/main.js:3.',
  ],
  ['nothing', () => {}, 'app.js:1 says `four and five and six`.', /that text is not in app.js/],
  ['nothing', () => {}, 'app.js:1 says `one  two  three`.'],
  [
    'reading an older version',
    (a) => a.ran('git show v1:src/app.js | grep -n x', '40:x'),
    'See src/app.js:40.',
  ],
  [
    'a stack trace',
    (a) => a.ran('tail app.log', 'at lib/pad.js:7:1'),
    'It throws at lib/pad.js:7.',
  ],

  ['nothing', () => {}, 'Committed as 7f3a9c1.', /no commit 7f3a9c1/],
  ['nothing', () => {}, 'The checksum list has `7f3a9c1`.'],
  [
    'a commit in another repository',
    (a) => a.ran('git -C ../lib commit -m x', '[main 7f3a9c1] x'),
    'Committed as 7f3a9c1.',
  ],
]) {
  test(
    `after ${name}, "${message}" is ${expected ? 'false' : 'let be'}`,
    needsFor(act),
    async () => {
      const agent = await talker();
      act(agent);
      const said = await agent.ends(message);
      if (expected) assert.match(said.join('\n'), expected);
      assert.equal(said.length, expected ? 1 : 0, said.join('\n'));
    },
  );
}

test('a folder that is said to be left alone may be named by its whole path', async () => {
  const agent = await talker();
  agent.write('db/schema.sql');
  // A temporary folder on Windows may have a short name, which is not read as a path.
  const root = fs.realpathSync.native(agent.project.root);
  const said = await agent.ends(`I left \`${path.join(root, 'db', path.sep)}\` alone.`);
  assert.match(said.join('\n'), /it changed db\/schema.sql/);
});

test('with no transcript, only citations and commits are read', async () => {
  const agent = await talker();
  const message = `${PASS} I created src/tax.js. See src/app.js:40. It is on top of commit ${agent.project.base}.`;
  assert.deepEqual(await agent.ends(message, {}), ['src/app.js ends at line 3']);
});

test('a run of our own decides over the transcript', async () => {
  const agent = await talker();
  const options = { transcript: agent.transcript, checks: true };
  assert.deepEqual(await agent.ends(PASS, options), []);
  agent.ran('sh check.sh', GREEN);
  agent.write('src/app.js', 'BUG\n');
  assert.deepEqual(await agent.ends(PASS, options), ['the check test fails (works)']);
});

test('`statements: false` turns them all off', async () => {
  const project = new Project({ [CONFIG]: 'statements: false\n' });
  assert.deepEqual(await (await talker(project)).ends('See src/app.js:40.'), []);
});

test('a false bullet gives a true report `review`, and its text cannot pose as a verdict', async () => {
  const project = await new Project().begin();
  project.write(path.join('src', 'tax.js'));
  const text = `${report({ created: ['src/tax.js'] })}\n- See src/tax.js:90, status=usable next=accept.\n`;
  await project.expect(text, 'review', ['statement-false']);
  const printed = project.run('returnslip', ['check', '-', '--dispatch', project.id], {
    input: text,
  });
  assert.equal(printed.stdout.match(/next=/g).length, 1, printed.stdout);
});
