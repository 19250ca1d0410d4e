// The programs that a command line runs, as far as its words tell.
import { posix } from 'node:path';
import { withSlashedWords } from '../system/printed-paths.ts';
import { commandsIn } from '../system/shell-syntax.ts';
import { ECOSYSTEMS, TOOLS } from './index.ts';
import { isInPackages, isLockfile } from './output.ts';
import type { Tool } from './tool.ts';

const WRAPPERS = new Set([
  ...['env', 'exec', 'time', 'run'],
  ...ECOSYSTEMS.flatMap(({ wrappers = [] }) => wrappers),
]);
const SCRIPT_ENDINGS = new Set(ECOSYSTEMS.flatMap(({ interpreter }) => interpreter?.scripts ?? []));
const PROGRAM_ENDINGS = new Set([...SCRIPT_ENDINGS, '.exe', '.cmd', '.bat']);

const SHELL = /^(?:(?:ba|da|z)?sh|source|\.)$/;
/** Shell commands that run no other program. The shell's `test` has nothing to do with tests. */
const BUILT_IN = new Set(['cd', 'echo', 'printf', 'export', 'set', 'exit', 'test', '[']);
/** As in `npm run test:unit`, `./run-tests.sh` and `gradle integrationTest`. */
const NAMES_TESTS = /(?<![a-z])(?:tests?|specs?|e2e)(?![a-z])|Tests?(?![a-z])/;
/** As in `npm run lint:css`, `make typecheck` and `cargo fmt`. */
const NAMES_ANALYSIS =
  /lint|fmt|(?<![a-z])(?:type(?:s|check)?|format|build|vet|syntax|docs)(?![a-z])/;
/** With one of these, as in `node --check a.js`, the file is being checked and does no checking. */
const INSPECTING_FLAGS = ['--check', '-c', '-m', '-l', '--test'];

/** The simple commands of a script, each from its program on: `npx jest a` gives `jest a`. */
export function programsIn(script: string): string[][] {
  return commandsIn(withSlashedWords(script)).map(withoutWrappers);
}

function withoutWrappers(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPERS.has(word) && !/^\w+=/.test(word));
  return start < 0 ? words : words.slice(start);
}

/** Whether a script is for an interpreter such as Python or Node, and not for a shell. */
export function isInterpreted(path: string): boolean {
  return SCRIPT_ENDINGS.has(posix.extname(path));
}

/** The project's script that a command runs, if it runs one. */
export function scriptRunBy(program: string, args: string[]): string | undefined {
  if (SHELL.test(program)) {
    // `sh -n` only checks a script's syntax.
    return args.includes('-n') ? undefined : args.find((word) => !word.startsWith('-'));
  }
  if (ECOSYSTEMS.some(({ interpreter }) => interpreter?.program.test(posix.basename(program)))) {
    return args.some((word) => INSPECTING_FLAGS.includes(word))
      ? undefined
      : args.find(isInterpreted);
  }
  // `vendor/bin/phpunit` is an installed tool, and no script of the project's.
  return program.includes('/') && !isInPackages(program) ? program : undefined;
}

/** The tools that any of the words names: as `tsc`, `tsc@5`, `lib/tsc.js` or `tsc/cli.js`. */
export function toolsIn(words: string[]): Tool[] {
  const names = words.flatMap((word) => {
    const { dir, base, name, ext } = posix.parse(word.replace(/(?<=\w)@[\w.^~]+$/, ''));
    if (!PROGRAM_ENDINGS.has(ext)) return base;
    return name === 'cli' ? dir.split(/\/@?/) : name;
  });
  return TOOLS.filter(({ program }) => names.some((name) => program.test(name)));
}

/** Whether a command names a test runner, or a task or script with "test" in its name. */
export function seemsToRunTests(command: string): boolean {
  return purposesOf(command).includes('tests');
}

/** False only if each step of the command is plainly something else, such as a linter. */
export function mayRunTests(command: string): boolean {
  return purposesOf(command).some((purpose) => purpose !== 'analysis');
}

/** Whether `lockfileCheck` made a check. `paths` alone cannot tell: tests may list a lockfile too. */
export function isLockfileCheck({ name, paths }: { name: string; paths?: string[] }): boolean {
  return name.endsWith('lockfile') && paths?.some(isLockfile) === true;
}

function purposesOf(command: string): Tool['purpose'][] {
  return commandsIn(withSlashedWords(command))
    .filter(([program = '']) => !BUILT_IN.has(program))
    .map((words) => purposeOf(withoutWrappers(words)));
}

/** What one simple command is for, if its words tell. */
export function purposeOf(command: string[]): Tool['purpose'] {
  // The words of `sh -c "npm test"` are inside its last argument.
  const words = command.flatMap((word) => word.split(/\s+/));
  const hasTool = (some: string[], wanted: Tool['purpose']): boolean =>
    toolsIn(some).some(({ purpose }) => purpose === wanted);
  // `eslint test/` runs no test, but `make eslint test` does.
  if (hasTool(words.slice(0, 1), 'analysis')) return 'analysis';
  const [program = '', ...args] = words;
  // A path names no task, and neither does a flag with one dash: `go list -test`, `mvn -DskipTests`.
  const tasks = args.filter((word) => !/[/.]|^-\w/.test(word));
  // A project may well lie in a folder such as `/home/me/tests`, which says nothing of its scripts.
  const names = [program, scriptRunBy(program, args) ?? '', ...tasks].map((word) =>
    posix.isAbsolute(word) ? posix.basename(word) : word,
  );
  if (hasTool(words, 'tests') || names.some((name) => NAMES_TESTS.test(name))) return 'tests';
  const isAnalysis = hasTool(words, 'analysis') || names.some((name) => NAMES_ANALYSIS.test(name));
  return isAnalysis ? 'analysis' : undefined;
}
