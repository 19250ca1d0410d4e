// Narrows a check of a whole workspace to the members that some test files are in.
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import { lookAt, namesIn } from '../../system/files.ts';
import { commandsIn } from '../../system/shell-syntax.ts';
import { parseJsonObject } from '../../text/json.ts';
import { escapeRegExp } from '../../text/safe-text.ts';
import type { Launch, Subset, TestsInFile } from '../ecosystem.ts';
import { Part } from '../proposer.ts';
import { type Call, callOf, chosenBy, unwrapped } from './calls.ts';
import { JAVASCRIPT } from './endings.ts';
import {
  managerOf,
  MANAGERS,
  manifestOf,
  neededBy,
  pathFrom,
  scriptsOf,
  workspaceGlobs,
} from './manifest.ts';

/** Flags that choose members. Each has a value, which `chosenBy` has taken into account. */
const FILTER =
  / (?:--filter|-F|--workspace)[ =](?:"[^"]*"|'[^']*'|\S+)| --workspaces(?= |$)| -ws(?= |$)/g;
/** With one of these, a command does not run the members that it would seem to. */
const CHOOSES_OTHERWISE =
  / (?:affected|--affected|--since|--exclude|--all|--projects|-p|-w|--cwd|--dir|-C|--prefix|--filter-prod|--include-workspace-root|--resume-from|--)(?:[ =]|$)/;
