// `returnslip hook`. It exits 0, or 1 for an unknown host. Exit 2 would block a prompt.
const fs = require('node:fs');
const { hostIn, isIdle } = require('./idle.cjs');

/** @typedef {import('./idle.cjs').Input} Input */

/**
 * With no build, only a guess can tell whether the agent was held to the contract.
 * @param {Input} input
 * @param {string} cause
 */
function tellUngraded(input, cause) {
  const hookEventName = input.hook_event_name ?? '';
  const text = JSON.stringify(input);
  if (!/^(?:UserPromptSubmit|PostToolUse)/.test(hookEventName)) return;
  if (!/returnslip:|brief:|verdict:/.test(text) || text.includes('"async_launched"')) return;
  const additionalContext = `returnslip: this return is ungraded, as returnslip cannot start: ${cause}.`;
  fs.writeSync(1, JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }));
}

async function answer() {
  /** @type {Input} */
  let input = {};
  try {
    input = JSON.parse(fs.readFileSync(0, 'utf8')) ?? {};
    const args = process.argv.slice(3);
    if (isIdle(input, args)) return;
    const { endQuietTurn, giveHeadStart, load } = require('./launch.cjs');
    const { folderOfTurn, isPlainStop } = require('./turn-hints.cjs');
    const folder = folderOfTurn(input, args);
    if (folder) giveHeadStart(folder);
    else if (isPlainStop(input) && (await endQuietTurn(input, hostIn(args)))) return;
    load('hook', input.hook_event_name).run(input, args);
  } catch (error) {
    const cause = require('./launch.cjs').causeOf(error);
    process.stderr.write(`returnslip hook: ${cause}\n`);
    tellUngraded(input, cause);
  }
}

void answer();
