// The paths that a scripted model cannot drive the real host into. test/host/ has the others.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { fixture, linkPackages, Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { Session, notification } from './helpers/session.ts';

const TRUE = report({ created: ['new.js'] });
const FALSE = report({ created: ['new.js', 'ghost.js'] });
function working(options, project = new Project()) {
  const session = new Session(project);
  session.start('a1', options);
  session.bash('a1', 'echo x > new.js');
  return session;
}
const handBack = (text) =>
  `<agent-message from="a1">\n[Subagent hand-back] The report follows:\n${text.replace(/^/gm, '  ')}\n</agent-message>`;

test('a hand-back is graded as it arrives, and its agent is never sent back', () => {
  const session = working();
  assert.match(session.prompt(handBack(FALSE)), /status=unusable[^]*ghost\.js/);
  assert.equal(session.stop('a1', undefined), undefined);
  assert.match(
    session.notify('a1', 'See the message.'),
    /status=unusable outcome=complete .* tool_uses=1 /,
  );
});

test('a hand-back that only the transcript holds is graded at the stop', () => {
  const session = working();
  session.record('a1', 'SubagentHandback', { message: FALSE });
  assert.equal(session.stop('a1', undefined), undefined);
  assert.match(session.notify('a1', 'See the message.'), /ghost\.js/);
});

test("a progress message, a person's prompt and the main thread's edit get no answer", () => {
  const session = working({ brief: { allow: ['new.js'] } });
  assert.equal(session.prompt('<agent-message from="a1">\nHalf way\n</agent-message>'), undefined);
  assert.equal(session.prompt('What is a <task-notification>?'), undefined);
  const write = { tool_input: { file_path: `${session.project.root}/other.js` } };
  assert.equal(
    session.fire('PreToolUse-Write-in-subagent', { ...write, agent_id: undefined }),
    undefined,
  );
  assert.equal(
    session.fire('PreToolUse-Write-in-subagent', { ...write, agent_id: 'a1' }).hookSpecificOutput
      .permissionDecision,
    'deny',
  );
});

test('an agent that waits on its child is not graded, and keeps its baseline', () => {
  const session = working();
  session.start('child', { brief: null, type: 'Explore', parentAgentId: 'a1' });
  assert.equal(
    session.stop('a1', 'Waiting', { background_tasks: [{ id: 'child', status: 'running' }] }),
    undefined,
  );
  session.fire('SubagentStart', { agent_id: 'a1' });
  assert.equal(session.stop('a1', TRUE), undefined);
  assert.match(session.notify('a1'), /status=usable .* next=accept/);
});

test("a verdict is marked stale once the agent's files move", () => {
  const session = working();
  session.stop('a1', TRUE);
  session.project.write('other.js');
  assert.doesNotMatch(session.notify('a1'), /stale/);
  session.project.write('new.js', 'later\n');
  assert.match(session.notify('a1'), /stale.*new\.js/);
});

test('a killed agent, and one whose call was interrupted, are graded as cut off', () => {
  const killed = fixture('host/task-notification/killed.txt').replace(/(?<=<task-id>)\w+/, 'a1');
  assert.match(working().prompt(killed), /next=resume[^]*the agent was stopped/);
  const reply = working().fire('PostToolUseFailure-Agent', {
    tool_use_id: 'call-a1',
    error: 'Interrupted',
  });
  assert.match(reply.hookSpecificOutput.additionalContext, /agent a1[^]*next=resume/);
});

test('a resume that returns inline is a new leg, and a brief can reach an agent by name', () => {
  const session = working({ brief: { allow: ['new.js'] }, name: 'builder' });
  session.stop('a1', TRUE);
  session.fire('PreToolUse-Agent', {
    tool_name: 'SendMessage',
    tool_input: { to: 'builder', message: '```yaml\nbrief: {allow: [db]}\n```' },
  });
  session.fire('SubagentStart', { agent_id: 'a1' });
  session.bash('a1', 'echo x > db/more.sql');
  assert.equal(session.stop('a1', report({ created: ['db/more.sql'] })), undefined);
  const reply = session.fire('PostToolUse-SendMessage-inline', {
    tool_response: { inlineHandback: {}, pin: { id: 'a1' } },
  });
  assert.match(reply.hookSpecificOutput.additionalContext, /status=usable .* next=accept/);
});

