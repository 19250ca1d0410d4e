import { mainCheckout, openRepository } from '../../git/repository.ts';
import { runnable } from '../../render/windows-commands.ts';
import { parseBrief, settleBrief } from '../../settings/brief.ts';
import { loadConfig } from '../../settings/config.ts';
import { defineCommand, print, usageError } from '../command.ts';
import { readInput } from '../input.ts';

const help = `In Codex: sets the brief of the next agent that is spawned or followed up.
It checks the brief and prints it. The hook that sees the output keeps it, and says so.

Usage: returnslip brief [YAML | FILE | -]

Example:
  returnslip brief '{allow: ["src/**", "test/**"], require_proof: true}'`;

export const command = defineCommand({
  help,
  flags: {},
  operands: 1,
  async run(_, [given = '-']) {
    if (given === '-' && process.stdin.isTTY) throw usageError('give the brief, or pipe it in.');
    const isYaml = /^\s*\{|: /.test(given);
    const text = isYaml ? given : await readInput(given, 'the brief');
    const repository = await openRepository(process.cwd());
    const brief = settleBrief(
      parseBrief(text),
      repository.root,
      loadConfig(mainCheckout(repository)),
    );
    const doctor = runnable('returnslip doctor');
    const advice = `It applies only if a hook confirms it. If none does, run \`${doctor}\`.`;
    return print(`brief: ${JSON.stringify(brief)}\n${advice}`);
  },
});
