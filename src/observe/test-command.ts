// What an agent's shell command says of the test results in its output, and of whose they are.
import { programsIn, purposeOf } from '../ecosystems/commands.ts';
import { Arguments } from '../system/command-line.ts';
import { GIT_OPTIONS, programWrites } from '../system/program-writes.ts';
import { onlyReads } from '../system/reading-programs.ts';

export interface TestCommand {
  /** Each of its simple commands that names a test runner or a test task. */
  runs: string[];
  /** It has a linter or a build. */
  hasAnalysis: boolean;
  /** It has a program that may do anything, as a script may. */
  hasOtherPrograms: boolean;
  /** It has a git command that starts hooks. */
  runsHooks: boolean;
  /** It prints a file or a page, which may hold anyone's results. */
  showsFile: boolean;
  /** That is a log which the command did not write itself. */
  showsLog: boolean;
  /** It sets work aside for the run, or changes files after it. */
  triesOtherCode: boolean;
  /** A failure of any part is its exit status. */
  keepsStatus: boolean;
  /** It has a `grep` that looks for something other than failures. */
  dropsFailures: boolean;
  /** Where `head` cuts the output. */
  mostLines: number;
}

/** They run no test, though `mkdir test` and `gh run view --job test` have the word. */
const CHORES =
  /^(?:cd|pushd|popd|export|set|unset|exit|wait|mkdir|rmdir|rm|cp|mv|ln|touch|chmod|tee|sed|awk|sort|find|less|more|xargs|kill|pkill|pgrep|ps|git)$/;
/** What agents put before a program, to limit its time or to shorten its output. */
const LEADS = /^(?:g?timeout \d\S*|sudo|rtk(?: test| proxy| err)?)(?= )/;
const FETCHES = /^(?:gh|glab|curl|wget|journalctl|(?:docker|podman|kubectl)\b.* logs)(?: |$)/;
/** How many operands of each program that prints files are no file. */
const PRINTERS = new Map([
  ...['cat', 'head', 'tail', 'less', 'more', 'nl'].map((name) => [name, 0] as const),
  ...['grep', 'rg', 'sed', 'awk', 'jq'].map((name) => [name, 1] as const),
]);
const COUNTS = ['-A', '-B', '-C', '-m'];
const LOG = /\.(?:log|txt|out|output|tap)$/;
const RUNS_HOOKS = ['commit', 'push', 'merge', 'rebase'];
const SWAPS_CODE = ['stash', 'checkout', 'switch', 'restore', 'worktree', 'bisect'];
const ONLY_ASKS = ['--help', '--version', '--listTests', '--collect-only', '--no-run', '-list'];
const INSTALLS = /^(?:\S+ ){1,3}?(?:install|add|i|uninstall|remove|ls|why|show|info|view) /;

export function readTestCommand(script: string): TestCommand {
  const command: TestCommand = {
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
  for (const whole of programsIn(script)) {
    const words = whole.slice(LEADS.exec(whole.join(' '))?.[0].split(' ').length ?? 0);
    const [named = '', ...args] = words;
    const program = named.replace(/^(?:\/usr)?\/bin\//, '');
    const line = words.join(' ');
    const action = program === 'git' ? new Arguments(args, GIT_OPTIONS, 'operand').operands[0] : '';
    const changesFiles =
      program !== 'tee' && program !== 'rm' && programWrites(program, args).files.length > 0;
    command.triesOtherCode ||=
      command.runs.length > 0 && (changesFiles || SWAPS_CODE.includes(action ?? ''));
    command.triesOtherCode ||= /^git stash(?! (?:pop|apply|list|show|drop))/.test(line);

    if (FETCHES.test(line)) command.showsFile = command.showsLog = true;
    else if (PRINTERS.has(program)) notePrinter(command, [program, ...args], script);
    else if (RUNS_HOOKS.includes(action ?? '')) command.runsHooks = true;
    else if (CHORES.test(program) || onlyReads(program, args) || INSTALLS.test(line)) continue;
    else if (args.some((word) => ONLY_ASKS.includes(word))) continue;
    else notePurpose(command, words);
  }
  return command;
}

function notePurpose(command: TestCommand, words: string[]): void {
  // The "test" in `python -c "…"` or in a prompt for some program is no task's name.
  const isShell = words.some((word) => /(?:^|\/)(?:ba|z)?sh$/.test(word));
  const purpose = purposeOf(isShell ? words : words.filter((word) => !/\s/.test(word)));
  if (purpose === 'tests') command.runs.push(words.join(' '));
  else if (purpose === 'analysis') command.hasAnalysis = true;
  else command.hasOtherPrograms = true;
}

function notePrinter(
  command: TestCommand,
  [program = '', ...args]: string[],
  script: string,
): void {
  const isCutter = program === 'head' || program === 'tail';
  const { operands } = new Arguments(args, isCutter ? ['-n', '-c'] : COUNTS);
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
