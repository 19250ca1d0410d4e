// Plays a session in the real terminal UI, inside a tmux server of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../helpers/project.ts';
import { ScriptedApi } from './api.ts';
import { CLAUDE, environment, PERMISSIONS } from './claude.ts';
import { environment as codexEnvironment, TRUSTING } from './codex.ts';
import { ScriptedResponses } from './responses.ts';

/** Skips the questions of a first start. */
function settle(project, env) {
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY] },
    projects: { [project.root]: { hasTrustDialogAccepted: true } },
  };
  fs.mkdirSync(env.CLAUDE_CONFIG_DIR, { recursive: true });
  fs.writeFileSync(path.join(env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(answers));
}

/** `drive` gets `shows`, which waits for a pattern and gives the screen's words, `type`, and what was `heard`. */
export async function playInTerminal(project, actors, drive) {
  const api = new ScriptedApi(actors);
  const env = { ...environment(project, await api.start()), LANG: 'C.UTF-8' };
  settle(project, env);
  const command = [CLAUDE, '[[parent]] go', '--plugin-dir', ROOT, ...PERMISSIONS];
  await inTerminal(project, { api, env, command }, drive);
}

export async function playInCodexTerminal(project, actors, drive) {
  const api = new ScriptedResponses(actors);
  const env = { ...codexEnvironment(project, await api.start(), ''), LANG: 'C.UTF-8' };
  const command = [
    'codex',
    '--no-alt-screen',
    '-s',
    'workspace-write',
    ...TRUSTING,
    '[[parent]] go',
  ];
  await inTerminal(project, { api, env, command }, drive);
}

async function inTerminal(project, { api, env, command }, drive) {
  const socket = path.join(project.dir, 'tmux');
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', socket, ...args], { cwd: project.root, env, encoding: 'utf8' });

  async function shows(pattern) {
    let screen = '';
    for (let tries = 0; tries < 600; tries++) {
      screen = tmux('capture-pane', '-p', '-S', '-200');
      const words = screen.replace(/\s+/g, ' ');
      if (pattern.test(words)) return words;
      await sleep(200);
    }
    assert.fail(`${pattern} never showed:\n${screen}`);
  }
  async function type(text) {
    for (const keys of [['-l', text[0]], ['-l', text.slice(1)], ['Enter']]) {
      tmux('send-keys', ...keys);
      await sleep(500);
    }
  }

  tmux('new-session', '-d', '-x', '110', '-y', '50', ...command);
  try {
    await drive({ shows, type, heard: api.heard });
  } finally {
    tmux('kill-server');
    api.stop();
  }
}
