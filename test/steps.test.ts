// Both hosts' transcripts, read as steps.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { hostAgents } from '../src/hosts/agents.ts';
import { Project } from './helpers/project.ts';
import { callRows, jsonLines, promptRow } from './helpers/rows.ts';

const project = new Project();
function saved(name, rows) {
  const transcript = path.join(project.dir, name);
  project.write(transcript, jsonLines(rows));
  return { session: '', transcript };
}

async function stepsOf(agent) {
  const steps = [];
  assert.equal(await hostAgents.readSteps(agent, (step) => steps.push(step)), true);
  return steps;
}
const fieldsOf = (steps, ...names) => steps.map((step) => names.map((name) => step[name]));

test("Claude Code's rows become steps, in order", async () => {
  const steps = await stepsOf(
    saved('all.jsonl', [
      promptRow('Add tax.'),
      ...callRows('Read', { file_path: 'a.js' }, '1\tone'),
      ...callRows('Bash', { command: 'npm test' }, { error: 'Exit code 1\nred' }),
      ...callRows('Bash', { command: 'rm a.js' }, { error: 'Permission to use Bash was denied.' }),
      ...callRows('mcp__db__query', { sql: 'say "one"' }, 'done'),
      { type: 'attachment', attachment: { type: 'file', content: 'two' } },
      promptRow('<task-notification>'),
      { ...promptRow('So far: tax.'), isCompactSummary: true },
    ]),
  );
  assert.deepEqual(fieldsOf(steps, 'kind', 'tool', 'input', 'hasFailed', 'wasRefused'), [
    ['prompt', 'person', 'Add tax.', false, false],
    ['read', 'Read', 'a.js', false, false],
    ['shell', 'Bash', 'npm test', true, false],
    ['shell', 'Bash', 'rm a.js', true, true],
    ['other', 'mcp__db__query', 'say "one"', false, false],
    ['prompt', 'attachment', 'file\ntwo', false, false],
    ['prompt', 'notification', '<task-notification>', false, false],
    ['prompt', 'summary', 'So far: tax.', false, false],
  ]);
  assert.deepEqual([steps[1].files, steps[2].output], [[path.resolve('/r/a.js')], 'red']);
});

test("only the host's own words leave a command running", async () => {
  const outputs = ['body { background: white }', 'Command running in background with ID: b1.'];
  const rows = outputs.flatMap((output) => callRows('Bash', { command: './x' }, output));
  const { openCalls } = await hostAgents.readTranscript(saved('background.jsonl', rows));
  assert.deepEqual(
    openCalls.map(({ to }) => to === Infinity),
    [false, true],
  );
});

test('reading begins at an offset, and a damaged row is owned up to', async () => {
  const agent = saved('offset.jsonl', [promptRow('One.')]);
  const offset = hostAgents.transcriptSize(agent);
  fs.appendFileSync(agent.transcript, `${jsonLines([promptRow('Two.')])}{"type":"assis`);
  for (const at of [offset, offset - 5]) {
    assert.deepEqual(fieldsOf(await stepsOf({ ...agent, offset: at }), 'input'), [['Two.']]);
  }
  fs.appendFileSync(agent.transcript, '\n');
  assert.equal(await hostAgents.readSteps(agent, () => {}), false);
  assert.equal(await hostAgents.readSteps({ session: '/no/such.jsonl' }, () => {}), false);
});

test("an agent's helpers are all below it, and a workflow's agents are found", async () => {
  const { transcript: session } = saved('s.jsonl', [promptRow('Go.')]);
  for (const [name, parentAgentId] of [
    ['agent-a'],
    ['agent-b', 'a'],
    ['workflows/w1/agent-c', 'b'],
  ]) {
    saved(`s/subagents/${name}.jsonl`, [promptRow(name)]);
    saved(`s/subagents/${name}.meta.json`, [{ parentAgentId }]);
  }
  const below = (id) =>
    hostAgents
      .helpersOf({ session, id })
      .map((helper) => helper.id)
      .join('');
  assert.deepEqual([undefined, 'a', 'b', 'c'].map(below), ['abc', 'bc', 'c', '']);
  const { prompt } = await hostAgents.readTranscript({ session, id: 'c' });
  assert.equal(prompt, 'workflows/w1/agent-c');
});

const row = (type, payload) => ({ timestamp: '2026-03-01T10:00:00Z', type, payload });
const meta = (more = {}) => row('session_meta', { id: 'main', cwd: '/r', ...more });
const asked = (call_id, name, given) =>
  row(
    'response_item',
    typeof given === 'string'
      ? { type: 'custom_tool_call', call_id, name, input: given }
      : { type: 'function_call', call_id, name, arguments: JSON.stringify(given) },
  );
const answered = (call_id, output) =>
  row('response_item', { type: 'function_call_output', call_id, output });
