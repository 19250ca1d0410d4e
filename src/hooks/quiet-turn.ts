// Ends a turn that wrote nothing and made no statement, without running git. Most turns are like
// that, so this file is also a small bundle of its own, which bin/hook.cjs tries first.
import { crc32 } from 'node:zlib';
import type { Transcript } from '../contract/agent.ts';
import type { Host } from '../contract/host.ts';
import { tryRepository, type Repository } from '../git/repository.ts';
import { hostNamed } from '../hosts/registry.ts';
import { mayHoldStatement } from '../report/statements/gist.ts';
import { dispatchIds, Log, TURN_PREFIX } from '../store/log.ts';
import { removeLog } from '../store/prune.ts';
import { MAIN_RUN, unmarkRun } from '../store/run-marks.ts';

/** False if the turn needs the whole hook. */
export async function endQuietTurn(payload: unknown, hostName: string): Promise<boolean> {
  const host = hostNamed(hostName);
  const event = host.readEvent(payload);
  if (event?.kind !== 'deliver' || mayHoldStatement(event.message ?? '')) return false;
  const repository = await tryRepository(event.project ?? event.cwd);
  const log = repository && unfinishedTurn(repository, event.session);
  if (!log || !wroteNothing(await transcriptOfTurn(log, host))) return false;
  removeLog(repository, log);
  unmarkRun(event.session, MAIN_RUN);
  return true;
}

/** The log of the session's latest turn, unless that turn has ended. */
export function unfinishedTurn(repository: Repository, session: string): Log | undefined {
  const prefix = turnPrefixOf(session);
  const id = dispatchIds(repository).findLast((each) => each.startsWith(prefix));
  const log = id === undefined ? undefined : new Log(repository, id);
  return log?.has('start') && log.endedAt === undefined ? log : undefined;
}

export function transcriptOfTurn(log: Log, host: Host): Promise<Transcript | undefined> {
  const start = log.latest('start')!;
  const { session, offset } = start.host!;
  return host.readTranscript({ session, offset }, start.snapshot.taken_at);
}

/** False for a transcript with no reply yet, as the host may still be writing it. */
export function wroteNothing(transcript?: Transcript): boolean {
  if (!transcript?.hasReplies) return false;
  const { edits, shellWrites, openCalls } = transcript;
  return edits.size + shellWrites.size + openCalls.length === 0;
}

/** The start of the ids of a session's turns. A stronger hash would have to load `node:crypto`. */
export function turnPrefixOf(session: string): string {
  return `${TURN_PREFIX}${crc32(session).toString(36)}-`;
}
