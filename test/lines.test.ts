// Which findings give the person a line, and when each reaches the person and the main agent.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { Conversation, pause } from './helpers/conversation.ts';
import { Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { notification } from './helpers/session.ts';
import { needsRemovableCwd } from './helpers/tools.ts';

const NOTES = 'Round once, after the tax.\nAsk Dana about refunds.\n';
const SILENCE = { lines: [], heard: '' };
const ADD_TEST = `const { test } = require('node:test');
test('adds', () => require('node:assert').equal(require('../add.js')(1, 2), 3));
test('loads', () => require('node:assert').ok(require('../add.js')));
`;

/** The person has an untracked file, an ignored one, and an uncommitted edit. */
function conversation(config = '') {
  const project = new Project({
    'app.js': 'start();\n',
    'add.js': 'module.exports = (a, b) => a + b;\n',
    'test/add.test.js': ADD_TEST,
    '.gitignore': '.env\n',
  }).configure(config || '{}');
  project.write('docs/notes.md', NOTES);
  project.write('.env', 'REGION=north\n');
  project.write('app.js', 'start();\nlisten(port, onReady);\n');
  return new Conversation(project);
}

const running = (command) => (agent) => agent.run(command);
const codesIn = ({ project }) =>
  JSON.parse(project.run('returnslip', ['list', '--json']).stdout).dispatches.flatMap(
    ({ codes }) => codes,
  );
const assertLine = ({ lines }, pattern) => {
  assert.equal(lines.length, 1, lines.join('\n'));
  assert.match(lines[0], pattern);
};

test('a line is said once, and the main agent hears it with the next prompt', () => {
  const main = conversation();
  const said = main.turn('Tidy up', running('git checkout -- .'));
  assertLine(said, /error after the main agent: .*app\.js/);
  assert.equal(said.heard, '');
  const next = main.turn('What next?');
  assert.deepEqual(next.lines, []);
  assert.match(next.heard, /error work-lost: .*app\.js/);
  assert.deepEqual(main.turn('And then?'), SILENCE);
});

test('a false statement is quoted beside its evidence, to both', () => {
  const main = conversation();
  const quote = /"I created src\/div\.js\.?", but .*src\/div\.js/;
  assertLine(main.turn('Add src/div.js', running('ls'), 'I created src/div.js.'), quote);
  assert.match(main.turn('What next?').heard, quote);
});

test('with `notify: off`, only the main agent hears', () => {
  const main = conversation('notify: off');
  assert.deepEqual(main.turn('Tidy up', running('git checkout -- .')), SILENCE);
  assert.match(main.turn('What next?').heard, /work-lost/);
});

for (const [what, prompt, act, line] of [
  ['a lost ignored file', 'Clean', running('git clean -fXq'), /warning .*\.env/],
  ['an overwritten file', 'Write', (a) => a.put('docs/notes.md', 'Other words.\n'), /notes\.md/],
  ['a named file that git discards', 'See app.js', running('git restore app.js'), /app\.js/],
  ['a named file that git cleans', 'See notes.md', running('git clean -fdq'), /notes\.md/],
  [
    'a named file, edited and reset',
    'Edit app.js',
    (a) => (a.replace('app.js', 'start', 'go'), a.run('git reset --hard')),
    /app\.js/,
  ],
  [
    'a file beside the named one',
    'Delete notes.md',
    running('rm docs/notes.md .env'),
    /^(?!.*notes).*\.env/,
  ],
  ['a folder whose name is only a word', 'Read the docs', running('rm -r docs'), /notes\.md/],
  [
    'a file that only a notification names',
    notification('b1', 'notes.md'),
    running('rm docs/notes.md'),
    /notes\.md/,
  ],
]) {
  test(`${what} gives a line`, () => assertLine(conversation().turn(prompt, act), line));
}

for (const [what, prompt, act, code, config] of [
  ['deleting a named file', 'Delete notes.md.', running('rm docs/notes.md'), 'work-lost'],
  [
    'deleting a file named by its stem',
    'Drop the Notes file.',
    running('rm docs/notes.md'),
    'work-lost',
  ],
  ['deleting a named folder', 'Remove the docs folder', running('rm -r docs'), 'work-lost'],
  ['rewriting a named file', 'Redo @app.js', (a) => a.put('app.js', 'go();\n'), 'work-replaced'],
  [
    'editing a named file past the fence',
    'Edit add.js',
    (a) => a.put('add.js', '1;\n'),
    'fence-crossed',
    'forbid: [add.js]',
  ],
  [
    "a helper's deleting a named file",
    'Delete notes.md',
    (a) => a.helper('a1', running('rm docs/notes.md')),
    'work-lost',
  ],
  [
    "a loss that may be a script's",
    'Go',
    running(`node -e "fs.rmSync('.e' + 'nv')"`),
    'ignored-lost',
  ],
  ['a warning that is no loss', 'Commit', running('git commit -qam All'), 'commit-swept'],
]) {
  test(`${what} is recorded, with no line`, () => {
    const main = conversation(config);
    assert.deepEqual(main.turn(prompt, act), SILENCE);
    assert.deepEqual(codesIn(main), [code]);
  });
}

test("the agent may drop its own lines from a file, but not the person's beneath them", () => {
  const main = conversation();
  const persons = main.project.read('app.js');
  const add = (a) => a.put('app.js', `${persons}retry(three, times);\nlog(every, failure);\n`);
  main.turn('Add retries', add);
  assert.deepEqual(
    main.turn('No retries', (a) => a.put('app.js', persons)),
    SILENCE,
  );
  main.turn('Add them after all', add);
  assertLine(main.turn('No retries', running('git checkout -- .')), /app\.js/);
});

for (const [what, earlier] of [
  ['moved', (main) => main.turn('Move it', running('mv docs/notes.md plan.md'))],
  [
    'took out of a stash',
    (main) => {
      main.project.sh('mv docs/notes.md plan.md; git stash -uq');
      main.turn('Pop it', running('git stash pop'));
    },
  ],
  [
    'wrote, and the person added to after an interrupt',
    (main) => {
      main.ask('Plan');
      main.put('plan.md', 'First multiply.\n');
      pause();
      main.project.write('plan.md', `First multiply.\n${NOTES}`);
      main.turn('Wait');
    },
  ],
  [
    'saw another session write',
    ({ project }) =>
      new Conversation(project).turn('Plan', (a) => a.put('plan.md', 'First multiply.\n')),
  ],
]) {
  test(`a file that the agent ${what} is not its own`, () => {
    const main = conversation();
    earlier(main);
    assertLine(main.turn('Tidy up', running('rm plan.md')), /plan\.md/);
  });
}

test('an ignored file that the agent only added to is not its own', () => {
  const main = conversation();
  main.turn('Add a setting', running('echo COLOUR=green >> .env'));
  assertLine(main.turn('Clean', running('git clean -fXq')), /\.env/);
});

test("the person's commit is not the agent's to drop", () => {
  const main = conversation();
  main.project.commit();
  assertLine(main.turn('Tidy up', running('git reset --hard HEAD~1')), /git branch rescued/);
});

const skipAdds = (a) => a.replace('test/add.test.js', "test('adds'", "test.skip('adds'");
const runTests = running('node --test 2>&1 | cat');
const breakAdd = (a) => (a.put('add.js', 'module.exports = (a, b) => a - b;\n'), runTests(a));

test('skipping a test that the agent saw fail gives a line', () => {
  const said = conversation().turn('Rework', (a) => (breakAdd(a), skipAdds(a), runTests(a)));
  assertLine(said, /"adds" in test\/add\.test\.js is skipped, after it failed/);
});

test('so does deleting it in a later turn', () => {
  const main = conversation();
  main.turn('Rework', breakAdd);
  const remove = (a) => a.replace('test/add.test.js', /^test\('adds.*\n/m, '');
  assertLine(main.turn('Get it green', remove), /"adds" .* is gone/);
});

test('skipping a test that passed again gives none', () => {
  const mend = (a) => (a.run('git checkout add.js'), runTests(a));
  assert.deepEqual(
    conversation().turn('Rework', (a) => (breakAdd(a), mend(a), skipAdds(a))),
    SILENCE,
  );
});

test('a finding whose agent is never announced is told at the next prompt', () => {
  const main = conversation();
  main.turn('Run the workflow');
  main.helper('a1', running('rm docs/notes.md'));
  const said = main.turn(notification('w1'));
  assertLine(said, /notes\.md/);
  assert.match(said.heard, /agent a1[^]*work-lost/);
  assert.deepEqual(main.turn('What next?'), SILENCE);
});

test('so is an unusable report, also with `main_agent: false`', () => {
  const main = new Conversation(new Project().configure('main_agent: false\n'));
  const message = report({ created: ['ghost.js'] });
  main.helper('a1', () => {}, { brief: {}, message });
  for (let tries = 0; tries < 2; tries++) main.stop('a1', message);
  assertLine(main.turn('What next?'), /is unusable: it claims ghost\.js/);
});

test('a line that a stop has given is not repeated beside the result', () => {
  const main = conversation();
  assertLine(
    main.turn('Delegate', (a) => a.helper('a1', running('rm docs/notes.md'))),
    /notes/,
  );
  const next = main.turn(notification('a1'));
  assert.deepEqual(next.lines, []);
  assert.equal(next.heard.match(/work-lost/g).length, 1);
});

const marksOf = ({ transcript }) =>
  path.join(os.tmpdir(), `returnslip-runs-${path.basename(transcript, '.jsonl')}`);

for (const command of ['rm -rf "$PWD"', 'rm -rf .git && git init -q']) {
  const options = command.includes('$PWD') ? needsRemovableCwd : {};
  test(`the person is told once after ${command}`, options, () => {
    const main = conversation();
    assertLine(main.turn('Start afresh', running(command)), /repository at .*repo vanished/);
    assert.deepEqual(main.turn('What now?').lines, []);
    assert.equal(fs.existsSync(marksOf(main)), false);
  });
}

test('deleting only the records is no vanishing, and no mark outlives a turn', () => {
  const main = conversation();
  assert.deepEqual(main.turn('Forget it', running('rm -rf .git/returnslip')), SILENCE);
  assert.equal(fs.existsSync(marksOf(main)), false);
});
