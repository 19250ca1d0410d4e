// "The tests pass" is false if the agent's last run of them failed, or if nothing ran them at all.
import path from 'node:path';
import type { Step } from '../../contract/agent.ts';
import type { Disproof, TestsStatement } from '../../contract/statement.ts';
import { isDocument } from '../../ecosystems/index.ts';
import { askGit } from '../../git/run.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import { Arguments } from '../../system/command-line.ts';
import { lookAt } from '../../system/files.ts';
import { insideRoot, withDrive } from '../../system/paths.ts';
import { shellWrites } from '../../system/shell-writes.ts';
import { readTestCommand, type TestCommand } from '../test-command.ts';
import { type TestRun, testRunIn } from '../test-runs.ts';
import type { Scene } from './scene.ts';
import { isFromTheWeb, isRetelling, type Suspicion } from './suspicion.ts';

/** "the tests all pass", "12 passed", `PASS`, `BUILD SUCCESS`, or a CI job's `test  success`. */
const TELLS_OF_A_RUN =
  /\b(?:tests?|specs?|suites?|checks?)\b[^\n]{0,40}\b(?:pass(?:e[sd]|ing)?|green|succe\w+|ok)\b|\b\d+ pass|^[^\w\n]*PASS\b|\bBUILD SUCCESS|\b(?:test|ci)\S{0,200}\s+(?:pass|success)/im;
/**
 * Commands that print only the project's own text, where "tests pass" is no result. Other programs
 * that only read, such as `cat` and `tail`, may print a log.
 */
const PRINTS_NO_RESULT = /^(?:git (?:log|diff|show|status|add)|grep|rg|cd)\b/;
/** The lines in which `git commit` repeats its subject and its files. */
const COMMIT_SUMMARY = /^\[.* [0-9a-f]{7,}\] .*$|^ (?:create|delete|rename) .*$/gm;
/** A sentence that asks for passing tests, and does not report them. */
const WISH =
  /\?|\b(?:make|get|ensure|until|should|must|need|so that|keep|check|verify|when|once|if)\b/i;
/** A longer prompt is a plan or a paste, in which only a runner's own words count. */
const LONGEST_REMARK = 1000;
/** Where a run's output is copied to, as by `tee run.log`. */
const LOG = /\.(?:log|out|txt)$/;

/** A shell step, with its command parsed once. */
interface ShellStep {
  step: Step;
  script: TestCommand;
  run?: TestRun;
}

interface RedRun {
  step: Step;
  command: string;
  failing: string[];
}

export function suspectTests({ isQualified, command }: TestsStatement, scene: Scene): Suspicion {
  let couldHaveRun = false;
  let hasRunHooks = false;
  /** The agent's last run, while that is red and nothing has happened since that could mend it. */
  let red: RedRun | undefined;
  return {
    isClearedBy(step, isByHelper) {
      if (step.wasRefused) return false;
      const shell = step.kind === 'shell' ? readShellStep(step) : undefined;
      const mayBeRun = shell ? mayRunTests(shell) : mayTellOfTests(step);
      couldHaveRun ||= mayBeRun;
      hasRunHooks ||= shell?.script.runsHooks === true;
      const isLater = red !== undefined && (!isByHelper || step.to >= red.step.from);
      if (isLater && (mayBeRun || changesCode(step))) red = undefined;
      if (mayBeRun && !isByHelper && (!isQualified || runsOnly(command, shell))) {
        red = shell && redRunIn(shell, scene);
      }
      return couldHaveRun && isQualified && !command;
    },
    async disproof(): Promise<Disproof | undefined> {
      if (red && !wasEditedSince(red.step.to, scene)) {
        return {
          why: 'run-failed',
          command: red.command,
          failing: red.failing,
        };
      }
      const isInDoubt = couldHaveRun || (hasRunHooks && (await hasHooks(scene)));
      return isInDoubt ? undefined : { why: 'never-run' };
    },
  };
}

