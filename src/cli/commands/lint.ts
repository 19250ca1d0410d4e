import path from 'node:path';
import { lint } from '../../hosts/claude/lint.ts';
import { safeLine } from '../../text/safe-text.ts';
import { defineCommand, print, printJson } from '../command.ts';

const help = `Checks agent and skill files for mistakes that the host passes over in silence.

Usage: returnslip lint [DIR] [--json]

  DIR    A plugin, or a project with .claude/agents. Default: the current folder.

Exit status: 0 no errors, 1 errors, 2 could not lint.

Example:
  returnslip lint path/to/my-plugin`;

export const command = defineCommand({
  help,
  flags: { json: 'boolean' },
  operands: 1,
  run({ json }, [folder = '.']) {
    const result = lint(folder);
    const errors = result.findings.filter(({ severity }) => severity === 'error').length;
    const lines = result.findings.map(({ file, severity, code, message }) =>
      safeLine(`${path.relative('.', file)}: ${severity} ${code}: ${message}`),
    );
    const summary = `agents: ${result.agents}, skills: ${result.skills}, errors: ${errors}`;
    if (json) printJson(result);
    else print([...lines, summary].join('\n'));
    return errors ? 1 : 0;
  },
});
