// Runs the real `codex` binary in a project, with nothing of the developer's within its reach.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../helpers/project.ts';
import { ScriptedResponses } from './responses.ts';

export function environment(project, url, settings) {
  const home = path.join(project.dir, 'home');
  project.write('../home/.gitconfig', fs.readFileSync(process.env.GIT_CONFIG_GLOBAL));
  project.write(
    '../home/.codex/config.toml',
    `model_provider = "mock"
check_for_update_on_startup = false
${settings}
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects."${project.root}"]
trust_level = "trusted"
`,
  );
  const folders = [
    `${ROOT}/bin`,
    `${import.meta.dirname}/node_modules/.bin`,
    path.dirname(process.execPath),
  ];
  return {
    PATH: [...folders, '/usr/bin', '/bin'].join(':'),
    HOME: home,
    CODEX_HOME: path.join(home, '.codex'),
    SHELL: '/bin/bash',
    MOCK_KEY: 'dummy-key',
  };
}

/** Runs a command against the scripted model. Gives its output, and what each actor was sent. */
export async function withModel(project, actors, [program, ...args], settings = '') {
  const api = new ScriptedResponses(actors);
  try {
    const env = environment(project, await api.start(), settings);
    const running = promisify(execFile)(program, args, {
      cwd: project.root,
      env,
      timeout: 180_000,
    });
    running.child.stdin.end();
    const { stdout, stderr } = await running;
    assert.ifError(api.failure);
    return { heard: api.heard, stdout, stderr };
  } finally {
    api.stop();
  }
}

/** The flag is Codex's own for automation, and the only hooks here are ours. */
export const TRUSTING = ['--dangerously-bypass-hook-trust'];

export async function playInCodex(project, actors, flags = TRUSTING, settings = '') {
  assert.equal(project.run('returnslip', ['init', '--codex']).status, 0);
  project.commit();
  const command = ['codex', 'exec', '--json', '-s', 'workspace-write', ...flags, '[[parent]] go'];
  return (await withModel(project, actors, command, settings)).heard;
}