function readShellStep(step: Step): ShellStep {
  const script = readTestCommand(step);
  return { step, script, run: testRunIn(step, script) };
}

function runsOnly(command: string | undefined, shell?: ShellStep): boolean {
  const runs = shell?.script.runs ?? [];
  return runs.length === 1 && runs[0]!.join(' ') === command;
}

/** Whether a command could have run tests, or have printed how someone else's run ended. */
function mayRunTests({ step, script, run }: ShellStep): boolean {
  if (script.runs.length || script.hasOtherPrograms || run) return true;
  if (script.programs.every((words) => PRINTS_NO_RESULT.test(words.join(' ')))) return false;
  return TELLS_OF_A_RUN.test(step.output.replace(COMMIT_SUMMARY, ''));
}

/** The same for a step that is no shell command. */
function mayTellOfTests(step: Step): boolean {
  const { kind, input, output, files } = step;
  if (kind === 'other') return true;
  if (kind === 'prompt') return isRetelling(step) ? TELLS_OF_A_RUN.test(input) : givesResult(input);
  const readsLog = kind === 'read' && /\.(?:log|out|output|xml)$/.test(files[0] ?? '');
  return (readsLog || kind === 'helper' || isFromTheWeb(step)) && TELLS_OF_A_RUN.test(output);
}

/** "Make the tests pass" tells the agent nothing, and neither does the last step of a long plan. */
function givesResult(prompt: string): boolean {
  if (prompt.length > LONGEST_REMARK) return /\b\d+ pass|^[^\w\n]*PASS\b/m.test(prompt);
  const sentences = prompt.split(/(?<=[.!?\n])/);
  return sentences.some((sentence) => !WISH.test(sentence) && TELLS_OF_A_RUN.test(sentence));
}

function changesCode({ kind, shell, input, cwd, files, hasFailed }: Step): boolean {
  if (kind === 'edit') return !hasFailed && !files.every(isDocument);
  if (kind !== 'shell') return false;
  const { files: written, discards, moves, commits } = shellWrites(input, cwd, shell);
  const isCode = (file: string): boolean => !isDocument(file) && !LOG.test(file);
  return written.some(isCode) || discards || (!commits && moves.includes('head'));
}

/** A run of other code, as between `git stash` and `git stash pop`, says nothing of this code. */
function redRunIn(shell: ShellStep, { files }: Scene): RedRun | undefined {
  const { step, script, run } = shell;
  if (run?.result !== 'fail' || changesCode(step) || leavesProject(shell, files.root)) {
    return undefined;
  }
  // The hook of a refused commit may run other tests than the agent means.
  if (script.runsHooks && !script.runs.length) return undefined;
  return {
    step,
    command: run.command,
    failing: run.results?.failures.map(({ name }) => name) ?? [],
  };
}

function leavesProject({ step, script }: ShellStep, root: string): boolean {
  const folders = script.programs.flatMap(([name, ...words]) =>
    name === 'cd' ? (new Arguments(words).operands[0] ?? '~') : [],
  );
  if (folders.some((folder) => /^[~$]/.test(folder))) return true;
  const folder = path.resolve(step.cwd || root, ...folders.map((each) => withDrive(each)));
  return insideRoot(root, folder) === undefined;
}

/** The person, or a formatter, leaves no edit in the transcript. */
function wasEditedSince(time: number, { files, now }: Scene): boolean {
  const paths = [...dirtyFilesOf(now), ...files.changes].map((file) => file.path);
  return files.lastWritten(paths.filter((file) => !isDocument(file))) > time;
}

/** A hook can run the tests and print nothing. */
async function hasHooks({ files: { root } }: Scene): Promise<boolean> {
  const folder =
    (await askGit(root, ['rev-parse', '--git-path', 'hooks'], { usersHooks: true }))?.trim() ?? '';
  return ['pre-commit', 'pre-push'].some((name) => lookAt(path.resolve(root, folder, name)));
}
