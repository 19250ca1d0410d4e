// Guesses, before any bundle is loaded, how much work the start or end of a turn will need.
const fs = require('node:fs');
const path = require('node:path');
const { hasUnheard, hostIn, mayAwait, mayRecordTurns, rootAbove } = require('./idle.cjs');

/** @typedef {import('./idle.cjs').Input} Input */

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
  const root = rootAbove(folder);
  if (!root) return undefined;
  const wasSlow = fs.existsSync(path.join(root, '.git', 'returnslip', 'slow-baseline.json'));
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

module.exports = { folderOfTurn, isPlainStop };
