import { begin } from '../../api/begin.ts';
import { defineCommand, print, printJson } from '../command.ts';
import { readInput } from '../input.ts';

const help = `Records a dispatch before the agent runs, and prints its id.

Usage: returnslip begin [--brief FILE] [--agent FILE] [--resume ID] [--task TEXT] [--json]

  --brief FILE    The brief: YAML, or a prompt with a fenced brief in it. - is standard input.
  --agent FILE    The agent's definition, for the token that it owes and its extensions.
  --resume ID     Start a new leg of that dispatch. A brief changes the keys it gives.
  --task TEXT     A few words on the task, for list and page.

Example:
  echo 'brief: {allow: ["src/**", "test/**"]}' > /tmp/brief.yaml
  id=$(returnslip begin --brief /tmp/brief.yaml)`;

export const command = defineCommand({
  help,
  flags: { brief: 'string', agent: 'string', resume: 'string', task: 'string', json: 'boolean' },
  operands: 0,
  async run({ brief: file, json, ...options }) {
    const brief = file && (await readInput(file, 'the brief'));
    const begun = await begin({ ...options, brief });
    return json ? printJson(begun) : print(begun.id);
  },
});
