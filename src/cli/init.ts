import { init } from '../grade/init.ts';
import { safeLine } from '../text/safe-text.ts';
import { defineCommand, print } from './command.ts';

const help = `Writes .claude/returnslip.yaml with the checks that the project suggests.
It knows npm, pnpm, yarn, pytest, cargo, go and make, and never replaces a config.

Usage: returnslip init

Example:
  returnslip init && git add .claude/returnslip.yaml`;

export const command = defineCommand({
  help,
  flags: {},
  operands: 0,
  async run() {
    const result = await init();
    const file = safeLine(result.file);
    if (result.kind === 'exists') return print(`${file} exists, and is left as it is.`);
    if (!result.checks.length)
      return print(`Wrote ${file}, but found no test command. Add yours under checks.`);
    const checks = result.checks.map(({ name, run }) => `  ${name}: ${run}`);
    return print(
      [`Wrote ${file} with these checks:`, ...checks, 'Review them, then commit the file.'].join(
        '\n',
      ),
    );
  },
});
