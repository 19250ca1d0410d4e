// `returnslip hook`. The host runs it on every prompt and every edit, so what needs nothing is
// turned away here, before any bundle is loaded. It always exits 0: exit 2 would block a prompt.
const fs = require('node:fs');

/** @typedef {{hook_event_name?: string, tool_name?: string, agent_id?: string, prompt?: string}} Input */

/** @param {Input} input */
function hasWork({ hook_event_name: event, tool_name: tool = '', agent_id: agent, prompt = '' }) {
  // A job's runner grades its own agent.
  if (process.env.RETURNSLIP_JOB) return false;
  if (event === 'UserPromptSubmit') return /^<(?:task-notification>|agent-message )/m.test(prompt);
  return agent !== undefined || !/Write|Edit/.test(tool);
}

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

/** @type {Input} */
let input = {};
try {
  input = JSON.parse(fs.readFileSync(0, 'utf8')) ?? {};
  if (hasWork(input)) require('./launch.cjs').load('hook').run(input, process.argv.slice(3));
} catch (error) {
  const cause = require('./launch.cjs').causeOf(error);
  process.stderr.write(`returnslip hook: ${cause}\n`);
  tellUngraded(input, cause);
}
