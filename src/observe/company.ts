// Who else was at work in the tree, and what the transcripts show each of them doing.
import path from 'node:path';
import type { Attempt } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { territoryOf, type PathTest } from '../contract/fence.ts';
import { LIMITS } from '../contract/limits.ts';
import { foldersAbove } from '../git/entry.ts';
import type { Commit } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { readMeta, transcriptOf } from '../host/session.ts';
import type { Transcript } from '../host/transcript.ts';
import type { Dispatch } from '../store/dispatch.ts';
import { allLogs, type Log } from '../store/log.ts';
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
    return { background: false, siblings: [], own, others: () => Promise.resolve([]) };

  const since = dispatch.snapshot.taken_at;
  const siblings = allLogs(repository).flatMap((log) =>
    log.id === dispatch.id ? [] : (siblingOf(log, root, since) ?? []),
  );
  const files = [dispatch.host?.session, ...siblings.map((each) => each.transcript)].flatMap(
    (file) => file ?? [],
  );
  let others: Promise<Acts[]> | undefined;
  return {
    background: ranInBackground(dispatch),
    siblings,
    own,
    others: () => (others ??= readActs(files, root, since)),
  };
}

function ranInBackground({ host, id, root, legs }: Dispatch): boolean {
  if (!host) return false;
  const meta = readMeta(transcriptOf(host.session, id));
  const hasOwnTree = meta.worktreePath !== undefined || path.basename(root) === `agent-${id}`;
  // A resume runs in the background, however the first leg ran.
  return !hasOwnTree && (meta.requestShape !== 'foreground' || legs.length > 0);
}

function siblingOf(log: Log, root: string, since: number): Sibling | undefined {
  const { endedAt } = log;
  const lastSign = log.entries.at(-1)!.at;
  const isAbandoned =
    endedAt === undefined && Date.now() - lastSign > LIMITS.abandonedAfterHours * 3_600_000;
  // A return that is graded again has been worked on since its first grade.
  const lastActive = log.all('attempt').at(-1)?.at ?? 0;
  if (isAbandoned || (endedAt !== undefined && Math.max(endedAt, lastActive) < since))
    return undefined;
  try {
    const { root: theirs, host } = log.latest('start')!;
    if (theirs !== root || READ_ONLY_AGENTS.includes(host?.agent_type ?? '')) return undefined;
    const brief = log.latest('terms')?.brief ?? {};
    const attempt = log.latest('attempt', ['start']);
    return {
      allow: territoryOf(brief),
      confined: brief.role === 'discovery' || brief.role === 'verifier',
      attempt,
      // Outside the hooks, nothing tells when an agent is resumed to mend its return.
      finished:
        endedAt !== undefined &&
        attempt !== undefined &&
        (host !== undefined || attempt.grade.status === 'usable'),
      transcript: host && transcriptOf(host.session, log.id),
    };
  } catch (error) {
    // Another dispatch's damaged record must not cost this one its verdict. `list` names it.
    if (error instanceof ReturnslipError) return undefined;
    throw error;
  }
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
