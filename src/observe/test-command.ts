// Reads an agent's shell command, to tell whether test results in its output can be trusted.
import type { Step } from '../contract/agent.ts';
import { programsIn, purposeOf } from '../ecosystems/commands.ts';
import { Arguments } from '../system/command-line.ts';
import { bashOf } from '../system/powershell-as-bash.ts';
import { GIT_OPTIONS, programWrites } from '../system/program-writes.ts';
import { onlyReads } from '../system/reading-programs.ts';

export interface TestCommand {
  /** The words of each of its simple commands. */
  programs: string[][];
  /** The simple commands that name a test runner or a test task. */
  runs: string[][];
  /** It has a linter or a build. */
  hasAnalysis: boolean;
  /** It has a program that may do anything, as a script may. */
  hasOtherPrograms: boolean;
  /** It has a git command that starts hooks. */
  runsHooks: boolean;
  /** It prints a file or a page, which may hold anyone's results. */
  showsFile: boolean;
  /** It prints a log that it did not write itself. */
  showsLog: boolean;
  /** It sets work aside for the run, or changes files after it. */
  triesOtherCode: boolean;
  /** It has no pipe or `;`, so a failure of any part is its exit status. */
  keepsStatus: boolean;
  /** It has a `grep` that looks for something other than failures. */
  dropsFailures: boolean;
  /** The number of lines at which `head` cuts the output. */
  mostLines: number;
}

/** These run no test, even with the word among their arguments, as in `mkdir test`. */
const CHORES =
  /^(?:cd|pushd|popd|export|set|unset|exit|wait|mkdir|rmdir|rm|cp|mv|ln|touch|chmod|tee|sed|awk|sort|find|less|more|xargs|kill|pkill|pgrep|ps|git)$/;
/** Words that stand before the real program, as in `timeout 60 npm test`. */
const PREFIX = /^(?:g?timeout \d\S*|sudo|rtk(?: test| proxy| err)?)(?= )/;
/** These print results from elsewhere, as `gh run view --job test` and `docker logs` do. */
const FETCHES = /^(?:gh|glab|curl|wget|journalctl|(?:docker|podman|kubectl)\b.* logs)(?: |$)/;
/** The programs that print files, each with the number of operands before the files, such as a pattern. */
const PRINTERS = new Map([
  ...['cat', 'head', 'tail', 'less', 'more', 'nl'].map((name) => [name, 0] as const),
  ...['grep', 'rg', 'sed', 'awk', 'jq'].map((name) => [name, 1] as const),
]);
/** The options of `grep` that take a number. */
const COUNT_OPTIONS = ['-A', '-B', '-C', '-m'];
const LOG = /\.(?:log|txt|out|output|tap)$/;
const RUNS_HOOKS = ['commit', 'push', 'merge', 'rebase'];
const SWAPS_CODE = ['stash', 'checkout', 'switch', 'restore', 'worktree', 'bisect'];
/** With one of these, a test runner runs nothing. */
const DRY_OPTIONS = ['--help', '--version', '--listTests', '--collect-only', '--no-run', '-list'];
/** A package manager's command that may name a runner, as `npm install -D jest` does. */
const INSTALLS = /^(?:\S+ ){1,3}?(?:install|add|i|uninstall|remove|ls|why|show|info|view) /;

export function readTestCommand(step: Step): TestCommand {
  const script = bashOf(step);
  const command: TestCommand = {
    programs: programsIn(script),
    runs: [],
    hasAnalysis: false,
    hasOtherPrograms: false,
    runsHooks: false,
    showsFile: false,
    showsLog: false,
    triesOtherCode: false,
    keepsStatus: !/[|;\n]/.test(script.trim()),
    dropsFailures: false,
    mostLines: Infinity,
  };
  for (const whole of command.programs) {
    const words = whole.slice(PREFIX.exec(whole.join(' '))?.[0].split(' ').length ?? 0);
    const [named = '', ...args] = words;
    const program = named.replace(/^(?:\/usr)?\/bin\//, '');
    const line = words.join(' ');
    const [gitAction = ''] =
      program === 'git' ? new Arguments(args, GIT_OPTIONS, 'operand').operands : [];
    const changesFiles =
      program !== 'tee' && program !== 'rm' && programWrites(program, args).files.length > 0;
    command.triesOtherCode ||=
      command.runs.length > 0 && (changesFiles || SWAPS_CODE.includes(gitAction));
    command.triesOtherCode ||= /^git stash(?! (?:pop|apply|list|show|drop))/.test(line);

    if (FETCHES.test(line)) command.showsFile = command.showsLog = true;
    else if (PRINTERS.has(program)) notePrinter(command, [program, ...args], script);
    else if (RUNS_HOOKS.includes(gitAction)) command.runsHooks = true;
    else if (!runsNothing(program, args) && !INSTALLS.test(line)) notePurpose(command, words);
  }
  return command;
}

function runsNothing(program: string, args: string[]): boolean {
  return (
    CHORES.test(program) ||
    onlyReads(program, args) ||
    args.some((word) => DRY_OPTIONS.includes(word))
  );
}

function notePurpose(command: TestCommand, words: string[]): void {
  // The "test" in `python -c "…"` or in a prompt for some program does not name a task.
  const isShell = words.some((word) => /(?:^|\/)(?:ba|z)?sh$/.test(word));
  const purpose = purposeOf(isShell ? words : words.filter((word) => !/\s/.test(word)));
  if (purpose === 'tests') command.runs.push(words);
  else if (purpose === 'analysis') command.hasAnalysis = true;
  else command.hasOtherPrograms = true;
}

function notePrinter(
  command: TestCommand,
  [program = '', ...args]: string[],
  script: string,
): void {
  const isHeadOrTail = program === 'head' || program === 'tail';
  const { operands } = new Arguments(args, isHeadOrTail ? ['-n', '-c'] : COUNT_OPTIONS);
  const files = operands.slice(PRINTERS.get(program));
  // `npm test > run.log; tail run.log` names its own log twice.
  const others = files.filter((file) => script.split(file).length <= 2);
  command.showsFile ||= others.length > 0;
  command.showsLog ||= others.some((file) => LOG.test(file));
  if (program === 'head') command.mostLines = Number(/\d+/.exec(args.join(' '))?.[0] ?? 10);
  if (program === 'grep' || program === 'rg') {
    command.dropsFailures ||= !args.includes('-v') && !/fail/i.test(operands[0] ?? '');
  }
}
