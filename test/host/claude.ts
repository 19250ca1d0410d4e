// Runs the real `claude` binary in a project, with nothing of the developer's within its reach.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findWindowsSh } from '../../src/system/windows-sh.ts';
import { IS_WINDOWS } from '../helpers/platform.ts';
import { ROOT } from '../helpers/project.ts';
import { report } from '../helpers/report.ts';
import { ScriptedApi, tool } from './api.ts';

/** The platform's own package, which needs no install script. */
const packages = path.join(import.meta.dirname, 'node_modules', '@anthropic-ai');
const native = fs
  .readdirSync(packages)
  .find((name) => name.startsWith(`claude-code-${process.platform}`));
export const CLAUDE = path.join(packages, native, IS_WINDOWS ? 'claude.exe' : 'claude');

export const PERMISSIONS = [
  ...['--permission-mode', 'acceptEdits'],
  ...['--allowedTools', 'Agent,Bash,Read,Write,Edit,Skill,SendMessage'],
];

/** The system's own programs, and the variables that put the user's folders in `home`. */
function systemWith(home) {
  if (!IS_WINDOWS) return { folders: ['/usr/local/bin', '/usr/bin', '/bin'], SHELL: '/bin/bash' };
  const gitsBin = path.dirname(findWindowsSh());
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  return {
    folders: [gitsBin, path.join(SystemRoot, 'System32')],
    ...{ SystemRoot, ComSpec, PATHEXT },
    ...{ USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home },
    CLAUDE_CODE_GIT_BASH_PATH: path.join(gitsBin, 'bash.exe'),
  };
}

export function environment(project, url = 'http://127.0.0.1:9') {
  const home = path.join(project.dir, 'home');
  fs.mkdirSync(home, { recursive: true });
  fs.copyFileSync(process.env.GIT_CONFIG_GLOBAL, path.join(home, '.gitconfig'));
  const { folders, ...variables } = systemWith(home);
  return {
    ...variables,
    PATH: [path.dirname(CLAUDE), path.dirname(process.execPath), ...folders].join(path.delimiter),
    HOME: home,
    CLAUDE_CONFIG_DIR: path.join(home, '.claude'),
    CLAUDE_CODE_TMPDIR: home,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
  };
}

export async function claude(project, args, env = environment(project)) {
  const running = promisify(execFile)(CLAUDE, args, { cwd: project.root, env, timeout: 180_000 });
  running.child.stdin.end();
  return (await running).stdout;
}

/** Plays a session, and gives what each actor's model was sent, request by request. */
export async function play(project, actors, args = ['--plugin-dir', ROOT]) {
  const api = new ScriptedApi(actors);
  try {
    await claude(
      project,
      ['-p', '[[parent]] go', ...args, ...PERMISSIONS],
      environment(project, await api.start()),
    );
    assert.ifError(api.failure);
    return api.heard;
  } finally {
    api.stop();
  }
}

export const briefed = (brief) => `\n\n\`\`\`yaml\nbrief: ${JSON.stringify(brief)}\n\`\`\``;

/** The Agent call that starts an actor, in the foreground unless `background` is set. */
export function dispatch(
  actor,
  { brief, background = false, type = 'returnslip:worker', ...more } = {},
) {
  const prompt = `[[${actor}]] Do the task.${brief ? briefed(brief) : ''}`;
  return tool('Agent', {
    description: actor,
    prompt,
    subagent_type: type,
    run_in_background: background,
    ...more,
  });
}

export function tokenOf(skill) {
  return /Preload token: `(.*)`/.exec(
    fs.readFileSync(path.join(ROOT, 'skills', skill, 'SKILL.md'), 'utf8'),
  )[1];
}

/** A report from an agent that has a skill preloaded. */
export function returned({ extra, ...fields }, skill = 'report') {
  return report({
    ...fields,
    extra: [extra, 'preload: fired', `preload_token: ${tokenOf(skill)}`].filter(Boolean).join('\n'),
  });
}

/** The verdict lines that the parent was sent. Each must come in the same request as a result. */
export function verdicts(heard) {
  return heard.parent.flatMap((request) => {
    const lines = request.match(/^verdict status=.* dispatch=.*$/gm) ?? [];
    if (lines.length) {
      assert.match(request, /agentId: |<task-notification>|terminated early|hand-back/);
    }
    return lines;
  });
}

export function assertVerdicts(heard, ...expected) {
  const found = verdicts(heard).map((line) =>
    /status=(.*) confirmed/.exec(line)[1].replace(/ \w+=/g, ' '),
  );
  assert.deepEqual(found, expected, heard.parent.slice(1).join('\n---\n'));
}

/** A step that is taken once a condition holds, to order actors without guessing at times. */
export const when = (condition, step) => async (heard) => {
  for (let tries = 0; tries < 1200 && !condition(heard); tries++) await sleep(50);
  return typeof step === 'function' ? step(heard) : step;
};
