// Was a file written, deleted or left alone, as the agent says?
import { posix } from 'node:path';
import type { Step } from '../../contract/agent.ts';
import type { Reason } from '../../contract/owner.ts';
import type { Disproof, FileStatement } from '../../contract/statement.ts';
import { dirtyFilesOf } from '../../git/snapshot.ts';
import { commandsIn } from '../../system/shell-syntax.ts';
import { shellWrites } from '../../system/shell-writes.ts';
import type { Scene } from './scene.ts';
import { isFromTheWeb, isRetelling, mentions, type Suspicion } from './suspicion.ts';

const SEEN_TO_WRITE: Reason[] = ['transcript', 'shell-command'];
/** Their output shows that a file is there, and not that anyone changed it. */
const ONLY_LOOKS = /^(?:cd|ls|cat|head|tail|wc|grep|rg|find|tree|sed|echo)$/;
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
  // An agent that changed nothing is more likely to be laying out a plan.
  if (isBorneOut || (isLabel && !scene.hasWorked)) return undefined;

  const existing = await files.existing(path);
  if (how === 'deleted' && !existing.length) return undefined;
  // Another conversation may have left the change that the agent sums up.
  const isSummedUp = dirtyFilesOf(before).some(
    (file) => files.mayMean(path, file.path) && (how === 'written' || !file.disk),
  );
  if (isSummedUp) return undefined;

  const why = how === 'deleted' ? 'still-there' : existing.length ? 'unchanged' : 'no-file';
  let hasRunPrograms = false;
  return {
    isClearedBy(step) {
      if (step.wasRefused) return false;
      // A commit's subject need not name a file that it edited, but a missing file has to be in it.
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

function mayWriteAnything({ kind, tool, input, cwd }: Step): boolean {
  return kind === 'other' || (kind === 'shell' && shellWrites(input, cwd, tool).mayWrite);
}

function speaksFor(step: Step, { path, why }: { path: string; why: Disproof['why'] }): boolean {
  const name = posix.basename(path);
  if (!mentions(step, name)) return false;
  if (isRetelling(step)) return step.kind === 'prompt' || step.output.includes(name);
  if (step.kind === 'other' || isFromTheWeb(step)) return true;
  if (step.kind === 'edit') {
    const isItsFile = step.files.some((file) => file.includes(name));
    // With no folder before it, `res.json` may be some code that the agent wrote.
    const mayBeCode = why === 'no-file' && !path.includes('/');
    return (
      !step.hasFailed &&
      (isItsFile ? why !== 'still-there' || /delete/i.test(step.input) : mayBeCode)
    );
  }
  // The file may be in an ignored folder, or in another project.
  const showsIt = step.output
    .split('\n')
    .some((line) => line.includes(name) && !NOT_THERE.test(line));
  if (step.kind === 'read') {
    return why === 'no-file' && !step.hasFailed && step.files.some((file) => file.endsWith(name));
  }
  if (step.kind !== 'shell') return false;
  if (step.input.includes(name) && mayWriteAnything(step)) return true;
  const onlyLooks = commandsIn(step.input).every(([program = '']) => ONLY_LOOKS.test(program));
  return showsIt && (why === 'no-file' || !onlyLooks);
}

async function suspectTouched(path: string, { files }: Scene): Promise<Suspicion | undefined> {
  const changes = files.changesTo(path);
  const own = changes.find(
    ({ owner, reason }) => owner === 'agent' && SEEN_TO_WRITE.includes(reason),
  );
  if (!own) return undefined;
  // A short name may mean another file, which was left alone.
  const meant = new Set([...(await files.existing(path)), ...changes.map((each) => each.path)]);
  const isSure = path.endsWith('/') ? own.path.startsWith(path) : meant.size === 1;
  return isSure
    ? { isClearedBy: () => false, disproof: () => ({ why: 'changed', path: own.path }) }
    : undefined;
}