test('an agent cannot widen its own fence by sending itself a brief', async () => {
  const session = working({ brief: { allow: ['src'] }, name: 'builder' });
  const widen = (to, sender) =>
    session.fire('PreToolUse-Agent', {
      ...sender,
      tool_name: 'SendMessage',
      tool_input: { to, message: '```yaml\nbrief: {allow: [new.js]}\n```' },
    });
  for (const to of ['a1', 'builder']) widen(to, { agent_id: 'a1' });
  await session.project.expect(TRUE, 'resume', ['fence-crossed'], { dispatch: 'a1' });
  widen('builder');
  await session.project.expect(TRUE, 'accept', [], { dispatch: 'a1' });
});

test('the config holds an agent type that has no brief', () => {
  const session = new Session(new Project().configure('agents: [general-purpose]\n'));
  assert.match(
    session.start('a1', { brief: null }).hookSpecificOutput.updatedInput.prompt,
    /^Work\.\n\n# The return contract/,
  );
  session.project.write('src/new.js');
  assert.equal(session.stop('a1', 'All done.').decision, 'block');
});

test('a check that outlasts the hook leaves the return ungraded', () => {
  const session = working({}, new Project().configure('checks:\n  slow: sleep 60\n'));
  assert.equal(session.stop('a1', TRUE, {}, ['--seconds', '1']), undefined);
  assert.match(session.notify('a1', TRUE), /ungraded: the checks outlasted the hook/);
});

test('outside a repository, and with a damaged record, the parent is told why', () => {
  const outside = new Session(new Project(null));
  outside.project.sh('rm -rf .git');
  outside.start('a1');
  assert.equal(outside.stop('a1', TRUE), undefined);
  assert.match(outside.notify('a1', TRUE), /ungraded: .*git repository/);

  const damaged = working();
  damaged.project.sh(
    'for file in .git/returnslip/dispatches/a1/*.start.*; do echo { > $file; done',
  );
  assert.match(damaged.notify('a1', TRUE), /ungraded: .*damaged/);
});

test("several long verdicts in one prompt stay under the host's limit", () => {
  const session = new Session(new Project());
  const ids = ['a1', 'a2', 'a3', 'a4', 'a5', 'a6'];
  const paths = Array.from({ length: 30 }, (_, n) => `${'long/'.repeat(25)}${n}.js`);
  for (const id of ids) session.start(id);
  const context = session.prompt(
    ids
      .map((id) => notification(id, report({ created: paths, edited: paths, deleted: paths })))
      .join('\n'),
  );
  assert.equal(context.match(/^verdict status=unusable/gm).length, 6);
  assert.ok(context.length < 9000, String(context.length));
});

test('input that is not JSON blocks nothing', () => {
  const run = new Project(null).run('returnslip', ['hook'], { input: 'oops' });
  assert.deepEqual([run.status, run.stdout], [0, '']);
});

test('eight launchers build at once, and one that cannot build says why', async () => {
  const product = new Project(null).checkOutProduct();
  const launcher = `${product}/bin/returnslip`;
  const failed = spawnSync(process.execPath, [launcher, '--version'], { encoding: 'utf8' });
  assert.equal(failed.status, 2);
  assert.match(failed.stderr, /not installed\. Run `npm ci`/);
  const input = fixture('host/hook-stdin/UserPromptSubmit-task-notification.json');
  assert.match(
    spawnSync(process.execPath, [launcher, 'hook'], { input, encoding: 'utf8' }).stdout,
    /ungraded.*npm ci/,
  );

  linkPackages(product);
  const runs = await Promise.all(
    Array.from({ length: 8 }, () => promisify(execFile)(process.execPath, [launcher, '--version'])),
  );
  for (const { stdout } of runs) assert.match(stdout, /^\d+\.\d+\.\d+\n$/);

  // An edit that keeps the length is built, too.
  const source = `${product}/src/cli/returnslip.ts`;
  fs.writeFileSync(source, fs.readFileSync(source, 'utf8').replace('Checks w', 'CHECKS w'));
  assert.match(spawnSync(process.execPath, [launcher, '--help']).stdout.toString(), /^CHECKS w/);
});

test('an early report does not fix the verdict for what the agent does next', () => {
  const session = working({ brief: { allow: ['new.js'] } });
  assert.match(session.prompt(handBack(TRUE)), /status=usable/);
  assert.match(session.prompt(handBack(FALSE)), /status=unusable/);
  assert.match(session.prompt(handBack(TRUE)), /status=usable/);
  session.bash('a1', 'echo x >> db/schema.sql');
  assert.equal(session.stop('a1', 'Done'), undefined);
  assert.match(session.notify('a1', 'Done'), /fence-crossed/);
});

