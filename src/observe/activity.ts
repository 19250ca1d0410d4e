import type { Stats } from 'node:fs';
import path from 'node:path';
import type { OpenCall, Transcript } from '../contract/agent.ts';
import type { PathMatcher } from '../contract/fence.ts';
import type { Activity } from '../contract/writers.ts';
import { covers } from '../git/entry.ts';
import { lookAt } from '../system/files.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { insideRoot } from '../system/paths.ts';
import { escapeRegExp } from '../text/safe-text.ts';
import { COARSE_CLOCK_MS, FINE_CLOCK_MS, isDuring } from './file-times.ts';

type WriteKind = 'edits' | 'overwrites' | 'shellWrites' | 'amendments' | 'reverts';
type Write = Activity['edits'][number];

/** Each move of a folder, there and back, multiplies the names that a file in it may have. */
const MOST_NAMES = 8;

/**
 * What some transcripts show of the work in one worktree. `begun` is when the first leg began, and
 * `since` when the last one did. A write in an earlier leg decides no owner, but may still be in the file.
 */
export function activityOf(
  transcripts: Transcript[],
  root: string,
  { begun, since }: { begun: number; since: number },
): Activity {
  const keyOf = pathKeyIn(root);
  const writesOf = (kind: WriteKind, from = since): Write[] =>
    transcripts.flatMap((each) => writesInside(root, each[kind], from));
  const matcherOf = (writes: Write[]): PathMatcher => {
    const written = new Set(writes.map(([file]) => keyOf(file)));
    return (file) => covers(written, keyOf(file));
  };
  const edits = writesOf('edits');
  const edited = matcherOf(edits);
  const everEdited = matcherOf(writesOf('edits', begun));
  const overwrote = matcherOf(writesOf('overwrites'));
  const amended = matcherOf(writesOf('amendments'));
  const reverted = matcherOf(writesOf('reverts'));
  const renames = transcripts.flatMap((each) => each.renames).filter(({ at }) => at >= since);

  const allCalls = transcripts.flatMap((each) => each.openCalls).filter(({ to }) => to >= begun);
  const endedCalls = allCalls.filter(({ to }) => to < Infinity);
  const lastLegCalls = allCalls.filter(({ to }) => to >= since);
  const moves = new Set(lastLegCalls.flatMap((call) => call.moves));
  const commitCommands = transcripts.flatMap((each) => each.commitCommands).join('\n');

  const discardedAt = Math.max(...transcripts.map((each) => each.discardedAt ?? -1));
  const discards = discardedAt >= since;
  const wipes =
    transcripts.some(({ wipedAt = -1 }) => wipedAt >= since) || (discards && moves.has('stash'));

  const lastEditedAt = new Map(
    edits.toSorted(([, a], [, b]) => a - b).map(([file, at]) => [keyOf(file), at]),
  );
  const statOf = (file: string): Stats | undefined => lookAt(path.join(root, file));
  const changedSinceEdit: PathMatcher = (file) =>
    (statOf(file)?.mtimeMs ?? Infinity) >
    (lastEditedAt.get(keyOf(file)) ?? Infinity) + COARSE_CLOCK_MS;
  const mayBeByCall: PathMatcher = (file) => mayHaveChangedDuring(allCalls, path.join(root, file));

  return {
    edits,
    edited,
    reverted,
    shellWrote: matcherOf(writesOf('shellWrites')),
    patched: (...names) =>
      names.some((name) => edited(name) || amended(name)) &&
      !names.some((name) => overwrote(name) || reverted(name)) &&
      !wipes,
    newNamesOf: (file) => namesAfter(renames, root, file),
    couldHaveWritten: (file) => everEdited(file) || mayBeByCall(file),
    changedSinceEdit,
    changedWhileIdle: (file) =>
      !mayBeByCall(file) &&
      (!everEdited(file) || (statOf(file) !== undefined && changedSinceEdit(file))),
    changedInCommand: (file) =>
      isDuring(endedCalls, statOf(file)?.ctimeMs ?? Infinity, FINE_CLOCK_MS),
    ranCommands: lastLegCalls.length > 0,
    moves,
    discards,
    discardedAt,
    wipes,
    madeCommits: commitCommands !== '',
    committed: (commit) => commitCommands !== '' && showsCommit(commitCommands, commit),
  };
}

/** By their paths from the root. A folder keeps its closing slash. */
function writesInside(root: string, times: Map<string, number>, from: number): Write[] {
  return [...times].flatMap(([file, at]): Write[] => {
    const inside = at >= from ? insideRoot(root, file) : undefined;
    return inside ? [[file.endsWith('/') ? `${inside}/` : inside, at]] : [];
  });
}

/** Follows a file through each move of itself, or of a folder above it. */
function namesAfter(renames: Transcript['renames'], root: string, file: string): string[] {
  const names = new Set([path.join(root, file)]);
  for (const { from, to } of renames) {
    const moved = [...names].filter((name) => (name + path.sep).startsWith(from + path.sep));
    for (const name of moved.slice(0, MOST_NAMES)) names.add(to + name.slice(from.length));
  }
  return [...names].slice(1).flatMap((name) => insideRoot(root, name) ?? []);
}

/** `git commit` prints `[main 1a2b3c4] subject`. With `-q`, only its message shows: `-m "subject"`. */
function showsCommit(commands: string, { id, subject }: { id: string; subject: string }): boolean {
  const asMessage = `(?:["'\\n]|-\\w*m )${escapeRegExp(subject)}(?:["'\\n;&]| *$| [&|;-])`;
  return commands.includes(` ${id.slice(0, 7)}]`) || new RegExp(asMessage, 'm').test(commands);
}

function mayHaveChangedDuring(calls: OpenCall[], file: string): boolean {
  const stat = lookAt(file);
  if (!stat) {
    const deletedBy = lastChangeAbove(file);
    return calls.some(({ from }) => from - COARSE_CLOCK_MS <= deletedBy);
  }
  // A later `chmod` moves the change time, and `cp -p` keeps an old modification time.
  return [stat.ctimeMs, stat.mtimeMs].some((at) => isDuring(calls, at, COARSE_CLOCK_MS));
}

/** Deleting a file changes its folder, so the file went no later than this. */
function lastChangeAbove(file: string): number {
  const folder = path.dirname(file);
  if (folder === file) return Infinity;
  return lookAt(folder)?.ctimeMs ?? lastChangeAbove(folder);
}
