// What a receipt says that the agent did.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { formatReceipt, receipt } from '../src/index.ts';
import { Project } from './helpers/project.ts';
import { callRows, jsonLines, promptRow, replyRow } from './helpers/rows.ts';
import { notification, Session } from './helpers/session.ts';

const project = new Project();
const transcript = path.join(project.dir, 'agent.jsonl');
const call = (name, input, result) => callRows(name, input, result, project.root);
const red = () => call('Bash', { command: 'pytest -q | tail -n 1' }, '1 failed, 2 passed in 0.03s');
const spawn = (id) => call('Agent', {}, `Async agent launched successfully.\nagentId: ${id}`);

async function activityLine(rows, message = 'Done.') {
  project.write(transcript, jsonLines([promptRow('Work.'), ...rows, replyRow(message)]));
  const made = await receipt({ cwd: project.root, transcript, message });
  assert.deepEqual(made.findings, []);
  return /^ {2}activity: (.*)/m.exec(formatReceipt(made))[1];
}

test('calls are counted, and each file that was read counts once', async () => {
  const rows = [
    ...call('Read', { file_path: 'a.js' }),
    ...call('Read', { file_path: 'gone.js' }, { error: 'File does not exist.' }),
    ...call('Bash', { command: "sed -n '1,9p' a.js; cat b.js | head -n 3" }),
  ];
  assert.equal(await activityLine(rows), '3 tool calls, 2 files read');
  assert.equal(await activityLine([], ''), 'no tool call; it ended with no text');
});

test('the last test run is stale after an edit of code, and not after one of a document', async () => {
  const then = (file) => activityLine([...red(), ...call('Edit', { file_path: file })]);
  const told =
    '2 tool calls, 0 files read; its last test run, `pytest -q`, failed (2 passed, 1 failed)';
  assert.equal(await then('README.md'), told);
  assert.equal(await then('/elsewhere/tax.py'), told);
  assert.equal(await then('tax.py'), `${told}; code was edited after it`);
});

test('a credential that was typed into the last test run is not shown', async () => {
  const ran = (command) => activityLine(call('Bash', { command }, '1 failed, 2 passed in 0.03s'));
  assert.match(await ran('pytest -q --token t0k'), /`pytest -q --token …`, failed/);
  assert.match(await ran('TOKEN=t0k ./verify.sh'), /`\.\/verify\.sh`, failed/);
});

test('a helper is out until its notification comes', async () => {
  const rows = [...spawn('a1'), ...spawn('a2'), promptRow(notification('a1'))];
  assert.match(await activityLine(rows), /; 1 helper of its own had not come back$/);
});

test('the command takes a message and a transcript, and names one that is missing', () => {
  project.write(transcript, jsonLines(red()));
  const message = project.write('ending.md', '');
  const run = (...flags) => project.run('returnslip', ['receipt', '--json', ...flags]);
  const { activity, files } = JSON.parse(
    run('--message', message, '--transcript', transcript).stdout,
  );
  fs.rmSync(path.resolve(project.root, message));
  assert.deepEqual(files, []);
  assert.deepEqual(activity, {
    tool_calls: 1,
    files_read: 0,
    last_test_run: {
      command: 'pytest -q',
      result: 'fail',
      tests: { passed: 2, failed: 1, skipped: 0 },
      code_edited_after: false,
    },
    ended_with_no_text: true,
    helpers_not_back: 0,
  });
  assert.equal(JSON.parse(run().stdout).activity, undefined);
  for (const flag of ['--message', '--transcript']) {
    const { status, stdout, stderr } = run(flag, 'gone.txt');
    assert.equal(status, 2);
    assert.match(stdout + stderr, /gone\.txt/);
  }
});

test("a subagent's parent is told, and the person is not", () => {
  const session = new Session(new Project());
  session.start('a1', { brief: null });
  fs.appendFileSync(session.file('a1'), jsonLines(red()));
  session.stop('a1', '');
  const reply = session.fire('UserPromptSubmit-task-notification', { prompt: notification('a1') });
  assert.match(reply.hookSpecificOutput.additionalContext, /1 failed\); it ended with no text\n/);
  assert.equal(reply.systemMessage, undefined);
});
