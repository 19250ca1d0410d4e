// Narrows a check of a whole workspace to the members that some test files are in.
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import { canRead, lookAt, namesIn } from '../../system/files.ts';
import { commandsIn } from '../../system/shell-syntax.ts';
import { parseJsonObject } from '../../text/json.ts';
import { escapeRegExp } from '../../text/safe-text.ts';
import type { CheckCommand, Subset, TestsInFile } from '../ecosystem.ts';
import { Part } from '../part.ts';
import { type Call, callOf, chosenBy, unwrapped } from './calls.ts';
import { JAVASCRIPT_ENDINGS } from './endings.ts';
import {
  hasHooks,
  managerOf,
  MANAGERS,
  manifestOf,
  neededBy,
  pathFrom,
  scriptsOf,
  turboSettingsOf,
  workspaceGlobs,
} from './manifest.ts';

/** Flags that choose members. Each has a value, which `chosenBy` has taken into account. */
const FILTER =
  / (?:--filter|-F|--workspace)[ =](?:"[^"]*"|'[^']*'|\S+)| --workspaces(?= |$)| -ws(?= |$)/g;
/** With one of these, a command does not run the members that it would seem to. */
const CHOOSES_OTHERWISE =
  / (?:affected|--affected|--since|--exclude|--all|--projects|-p|-w|--cwd|--dir|-C|--prefix|--filter-prod|--include-workspace-root|--resume-from|--)(?:[ =]|$)/;
