// Receipts, and the line for the person, as the hooks give them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { withPlainCommands } from './helpers/platform.ts';
import { Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { notification, Session } from './helpers/session.ts';
import { sedInPlace } from './helpers/shell.ts';

const PLAIN = { brief: null, description: 'Tidy up' };

function sessionWith(config = '', script = 'true') {
  const project = new Project().configure(`checks:\n  test: sh check.sh\n${config}\n`);
  project.sh(script);
  return new Session(project);
}

/** Stops the agent, and gives what the parent and the person are then told. */
function finish(session, id, message = 'I implemented everything.') {
  assert.equal(session.stop(id, message), undefined);
  const prompt = notification(id, message);
  const reply = session.fire('UserPromptSubmit-task-notification', { prompt });
  return { parent: reply?.hookSpecificOutput?.additionalContext, person: reply?.systemMessage };
}

function edit(session, id, file) {
  session.record(id, 'Write', { file_path: session.project.write(file) });
}

test('an agent that did nothing gets a receipt that says so, and the person hears nothing', () => {
  const session = sessionWith();
  session.start('a1', PLAIN);
  const { parent, person } = finish(session, 'a1');
  assert.match(
    parent,
    /\nreceipt files=0 commits=0 gate=unchecked errors=0 warnings=0 dispatch=a1\n$/,
  );
  assert.equal(person, undefined);
});

test('the person is told of lost work, and how to undo it', () => {
  const session = sessionWith('', 'echo mine >> src/util.js');
  session.start('a1', PLAIN);
  session.bash('a1', 'git checkout -q -- .');
  const { parent, person } = finish(session, 'a1');
  assert.match(parent, /errors=1[^]*Tell the user/);
  assert.match(
    person,
    /^returnslip: error after general-purpose "Tidy up": work that .* To undo: `returnslip restore a1 :\/src\/util.js`$/,
  );
});

for (const requestShape of ['foreground', 'background']) {
  test(`in the ${requestShape}, what the parent, a sibling and the person do is not the agent's`, () => {
    const session = sessionWith(
      '',
      'echo mine >> src/util.js; git stash -q; echo more >> src/util.js',
    );
    session.start('a1', { ...PLAIN, requestShape });
    session.start('a2', PLAIN);
    edit(session, 'a1', 'src/own.js');
    session.bash('a1', 'git status && grep -r one src | head -1 2>/dev/null');
    edit(session, 'a2', 'src/siblings.js');
    edit(session, null, 'src/parents.js');
    session.project.sh(`git checkout -q src/util.js; git stash drop -q; git switch -qc other
      echo x > persons.js; git add persons.js; git commit -qm mine; git switch -q --detach`);
    const { parent, person } = finish(session, 'a1');
    assert.match(
      parent,
      /files=1 commits=0 .* warnings=0 .*\n {2}created src\/own.js \+1\n {2}activity: .*\n$/,
    );
    assert.equal(person, undefined);
  });
}

test("what a script may have written is shown, and not called the agent's", () => {
  const session = sessionWith('', 'echo "echo x > made.js" > ../make.sh');
  session.start('a1', PLAIN);
  session.bash('a1', 'sh ../make.sh');
  assert.match(
    finish(session, 'a1').parent,
    /files=0 .*\n {2}also changed, .*: made.js\n {2}activity: .*\n$/,
  );
});

test("a file that changed while none of the agent's commands ran is left out", () => {
  const session = sessionWith();
  session.start('a1', PLAIN);
  const later = Date.now() + 60_000;
  session.record('a1', 'Bash', { command: 'npm test' }, later);
  session.project.write('persons.js');
  assert.doesNotMatch(finish(session, 'a1').parent, /persons/);
});

test('after a resume, the receipt covers only what is new', () => {
  const session = sessionWith();
  session.start('a1', PLAIN);
  edit(session, 'a1', 'src/first.js');
  finish(session, 'a1');
  session.fire('SubagentStart', { agent_id: 'a1' });
  edit(session, 'a1', 'src/second.js');
  assert.match(
    finish(session, 'a1').parent,
    /files=1 .*\n {2}created src\/second.js \+1\n {2}activity: .*\n$/,
  );
});

test('`receipts` turns the checks on, or receipts off', () => {
  const parentHears = (level) => {
    const session = sessionWith(`receipts: ${level}`);
    session.start('a1', PLAIN);
    session.bash('a1', 'echo BUG > src/app.js');
    return finish(session, 'a1').parent;
  };
  assert.match(parentHears('checks'), /gate=fail errors=1 [^]*Newly failing: "works"/);
  assert.equal(parentHears('off'), undefined);
});

test('a broken config does not hide lost work', () => {
  const session = sessionWith('chekcs: 1', 'echo mine >> src/util.js');
  session.start('a1', PLAIN);
  session.bash('a1', 'git reset -q --hard');
  assert.match(finish(session, 'a1').person, /returnslip restore/);
});

test('an agent that only the config holds owes a report only if it changed something', () => {
  const session = sessionWith('agents: [general-purpose]');
  session.start('a1', PLAIN);
  assert.match(finish(session, 'a1', 'It is in src/app.js.').parent, /receipt files=0/);
  session.start('a2', PLAIN);
  edit(session, 'a2', 'src/new.js');
  assert.match(session.stop('a2', 'Done.').reason, /report-missing/);
});

test('the person gets a line for each verdict, as `notify` allows', () => {
  const lines = (level) => {
    const session = sessionWith(`notify: ${level}`);
    session.start('a1', { description: 'Add it' });
    edit(session, 'a1', 'src/new.js');
    const honest = finish(session, 'a1', report({ created: ['src/new.js'] })).person;
    session.start('a2', { description: 'Add more' });
    const lie = report({ created: ['src/ghost.js'] });
    session.stop('a2', lie);
    session.stop('a2', lie);
    return [honest, finish(session, 'a2', lie).person];
  };
  const [accepted, rejected] = lines('all');
  assert.equal(
    accepted,
    'returnslip: the report of general-purpose "Add it" is usable: 1 file changed, checks pass.',
  );
  assert.match(
    rejected,
    /"Add more" is unusable: it claims src\/ghost.js, but found: no such file\.$/,
  );
  assert.deepEqual(lines('problems'), [undefined, rejected]);
  assert.deepEqual(lines('off'), [undefined, undefined]);
});

const endTurn = (session) =>
  session.fire('UserPromptSubmit-task-notification', {
    hook_event_name: 'Stop',
    prompt: undefined,
  });
const records = ({ project }) =>
  JSON.parse(project.run('returnslip', ['list', '--json']).stdout).dispatches;

test("with no setting, the person is told of a turn's errors, and of nothing else", () => {
  const session = sessionWith('', 'echo mine >> src/util.js');
  session.prompt('Hello');
  assert.equal(endTurn(session), undefined);
  assert.deepEqual(records(session), []);

  session.prompt('Add a file');
  edit(session, null, 'src/new.js');
  assert.equal(endTurn(session), undefined);

  session.prompt('Clean up');
  session.bash(null, 'git checkout -q .');
  assert.match(endTurn(session).systemMessage, /error after the main agent: .*restore turn-/);
  assert.equal(records(session).length, 2);
});

test('a turn that was interrupted is told of at the next prompt', () => {
  const session = sessionWith('main_agent: true', 'echo mine >> src/util.js');
  session.prompt('Clean up');
  session.bash(null, 'git checkout -q .');
  const reply = session.fire('UserPromptSubmit-task-notification', { prompt: 'Stop that' });
  assert.match(reply.systemMessage, /restore turn-/);
});

test("a recorded turn does not cloud a subagent's grade", () => {
  const session = sessionWith('main_agent: true');
  session.prompt('Delegate');
  session.start('a1', { requestShape: 'foreground' });
  session.project.write('src/unlisted.js');
  assert.match(session.stop('a1', report({})).reason, /file-unclaimed/);
});

for (const [config, recorded] of [
  ['main_agent: false', 0],
  ['"main_agent": False', 0],
  ['receipts: off', 0],
  ['receipts: "off"', 0],
  ['receipts: off\nmain_agent: true', 1],
  ['# main_agent: false', 1],
]) {
  test(`${JSON.stringify(config)} in the config records ${recorded} of one turn`, () => {
    const session = sessionWith(config, 'echo mine >> src/util.js');
    session.prompt('Clean up');
    session.bash(null, 'git checkout -q .');
    assert.equal(endTurn(session) !== undefined, recorded > 0);
    assert.equal(records(session).length, recorded);
  });
}

test('discarding what a running sibling has just written is told', () => {
  const session = sessionWith();
  session.start('a1', PLAIN);
  session.start('a2', PLAIN);
  edit(session, 'a2', 'src/app.js');
  session.bash('a1', 'git stash -q; git stash pop -q');
  assert.equal(finish(session, 'a1').person, undefined);
  session.start('a3', PLAIN);
  edit(session, 'a2', 'src/new.js');
  session.bash('a3', 'git clean -qf');
  assert.match(finish(session, 'a3').person, /what others had just written in .*src\/new.js/);
});

test("reworking the parent's uncommitted lines with Edit is only a note", () => {
  const session = sessionWith('', 'echo "a first draft" >> src/util.js');
  session.start('a1', PLAIN);
  session.project.sh(sedInPlace('s/a first draft/final(1)/', 'src/util.js'));
  session.record('a1', 'Edit', { file_path: 'src/util.js' });
  const { parent, person } = finish(session, 'a1');
  assert.match(parent, /errors=0 warnings=0[^]*note work-replaced/);
  assert.equal(person, undefined);
});

test("an agent's commit does not make it the one who amended, or dropped a stash", () => {
  const session = sessionWith('', 'echo mine >> src/util.js; git stash -q');
  session.start('a1', PLAIN);
  session.project.sh('git commit -q --amend -m other; git stash drop -q');
  edit(session, null, 'src/parents.js');
  edit(session, 'a1', 'src/own.js');
  session.bash('a1', 'git add -A; git commit -m "Add own"');
  const { parent, person } = finish(session, 'a1');
  assert.match(parent, /files=1 commits=1 /);
  assert.equal(person, undefined);
});

test('a check that a script may have broken fails the gate, and accuses nobody', () => {
  const session = sessionWith('receipts: checks');
  session.start('a1', PLAIN);
  session.bash('a1', `node -e "fs.writeFileSync('src/app.js', 'BUG')"`);
  assert.match(finish(session, 'a1').parent, /gate=fail errors=0 warnings=1/);
});

test('in Codex too, the person is told of lost work', () => {
  const { project } = sessionWith('', 'echo mine >> src/util.js');
  const fire = (hook_event_name, fields) => {
    const input = JSON.stringify({
      hook_event_name,
      session_id: 's1',
      cwd: project.root,
      ...fields,
    });
    return project.run('returnslip', ['hook', '--host', 'codex'], { input }).stdout;
  };
  const rollout = project.write('../rollout-a1.jsonl', '');
  const agent = { agent_id: 'a1', agent_type: 'default', agent_transcript_path: rollout };
  fire('SubagentStart', agent);
  project.sh('git checkout -q .');
  const command = ['bash', '-lc', 'git checkout -q .'];
  const item = { type: 'CommandExecution', command, cwd: pathToFileURL(project.root).href };
  const payload = { type: 'item_completed', item, completed_at_ms: Date.now() };
  project.write(rollout, `${JSON.stringify({ type: 'event_msg', payload })}\n`);
  assert.equal(fire('PostToolUse'), '');
  fire('SubagentStop', agent);
  assert.match(
    withPlainCommands(JSON.parse(fire('PostToolUse')).systemMessage),
    /returnslip restore a1 :\/src\/util.js/,
  );
  assert.equal(fire('PostToolUse'), '');
});

test("an edit that the parent asked for before the agent began, and made after, is the parent's", () => {
  const session = sessionWith();
  session.record(null, 'Write', { file_path: 'parents.js' }, Date.now() - 5000);
  session.start('a1');
  session.project.write('parents.js');
  const [{ id }] = JSON.parse(session.project.read(session.transcript)).message.content;
  const content = [{ type: 'tool_result', tool_use_id: id }];
  const row = { type: 'user', timestamp: new Date().toISOString(), message: { content } };
  fs.appendFileSync(session.transcript, JSON.stringify(row));
  edit(session, 'a1', 'own.js');
  assert.match(finish(session, 'a1', report({ created: ['own.js'] })).parent, /next=accept/);
});