test("a notification that arrives after a resume gets its own leg's verdict", () => {
  const session = working();
  session.stop('a1', TRUE);
  session.fire('SubagentStart', { agent_id: 'a1' });
  session.bash('a1', 'echo x > later.js');
  assert.match(session.notify('a1', TRUE), /status=usable/);
  assert.match(session.project.run('returnslip', ['list']).stdout, /running/);
});

test("a child with no terms of its own is bound by its parent's fence", () => {
  const session = working({ brief: { allow: ['new.js'] } });
  session.start('child', { brief: null, parentAgentId: 'a1' });
  const write = {
    agent_id: 'child',
    tool_input: { file_path: `${session.project.root}/db/schema.sql` },
  };
  assert.equal(
    session.fire('PreToolUse-Write-in-subagent', write).hookSpecificOutput.permissionDecision,
    'deny',
  );
  session.bash('child', 'echo x >> db/schema.sql');
  assert.match(session.stop('a1', TRUE).reason, /fence-crossed/);
});

test('a broken config that names an agent leaves it ungraded, and quoted YAML is no brief', () => {
  const session = new Session(new Project().configure('agents: [general-purpose]\nchekcs: {}\n'));
  session.start('a1', { brief: null });
  assert.match(session.notify('a1', TRUE), /ungraded: .*chekcs/);
  const prompt = 'Find:\n```yaml\ntitle: Launch\nbrief: A short summary\n```';
  assert.equal(
    session.fire('PreToolUse-Agent', { tool_input: { prompt, subagent_type: 'Explore' } }),
    undefined,
  );
});

test("an agent with only a skill of its own is told to echo that skill's token", () => {
  const project = new Project();
  project.write('.claude/skills/method/SKILL.md', 'Preload token: `m-1`');
  project.write('.claude/agents/own.md', '---\nskills: [method]\n---\n');
  const { prompt } = new Session(project).start('a1', { type: 'own' }).hookSpecificOutput
    .updatedInput;
  assert.match(prompt, /the token of your own method skill\. /);
  assert.doesNotMatch(prompt, /m-1|returnslip-report-/);
});

test('a hook runs no command from a config that was mended while the agent worked', () => {
  const project = new Project();
  project.write('.claude/returnslip.yaml', 'chekcs: {}');
  const session = working({}, project);
  project.write('.claude/returnslip.yaml', 'checks: {test: touch ../ran}');
  session.stop('a1', TRUE);
  assert.match(session.notify('a1', TRUE), /ungraded[^]*config was broken when the agent started/);
  assert.equal(fs.existsSync(`${project.dir}/ran`), false);
});

test('the parent of a remote agent is told at once that its return is ungraded', () => {
  const session = new Session(new Project());
  const call = {
    tool_use_id: 'call',
    tool_input: { prompt: 'Work.\n```yaml\nbrief: {}\n```', isolation: 'remote' },
  };
  session.fire('PreToolUse-Agent', call);
  const reply = session.fire('PreToolUse-Agent', {
    ...call,
    hook_event_name: 'PostToolUse',
    tool_response: { status: 'remote_launched', taskId: 'r1' },
  });
  assert.match(reply.hookSpecificOutput.additionalContext, /ungraded[^]*another machine/);
  const pruned = session.project.run('returnslip', [
    'prune',
    '--all',
    '--older-than',
    '0',
    '--json',
  ]);
  assert.deepEqual(JSON.parse(pruned.stdout).dispatches, ['r1']);
});

test("a running sibling's fence counts, though it has used only the shell", () => {
  const session = new Session(new Project());
  session.start('a1', { brief: { allow: ['src'] } });
  session.start('a2', { brief: { allow: ['docs'] } });
  session.bash('a1', 'echo x > src/new.js');
  session.bash('a2', 'mkdir docs; echo x > docs/new.md');
  const message = report({ created: ['src/new.js'] });
  session.stop('a1', message);
  assert.match(session.notify('a1', message), /next=accept/);
});

test('an unknown host is an error that blocks no prompt, also for an idle event', () => {
  const project = new Project();
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: project.root });
  const hook = (...args) => project.run('returnslip', ['hook', ...args], { input });
  for (const args of [['--host', 'codx'], ['--host=constructor'], ['--host']]) {
    const { status, stdout, stderr } = hook(...args);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /is no host\. Give claude or codex/);
  }
  for (const args of [[], ['--host', 'claude'], ['--host=codex']]) {
    const { status, stderr } = hook(...args);
    assert.deepEqual([status, stderr], [0, '']);
  }
});