/** A command with nothing that a shell would expand, redirect or chain. */
const PLAIN_COMMAND = /^[\w @./:=*!"',-]+$/;
/** A script that only runs tests, and so builds nothing that another member could need. */
const BARE_RUNNER = /^(?:vitest|jest|mocha|ava|bun test|(?:node|tsx)(?= .*--test\b))(?: [^&|;]*)?$/;
const PLAIN_JEST_OR_VITEST = /^(vitest|jest)(?: run| --(?:run|ci|silent|runInBand|globals))*$/;

export function workspaceSubset(command: CheckCommand, files: TestsInFile[]): Subset | undefined {
  if (!files.every((file) => JAVASCRIPT_ENDINGS.includes(path.extname(file.path)))) {
    return undefined;
  }
  const paths = files.map((file) => file.path);
  try {
    return narrowed(command, paths);
  } catch (error) {
    // The work may have broken a manifest.
    if (error instanceof ReturnslipError) return undefined;
    throw error;
  }
}

function narrowed({ run, root, cwd }: CheckCommand, files: string[]): Subset | undefined {
  const top = new Part(root, path.relative(root, cwd).replaceAll(path.sep, '/') || '.');
  const commands = run.split(' && ').flatMap((command) => spelledOut(command, top));
  const [builds, last] = [commands.slice(0, -1), commands.at(-1)!];
  if (!commands.every((each) => PLAIN_COMMAND.test(each)) || !builds.every(isBuild)) {
    return undefined;
  }
  const call = callOf(unwrapped(commandsIn(last)[0] ?? []));
  if (!call?.fansOut || call.tasks.length !== 1) return undefined;
  if (CHOOSES_OTHERWISE.test(last) || call.args.some((word) => word !== '--run')) return undefined;

  const members = membersToRun(call, top, partsBelow(root, top), files);
  const filters = members && filtersFor(call, top, members);
  if (!filters) return undefined;
  const takesFiles = members.length === 1 && takesArguments(call, top, members[0]!);
  const fileArguments = takesFiles ? filesFor(members[0]!, call.tasks[0]!, files) : [];
  const narrow = call.program === 'pnpm' ? forPnpm : forOthers;
  const subset = narrow(last.replace(FILTER, ''), filters, fileArguments);
  return subset && { ...subset, run: [...builds, subset.run].join(' && ') };
}

function isBuild(command: string): boolean {
  return /^(?:npm|pnpm|yarn|bun|npx|bunx) .*\bbuild\b/.test(command) && !/\btest\b/.test(command);
}

/** The members that have the files. Nothing if the call does not reach one of the files. */
function membersToRun(call: Call, top: Part, parts: Part[], files: string[]): Part[] | undefined {
  const task = call.tasks[0]!;
  const tested = chosenBy(call, top, parts)?.filter((member) => scriptsOf(member).has(task)) ?? [];
  const owners = tested.filter((member) => files.some((file) => isIn(member, file)));
  if (!files.every((file) => owners.some((member) => isIn(member, file)))) return undefined;
  // A library's test script may also build it. It goes first, as npm keeps the order that it is given.
  const builders = neededBy(owners, parts).filter(
    (member) => tested.includes(member) && !onlyRunsTests(member, task),
  );
  return [...new Set([...builders, ...owners])];
}

/** pnpm gives all that follows the script's name to the script, so `{files}` holds filters or files. */
function forPnpm(command: string, filters: string[], fileArguments: string[]): Subset | undefined {
  if (!filters.every((filter) => /^[\w@./=-]+$/.test(filter))) return undefined;
  const stream = / --stream\b/.test(command) ? [] : ['--stream'];
  const withFlags = (flags: string[]): string =>
    command.replace(/\bpnpm\b/, () => ['pnpm', ...stream, ...flags].join(' '));
  if (!fileArguments.length) return { run: withFlags(['{files}']), words: filters };
  return { run: `${withFlags(filters)} {files}`, words: fileArguments };
}

function forOthers(command: string, filters: string[], fileArguments: string[]): Subset {
  const passedOn = fileArguments.length ? ['--', ...fileArguments] : [];
  return { run: `${command} {files}`, words: [...filters, ...passedOn] };
}

/** Replaces a call such as `pnpm test --force` by the script's commands, if they can run by themselves. */
function spelledOut(command: string, top: Part): string[] {
  const call = PLAIN_COMMAND.test(command) ? callOf(commandsIn(command)[0] ?? []) : undefined;
  const [scripts, name = ''] = [scriptsOf(top), call?.tasks[0]];
  if (!call || call.fansOut || call.folder || hasHooks(top, name) || !scripts.has(name)) {
    return [command];
  }
  if (!call.args.every((word) => /^[\w=:-]+$/.test(word)) || /\bbuild\b/.test(name)) {
    return [command];
  }
  const { exec } = MANAGERS[managerOf(top)];
  const steps = [scripts.get(name), ...call.args].join(' ').split(' && ');
  // Outside a script, turbo and nx are not on PATH.
  return steps.map((step) => step.replace(/^((?:\w+=\w* )*)(?=(?:turbo|nx) )/, `$1${exec} `));
}

function filtersFor({ program, tasks }: Call, top: Part, members: Part[]): string[] | undefined {
  const folders = members.map((member) => pathFrom(top, member));
  if (folders.some((folder) => /[*?[\]{}()!]/.test(folder))) return undefined;
  if (program === 'npm') return folders.map((folder) => `--workspace=${folder}`);
  if (program === 'nx') {
    const names = members.map(nxNameOf);
    const isKnown = !top.has('project.json') && names.every((name) => name);
    return isKnown ? [`--projects=${names.join()}`] : undefined;
  }
  // A task of the top package's may run any member's tests.
  const isPlainTurbo = program === 'turbo' && !turboSettingsOf(top).includes(`//#${tasks[0]}"`);
  return isPlainTurbo || program === 'pnpm'
    ? folders.map((folder) => `--filter=./${folder}`)
    : undefined;
}

function nxNameOf(member: Part): string | undefined {
  const { name, nx } = manifestOf(member);
  const project = parseJsonObject<{ name: string }>(member.text('project.json'));
  return project?.name ?? (nx as { name?: string } | undefined)?.name ?? name;
}

/** turbo gives arguments to every task of that name, also to those that this one depends on. */
function takesArguments({ program, tasks }: Call, top: Part, member: Part): boolean {
  if (program !== 'turbo') return program !== 'nx';
  // As in `"dependsOn": ["^test"]` or `["core#test"]`.
  const dependency = new RegExp(`[#^]${escapeRegExp(tasks[0]!)}"`);
  return ![top, member].some((part) => dependency.test(turboSettingsOf(part)));
}

/** Arguments that select the files. Only jest and vitest, as they allow a file that the tree lacks. */
function filesFor(member: Part, task: string, files: string[]): string[] {
  const script = onlyRunsTests(member, task) ? scriptsOf(member).get(task)! : '';
  const runner = PLAIN_JEST_OR_VITEST.exec(script)?.[1];
  const own = files.map((file) => path.posix.relative(member.folder, file));
  if (!runner || !own.every((file) => /^\w[\w./-]*$/.test(file))) return [];
  // A few files would miss a threshold of coverage.
  return [
    runner === 'jest' ? '--coverage=false' : '--coverage.enabled=false',
    '--passWithNoTests',
    ...own,
  ];
}

function onlyRunsTests(member: Part, task: string): boolean {
  return !hasHooks(member, task) && BARE_RUNNER.test(scriptsOf(member).get(task) ?? '');
}

function isIn({ folder }: Part, file: string): boolean {
  return file.startsWith(`${folder}/`);
}

/** The packages as deep as the workspace's globs reach. */
function partsBelow(root: string, top: Part): Part[] {
  const depths = workspaceGlobs(top).map((glob) => glob.replace('**', '*/*/*').split('/').length);
  const below = (folder: string, depth: number): string[] =>
    (depth > 0 && canRead(path.join(root, folder)) ? namesIn(path.join(root, folder)) : [])
      .filter((name) => name !== 'node_modules' && !name.startsWith('.'))
      .map((name) => path.posix.join(folder, name))
      .filter((each) => lookAt(path.join(root, each))?.isDirectory())
      .flatMap((each) => [each, ...below(each, depth - 1)]);
  return below(top.folder, Math.max(0, ...depths))
    .map((folder) => new Part(root, folder))
    .filter((part) => part.has('package.json'));
}
