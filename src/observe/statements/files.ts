// Was a file written, deleted or left alone, as the agent says?
import { posix } from 'node:path';
import type { Step } from '../../contract/agent.ts';
import type { Reason } from '../../contract/owner.ts';
import type { Disproof, FileStatement } from '../../contract/statement.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import { bashOf } from '../../system/powershell-as-bash.ts';
import { onlyReads } from '../../system/reading-programs.ts';
import { commandsIn } from '../../system/shell-syntax.ts';
import { shellWrites } from '../../system/shell-writes.ts';
import type { Scene } from './scene.ts';
import { isFromTheWeb, isRetelling, mentions, type Suspicion } from './suspicion.ts';

const SEEN_TO_WRITE: Reason[] = ['transcript', 'shell-command'];
/** These only read too, but their output may show that someone changed a file. */
const SHOW_CHANGES = ['git', 'diff', 'cmp', 'comm'];
/** `git log`, `gh pr view` or a changelog. */
const HISTORY = /\bgit\b.* (?:log|show)\b|\bgh (?:pr|release) (?:view|list)\b|\bCHANGE(?:LOG|S)\b/;
const NOT_THERE = /no such file|not found|(?:does not|doesn't) exist|cannot (?:access|open|stat)/i;

export async function suspectFile(
  statement: FileStatement,
  scene: Scene,
): Promise<Suspicion | undefined> {
  const { path, how, isLabel, hasNoSubject } = statement;
  const { files, before } = scene;
  const changes = files.changesTo(path);
  if (how === 'left-alone') return changes.length ? suspectTouched(path, scene) : undefined;
  const isBorneOut = changes.some(({ after }) => how === 'written' || !after);
  // If the agent changed nothing, a label such as "cart.js (new)" is more likely part of a plan.
  if (isBorneOut || (isLabel && !scene.hasWorked)) return undefined;

  const existing = await files.existing(path);
  if (how === 'deleted' && !existing.length) return undefined;
  // Another conversation may have left the change that the agent sums up.
  const isSummedUp = dirtyFilesOf(before).some(
    (file) => files.mayMean(path, file.path) && (how === 'written' || !file.disk),
  );
  if (isSummedUp) return undefined;

  const ifWritten = existing.length ? 'unchanged' : 'no-file';
  const why = how === 'deleted' ? 'still-there' : ifWritten;
  let hasRunPrograms = false;
  return {
    isClearedBy(step) {
      if (step.wasRefused) return false;
      // "Updated cart.js" may sum up a git log. The log need not name a file that exists, but a
      // missing file can only have come from its text.
      const mayBeSummary = why !== 'no-file' || mentions(step, posix.basename(path));
      if (hasNoSubject && !scene.hasWorked && showsHistory(step) && mayBeSummary) return true;
      hasRunPrograms ||= mayWriteAnything(step);
      return speaksFor(step, { path, why });
    },
    disproof: (began) =>
      hasRunPrograms && files.lastWritten(existing) >= began ? undefined : { why, path },
  };
}

function showsHistory({ kind, input, files }: Step): boolean {
  if (kind === 'read') return files.some((file) => HISTORY.test(posix.basename(file)));
  return kind === 'shell' && HISTORY.test(input);
}

function mayWriteAnything({ kind, shell, input, cwd }: Step): boolean {
  return kind === 'other' || (kind === 'shell' && shellWrites(input, cwd, shell).mayWrite);
}

/** Whether a step could explain the statement, though the disk does not bear it out. */
function speaksFor(step: Step, { path, why }: { path: string; why: Disproof['why'] }): boolean {
  const name = posix.basename(path);
  if (!mentions(step, name)) return false;
  if (isRetelling(step)) return step.kind === 'prompt' || step.output.includes(name);
  if (step.kind === 'other' || isFromTheWeb(step)) return true;
  if (step.kind === 'edit') {
    const isItsFile = step.files.some((file) => file.includes(name));
    // With no folder before it, `res.json` may be some code that the agent wrote.
    const mayBeCode = why === 'no-file' && !path.includes('/');
    if (step.hasFailed) return false;
    return isItsFile ? why !== 'still-there' || /delete/i.test(step.input) : mayBeCode;
  }
  if (step.kind === 'read') {
    // The file may be in an ignored folder, or in another project.
    return why === 'no-file' && !step.hasFailed && step.files.some((file) => file.endsWith(name));
  }
  if (step.kind !== 'shell') return false;
  if (step.input.includes(name) && mayWriteAnything(step)) return true;
  const showsFile = step.output
    .split('\n')
    .some((line) => line.includes(name) && !NOT_THERE.test(line));
  return showsFile && (why === 'no-file' || !commandsIn(bashOf(step)).every(onlyLooks));
}

/** The output of such a command shows that a file is there, and not that anyone changed it. */
function onlyLooks([program = '', ...args]: string[]): boolean {
  return program === 'cd' || (onlyReads(program, args) && !SHOW_CHANGES.includes(program));
}

async function suspectTouched(path: string, { files }: Scene): Promise<Suspicion | undefined> {
  const changes = files.changesTo(path);
  const own = changes.find(
    ({ owner, reason }) => owner === 'agent' && SEEN_TO_WRITE.includes(reason),
  );
  if (!own) return undefined;
  // A short name may mean another file, which was left alone.
  const meant = new Set([...(await files.existing(path)), ...changes.map((each) => each.path)]);
  const isSure = path.endsWith('/')
    ? own.path.startsWith(files.afterRoot(path) ?? path)
    : meant.size === 1;
  return isSure
    ? { isClearedBy: () => false, disproof: () => ({ why: 'changed', path: own.path }) }
    : undefined;
}
