import { runConfiguredChecks } from '../../api/run-checks.ts';
import { configuredChecks } from '../../checks/select.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { mainCheckout, openRepository } from '../../git/repository.ts';
import { hosts } from '../../hosts/registry.ts';
import { formatTrial } from '../../render/check-runs.ts';
import { loadConfig } from '../../settings/config.ts';
import { uncoveredInCi } from '../../setup/ci-commands.ts';
import { init, type InitResult } from '../../setup/init.ts';
import { installHook, PORTABLE_LINE } from '../../setup/install-hook.ts';
import { isOnPath } from '../../system/executables.ts';
import { clip, safeLine } from '../../text/safe-text.ts';
import { defineCommand, print } from '../command.ts';
import { withControl } from '../terminal.ts';

const installers = hosts.flatMap(({ name, setup: { projectFiles } }) =>
  projectFiles ? { flag: name, ...projectFiles } : [],
);
const KNOWN_TOOLS = ECOSYSTEMS.flatMap(({ proposer }) => proposer?.knows ?? []);
const MOST_LISTED = 12;
const FLAGS = ['try', 'pre-commit', ...installers.map(({ flag }) => flag)];

const help = `Writes .claude/returnslip.yaml with the checks that each part of the project suggests.
It knows ${KNOWN_TOOLS.slice(0, -1).join(', ')} and ${KNOWN_TOOLS.at(-1)}, and never replaces a config.

Usage: returnslip init [--try] [--pre-commit] ${installers.map(({ flag }) => `[--${flag}]`).join(' ')}

  --try          Also run the checks, here and in a fresh checkout: their time, their counts,
                 and what fails already.
  --pre-commit   Also add \`returnslip pre-commit\` to git's hook, keeping what is there.
${installers.map(({ flag, help }) => `  --${flag.padEnd(12)} ${help}`).join('\n')}

Exit status: 0 done, 1 the hook could not be installed.

Example:
  returnslip init --try && git add .claude/returnslip.yaml`;

const INSTALLED = {
  created: 'now runs the pre-commit check.',
  extended: 'now runs the pre-commit check, and then what it ran before.',
  present: 'runs the pre-commit check already.',
};
const REFUSALS = {
  foreign: `is not ours to edit, so the check is NOT installed. Have your hook run: ${PORTABLE_LINE}`,
  shared:
    'is shared by all your repositories, through a global core.hooksPath, so the check is NOT installed. ' +
    `To run it in all of them, add: ${PORTABLE_LINE}`,
  'no-folder':
    'is your core.hooksPath and no folder, so git runs no hooks, and the check is NOT installed. Unset that, and try again.',
};

export const command = defineCommand({
  help,
  flags: Object.fromEntries(FLAGS.map((flag) => [flag, 'boolean' as const])),
  operands: 0,
  async run(flags) {
    for (const installer of installers.filter(({ flag }) => flags[flag])) {
      const { root } = await openRepository(process.cwd());
      print((await installer.install(root)).map(safeLine).join('\n'));
    }
    const hook = flags['pre-commit'] ? await installHook(process.cwd()) : undefined;
    if (hook) {
      const outcome = hook.kind === 'refused' ? REFUSALS[hook.why] : INSTALLED[hook.kind];
      print(safeLine(`${hook.file} ${outcome}`));
    }
    const result = await init();
    print(describe(result).map(safeLine).join('\n'));
    if (result.kind === 'written' || flags.try) await printUncovered();
    if (flags.try && (result.kind === 'exists' || result.checks.length)) {
      const outcome = await withControl((control) =>
        runConfiguredChecks({ ...control, isTrial: true }),
      );
      print(`\n${formatTrial(outcome)}`);
    }
    return hook?.kind === 'refused' ? 1 : 0;
  },
});

function describe(result: InitResult): string[] {
  const { file } = result;
  if (result.kind === 'exists') return [`${file} exists, and is left as it is.`];
  if (!result.checks.length) {
    return [`Wrote ${file}, but found no test command. Add yours under checks.`];
  }
  const checks = result.checks.map(({ name, run, cwd }) => {
    const [program = ''] = run.split(' ');
    const isMissing = /^[\w.-]+$/.test(program) && !isOnPath(program);
    const warning = isMissing ? ` (${program} is not on PATH)` : '';
    return `  ${name}: ${run}${cwd ? `, in ${cwd}` : ''}${warning}`;
  });
  return [`Wrote ${file} with these checks:`, ...checks, 'Review them, then commit the file.'];
}

async function printUncovered(): Promise<void> {
  const root = mainCheckout(await openRepository(process.cwd()));
  const commands = await uncoveredInCi(root, configuredChecks(loadConfig(root)));
  if (!commands.length) return;
  const more = commands.length - MOST_LISTED;
  const lines = [
    'Your CI also runs these, and no check covers them. Add those that should judge the work:',
    ...commands.slice(0, MOST_LISTED).map((command) => `  ${clip(command, 120)}`),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
  print(`\n${lines.map(safeLine).join('\n')}`);
}