const exited = (code, output) =>
  `Wall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`;

test("in an older rollout, an MCP call and text typed into an earlier turn's shell may write", async () => {
  const agent = saved('old-open.jsonl', [
    meta({ cli_version: '0.120.0' }),
    asked('1', 'run_agent', { task: 'tidy' }),
    row('event_msg', {
      type: 'mcp_tool_call_end',
      call_id: '1',
      invocation: { server: 'crew', tool: 'run_agent', arguments: { task: 'tidy' } },
      result: { Ok: { content: [{ text: 'tidied' }] } },
    }),
    answered('1', 'tidied'),
    asked('2', 'write_stdin', { session_id: 7, chars: 'rm a.js\n' }),
    answered('2', exited(0, '')),
    asked('3', 'write_stdin', { session_id: 8, chars: '' }),
    answered('3', exited(0, '')),
  ]);
  const { callTimes, openCalls } = await hostAgents.readTranscript(agent);
  assert.deepEqual([callTimes.length, openCalls.length], [3, 2]);
});

test('an older rollout, which has no items, is read from its calls', async () => {
  const agent = saved('old.jsonl', [
    meta({ cli_version: '0.120.0' }),
    row('event_msg', { type: 'user_message', message: 'Add tax.' }),
    asked('1', 'apply_patch', '*** Begin Patch\n*** Add File: a.js\n+1\n*** Update File: b.js\n'),
    answered('1', '{"output":"Success.","metadata":{"exit_code":0}}'),
    asked('2', 'apply_patch', '*** Begin Patch\n*** Update File: never.js\n'),
    answered('2', 'apply_patch verification failed'),
    asked('3', 'shell', { command: ['bash', '-lc', 'rm c.js'], workdir: 'sub' }),
    answered('3', 'Exit code: 0\nWall time: 0 seconds\nOutput:\n'),
    asked('4', 'exec_command', { cmd: 'npm test' }),
    answered('4', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\none\n'),
    asked('5', 'write_stdin', { session_id: 7, chars: '' }),
    answered('5', exited(1, 'two\n')),
    asked('6', 'exec', 'await tools.exec_command({ cmd: name })'),
    answered('6', 'Script completed'),
  ]);
  const found = await hostAgents.readTranscript(agent);
  assert.deepEqual(
    [
      found.prompt,
      [...found.edits.keys()],
      [...found.shellWrites.keys()][0],
      found.openCalls.length,
    ],
    [
      'Add tax.',
      [path.resolve('/r/a.js'), path.resolve('/r/b.js')],
      path.resolve('/r/sub/c.js'),
      3,
    ],
  );
  assert.deepEqual(
    fieldsOf((await stepsOf(agent)).slice(-2), 'kind', 'output', 'hasFailed', 'isInBackground'),
    [
      ['shell', 'one\ntwo\n', true, false],
      ['other', 'Script completed', false, false],
    ],
  );
});

test('a call that an item tells of is one step, also inside a script', async () => {
  const item = (id) =>
    row('event_msg', {
      type: 'item_completed',
      item: {
        type: 'CommandExecution',
        id,
        command: ['sh', '-c', 'ls'],
        cwd: pathToFileURL('/r').href,
      },
    });
  const agent = saved('new.jsonl', [
    ...[meta(), asked('1', 'exec_command', { cmd: 'ls' }), item('1'), answered('1', exited(0, ''))],
    ...[asked('2', 'exec', 'tools.exec_command({})'), item('exec-9'), answered('2', 'Done')],
  ]);
  assert.deepEqual(fieldsOf(await stepsOf(agent), 'kind'), [['shell'], ['shell'], ['prompt']]);
});

test("Codex's helpers are found on later days too, and are out until their answer comes", async () => {
  const answer = 'Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/tax\nPayload:\nDone.';
  const agent = saved('sessions/2026/03/31/rollout-main.jsonl', [
    meta(),
    ...['tax', 'tax2'].flatMap((name) => [
      asked(name, 'spawn_agent', { task_name: name }),
      answered(name, `{"task_name":"/root/${name}"}`),
    ]),
    row('response_item', { type: 'agent_message', content: [{ text: answer }] }),
  ]);
  saved('sessions/2026/03/31/rollout-a.jsonl', [meta({ id: 'a', parent_thread_id: 'main' })]);
  saved('sessions/2026/04/01/rollout-b.jsonl', [meta({ id: 'b', parent_thread_id: 'a' })]);
  saved('sessions/2026/04/01/rollout-other.jsonl', [meta({ id: 'other' })]);
  assert.deepEqual(
    hostAgents.helpersOf(agent).map(({ id }) => id),
    ['a', 'b'],
  );
  assert.deepEqual([...(await hostAgents.readTranscript(agent)).helpersOut], ['/root/tax2']);
});