const NO_SHELL = /^[\w @./:=*!"',-]+$/;
/** A script that only runs tests, and so builds nothing that another member could need. */
const BARE_RUNNER = /^(?:vitest|jest|mocha|ava|bun test|(?:node|tsx)(?= .*--test\b))(?: [^&|;]*)?$/;

export function workspaceSubset(
  launch: Omit<Launch, 'env'>,
  files: TestsInFile[],
): Subset | undefined {
  if (!files.every((file) => JAVASCRIPT.includes(path.extname(file.path)))) return undefined;
  try {
    return narrowed(
      launch,
      files.map((file) => file.path),
    );
  } catch (error) {
    // The work may have broken a manifest.
    if (error instanceof ReturnslipError) return undefined;
    throw error;
  }
}

function narrowed({ run, root, cwd }: Omit<Launch, 'env'>, files: string[]): Subset | undefined {
  const top = new Part(root, path.relative(root, cwd).replaceAll(path.sep, '/') || '.');
  const commands = run.split(' && ').flatMap((command) => spelledOut(command, top));
  const last = commands.pop()!;
  const call = callOf(unwrapped(commandsIn(last)[0] ?? []));
  const isPlain = [...commands, last].every((command) => NO_SHELL.test(command));
  const onlyBuildFirst = commands.every(
    (command) =>
      /^(?:npm|pnpm|yarn|bun|npx|bunx) .*\bbuild\b/.test(command) && !/\btest\b/.test(command),
  );
  if (!isPlain || !onlyBuildFirst || !call?.fansOut || call.tasks.length !== 1) return undefined;
  if (CHOOSES_OTHERWISE.test(last) || call.args.some((word) => word !== '--run')) return undefined;

  const [task] = call.tasks as [string];
  const parts = partsBelow(root, top);
  const tested = chosenBy(call, top, parts)?.filter((member) => scriptsOf(member).has(task)) ?? [];
  const owners = tested.filter((member) => files.some((file) => isIn(member, file)));
  if (!files.every((file) => owners.some((member) => isIn(member, file)))) return undefined;
  const builders = neededBy(owners, parts).filter(
    (member) => tested.includes(member) && !onlyRuns(member, task),
  );
  // npm runs the members in the order in which they are named.
  const members = [...new Set([...builders, ...owners])];

  const filters = filtersFor(call, top, members);
  if (!filters) return undefined;
  const only =
    members.length === 1 && takesArguments(call, top, members[0]!)
      ? filesFor(members[0]!, task, files)
      : [];
  const command = last.replace(FILTER, '');
  // pnpm gives all that follows the script's name to the script, so `{files}` cannot hold both.
  if (call.program === 'pnpm') {
    if (!filters.every((filter) => /^[\w@./=-]+$/.test(filter))) return undefined;
    const stream = / --stream\b/.test(command) ? [] : ['--stream'];
    const [before, after] = only.length ? [filters, ' {files}'] : [['{files}'], ''];
    const placed = command.replace(/\bpnpm\b/, () => ['pnpm', ...stream, ...before].join(' '));
    return { run: [...commands, placed + after].join(' && '), words: only.length ? only : filters };
  }
  const words = [...filters, ...(only.length ? ['--', ...only] : [])];
  return { run: [...commands, `${command} {files}`].join(' && '), words };
}

/** `pnpm test --force` as the commands of that script, where they can run without it. */
function spelledOut(command: string, top: Part): string[] {
  const call = NO_SHELL.test(command) ? callOf(commandsIn(command)[0] ?? []) : undefined;
  const [scripts, name = ''] = [scriptsOf(top), call?.tasks[0]];
  const hasHooks = scripts.has(`pre${name}`) || scripts.has(`post${name}`);
  if (!call || call.fansOut || call.folder || hasHooks || !scripts.has(name)) return [command];
  if (!call.args.every((word) => /^[\w=:-]+$/.test(word)) || /\bbuild\b/.test(name)) {
    return [command];
  }
  const { exec } = MANAGERS[managerOf(top)];
  const steps = [scripts.get(name), ...call.args].join(' ').split(' && ');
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
  const isPlainTurbo = program === 'turbo' && !turboSettings([top]).includes(`//#${tasks[0]}"`);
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
  const depends = new RegExp(`[#^]${escapeRegExp(tasks[0]!)}"`).test(turboSettings([top, member]));
  return program !== 'nx' && !(program === 'turbo' && depends);
}

function turboSettings(parts: Part[]): string {
  return parts.map((part) => part.text('turbo.json') + part.text('turbo.jsonc')).join();
}

/** Only for runners that take a file as a filter, since the tree may not have it. */
function filesFor(member: Part, task: string, files: string[]): string[] {
  const script = onlyRuns(member, task) ? scriptsOf(member).get(task)! : '';
  const runner = /^(vitest|jest)(?: run| --(?:run|ci|silent|runInBand|globals))*$/.exec(
    script,
  )?.[1];
  const own = files.map((file) => path.posix.relative(member.folder, file));
  if (!runner || !own.every((file) => /^\w[\w./-]*$/.test(file))) return [];
  // A few files would miss a threshold of coverage.
  return [
    runner === 'jest' ? '--coverage=false' : '--coverage.enabled=false',
    '--passWithNoTests',
    ...own,
  ];
}

function onlyRuns(member: Part, task: string): boolean {
  const scripts = scriptsOf(member);
  const hasHooks = scripts.has(`pre${task}`) || scripts.has(`post${task}`);
  return !hasHooks && BARE_RUNNER.test(scripts.get(task) ?? '');
}

function isIn({ folder }: Part, file: string): boolean {
  return file.startsWith(`${folder}/`);
}

/** The packages as deep as the workspace's globs reach. */
function partsBelow(root: string, top: Part): Part[] {
  const depths = workspaceGlobs(top).map((glob) => glob.replace('**', '*/*/*').split('/').length);
  const below = (folder: string, depth: number): string[] =>
    (depth > 0 ? namesIn(path.join(root, folder)) : [])
      .filter((name) => name !== 'node_modules' && !name.startsWith('.'))
      .map((name) => path.posix.join(folder, name))
      .filter((each) => lookAt(path.join(root, each))?.isDirectory())
      .flatMap((each) => [each, ...below(each, depth - 1)]);
  return below(top.folder, Math.max(0, ...depths))
    .map((folder) => new Part(root, folder))
    .filter((part) => part.has('package.json'));
}
