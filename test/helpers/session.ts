// Feeds `returnslip hook` the host's recorded payloads, moved into a temporary project.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { withPlainCommands } from './platform.ts';
import { fixture } from './project.ts';

export const TOKEN = 'preload_token: returnslip-report-7c1e9a';

export class Session {
  constructor(project) {
    this.project = project;
    this.transcript = path.join(project.dir, 'session.jsonl');
  }

  /** Gives the hook's reply, or nothing if it was silent. */
  fire(capture, fields = {}, args = []) {
    // A host spells its folders as the system does.
    const [cwd, dir] = [path.resolve(this.project.root), path.resolve(this.project.dir)];
    const payload = {
      ...JSON.parse(fixture(`host/hook-stdin/${capture}.json`)),
      cwd,
      transcript_path: this.transcript,
      ...fields,
    };
    if (payload.agent_transcript_path) payload.agent_transcript_path = this.file(payload.agent_id);
    const env = { ...process.env, CLAUDE_PROJECT_DIR: payload.cwd, CLAUDE_CONFIG_DIR: dir };
    const run = this.project.run('returnslip', ['hook', ...args], {
      input: JSON.stringify(payload),
      env,
      cwd: dir,
    });
    assert.deepEqual([run.status, run.stderr], [0, '']);
    return run.stdout ? JSON.parse(withPlainCommands(run.stdout)) : undefined;
  }

  file(id, ending = 'jsonl') {
    return path.join(this.project.dir, 'session', 'subagents', `agent-${id}.${ending}`);
  }

  /** The Agent call, the start, and the meta file that joins them. */
  start(id, { brief = {}, type = 'general-purpose', name, ...meta } = {}) {
    const prompt = brief ? `Work.\n\`\`\`yaml\nbrief: ${JSON.stringify(brief)}\n\`\`\`` : 'Work.';
    const reply = this.fire('PreToolUse-Agent', {
      tool_use_id: `call-${id}`,
      tool_input: { prompt, subagent_type: type, name },
    });
    this.fire('SubagentStart', { agent_id: id, agent_type: type });
    const fields = {
      agentType: type,
      toolUseId: `call-${id}`,
      requestShape: 'background',
      ...meta,
    };
    this.project.write(this.file(id, 'meta.json'), JSON.stringify(fields));
    this.project.write(
      this.file(id),
      `${JSON.stringify({ type: 'user', message: { content: prompt } })}\n`,
    );
    return reply;
  }

  /** Adds a tool call to an agent's transcript or, with `null`, to the parent's. */
  record(id, name, input, at) {
    const row = {
      timestamp: at && new Date(at).toISOString(),
      type: 'assistant',
      cwd: this.project.root,
      message: { content: [{ type: 'tool_use', id: `t${Math.random()}`, name, input }] },
    };
    fs.appendFileSync(id ? this.file(id) : this.transcript, `${JSON.stringify(row)}\n`);
  }

  /** Runs a command, as that transcript's Bash tool. */
  bash(id, command) {
    this.record(id, 'Bash', { command });
    return this.project.sh(command);
  }

  /** Writes a file, as that transcript's Write tool. */
  write(id, name, text) {
    this.record(id, 'Write', { file_path: path.join(this.project.root, name) }, Date.now());
    this.project.write(name, text);
  }

  stop(id, message, fields = {}, args = []) {
    return this.fire(
      'SubagentStop',
      { agent_id: id, last_assistant_message: message, ...fields },
      args,
    );
  }

  prompt(prompt, fields = {}) {
    return this.fire('UserPromptSubmit-task-notification', { prompt, ...fields })
      ?.hookSpecificOutput?.additionalContext;
  }

  /** What the parent is told beside the agent's notification. */
  notify(id, result = '', fields = {}) {
    return this.prompt(notification(id, result), fields);
  }
}

export const notification = (id, result = '') =>
  fixture('host/task-notification/plain.txt')
    .replace(/(?<=<task-id>)\w+/, id)
    .replace(/(?<=<result>)[^]*(?=<\/result>)/, () => result);
