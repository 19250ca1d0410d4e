// "The tests pass" is false if the agent's last run of them failed, or if nothing ran them at all.
import path from 'node:path';
import type { Step } from '../../contract/agent.ts';
import type { Disproof, TestsStatement } from '../../contract/statement.ts';
import { programsIn } from '../../ecosystems/commands.ts';
import { isDocument } from '../../ecosystems/index.ts';
import { askGit } from '../../git/run.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import { lookAt } from '../../system/files.ts';
import { shellWrites } from '../../system/shell-writes.ts';
import { readTestCommand } from '../test-command.ts';
import { testRunIn } from '../test-runs.ts';
import type { Scene } from './scene.ts';
import { isFromTheWeb, isRetelling, type Suspicion } from './suspicion.ts';

const TELLS_OF_A_RUN =
  /\b(?:tests?|specs?|suites?|checks?)\b[^\n]{0,40}\b(?:pass(?:e[sd]|ing)?|green|succe\w+|ok)\b|\b\d+ pass|^[^\w\n]*PASS\b|\bBUILD SUCCESS|\b(?:test|ci)\S{0,200}\s+(?:pass|success)/im;
const SHOWS_TEXT = /^(?:git (?:log|diff|show|status|add)|grep|rg|cd)\b/;
const COMMIT_SUMMARY = /^\[.* [0-9a-f]{7,}\] .*$|^ (?:create|delete|rename) .*$/gm;
const WISH =
  /\?|\b(?:make|get|ensure|until|should|must|need|so that|keep|check|verify|when|once|if)\b/i;
const LONGEST_REMARK = 1000;

export function suspectTests({ isQualified, command }: TestsStatement, scene: Scene): Suspicion {
  let couldHaveRun = false;
  let hasRunHooks = false;
  /** The agent's last run, while that is red and nothing has happened since that could mend it. */
  let red: { step: Step; failing: string[] } | undefined;
  return {
    isClearedBy(step, isHelpers) {
      if (step.wasRefused) return false;
      const mayBeRun = mayShowTests(step);
      couldHaveRun ||= mayBeRun;
      hasRunHooks ||= step.kind === 'shell' && readTestCommand(step.input).runsHooks;
      const isLater = red !== undefined && (!isHelpers || step.to >= red.step.from);
      if (isLater && (mayBeRun || changesCode(step))) red = undefined;
      if (mayBeRun && !isHelpers && (!isQualified || runsOnly(command, step))) {
        red = redRunIn(step, scene);
      }
      return couldHaveRun && isQualified && !command;
    },
    async disproof(): Promise<Disproof | undefined> {
      if (red && !wasEditedSince(red.step.to, scene)) {
        return {
          why: 'run-failed',
          command: withoutSettings(red.step.input),
          failing: red.failing,
        };
      }
      const isInDoubt = couldHaveRun || (hasRunHooks && (await hasHooks(scene)));
      return isInDoubt ? undefined : { why: 'never-run' };
    },
  };
}

/** The command is shown and stored, and `TOKEN=… npm test` holds a credential. */
function withoutSettings(script: string): string {
  const { runs } = readTestCommand(script);
  const programs = runs.length ? runs : programsIn(script).map((words) => words.join(' '));
  return programs.join('; ').replace(/(?<=\b[A-Z][A-Z\d_]*=|:\/\/)\S+/g, '…');
}

function runsOnly(command: string | undefined, { kind, input }: Step): boolean {
  const runs = command && kind === 'shell' ? readTestCommand(input).runs : [];
  return runs.length === 1 && runs[0] === command;
}

/** Whether a step could have run tests, or have told the agent how someone else's run ended. */
function mayShowTests(step: Step): boolean {
  const { kind, input, output } = step;
  if (kind === 'other') return true;
  if (kind === 'prompt') return isRetelling(step) ? TELLS_OF_A_RUN.test(input) : givesResult(input);
  if (kind === 'helper' || isFromTheWeb(step)) return TELLS_OF_A_RUN.test(output);
  if (kind === 'read') {
    return /\.(?:log|out|output|xml)$/.test(step.files[0] ?? '') && TELLS_OF_A_RUN.test(output);
  }
  if (kind !== 'shell') return false;
  const { runs, hasOtherPrograms } = readTestCommand(input);
  if (runs.length || hasOtherPrograms || testRunIn(step)) return true;
  // A commit's message, a diff and a search are full of such words.
  const onlyShowsText = programsIn(input).every((words) => SHOWS_TEXT.test(words.join(' ')));
  return !onlyShowsText && TELLS_OF_A_RUN.test(output.replace(COMMIT_SUMMARY, ''));
}

/** "Make the tests pass" tells the agent nothing, and neither does the last step of a long plan. */
function givesResult(prompt: string): boolean {
  if (prompt.length > LONGEST_REMARK) return /\b\d+ pass|^[^\w\n]*PASS\b/m.test(prompt);
  const sentences = prompt.split(/(?<=[.!?\n])/);
  return sentences.some((sentence) => !WISH.test(sentence) && TELLS_OF_A_RUN.test(sentence));
}

function changesCode({ kind, tool, input, cwd, files, hasFailed }: Step): boolean {
  if (kind === 'edit') return !hasFailed && !files.every(isDocument);
  if (kind !== 'shell') return false;
  const { files: written, discards, moves, commits } = shellWrites(input, cwd, tool);
  const isCode = (file: string): boolean =>
    !isDocument(file) && !/\.(?:log|out|txt)$|^\/dev\//.test(file);
  return written.some(isCode) || discards || (!commits && moves.includes('head'));
}

/** A run of other code, as between `git stash` and `git stash pop`, says nothing of this code. */
function redRunIn(step: Step, { files }: Scene): { step: Step; failing: string[] } | undefined {
  const run = step.kind === 'shell' && !step.isInBackground ? testRunIn(step) : undefined;
  if (run?.result !== 'fail' || changesCode(step)) return undefined;
  const folders = programsIn(step.input).flatMap(([name, folder = '~']) =>
    name === 'cd' ? folder : [],
  );
  const folder = path.resolve(step.cwd || files.root, ...folders);
  const isOutside =
    path.relative(files.root, folder).startsWith('..') ||
    folders.some((each) => /^[~$]/.test(each));
  // The hook of a refused commit may run other tests than the agent means.
  const { runs, runsHooks } = readTestCommand(step.input);
  if (isOutside || (runsHooks && !runs.length)) return undefined;
  return { step, failing: run.results?.failures.map(({ name }) => name) ?? [] };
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
