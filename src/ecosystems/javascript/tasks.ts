// The tasks that a check could run in a package, each with a command that shows all its failures.
import { commandsIn } from '../../system/shell-syntax.ts';
import type { Part } from '../part.ts';
import { callOf, type Step, stepsOf, unwrapped } from './calls.ts';
import {
  hasHooks,
  managerOf,
  MANAGERS,
  membersOf,
  scriptsOf,
  turboSettingsOf,
} from './manifest.ts';

export interface Task {
  name: string;
  run: string;
  steps: Step[];
}

/** A package's scripts, and the tasks of turbo or nx for which it has no script of the same name. */
export function tasksOf(part: Part, parts: Part[]): Task[] {
  const commands = new Map(runnerTasks(part, parts));
  for (const name of scriptsOf(part).keys()) commands.set(name, commandFor(name, part, parts));
  return [...commands]
    .filter(([name]) => /^\w[\w:.-]*$/.test(name))
    .map(([name, run]) => ({ name, run, steps: stepsOf(run, part, parts) }));
}

function runnerTasks(top: Part, parts: Part[]): [name: string, run: string][] {
  const [turbo, nx] = [turboSettingsOf(top), top.text('nx.json')];
  if (!turbo && !nx) return [];
  const scripts = membersOf(top, parts).flatMap((member) => [...scriptsOf(member).keys()]);
  // nx's plugins make targets that no package has a script for.
  const inferred = ['test', 'lint', 'typecheck'].filter((name) => nx.includes(`"${name}"`));
  const names = [...new Set([...scripts, ...inferred])];
  return names
    .filter((name) => nx || turbo.includes(`"${name}"`))
    .map((name) => {
      const command = nx ? `nx run-many -t ${name}` : `turbo run ${name}`;
      return [name, [MANAGERS[managerOf(top)].exec, command, ...flagsFor(command)].join(' ')];
    });
}

function commandFor(name: string, part: Part, parts: Part[]): string {
  const manager = managerOf(part);
  const script = scriptsOf(part).get(name)!;
  const call = callOf(commandsIn(script)[0] ?? []);
  const isOneCall = !hasHooks(part, name) && !/[&|;$\n]/.test(script);
  // pnpm stops at the first package that fails, and takes its own flags only before the script's name.
  if (script.startsWith('pnpm ') && call?.fansOut && isOneCall) {
    const flags = ['--no-bail', '--stream'].filter((flag) => !script.includes(flag));
    // Older versions of vitest watch even with no terminal.
    const commands = stepsOf(script, part, parts).map(({ words }) => words.join(' '));
    const mayWatch = commands.some((each) => /^vitest(?!.*\brun\b)/.test(each));
    const takesRun = commands.every((each) => /^vitest(?!.* --run\b)/.test(each));
    const ending = mayWatch && takesRun ? ['--run'] : [];
    return ['pnpm', ...flags, script.slice('pnpm '.length), ...ending].join(' ');
  }
  const start = name === 'test' ? MANAGERS[manager].test : `${manager} run ${name}`;
  const flags = flagsFor(script);
  return [start, ...(manager === 'npm' && flags.length ? ['--'] : []), ...flags].join(' ');
}

/** The flags that make a script's last command end by itself, run every task and show all output. */
function flagsFor(script: string): string[] {
  const [program, ...args] = unwrapped(commandsIn(script).at(-1) ?? []);
  if (args.includes('--') || /[|>]/.test(script)) return [];
  const lacking = (...flags: string[]): string[] =>
    flags.filter((flag) => !args.some((word) => word.startsWith(flag.split('=')[0]!)));
  if (program === 'turbo') {
    const setsCache = args.some((word) => /^--(?:cache(?:=|$)|remote-|no-cache)/.test(word));
    return lacking('--continue', '--output-logs=full', ...(setsCache ? [] : ['--force']));
  }
  if (program === 'nx') return lacking('--skip-nx-cache');
  if (program === 'vitest' && !args.includes('run')) return lacking('--run');
  const isCreateReactApp = /^(?:react-scripts|craco|react-app-rewired)$/.test(program ?? '');
  return isCreateReactApp && args[0] === 'test' ? lacking('--watchAll=false') : [];
}
