import path from 'node:path';
import type { OpenCall, Transcript } from '../contract/agent.ts';
import type { PathMatcher } from '../contract/fence.ts';
import type { Activity } from '../contract/writers.ts';
import { covers } from '../git/entry.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { insideRoot } from '../system/paths.ts';
import { escapeRegExp } from '../text/safe-text.ts';
import { lookAt } from '../system/files.ts';

/**
 * The activity of some transcripts in one worktree. `since` is when the last leg began, and `begun` when
 * the first did: a write in an earlier leg names no owner, but may still be in the file.
 */
export function activityOf(
  transcripts: Transcript[],
  root: string,
  { begun, since }: { begun: number; since: number },
): Activity {
  const keyOf = pathKeyIn(root);
  const matcherOf = (
    kind: 'edits' | 'overwrites' | 'shellWrites' | 'amendments' | 'reverts',
    from = since,
  ): PathMatcher => {
    const recent = transcripts.flatMap((each) => [...each[kind]]).filter(([, at]) => at >= from);
    const written = new Set(
      recent
        .map(([file]) => `${insideRoot(root, file) ?? '..'}${file.endsWith('/') ? '/' : ''}`)
        .map(keyOf),
    );
    return (file) => covers(written, keyOf(file));
  };
  const commands = transcripts.flatMap(({ commitCommands }) => commitCommands).join('\n');
  const asMessage = (subject: string): RegExp =>
    new RegExp(`(?:["'\\n]|-\\w*m )${escapeRegExp(subject)}(?:["'\\n;&]| *$| [&|;-])`, 'm');
  const allCalls = transcripts.flatMap((each) => each.openCalls).filter(({ to }) => to >= begun);
  const calls = allCalls.filter(({ to }) => to >= since);
  const amended = matcherOf('amendments');
  const everEdited = matcherOf('edits', begun);
  const edits = transcripts
    .flatMap((each) => [...each.edits])
    .flatMap(([file, at]) => {
      const inside = at >= since ? insideRoot(root, file) : undefined;
      return inside ? [[inside, at] as const] : [];
    });
  const editedAt = new Map(
    edits.toSorted(([, a], [, b]) => a - b).map(([file, at]) => [keyOf(file), at]),
  );
  const [edited, overwrote, shellWrote] = [
    matcherOf('edits'),
    matcherOf('overwrites'),
    matcherOf('shellWrites'),
  ];
  const discardedAt = Math.max(...transcripts.map((each) => each.discardedAt ?? -1));
  const discards = discardedAt >= since;
  const moves = new Set(calls.flatMap((call) => call.moves));
  const wipes =
    transcripts.some(({ wipedAt = -1 }) => wipedAt >= since) || (discards && moves.has('stash'));
  const reverted = matcherOf('reverts');
  const modifiedAt = (file: string): number => lookAt(path.join(root, file))?.mtimeMs ?? Infinity;
  const changedSinceEdit: PathMatcher = (file) =>
    modifiedAt(file) > (editedAt.get(keyOf(file)) ?? Infinity) + CLOCK_SLACK_MS;
  return {
    couldHaveWritten: (file) => everEdited(file) || changedDuring(allCalls, path.join(root, file)),
    ranCommands: calls.length > 0,
    changedSinceEdit,
    changedWhileIdle: (file) =>
      !changedDuring(allCalls, path.join(root, file)) &&
      (!everEdited(file) || (modifiedAt(file) < Infinity && changedSinceEdit(file))),
    changedInCommand(file) {
      const at = lookAt(path.join(root, file))?.ctimeMs ?? Infinity;
      return allCalls.some(
        ({ from, to }) => to < Infinity && at >= from - TICK_MS && at <= to + TICK_MS,
      );
    },
    moves,
    wipes,
    reverted,
    edited,
    shellWrote,
    discards,
    discardedAt,
    patched: (file) =>
      (edited(file) || amended(file)) && !overwrote(file) && !reverted(file) && !wipes,
    edits,
    // `git commit` prints `[main 1a2b3c4] subject`, unless it is told to be quiet.
    committed: ({ id, subject }) =>
      commands !== '' &&
      (commands.includes(` ${id.slice(0, 7)}]`) || asMessage(subject).test(commands)),
    madeCommits: commands !== '',
  };
}

/** Some file systems keep times in whole seconds. */
const CLOCK_SLACK_MS = 1000;
/** The others read a clock that moves in steps. */
const TICK_MS = 20;

function changedDuring(calls: OpenCall[], file: string): boolean {
  const stat = lookAt(file);
  if (!stat) {
    const deletedBy = lastChangeAbove(file);
    return calls.some(({ from }) => from - CLOCK_SLACK_MS <= deletedBy);
  }
  // A later `chmod` moves the change time, and `cp -p` keeps an old modification time.
  return [stat.ctimeMs, stat.mtimeMs].some((at) =>
    calls.some(({ from, to }) => at >= from - CLOCK_SLACK_MS && at <= to + CLOCK_SLACK_MS),
  );
}

/** Deleting a file changes its folder, so the file went no later than this. */
function lastChangeAbove(file: string): number {
  const folder = path.dirname(file);
  if (folder === file) return Infinity;
  return lookAt(folder)?.ctimeMs ?? lastChangeAbove(folder);
}
