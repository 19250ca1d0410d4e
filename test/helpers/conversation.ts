// A person and a main agent, played through the hooks. Each call really runs, and is timed in the transcript.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Session } from './session.ts';
import { runSh } from './shell.ts';

/** Long enough for a file's time to show that no command of the agent's wrote it. */
export const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);

export class Conversation extends Session {
  /** What the person has been shown, and the main agent has been told, since the last `said`. */
  #lines = [];
  #heard = '';
  #calls = 0;
  /** The subagent whose calls are recorded, if it is not the main agent. */
  #acting;

  constructor(project) {
    super(project);
    this.transcript = project.write(`../${randomUUID()}.jsonl`, '');
  }

  file(id, ending = 'jsonl') {
    return path.join(this.transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${id}.${ending}`);
  }

  said() {
    const said = { lines: this.#lines, heard: this.#heard };
    [this.#lines, this.#heard] = [[], ''];
    return said;
  }

  turn(prompt, act = () => {}, message = 'Done.') {
    this.ask(prompt);
    act(this);
    this.end(message);
    return this.said();
  }

  ask(prompt) {
    this.#hook({ prompt });
    this.#row('user', prompt);
  }

  end(message = 'Done.') {
    this.#row('assistant', [{ type: 'text', text: message }]);
    this.#hook({ hook_event_name: 'Stop', prompt: undefined, last_assistant_message: message });
  }

  /** A subagent that works and stops. Nothing tells its parent. */
  helper(id, act, { message = 'Done.', ...options } = {}) {
    this.start(id, { brief: null, ...options });
    this.#acting = id;
    act(this);
    this.#acting = undefined;
    this.stop(id, message);
  }

  run(command, { conflicts = false, ...more } = {}) {
    this.#call('Bash', { command, ...more }, () => {
      const env = { ...process.env, GIT_EDITOR: 'true', NODE_TEST_CONTEXT: undefined };
      const { stdout, stderr, status } = runSh(command, { cwd: this.project.root, env });
      assert.equal(status !== 0, conflicts, `${command}\n${stdout}${stderr}`);
      return { content: stdout + stderr, is_error: status !== 0 };
    });
  }

  put(name, text) {
    this.#change('Write', name, text);
  }

  replace(name, from, to) {
    this.#change('Edit', name, this.project.read(name).replace(from, to));
  }

  #change(tool, name, text) {
    this.#call(tool, { file_path: path.join(this.project.root, name) }, () => {
      this.project.write(name, text);
      return { content: 'Written.' };
    });
  }

  #call(name, input, work) {
    const id = `call-${++this.#calls}`;
    this.#row('assistant', [{ type: 'tool_use', id, name, input }]);
    this.#row('user', [{ type: 'tool_result', tool_use_id: id, ...work() }]);
  }

  #row(type, content) {
    const timestamp = new Date().toISOString();
    const row = { type, timestamp, cwd: this.project.root, message: { role: type, content } };
    const file = this.#acting ? this.file(this.#acting) : this.transcript;
    fs.appendFileSync(file, `${JSON.stringify(row)}\n`);
  }

  #hook(fields) {
    const reply = this.fire('UserPromptSubmit-task-notification', fields);
    this.#lines.push(...(reply?.systemMessage?.split('\n') ?? []));
    this.#heard += reply?.hookSpecificOutput?.additionalContext ?? '';
  }
}
