// Writes the hooks and the worker into the project's `.codex/`. They are no Codex plugin, since a
// plugin that builds itself would lose Codex's trust.
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import { isOnPath } from '../../system/executables.ts';
import { textIfFile } from '../../system/files.ts';
import { PLUGIN_ROOT } from '../../system/plugin-root.ts';
import { replaceContent } from '../../system/replace-content.ts';
import { splitFrontMatter } from '../../text/front-matter.ts';
import { parseJsonObject } from '../../text/json.ts';
import { readTextFile } from '../../text/read-text.ts';
import { WORKER } from './worker.ts';

interface HookGroup {
  matcher?: string;
  hooks?: { type?: string; command?: string; timeout?: number }[];
}

interface HooksFile {
  hooks?: Record<string, HookGroup[]>;
}

interface HookSettings {
  matcher?: string;
  timeout: number;
}

const CODEX_HOOKS = '.codex/hooks.json';
/** One string, as Codex drops a hook's `args`. */
const COMMAND = 'returnslip hook --host codex';
const EVENTS: Record<string, HookSettings> = {
  SessionStart: { timeout: 60 },
  UserPromptSubmit: { timeout: 600 },
  PreToolUse: { matcher: '.*(spawn_agent|followup_task|send_input|apply_patch)', timeout: 120 },
  SubagentStart: { timeout: 120 },
  SubagentStop: { timeout: 600 },
  PostToolUse: { timeout: 600 },
  Stop: { timeout: 600 },
  // Codex gives this event one second by default, which a cold start of Node can miss.
  SessionEnd: { timeout: 3 },
};

export function install(root: string): string[] {
  const written = writeFiles(root);
  return [
    ...(written.length ? written.map((file) => `Wrote ${file}.`) : ['Codex is set up already.']),
    'Codex skips hooks until you trust them. Start `codex` here, and trust the project and its hooks.',
    ...(isOnPath('returnslip')
      ? []
      : ['The hooks need returnslip on PATH, and it is not there yet.']),
  ];
}

/** Adds or updates our hooks, and adds the worker if it is missing. Gives the files that it wrote. */
function writeFiles(root: string): string[] {
  const hooksFile = path.join(root, CODEX_HOOKS);
  const workerFile = path.join(root, '.codex', 'agents', `${WORKER.agent.name}.toml`);
  const given = readHooks(hooksFile);
  const hooks = { ...given.hooks };
  for (const [event, settings] of Object.entries(EVENTS)) {
    hooks[event] = withOurHook(hooks[event] ?? [], settings);
  }

  const files = new Map<string, string>();
  if (JSON.stringify(hooks) !== JSON.stringify(given.hooks)) {
    files.set(hooksFile, `${JSON.stringify({ ...given, hooks }, null, 2)}\n`);
  }
  if (!existsSync(workerFile)) files.set(workerFile, workerToml());
  for (const [file, text] of files) {
    mkdirSync(path.dirname(file), { recursive: true });
    replaceContent(file, text);
  }
  return [...files.keys()];
}

/** Codex trusts a hook by its place in the list, so ours is updated where it is, or added last. */
function withOurHook(groups: HookGroup[], settings: HookSettings): HookGroup[] {
  if (groups.some(isOurs)) return groups.map((group) => updated(group, settings));
  const { matcher, timeout } = settings;
  return [...groups, { matcher, hooks: [{ type: 'command', command: COMMAND, timeout }] }];
}

/** Keeps a longer timeout, and a matcher that the user's own hooks share. */
function updated(group: HookGroup, { matcher, timeout }: HookSettings): HookGroup {
  if (!isOurs(group) || !Array.isArray(group.hooks)) return group;
  const hooks = group.hooks.map((hook) =>
    isOurs(hook) ? { ...hook, timeout: Math.max(Number(hook.timeout) || 0, timeout) } : hook,
  );
  return matcher && hooks.every(isOurs) ? { ...group, matcher, hooks } : { ...group, hooks };
}

/** The user may have wrapped the command, as in `npx returnslip hook --host codex`. */
function isOurs(groupOrHook: unknown): boolean {
  return JSON.stringify(groupOrHook).includes(COMMAND);
}

export function isInstalled(root: string): boolean {
  return textIfFile(path.join(root, CODEX_HOOKS)).includes(COMMAND);
}

function readHooks(file: string): HooksFile {
  const text = existsSync(file) ? readTextFile(file, "Codex's hooks").trim() : '';
  const isMap = (value: unknown): boolean =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  const given = parseJsonObject<HooksFile>(text || '{}');
  const { hooks = {} } = given ?? {};
  if (given && !text.startsWith('[') && isMap(hooks) && Object.values(hooks).every(Array.isArray)) {
    return given;
  }
  throw new ReturnslipError(
    'input',
    `${file} is not JSON in the shape of Codex's hooks, so it is left as it is. Mend it, and run this again.`,
  );
}

/** The plugin's worker, without the paragraph on loading the contract, which a hook gives it here. */
function workerToml(): string {
  const { body } = splitFrontMatter(
    readTextFile(path.join(PLUGIN_ROOT, 'agents', 'worker.md'), 'the worker'),
  );
  return `name = "${WORKER.agent.name}"
description = "Makes a scoped code change, and returns a report that returnslip checks against the disk."
developer_instructions = '''
${body.replace(/^If "The return contract"[^]*?\n\n/m, '').trim()}
'''
`;
}
