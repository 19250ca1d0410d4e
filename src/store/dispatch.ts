import { existsSync } from 'node:fs';
import type { AgentRef } from '../contract/agent.ts';
import type { Attempt, Leg, Start, Terms } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import type { IgnoredFiles, Snapshot } from '../contract/snapshot.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { keptObjects } from './files.ts';
import type { Log } from './log.ts';

/** A dispatch as it stands now, read from its log. */
export interface Dispatch extends Start {
  id: string;
  log: Log;
  terms?: Terms;
  legs: Leg[];
  lastAttempt?: Attempt;
}

export function readDispatch(log: Log): Dispatch {
  const start = log.latest('start')!;
  const terms = log.latest('terms');
  const watched = terms?.watched?.root === start.root ? terms.watched.files : [];
  const dirty = new Map([...watched, ...start.snapshot.top.dirty].map((file) => [file.path, file]));
  return {
    ...start,
    snapshot: { ...start.snapshot, top: { ...start.snapshot.top, dirty: [...dirty.values()] } },
    id: log.id,
    log,
    terms,
    // An agent that is resumed in another worktree starts again there.
    legs: log.all('leg', ['start']).map((entry) => log.read(entry)),
    lastAttempt: log.latest('attempt', ['start']),
  };
}

/** The worktree now, read so that it can be compared with a dispatch's baseline. */
export function snapshotFor(
  store: ObjectStore,
  dispatch?: Dispatch,
  { exact = false } = {},
): Promise<Snapshot> {
  return takeSnapshot(store, { earlier: dispatch?.snapshot, brief: dispatch?.terms?.brief, exact });
}

/** A dispatch's worktree, with the content that was kept for it in the repository `here`. */
export async function openWorktree({ id, root }: Dispatch, here: Repository): Promise<ObjectStore> {
  if (root === here.root) return keptObjects(here);
  if (existsSync(root)) return { ...keptObjects(here), repository: await openRepository(root) };
  throw new ReturnslipError(
    'dispatch',
    `the worktree of dispatch ${id}, ${root}, is gone. Grade with --base instead.`,
  );
}

/** The ignored files that the current leg is graded against. The first release recorded none. */
export function ignoredFilesOf({ legs, ignored }: Dispatch): IgnoredFiles | undefined {
  return legs.at(-1)?.ignored ?? ignored;
}

/** The host's agent that a hook recorded the dispatch for. */
export function agentOf({ host, id }: Pick<Dispatch, 'host' | 'id'>): AgentRef | undefined {
  return host && { host: host.name, session: host.session, id: host.is_turn ? undefined : id };
}
