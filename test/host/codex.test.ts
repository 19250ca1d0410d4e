import assert from 'node:assert/strict';
import { test as testAnywhere } from 'node:test';
import { decided } from '../helpers/artifact.ts';
import { Project, ROOT } from '../helpers/project.ts';
import { report } from '../helpers/report.ts';
import { fails } from './api.ts';
import { when } from './claude.ts';
import { playInCodex, TRUSTING, withModel } from './codex.ts';
import { addFile, call, script, shell } from './responses.ts';
import { notOnWindows } from '../helpers/tools.ts';

const needsSh = notOnWindows('on Windows, Codex would run these sh commands in PowerShell');
const test = (name, body) => testAnywhere(name, needsSh, body);

const WORKER = 'returnslip_worker';
const NEW = { created: ['src/new.js'] };
const TRUE = report(NEW);
const FALSE = report({ created: ['src/new.js', 'ghost.js'] });
const EARLY = report({ ...NEW, verdict: 'partial', gate: 'not-run', extra: 'status: truncated' });
const BRIEF = `returnslip brief '{allow: [src]}'`;
const never = when(() => false, 'late');

const idIn = ({ parent }) => /"agent_id":"([^"]+)"/.exec(parent.join())[1];
const newer = (name, input) => call(name, input, 'collaboration');
const older = (name, input) => call(name, input, 'multi_agent_v1');
const TOOL_SETS = {
  newer: {
    flags: TRUSTING,
    shell,
    addFile,
    spawn: (agent_type) =>
      newer('spawn_agent', {
        task_name: 'w',
        message: '[[w]] Do it',
        fork_turns: 'none',
        agent_type,
      }),
    wait: newer('wait_agent', { timeout_ms: 60_000 }),
    followUp: newer('followup_task', { target: 'w', message: 'More' }),
    interrupt: newer('interrupt_agent', { target: 'w' }),
  },
  older: {
    flags: [...TRUSTING, '-m', 'unknown-model'],
    shell: (cmd) => call('exec_command', { cmd, login: false }),
    addFile: (file) =>
      call('exec_command', {
        cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch\nEND`,
      }),
    spawn: (agent_type) => older('spawn_agent', { message: '[[w]] Do it', agent_type }),
    wait: (heard) => older('wait_agent', { targets: [idIn(heard)], timeout_ms: 60_000 }),
    followUp: (heard) => older('send_input', { target: idIn(heard), message: 'More' }),
    interrupt: (heard) => older('close_agent', { target: idIn(heard) }),
  },
};

function assertVerdicts({ parent }, ...expected) {
  const found = [
    ...parent.join('\n').matchAll(/^verdict status=(\w+) outcome=(\w+) \S+ next=(\w+)/gm),
  ];
  assert.deepEqual(
    found.map((match) => match.slice(1).join(' ')),
    expected,
    parent.slice(1).join('\n---\n'),
  );
}

for (const [name, tools] of Object.entries(TOOL_SETS)) {
  const { spawn, wait } = tools;
  const write = tools.addFile('src/new.js');
  const play = (parent, w, project = new Project()) =>
    playInCodex(project, { parent: [...parent, 'done'], w }, tools.flags);

  test(`${name} tools: an ordinary agent gets a receipt, beside its result`, async () => {
    const heard = await play(
      [spawn(), wait],
      [tools.shell('echo x >> src/app.js'), 'I did everything.'],
    );
    assert.match(heard.parent[2], /receipt files=1 .*\n {2}edited src\/app.js \+1/);
    assert.match(heard.parent[2], /I did everything/);
    assert.doesNotMatch(heard.w[0], /The return contract/);
    assert.equal(heard.parent[2].includes('No brief applied'), name === 'newer');
  });

  test(`${name} tools: the worker gets the contract, and a mended report is usable`, async () => {
    const heard = await play([spawn(WORKER), wait], [write, FALSE, TRUE]);
    assert.equal(heard.w[0].match(/# The return contract/g).length, 1);
    assert.match(heard.w[2], /file-missing/);
    assertVerdicts(heard, 'usable complete accept');
    assert.match(heard.parent[2], /total_tokens=3030/);
  });

  test(`${name} tools: a stubborn agent is sent back twice, and no more`, async () => {
    const heard = await play([spawn(WORKER), wait], [write, FALSE]);
    assertVerdicts(heard, 'unusable complete resume');
    assert.equal(heard.w.length, 4);
  });

  test(`${name} tools: a brief that is set by command holds the agent, and denies its patch`, async () => {
    const heard = await play(
      [tools.shell(BRIEF), spawn(), wait],
      [tools.addFile('db/new.sql'), write, TRUE],
    );
    assert.match(heard.parent[1], /the brief is set/);
    assert.match(heard.w[0], /allow: \["src"\]/);
    assert.match(heard.w[0], /# The return contract/);
    assert.match(heard.w[1], /db\/new.sql is outside your fence/);
    assertVerdicts(heard, 'usable complete accept');
    assert.doesNotMatch(heard.parent.join(), /No brief applied/);
  });

  test(`${name} tools: a run that an API error ends is graded as truncated`, async () => {
    assertVerdicts(
      await play([spawn(WORKER), wait], [[EARLY, write], fails(400)]),
      'unusable truncated resume',
    );
  });

  test(`${name} tools: so is one that the parent interrupts`, async () => {
    const interrupt = when(({ w }) => w?.length === 2, tools.interrupt);
    assertVerdicts(
      await play([spawn(WORKER), interrupt], [[EARLY, write], never]),
      'unusable truncated resume',
    );
  });

  test(`${name} tools: a follow-up is a new leg, with a verdict of its own`, async () => {
    const more = [tools.addFile('src/more.js'), report({ created: ['src/more.js'] })];
    const parent = [
      spawn(WORKER),
      wait,
      tools.shell('sh -c "$(echo touch parents.js)"'),
      tools.followUp,
      wait,
    ];
    assertVerdicts(
      await play(parent, [write, TRUE, ...more]),
      'usable complete accept',
      'usable complete accept',
    );
  });
}

const { spawn, wait } = TOOL_SETS.newer;
const listed = (project) => project.run('returnslip', ['list']).stdout;

test('a parent that is writing its last message is given the verdict before it stops', async () => {
  const project = new Project();
  const parent = [spawn(WORKER), when(() => /usable/.test(listed(project)), 'done'), 'now done'];
  const w = [when((heard) => heard.parent.length === 2, addFile('src/new.js')), TRUE];
  assertVerdicts(await playInCodex(project, { parent, w }), 'usable complete accept');
});

test("an agent's own agent is told of to that parent", async () => {
  const inner = newer('spawn_agent', {
    task_name: 'inner',
    message: '[[inner]] Go',
    fork_turns: 'none',
  });
  const actors = {
    parent: [spawn(), wait, 'done'],
    w: [inner, wait, 'Done.'],
    inner: [addFile('a.js'), 'Done.'],
  };
  const heard = await playInCodex(new Project(), actors);
  assert.match(heard.w[2], /receipt files=1 /);
  assert.deepEqual(heard.parent.join().match(/receipt files=\d/g), ['receipt files=1']);
});

test('an agent that outlasts the session is recorded as ungraded', async () => {
  const project = new Project();
  await playInCodex(project, { parent: [spawn(WORKER), when(({ w }) => w, 'done')], w: [never] });
  assert.match(listed(project), /ungraded/);
});

test('untrusted hooks do not run, and doctor tells', async () => {
  const doctorAfter = async (flags) => {
    const project = new Project();
    await playInCodex(project, { parent: ['done'] }, flags);
    return project.run('returnslip', ['doctor']).stdout;
  };
  assert.match(await doctorAfter([]), /warning +Codex hooks: none has run here.*trust them/);
  assert.match(await doctorAfter(TRUSTING), /ok +Codex hooks: last ran/);
});

test('a job on Codex mends its report, and its reviewer cannot write', async () => {
  const project = new Project().configure('checks: {test: sh check.sh}\njobs: {engine: codex}\n');
  const job = [
    FALSE.replace('"src/new.js",', ''),
    ...[addFile('src/new.js'), shell('returnslip run-checks'), TRUE],
    ...[shell('touch reviewed.js'), report(decided('complete', { C1: 'PASS' }))],
  ];
  const command = ['returnslip', 'run', '[[job]] Add it', '--review', '--json'];
  const { heard, stdout } = await withModel(project, { job }, command);
  assert.equal(JSON.parse(stdout).status, 'changed');
  assert.match(heard.job[3], /gate: pass/);
  assert.match(heard.job[5], /Read-only file system|Operation not permitted/);
});

test('Codex lists and calls the MCP tools', async () => {
  const server =
    '[mcp_servers.returnslip]\ncommand = "returnslip"\nargs = ["mcp"]\nrequired = true';
  const parent = [
    script('text(ALL_TOOLS.map((tool) => tool.name).join())'),
    script('text(await tools.mcp__returnslip__list_jobs({}))'),
    'done',
  ];
  const heard = await playInCodex(new Project(), { parent }, [], server);
  assert.match(heard.parent[1], /mcp__returnslip__check_return.*mcp__returnslip__submit_job/);
  assert.match(heard.parent[2], /"jobs":\[\]/);
});

test("added as a plugin, it runs none of Claude Code's hooks, which would fail there", async () => {
  const logOf = async (prepare) => {
    const project = new Project();
    const plugin = project.checkOutProduct();
    const script = `${prepare} "${plugin}" && codex plugin marketplace add "${plugin}" &&
      codex plugin add returnslip@returnslip && codex exec ${TRUSTING} '[[parent]] go'`;
    return (await withModel(project, { parent: ['done'] }, ['sh', '-c', script])).stderr;
  };
  assert.match(await logOf('true'), /hook.* Failed/);
  assert.doesNotMatch(await logOf(`cp -r "${ROOT}/.codex-plugin"`), /hook.* Failed/);
});
