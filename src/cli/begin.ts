import { begin } from '../grade/begin.ts';
import { readTextFile } from '../text/read-text.ts';
import { defineCommand, print } from './command.ts';

const help = `Records a dispatch before the agent runs, and prints its id.

Usage: returnslip begin [--brief FILE]

  --brief FILE    The brief: YAML, or a prompt with a fenced brief in it.

Example:
  echo 'brief: {allow: ["src/**", "test/**"]}' > /tmp/brief.yaml
  id=$(returnslip begin --brief /tmp/brief.yaml)`;

export const beginCommand = defineCommand({
  help,
  flags: { brief: 'string' },
  operands: 0,
  async run(flags) {
    const brief = flags.brief && readTextFile(flags.brief, 'the brief');
    return print((await begin({ brief })).id);
  },
});
