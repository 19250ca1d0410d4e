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
 * A folder and those above it.
 * @param {string} folder
 * @returns {string[]}
 */
function upwards(folder) {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upwards(parent)];
}

/**
 * False outside a repository, and where the config plainly turns them off.
 * @param {string} cwd
 */
function mayRecordTurns(cwd) {
  const root = upwards(cwd).find((folder) => fs.existsSync(path.join(folder, '.git')));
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
  const git = upwards(cwd)
    .map((folder) => path.join(folder, '.git'))
    .find(fs.existsSync);
  if (!git) return false;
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
 * Whether an agent has started one whose end it has not been told of.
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
  const hasRepository = upwards(cwd).some((folder) => fs.existsSync(path.join(folder, '.git')));
  return (
    !hasRepository &&
    fs.existsSync(path.join(require('node:os').tmpdir(), `returnslip-runs-${safe}`))
  );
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

const TAIL_BYTES = 256 * 1024;
/** In either host's transcript, the row of a prompt or, in the group, that of a tool call. */
const PROMPT_OR_CALL =
  /"role":"user","content":(?:"|\[\{"type":"(?:text|image)")|"task_started"|("tool_(?:use|result)"|"FileChange"|"CommandExecution")/g;

/**
 * A guess from the end of a transcript. A wrong one costs only time.
 * @param {string} transcript
 */
function seemsToHaveWorked(transcript) {
  try {
    const stat = fs.statSync(transcript);
    if (!stat.isFile()) return false;
    const tail = Buffer.alloc(Math.min(stat.size, TAIL_BYTES));
    const descriptor = fs.openSync(transcript, 'r');
    fs.readSync(descriptor, tail, 0, tail.length, stat.size - tail.length);
    fs.closeSync(descriptor);
    return [...tail.toString('latin1').matchAll(PROMPT_OR_CALL)].at(-1)?.[1] !== undefined;
  } catch {
    return false;
  }
}

/**
 * The folder that git will have to read for a turn's start or end, unless it was too slow there.
 * @param {Input} input
 * @param {string[]} args
 */
function folderOfTurn({ hook_event_name: event, agent_id, transcript_path = '', cwd = '.' }, args) {
  const endsWork = event === 'Stop' && seemsToHaveWorked(transcript_path);
  if (agent_id || (event !== 'UserPromptSubmit' && !endsWork)) return undefined;
  const folder = (hostIn(args) === 'claude' && process.env.CLAUDE_PROJECT_DIR) || cwd;
  const wasSlow = upwards(folder).some((each) =>
    fs.existsSync(path.join(each, '.git', 'returnslip', 'slow-baseline.json')),
  );
  return !wasSlow && mayRecordTurns(folder) ? folder : undefined;
}

/**
 * Whether a turn ends with nothing waiting to be told.
 * @param {Input} input
 */
function isPlainStop(input) {
  const { hook_event_name: event, session_id = '', cwd = '.' } = input;
  if (event !== 'Stop') return false;
  const folders = [process.env.CLAUDE_PROJECT_DIR ?? cwd, cwd];
  return !mayAwait(cwd, session_id) && !folders.some((folder) => hasUnheard(folder, input));
}

module.exports = { folderOfTurn, hostIn, isPlainStop, isIdle };
