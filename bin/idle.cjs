// Which events need nothing done. A host sends one for every prompt and tool call, so these are
// turned away before any bundle is loaded, and without git. When in doubt an event is not idle,
// which costs only time.
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {'hook_event_name' | 'tool_name' | 'agent_id' | 'session_id' | 'prompt' | 'cwd' | 'transcript_path'} Key
 * @typedef {Partial<Record<Key, string>> & {tool_input?: {command?: string}}} Input
 */

/**
 * The nearest folder with a `.git`, from this one upwards.
 * @param {string} folder
 * @returns {string | undefined}
 */
function rootAbove(folder) {
  if (fs.existsSync(path.join(folder, '.git'))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : rootAbove(parent);
}

/**
 * False outside a repository, and where the config plainly turns off the checks of turns.
 * @param {string} cwd
 */
function mayRecordTurns(cwd) {
  const root = rootAbove(cwd);
  if (!root) return false;
  // A linked worktree goes by the main checkout's config.
  if (!fs.statSync(path.join(root, '.git')).isDirectory()) return true;
  const file = ['yaml', 'yml']
    .map((ending) => path.join(root, '.claude', `returnslip.${ending}`))
    .find((name) => fs.existsSync(name) && fs.statSync(name).isFile());
  const config = file ? fs.readFileSync(file, 'utf8') : '';
  const off = /^[^#\n]*main_agent/m.test(config)
    ? /^main_agent: +false\b|^{.*"main_agent": *false\b/m
    : /^receipts: +off\b/m;
  return !off.test(config);
}

/**
 * Whether a folder of the repository's records holds anything.
 * @param {string} cwd
 * @param {string[]} names
 */
function isWaiting(cwd, ...names) {
  const root = rootAbove(cwd);
  if (!root) return false;
  const git = path.join(root, '.git');
  // In a linked worktree this is a file, which names a folder inside the main one's.
  const linked =
    fs.statSync(git).isFile() && fs.readFileSync(git, 'utf8').trim().slice('gitdir: '.length);
  const common = linked
    ? path.resolve(git, '..', linked).replace(/[/\\]worktrees[/\\][^/\\]+$/, '')
    : git;
  const folder = path.join(common, 'returnslip', ...names);
  return fs.existsSync(folder) && fs.readdirSync(folder).length > 0;
}

/**
 * Whether an agent has started a subagent, and has not been told of its end.
 * @param {string} cwd
 * @param {string} agent
 */
function mayAwait(cwd, agent) {
  return isWaiting(cwd, 'awaited', agent);
}

/**
 * Whether a finding waits for the session, or its repository may have vanished. The names are those
 * of unheard.ts and run-marks.ts in src/store/.
 * @param {string} cwd
 * @param {Input} input
 */
function hasUnheard(cwd, { transcript_path, session_id = '' }) {
  const name = path.basename(transcript_path ?? session_id, '.jsonl').slice(-36);
  const safe = name.replace(/[^\w-]/g, '_') || '_';
  if (isWaiting(cwd, 'unheard', safe)) return true;
  if (rootAbove(cwd)) return false;
  return fs.existsSync(path.join(require('node:os').tmpdir(), `returnslip-runs-${safe}`));
}

/** @param {Input} input */
function isIdleInClaude(input) {
  const { hook_event_name: event, tool_name: tool = '', agent_id, prompt = '', cwd = '.' } = input;
  if (event !== 'UserPromptSubmit' && event !== 'Stop') return !agent_id && /Write|Edit/.test(tool);
  const bringsReturn = /^<(?:task-notification>|agent-message )/m.test(prompt);
  const project = process.env.CLAUDE_PROJECT_DIR ?? cwd;
  return !bringsReturn && !mayRecordTurns(project) && !hasUnheard(project, input);
}

/** @param {Input} input */
function isIdleInCodex(input) {
  const { hook_event_name: event, tool_name: tool, tool_input, agent_id } = input;
  const { session_id = '', cwd = '.' } = input;
  switch (event) {
    case 'PreToolUse':
      return !agent_id && tool === 'apply_patch';
    case 'PostToolUse':
      return (
        !/returnslip["']? brief/.test(tool_input?.command ?? '') &&
        !mayAwait(cwd, agent_id ?? session_id)
      );
    case 'UserPromptSubmit':
    case 'Stop':
    case 'SessionEnd':
      return (
        !agent_id && !mayAwait(cwd, session_id) && !mayRecordTurns(cwd) && !hasUnheard(cwd, input)
      );
    default:
      return false;
  }
}

/** By the keys of src/hosts/registry.ts. The bundle gets every event of any other host. */
const IDLE_TESTS = new Map([
  ['claude', isIdleInClaude],
  ['codex', isIdleInCodex],
]);

/**
 * @param {Input} input
 * @param {string[]} args
 */
function isIdle(input, args) {
  // A job's runner grades its own agent.
  if (process.env.RETURNSLIP_JOB) return true;
  return IDLE_TESTS.get(hostIn(args) ?? '')?.(input) ?? false;
}

/** @param {string[]} args */
function hostIn(args) {
  const words = args.flatMap((arg) => arg.split('='));
  return words.includes('--host') ? words[words.indexOf('--host') + 1] : 'claude';
}

module.exports = { hasUnheard, hostIn, isIdle, mayAwait, mayRecordTurns, rootAbove };
