// Who else was at work in the tree, and what the transcripts show each of them doing.
import type { Attempt } from '../contract/dispatch.ts';
import { territoryOf, type PathTest } from '../contract/fence.ts';
import { isWorker } from '../contract/roles.ts';
import { foldersAbove } from '../git/entry.ts';
import type { Commit } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { hasOwnWorktree, readMeta, transcriptOf } from '../host/session.ts';
import type { Transcript } from '../host/transcript.ts';
import type { Dispatch } from '../store/dispatch.ts';
import { readEachLog, type Log } from '../store/log.ts';
import { escapeRegExp } from '../text/safe-text.ts';
import { insideRoot } from '../git/paths.ts';

/** What a transcript shows, in one worktree. */
export interface Acts {
  wrote: PathTest;
  committed: (commit: Commit) => boolean;
  madeCommits: boolean;
  discards: boolean;
}

export interface Sibling {
  /** Its explicit `allow`, if it has one. */
  allow?: PathTest;
  /** Its role keeps it from changing anything but that. */
  confined: boolean;
  /** What it was last graded to have done. */
  attempt?: Attempt;
  /** True if it can have done nothing but what `attempt` shows. */
  finished: boolean;
  transcript?: string;
}

export interface Company {
  /** The parent and a person could go on working while the agent ran. */
  background: boolean;
  /** Anybody else could have changed the project's files. */
  shared: boolean;
  siblings: Sibling[];
  own?: Acts;
  /** The parent's transcript may be huge, so these are read only when there is a doubt. */
  others: () => Promise<Acts[]>;
}

/** Built-in agents that have no tool to write with. */
const READ_ONLY_AGENTS = ['Explore', 'Plan'];

export function observeCompany(
  repository: Repository,
  dispatch?: Dispatch,
  transcript?: Transcript,
): Company {
  const { root } = repository;
  const own = transcript && actsOf(transcript, root);
  if (!dispatch || dispatch.root !== root)
    return {
      background: false,
      shared: false,
      siblings: [],
      own,
      others: () => Promise.resolve([]),
    };

  const since = dispatch.snapshot.taken_at;
  const siblings = readEachLog(repository, (log) =>
    log.id === dispatch.id ? [] : siblingOf(log, root, since),
  ).values.flat();
  const background = ranInBackground(dispatch);
  const files = [dispatch.host?.session, ...siblings.map((each) => each.transcript)].flatMap(
    (file) => file ?? [],
  );
  let others: Promise<Acts[]> | undefined;
  return {
    background,
    shared: background || siblings.some(({ confined }) => !confined),
    siblings,
    own,
    others: () => (others ??= readActs(files, root, since)),
  };
}

function ranInBackground({ host, id, root, legs }: Dispatch): boolean {
  if (!host) return false;
  if (hasOwnWorktree(host.session, id, root)) return false;
  // A resume runs in the background, however the first leg ran.
  return legs.length > 0 || readMeta(transcriptOf(host.session, id)).requestShape !== 'foreground';
}

function siblingOf(log: Log, root: string, since: number): Sibling | [] {
  const { endedAt } = log;
  // A return that is graded again has been worked on since its first grade.
  const overlaps =
    endedAt === undefined
      ? log.isRunning
      : Math.max(endedAt, log.all('attempt').at(-1)?.at ?? 0) >= since;
  if (!overlaps || log.isDismissed || log.all('restored').length) return [];

  const { root: theirs, host } = log.latest('start')!;
  if (theirs !== root || READ_ONLY_AGENTS.includes(host?.agent_type ?? '')) return [];
  const brief = log.latest('terms')?.brief ?? {};
  const attempt = log.latest('attempt', ['start']);
  return {
    allow: territoryOf(brief),
    confined: !isWorker(brief),
    attempt,
    // Outside the hooks, nothing tells when an agent is resumed to mend its return.
    finished:
      endedAt !== undefined &&
      attempt !== undefined &&
      (host !== undefined || attempt.grade.status === 'usable'),
    transcript: host && transcriptOf(host.session, log.id),
  };
}

async function readActs(files: string[], root: string, since: number): Promise<Acts[]> {
  if (!files.length) return [];
  const { readTranscript } = await import('../host/transcript.ts');
  const acts: Acts[] = [];
  for (const file of files) {
    const transcript = await readTranscript(file, since);
    if (transcript) acts.push(actsOf(transcript, root));
  }
  return acts;
}

function actsOf({ files, commitCommands, discards }: Transcript, root: string): Acts {
  const written = new Set([...files].map((file) => insideRoot(root, file)));
  const commands = commitCommands.join('\n');
  return {
    // Removing or moving a folder writes everything in it.
    wrote: (file) =>
      written.has(file) || foldersAbove(file).some((folder) => written.has(folder.slice(0, -1))),
    committed: ({ id, subject }) =>
      commands.includes(` ${id.slice(0, 7)}]`) ||
      new RegExp(`(?:["'\\n]|-\\w*m )${escapeRegExp(subject)}(?:["'\\n;&]| *$| [&|;-])`, 'm').test(
        commands,
      ),
    madeCommits: commitCommands.length > 0,
    discards,
  };
}
