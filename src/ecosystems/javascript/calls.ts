// The commands that run scripts, such as `npm run`, `run-s` and `turbo`, and where they lead.
import { posix } from 'node:path';
import { matcher } from '../../contract/fence.ts';
import { commandsIn } from '../../system/shell-syntax.ts';
import { escapeRegExp } from '../../text/safe-text.ts';
import type { Part } from '../part.ts';
import { valuesAfter } from '../trail.ts';
import { manifestOf, membersOf, pathFrom, scriptsOf, withHooks } from './manifest.ts';

/** A command that runs scripts of `package.json`. */
export interface Call {
  program: string;
  /** The names of scripts. A `*` stands for any text. */
  tasks: string[];
  /** Whether it runs them in the members of a workspace. */
  fansOut: boolean;
  /** The members that it names. Empty if it runs in all of them. */
  filters: string[];
  folder?: string;
  /** The arguments that it passes on to each script. */
  args: string[];
}

/** A command that leads to no further script, as far as can be told. */
export interface Step {
  words: string[];
  part: Part;
  /** The programs through which it was reached, such as `turbo`. */
  through: string[];
}

const FILTER_FLAGS = ['--filter', '-F', '-w', '--workspace', 'workspace', '--scope', '--projects'];
export const FOLDER_FLAGS = ['--prefix', '-C', '--dir', '--cwd'];
const OTHER_VALUE_FLAGS = ['--concurrency', '--workspace-concurrency', '--exclude', '--reporter'];
const ALL_MEMBERS = /^(?:-r|--recursive|--workspaces|-ws|workspaces)$/;
const VERBS = /^(?:run|run-script|workspaces?|foreach)$/;

/** A command from its program on: `cross-env A=1 pnpm exec tsc` gives `tsc`. */
export function unwrapped(words: string[]): string[] {
  const [first = '', second = ''] = words;
  if (/^(?:pnpm|npm|yarn) (?:exec|dlx)$|^bun x$/.test(`${first} ${second}`)) {
    return unwrapped(words.slice(2));
  }
  if (/^(?:npx|pnpx|bunx|cross-env|env)$|^\w+=|^-/.test(first)) return unwrapped(words.slice(1));
  return words.length ? [posix.basename(first), ...words.slice(1)] : [];
}

export function callOf([program = '', ...all]: string[]): Call | undefined {
  const end = all.includes('--') ? all.indexOf('--') : all.length;
  const own = all.slice(0, end);
  const args = all.slice(end + 1);
  const call = { program, fansOut: false, filters: [], args };
  // In pnpm, `-w` takes no value, and means the top of the workspace.
  const filterFlags = FILTER_FLAGS.filter((flag) => flag !== '-w' || program === 'npm');
  const valueFlags = [...filterFlags, ...FOLDER_FLAGS, ...OTHER_VALUE_FLAGS];
  const isOperand = (word: string, at: number): boolean =>
    !word.startsWith('-') && !VERBS.test(word) && !valueFlags.includes(own[at - 1] ?? '');
  const operands = own.filter(isOperand);

  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return { ...call, tasks: operands };
  if (program === 'turbo' || program === 'lerna') {
    return { ...call, tasks: operands, fansOut: true, filters: valuesAfter(own, filterFlags) };
  }
  if (program === 'nx') {
    const targets = /(?:^| )(?:-t|--targets?)[ =](.+?)(?= -|$)/.exec(own.join(' '))?.[1];
    const filters = valuesAfter(own, ['-p', '--projects']);
    return targets ? { ...call, tasks: targets.split(/[ ,]/), fansOut: true, filters } : undefined;
  }
  const isManager = /^(?:npm|pnpm|yarn)$/.test(program) || (program === 'bun' && own[0] !== 'test');
  if (!operands.length || !(isManager || (program === 'node' && own[0] === '--run'))) {
    return undefined;
  }
  // npm takes flags anywhere. The others hand on all that follows the script's name.
  const split = program === 'npm' ? own.length : own.findIndex(isOperand) + 1;
  const flags = own.slice(0, split);
  const filters = valuesAfter(flags, filterFlags);
  return {
    program,
    tasks: operands.slice(0, 1),
    fansOut: filters.length > 0 || flags.some((word) => ALL_MEMBERS.test(word)),
    filters,
    folder: valuesAfter(flags, FOLDER_FLAGS)[0],
    args: [...own.slice(split), ...args],
  };
}

/** The members that a call runs in. Nothing if a filter is more than a name, a folder or a glob. */
export function chosenBy({ filters }: Call, top: Part, parts: Part[]): Part[] | undefined {
  const members = membersOf(top, parts);
  if (!filters.length) return members;
  if (filters.some((filter) => /\.\.\.|[{[^,:]/.test(filter))) return undefined;
  const matches = (member: Part, filter: string): boolean =>
    isLike(manifestOf(member).name ?? '', filter) ||
    matcher([posix.join(filter, 'package.json')])(`${pathFrom(top, member)}/package.json`);
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  return members.filter(
    (member) =>
      (!wanted.length || wanted.some((filter) => matches(member, filter))) &&
      !filters.some((filter) => filter.startsWith('!') && matches(member, filter.slice(1))),
  );
}

/** The steps of a command, with each call of a script replaced by that script's steps. */
export function stepsOf(command: string, start: Part, parts: Part[]): Step[] {
  const seen = new Set<string>();

  function ofScript(script: string, args: string[], from: Omit<Step, 'words'>): Step[] {
    const commands = commandsIn(script);
    commands.at(-1)?.push(...args);
    return commands.flatMap((words) => ofCommand({ ...from, words: unwrapped(words) }));
  }

  function ofCommand(step: Step): Step[] {
    const [program = '', ...rest] = step.words;
    if (program === 'concurrently') {
      // Each command is one argument, and `npm:lint` is short for `npm run lint`.
      const commands = rest.filter((word) => / |^\w+:/.test(word));
      return commands.flatMap((each) => ofScript(each.replace(/^(\w+):/, '$1 run '), [], step));
    }
    const call = callOf(step.words);
    if (!call) return [step];
    const through = [...step.through, program];
    const called = placesOf(call, step.part).flatMap((part) =>
      [...scriptsOf(part).keys()]
        .filter((name) => call.tasks.some((task) => isLike(name, task)))
        .map((name) => ofTask(name, call.args, { part, through })),
    );
    if (called.length) return called.flat();
    // `yarn eslint .` runs a program where there is no such script.
    const isProgram = /^(?:pnpm|yarn|bun)$/.test(program) && !call.fansOut;
    return [isProgram ? { ...step, words: [...call.tasks, ...call.args] } : step];
  }

  function ofTask(name: string, args: string[], from: Omit<Step, 'words'>): Step[] {
    const key = [from.part.folder, name, ...args].join(' ');
    // Scripts that call each other with arguments would never repeat a key.
    if (seen.has(key) || from.through.length > 10) return [];
    seen.add(key);
    return withHooks(name).flatMap((each) =>
      ofScript(scriptsOf(from.part).get(each) ?? '', each === name ? args : [], from),
    );
  }

  function placesOf(call: Call, part: Part): Part[] {
    if (call.fansOut) return chosenBy(call, part, parts) ?? membersOf(part, parts);
    return parts.filter(({ folder }) => folder === posix.join(part.folder, call.folder ?? '.'));
  }

  return ofScript(command, [], { part: start, through: [] });
}

/** In the pattern, `*` stands for any text. */
function isLike(name: string, pattern: string): boolean {
  const pieces = pattern.split(/\*+/).map(escapeRegExp);
  return new RegExp(`^${pieces.join('.*')}$`).test(name);
}
